# `cpack` in the build folder makes one .deb of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The warpmem authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Shows what a GPU kernel does to the memory system, which block shape will run
fastest and what to change, without a GPU. This package has the program, the C
library with its header, and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What a package that links libwarpmem.so comes to depend on.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/packaging/shlibs)
file(WRITE ${CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA}
     "libwarpmem ${PROJECT_VERSION_MAJOR} warpmem (>= ${PROJECT_VERSION})\n")
# clang compiles CUDA source where there is no nvcc. The others are for linking libwarpmem.a.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "clang, zlib1g-dev, liblzma-dev, libzstd-dev, libjansson-dev, libinih-dev, libstdc++-dev")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-layout.cmake) # from CMake 3.19 on
include(CPack)
