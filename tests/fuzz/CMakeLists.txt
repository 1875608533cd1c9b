# The fuzzer, as a project of its own, since the library has to be instrumented for it.
# scripts/fuzz builds it, with clang.
cmake_minimum_required(VERSION 3.16)
project(warpmem_fuzz LANGUAGES C)

set(CMAKE_BUILD_TYPE Debug)
set(CMAKE_C_FLAGS_DEBUG "-O1 -gline-tables-only -fsanitize=fuzzer-no-link")
set(CMAKE_C_STANDARD 17)
set(WARPMEM_SANITIZE address,undefined CACHE STRING "")
add_subdirectory(../.. warpmem EXCLUDE_FROM_ALL)
include(targets.cmake)

add_executable(fuzzer fuzzer.c mutations.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
