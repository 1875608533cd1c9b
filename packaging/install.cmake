# What `cmake --install` installs. No installed file names the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/packaging)

set_target_properties(warpmem PROPERTIES EXPORT_NAME cli)
set_target_properties(warpmem_shared PROPERTIES EXPORT_NAME warpmem)
set_target_properties(warpmem_static PROPERTIES EXPORT_NAME static)
install(TARGETS warpmem warpmem_shared warpmem_static EXPORT warpmem
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/warpmem.h TYPE INCLUDE)
if(TARGET warpmem-record)
  install(TARGETS warpmem-record DESTINATION ${recorder_folder})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpmem)
install(EXPORT warpmem NAMESPACE warpmem:: FILE warpmem-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/warpmem-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES packaging/warpmem-config.cmake ${generated}/warpmem-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN dependency_flags " " private_libraries)
configure_file(packaging/warpmem.pc.in ${generated}/warpmem.pc @ONLY)
install(FILES ${generated}/warpmem.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES packaging/completion.zsh
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _warpmem)
install(FILES packaging/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME warpmem)

set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/warpmem)
install(FILES LICENSE README.md DESTINATION ${manual_folder})
install(DIRECTORY docs examples DESTINATION ${manual_folder} USE_SOURCE_PERMISSIONS
        REGEX "/(examples/[^/]+/build[^/]*|__pycache__)$" EXCLUDE)

# The man page is made from --help, so it takes a program that runs here.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  set(WARPMEM_NATIVE_PROGRAM "" CACHE FILEPATH "The same warpmem, built for this machine")
  set(help_source ${WARPMEM_NATIVE_PROGRAM})
else()
  set(help_source ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:warpmem>)
endif()
if(help_source)
  set(script ${CMAKE_CURRENT_LIST_DIR}/man-page)
  add_custom_command(OUTPUT ${generated}/warpmem.1
    COMMAND sh ${script}.sh ${generated}/warpmem.1 ${help_source}
    DEPENDS warpmem ${script}.sh ${script}.awk ${script}-end.roff VERBATIM)
  add_custom_target(warpmem_man_page ALL DEPENDS ${generated}/warpmem.1)
  install(FILES ${generated}/warpmem.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  message(WARNING "The man page is left out. Set CMAKE_CROSSCOMPILING_EMULATOR, or name a warpmem "
                  "that runs on this machine in WARPMEM_NATIVE_PROGRAM.")
endif()
