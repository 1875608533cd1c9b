# The benchmark measures against the tests' lane-by-lane reference, so it is built with them.
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(warpmem_bench ${bench_sources})
set_target_properties(warpmem_bench PROPERTIES OUTPUT_NAME bench)
target_link_libraries(warpmem_bench PRIVATE test_support)
add_dependencies(warpmem_bench warpmem)
