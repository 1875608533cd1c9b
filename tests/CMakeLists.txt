# Each tests/FOLDER/test_NAME.c is one program, and one CTest test named FOLDER/NAME.

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
add_library(test_cunit INTERFACE)
warpmem_require(test_cunit libcunit1-dev CUnit/Basic.h cunit)
target_link_libraries(test_support PUBLIC warpmem_full warpmem_internal test_cunit)
target_compile_definitions(test_support PUBLIC
  WARPMEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WARPMEM_PROGRAM="${PROJECT_BINARY_DIR}/warpmem")

if(WARPMEM_SANITIZE)
  target_compile_definitions(test_support PUBLIC WARPMEM_SANITIZED)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "/test_(.*)\\.c$" "/\\1" name ${source})
  string(REPLACE "/" "_" target test_${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

# NVIDIA's own occupancy calculator, if one is installed that knows sm_120.
find_path(CUDA_OCCUPANCY_DIR cuda_occupancy.h
          HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_OCCUPANCY_DIR)
  file(STRINGS ${CUDA_OCCUPANCY_DIR}/cuda_occupancy.h knows_blackwell REGEX "case 12:")
endif()
if(knows_blackwell)
  target_include_directories(test_analyzer_nvidia_occupancy SYSTEM PRIVATE ${CUDA_OCCUPANCY_DIR})
  target_compile_definitions(test_analyzer_nvidia_occupancy PRIVATE WARPMEM_HAS_CUDA_OCCUPANCY)
endif()
