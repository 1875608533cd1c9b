# A project that embeds warpmem. It uses an installed one, or else fetches and builds its own:
#
#   cmake -S . -B build [-DWARPMEM_URL=GIT_URL] && cmake --build build && build/best_shape
cmake_minimum_required(VERSION 3.16)
project(best_shape LANGUAGES C)

set(WARPMEM_URL "" CACHE STRING "A git repository to fetch warpmem from")
set(WARPMEM_TAG origin/HEAD CACHE STRING "The commit, tag or branch to fetch")
if(WARPMEM_URL)
  include(FetchContent)
  FetchContent_Declare(warpmem GIT_REPOSITORY ${WARPMEM_URL} GIT_TAG ${WARPMEM_TAG})
  FetchContent_MakeAvailable(warpmem)
else()
  find_package(warpmem 0.1 REQUIRED)
endif()

add_executable(best_shape best_shape.c)
target_link_libraries(best_shape PRIVATE warpmem::warpmem)

# The same program, with no need for libwarpmem.so when it runs.
add_executable(best_shape_static best_shape.c)
target_link_libraries(best_shape_static PRIVATE warpmem::static)

# The command line is a target too.
add_custom_target(report ALL
  COMMAND warpmem::cli analyze transpose --set n=256 -o transpose.html BYPRODUCTS transpose.html)
