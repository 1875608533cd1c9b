cmake_minimum_required(VERSION 3.16)
project(warpmem VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Trace-driven GPU memory analyzer")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WARPMEM_TESTS "Build the tests (needs CUnit) and the benchmarks" OFF)
option(WARPMEM_WERROR "Treat compiler warnings as errors" OFF)
set(WARPMEM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/flags.cmake)
include(cmake/recorder.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     analyzer/*.c api/*.c base/*.c gen/*.c reports/*.c result/*.c traces/*.c)
list(FILTER library_sources EXCLUDE REGEX "/traces/record/inject/")
warpmem_embed(library_sources wm_builtin_gpus analyzer/gpus ini)
warpmem_embed(library_sources wm_builtin_patterns gen/patterns wm)
warpmem_embed(library_sources wm_cuda_prelude gen/cuda/prelude h BY_PATH)
warpmem_embed(library_sources wm_page_parts reports/document/page * BY_PATH)

add_library(warpmem_static STATIC ${library_sources})
set_target_properties(warpmem_static PROPERTIES OUTPUT_NAME warpmem)
target_include_directories(warpmem_static PUBLIC include)
target_compile_definitions(warpmem_static PRIVATE WARPMEM_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpmem_static PRIVATE warpmem_internal)
set_source_files_properties(api/record.c PROPERTIES
  COMPILE_DEFINITIONS WARPMEM_RECORDER_LACKS="${recorder_lacks}")

# Without warpmem_internal, the program sees the public header and nothing else of the library.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(warpmem ${cli_sources})
target_link_libraries(warpmem PRIVATE warpmem_static warpmem_flags)
if(TARGET warpmem-record)
  add_dependencies(warpmem warpmem-record)
endif()

if(WARPMEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
