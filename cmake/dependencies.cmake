# Finds the system's libraries and gathers them in the target warpmem_dependencies.

find_package(Threads REQUIRED)
add_library(warpmem_dependencies INTERFACE)
target_link_libraries(warpmem_dependencies INTERFACE Threads::Threads m)

# Adds a header, and a library where one is named, to `target`, or stops with the package's name.
function(warpmem_require target package header)
  find_path(${package}_include ${header})
  if(ARGN)
    find_library(${package}_library ${ARGN})
  endif()
  if(NOT ${package}_include OR (ARGN AND NOT ${package}_library))
    message(FATAL_ERROR "${header} or its library is missing. On Debian and Ubuntu, install "
                        "${package}, or run scripts/install-packages.")
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${${package}_include})
  target_link_libraries(${target} INTERFACE ${${package}_library})
endfunction()

warpmem_require(warpmem_dependencies zlib1g-dev zlib.h z)
warpmem_require(warpmem_dependencies liblzma-dev lzma.h lzma)
warpmem_require(warpmem_dependencies libzstd-dev zstd.h zstd)
warpmem_require(warpmem_dependencies libjansson-dev jansson.h jansson)
warpmem_require(warpmem_dependencies libinih-dev ini.h inih)
warpmem_require(warpmem_dependencies uthash-dev uthash.h)

# Only for __cxa_demangle. Its runtime package is enough, so no C++ compiler is needed.
find_library(libstdcxx_library NAMES stdc++ libstdc++.so.6)
if(NOT libstdcxx_library)
  message(FATAL_ERROR "libstdc++ is missing. On Debian and Ubuntu, install libstdc++6, or run "
                      "scripts/install-packages.")
endif()
target_link_libraries(warpmem_dependencies INTERFACE ${libstdcxx_library})

# The same libraries for whoever links the installed archive, by name since paths do not travel.
include(CheckLibraryExists)
check_library_exists(stdc++ __cxa_demangle "" WARPMEM_HAS_LIBSTDCXX_DEV)
set(libstdcxx_flag -l:libstdc++.so.6)
if(WARPMEM_HAS_LIBSTDCXX_DEV)
  set(libstdcxx_flag -lstdc++)
endif()
set(dependency_flags -lz -llzma -lzstd -ljansson -linih ${libstdcxx_flag} -lm -lpthread)
