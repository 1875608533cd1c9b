# The warpmem program once more, linked with a layer that makes any one of its requests fail.

file(GLOB fault_sources CONFIGURE_DEPENDS *.c)
add_executable(test_faults ${fault_sources} $<TARGET_OBJECTS:warpmem>)
target_link_libraries(test_faults PRIVATE test_support)
add_dependencies(test_faults test_cli_record)
warpmem_runnable(recorded test_cli_record)
target_compile_definitions(test_faults PRIVATE RECORDED_PROGRAM="${recorded}")

# Calls of each NAME that these files wrap go to their __wrap_NAME.
foreach(source IN LISTS fault_sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} lines REGEX "^WRAP")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^,]*, ([a-z0-9_]+),.*" "\\1" name "${line}")
    target_link_options(test_faults PRIVATE -Wl,--wrap=${name})
  endforeach()
endforeach()

# A sanitizer has an allocator of its own, which cannot be replaced.
if(WARPMEM_SANITIZE)
  set_target_properties(test_faults PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  warpmem_add_test(faults test_faults)
endif()
