# Where things are installed. The program is told the recorder's place relative to its own, so an
# installed tree can be moved.

if(WARPMEM_INSTALL)
  # Not otherwise: it fills the cache, and so would choose a parent project's folders too.
  include(GNUInstallDirs)
  set(recorder_folder ${CMAKE_INSTALL_LIBDIR}/warpmem)
  file(RELATIVE_PATH recorder_from_program
       ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/warpmem)
else()
  set(recorder_from_program .)
endif()
