# warpmem_flags: how all of our code is compiled.
# warpmem_internal: that, and what it takes to see inside the library.

add_library(warpmem_flags INTERFACE)
target_compile_definitions(warpmem_flags INTERFACE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_compile_options(warpmem_flags INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wformat=2 -Wundef -Wvla -Wwrite-strings
  # A fused multiply-add rounds differently, and results must be the same on every CPU.
  -ffp-contract=off
  # A parent project with no build type would otherwise get a replay several times as slow.
  $<$<CONFIG:>:-O2>)
if(WARPMEM_WERROR)
  target_compile_options(warpmem_flags INTERFACE -Werror)
endif()
if(WARPMEM_SANITIZE)
  target_compile_options(warpmem_flags INTERFACE
    -fsanitize=${WARPMEM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(warpmem_flags INTERFACE -fsanitize=${WARPMEM_SANITIZE})
endif()

add_library(warpmem_internal INTERFACE)
target_include_directories(warpmem_internal INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpmem_internal INTERFACE warpmem_flags warpmem_dependencies)

# Takes sources, and leaves unoptimised those whose path in the project fits WARPMEM_UNOPTIMIZED.
function(warpmem_skip_optimizing)
  foreach(source IN LISTS ARGN)
    get_filename_component(path ${source} ABSOLUTE)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${path})
    if(WARPMEM_UNOPTIMIZED AND path MATCHES "${WARPMEM_UNOPTIMIZED}")
      set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -O0)
    endif()
  endforeach()
endfunction()
