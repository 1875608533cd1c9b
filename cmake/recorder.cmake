# The library that `warpmem record` puts into a CUDA program. It is built only where nvcc and the
# Compute Sanitizer API are found. Otherwise recorder_lacks says what is missing.

set(cuda_folders $ENV{CUDA_HOME} $ENV{CUDA_PATH} $ENV{CONDA_PREFIX} /usr/local/cuda)
find_program(WARPMEM_NVCC nvcc HINTS ${cuda_folders} PATH_SUFFIXES bin)
if(WARPMEM_NVCC)
  get_filename_component(toolkit ${WARPMEM_NVCC} REALPATH)
  get_filename_component(toolkit ${toolkit}/../.. ABSOLUTE)
  list(PREPEND cuda_folders ${toolkit})
endif()
set(WARPMEM_SANITIZER_DIR "" CACHE PATH "The compute-sanitizer folder, if the toolkit has none")
find_path(sanitizer_include sanitizer.h HINTS ${WARPMEM_SANITIZER_DIR} ${cuda_folders}
          PATH_SUFFIXES include compute-sanitizer/include)
find_library(sanitizer_library sanitizer-public HINTS ${WARPMEM_SANITIZER_DIR} ${cuda_folders}
             PATH_SUFFIXES compute-sanitizer)
find_path(cuda_include cuda.h HINTS ${cuda_folders}
          PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)

set(recorder_lacks "")
macro(recorder_needs variable name)
  if(NOT ${variable})
    list(APPEND recorder_lacks ${name})
  endif()
endmacro()
recorder_needs(WARPMEM_NVCC nvcc)
recorder_needs(cuda_include cuda.h)
recorder_needs(sanitizer_include sanitizer.h)
recorder_needs(sanitizer_library libsanitizer-public.so)
list(JOIN recorder_lacks ", " recorder_lacks)
if(recorder_lacks)
  message(STATUS "warpmem record is left out, for want of ${recorder_lacks}")
  return()
endif()

set(WARPMEM_RECORDER_GPUS all CACHE STRING "The GPUs that can be recorded, as for nvcc's -arch")
set(inject ${PROJECT_SOURCE_DIR}/traces/record/inject)
set(patches ${PROJECT_BINARY_DIR}/patches.fatbin)
add_custom_command(OUTPUT ${patches}
  COMMAND ${WARPMEM_NVCC} --fatbin --compile-as-tools-patch -arch=${WARPMEM_RECORDER_GPUS}
          -Wno-deprecated-gpu-targets -I${PROJECT_SOURCE_DIR} -I${sanitizer_include}
          ${inject}/patches.cu -o ${patches}
  DEPENDS ${inject}/patches.cu ${inject}/ring.h ${inject}/../stream.h VERBATIM)
set_source_files_properties(${inject}/device.c PROPERTIES
  OBJECT_DEPENDS ${patches} COMPILE_DEFINITIONS WARPMEM_PATCHES="${patches}")

file(GLOB recorder_sources CONFIGURE_DEPENDS ${inject}/*.c)
add_library(warpmem-record MODULE ${recorder_sources})
# The Sanitizer library stays where it was found, even if that is under this project.
get_filename_component(sanitizer_folder ${sanitizer_library} DIRECTORY)
set_target_properties(warpmem-record PROPERTIES C_VISIBILITY_PRESET hidden
                      INSTALL_RPATH ${sanitizer_folder})
target_include_directories(warpmem-record PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(warpmem-record SYSTEM PRIVATE ${sanitizer_include} ${cuda_include})
target_link_libraries(warpmem-record PRIVATE warpmem_flags Threads::Threads ${CMAKE_DL_LIBS}
                      ${sanitizer_library})
