# find_package(warpmem) gives warpmem::warpmem (shared), warpmem::static and warpmem::cli.
include("${CMAKE_CURRENT_LIST_DIR}/warpmem-targets.cmake")
