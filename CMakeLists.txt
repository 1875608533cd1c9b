cmake_minimum_required(VERSION 3.16)
project(warpmem VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Trace-driven GPU memory analyzer")

# What holds for a whole build is left to a project that includes this one.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" stands_alone)
if(stands_alone)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()
option(WARPMEM_INSTALL "Add warpmem to what cmake --install installs" ${stands_alone})
option(WARPMEM_TESTS "Build the tests (needs CUnit) and the benchmarks" OFF)
option(WARPMEM_WERROR "Treat compiler warnings as errors" OFF)
set(WARPMEM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

include(cmake/folders.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/flags.cmake)
include(cmake/recorder.cmake)
include(cmake/libraries.cmake)

# Without warpmem_internal, the program sees the public header and nothing else of the library.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(warpmem ${cli_sources})
target_link_libraries(warpmem PRIVATE warpmem_full warpmem_flags)
add_executable(warpmem::cli ALIAS warpmem)
if(TARGET warpmem-record)
  add_dependencies(warpmem warpmem-record)
endif()

if(WARPMEM_INSTALL)
  include(packaging/install.cmake)
endif()
if(WARPMEM_INSTALL AND stands_alone)
  include(packaging/deb.cmake)
endif()

if(WARPMEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
