# A toolchain file: cross-compiles for aarch64 with Debian's gcc, and runs the result under
# qemu-user. CMAKE_FIND_ROOT_PATH names the folder with the libraries; scripts/test-aarch64 fills one.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

list(APPEND CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

find_program(qemu_program NAMES qemu-aarch64 qemu-aarch64-static)
if(qemu_program)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${qemu_program} -L /usr/aarch64-linux-gnu)
endif()
