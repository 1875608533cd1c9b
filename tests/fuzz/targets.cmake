# fuzz_targets: what the fuzzer and test_targets.c share.

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/targets/*.c)
add_library(fuzz_targets STATIC ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC warpmem_full warpmem_internal)
target_compile_definitions(fuzz_targets PRIVATE FUZZ_PROJECT_DIR="${warpmem_SOURCE_DIR}")
# These calls go through targets/confinement.c.
target_link_options(fuzz_targets INTERFACE
  LINKER:--wrap=open64,--wrap=fopen64,--wrap=opendir,--wrap=posix_spawn,--wrap=posix_spawnp)
