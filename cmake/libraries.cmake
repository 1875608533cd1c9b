# The library's sources are compiled once, into warpmem_objects, and linked three ways:
#   warpmem_shared  libwarpmem.so, which exports only the functions of the public header
#   warpmem_static  libwarpmem.a, likewise
#   warpmem_full    an archive with every symbol, for the program and the tests; never installed

# Sets `names` to the functions that the public header declares.
function(warpmem_public_functions names)
  set(header ${PROJECT_SOURCE_DIR}/include/warpmem.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX REPLACE "/\\*[^*]*\\*+([^*/][^*]*\\*+)*/|typedef[^;{]*;" "" text "${text}")
  string(REGEX MATCHALL "wm_[a-z0-9_]+\\(" found "${text}")
  string(REPLACE "(" "" found "${found}")
  set(${names} ${found} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     analyzer/*.c api/*.c base/*.c gen/*.c reports/*.c result/*.c traces/*.c)
list(FILTER library_sources EXCLUDE REGEX "/traces/record/inject/")
warpmem_embed(library_sources wm_builtin_gpus analyzer/gpus ini)
warpmem_embed(library_sources wm_builtin_patterns gen/patterns wm)
warpmem_embed(library_sources wm_cuda_prelude gen/cuda/prelude h BY_PATH)
warpmem_embed(library_sources wm_page_parts reports/document/page * BY_PATH)

add_library(warpmem_objects OBJECT ${library_sources})
warpmem_skip_optimizing(${library_sources})
set_target_properties(warpmem_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(warpmem_objects PRIVATE include)
target_compile_definitions(warpmem_objects PRIVATE WARPMEM_VERSION="${PROJECT_VERSION}")
# Nothing can replace our functions at load time, so they may be inlined as in a program.
target_compile_options(warpmem_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(warpmem_objects PRIVATE warpmem_internal)
set_property(SOURCE api/record.c PROPERTY COMPILE_DEFINITIONS
  WARPMEM_RECORDER_LACKS="${recorder_lacks}" WARPMEM_RECORDER_FOLDER="${recorder_from_program}")

# objcopy cannot hide symbols in code that is left for link-time optimisation.
set_target_properties(warpmem_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
if(CMAKE_C_FLAGS MATCHES "-flto")
  target_compile_options(warpmem_objects PRIVATE -fno-lto)
endif()

add_library(warpmem_full STATIC $<TARGET_OBJECTS:warpmem_objects>)
target_include_directories(warpmem_full PUBLIC include)
target_link_libraries(warpmem_full PRIVATE warpmem_internal)

warpmem_public_functions(public_functions)
set(version_script ${PROJECT_BINARY_DIR}/public/version.map)
set(symbol_list ${PROJECT_BINARY_DIR}/public/symbols.txt)
file(GENERATE OUTPUT ${version_script} CONTENT "{ global: ${public_functions}; local: *; };\n")
file(GENERATE OUTPUT ${symbol_list} CONTENT "$<JOIN:${public_functions},\n>\n")

add_library(warpmem_shared SHARED $<TARGET_OBJECTS:warpmem_objects>)
set_target_properties(warpmem_shared PROPERTIES OUTPUT_NAME warpmem LINK_DEPENDS ${version_script}
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(warpmem_shared PRIVATE
                    LINKER:--version-script=${version_script} LINKER:-Bsymbolic-functions)
target_link_libraries(warpmem_shared PRIVATE warpmem_internal)

# An archive cannot hide what its members share, so they become one member first.
set(public_object ${PROJECT_BINARY_DIR}/public/warpmem.o)
add_custom_command(OUTPUT ${public_object}
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:warpmem_full> -o ${public_object}
  COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${symbol_list} ${public_object}
  DEPENDS warpmem_full ${symbol_list} VERBATIM)
add_library(warpmem_static STATIC ${public_object})
set_target_properties(warpmem_static PROPERTIES OUTPUT_NAME warpmem LINKER_LANGUAGE C)
target_link_libraries(warpmem_static INTERFACE $<BUILD_INTERFACE:warpmem_dependencies>
                      "$<INSTALL_INTERFACE:${dependency_flags}>")

foreach(library warpmem_shared warpmem_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
add_library(warpmem::warpmem ALIAS warpmem_shared)
add_library(warpmem::static ALIAS warpmem_static)
