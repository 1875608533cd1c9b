# A CUDA project that guards its kernel's memory accesses with CTest. The test needs no GPU:
#
#   cmake -S . -B build && ctest --test-dir build --output-on-failure
#
# Add -DWARPMEM=PATH if warpmem is not installed, and -DPAD=0 to see the test fail.
cmake_minimum_required(VERSION 3.20)
project(guarded_transpose LANGUAGES NONE)

set(PAD 1 CACHE STRING "Floats of padding after each row of the tile")

# warpmem compiles the kernel itself, with clang if need be, so the test also runs without nvcc.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_library(transpose transpose.cu)
  target_compile_definitions(transpose PRIVATE PAD=${PAD})
endif()

enable_testing()
find_program(WARPMEM warpmem REQUIRED)

# Adds the test memory/NAME. It prints its messages, and leaves sarif/NAME.sarif in the build folder.
function(add_memory_check name source)
  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/sarif")
  add_test(NAME memory/${name}
           COMMAND "${WARPMEM}" check "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${ARGN}
                   --source-root "${CMAKE_SOURCE_DIR}" -o "${CMAKE_BINARY_DIR}/sarif/${name}.sarif")
  set_tests_properties(memory/${name} PROPERTIES LABELS memory)
endfunction()

add_memory_check(transpose transpose.cu
                 -D PAD=${PAD} --arg n=256 --domain n,n --block 32x32
                 --max sectors_over_ideal=1.25 --max shared_bank_conflicts=0 --max local_requests=0)
