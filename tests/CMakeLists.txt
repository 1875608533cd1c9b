# Each tests/FOLDER/test_NAME.c is one program, and one CTest test named FOLDER/NAME.

# Sets `path` to what a test must execute to start the program `target`: the program itself, or a
# script that starts it in the emulator.
function(warpmem_runnable path target)
  get_target_property(folder ${target} BINARY_DIR)
  set(${path} ${folder}/${target} PARENT_SCOPE)
  if(emulator)
    set(script ${folder}/emulated/${target})
    file(WRITE ${script}.new/${target} "#!/bin/sh\nexec ${emulator} '${folder}/${target}' \"$@\"\n")
    file(COPY ${script}.new/${target} DESTINATION ${folder}/emulated
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(${path} ${script} PARENT_SCOPE)
  endif()
endfunction()

function(warpmem_add_test name target)
  add_test(NAME ${name} COMMAND ${target} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT ${timeout})
endfunction()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
set(timeout 300)
warpmem_runnable(program warpmem)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
add_library(test_cunit INTERFACE)
warpmem_require(test_cunit libcunit1-dev CUnit/Basic.h cunit)
target_link_libraries(test_support PUBLIC warpmem_full warpmem_internal test_cunit)
target_compile_definitions(test_support PUBLIC
  WARPMEM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WARPMEM_PROGRAM="${program}")

if(WARPMEM_SANITIZE)
  target_compile_definitions(test_support PUBLIC WARPMEM_SANITIZED WARPMEM_SLOWED)
endif()
if(emulator)
  target_compile_definitions(test_support PUBLIC WARPMEM_EMULATOR="${emulator}" WARPMEM_SLOWED)
  set(timeout 3000)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
warpmem_skip_optimizing(${test_sources})
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "/test_(.*)\\.c$" "/\\1" name ${source})
  string(REPLACE "/" "_" target test_${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  warpmem_add_test(${name} ${target})
endforeach()

warpmem_runnable(player test_cli_record)
target_compile_definitions(test_cli_record PRIVATE OWN_PATH="${player}")

if(TARGET test_fuzz_targets)
  include(fuzz/targets.cmake)
  target_link_libraries(test_fuzz_targets PRIVATE fuzz_targets)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/faults/CMakeLists.txt)
  add_subdirectory(faults)
endif()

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

# The tests below build and run the example. Here it is held to our warnings.
add_library(embed_example OBJECT ../examples/embed/best_shape.c)
target_link_libraries(embed_example PRIVATE warpmem::warpmem warpmem_flags)

# These install the build and use the result, which takes a program that runs as it is.
if(WARPMEM_INSTALL AND NOT WARPMEM_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  foreach(name tree help package)
    warpmem_add_test(install/${name} ${CMAKE_CURRENT_SOURCE_DIR}/install/${name}.sh
                     ${PROJECT_BINARY_DIR})
    set_tests_properties(install/${name} PROPERTIES RESOURCE_LOCK install_manifest)
  endforeach()
endif()
