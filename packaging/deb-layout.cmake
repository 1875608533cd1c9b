# CPack runs this on the staged files, to put them where Debian looks for them.

if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
  execute_process(COMMAND gzip -9n ${share}/man/man1/warpmem.1)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  configure_file(${share}/doc/warpmem/LICENSE ${share}/doc/warpmem/copyright COPYONLY)
endif()
