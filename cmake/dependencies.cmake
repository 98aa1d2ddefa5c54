# Finds the libraries that ndfft needs. One that is missing, or older than environment.yml's, is
# installed from conda-forge into ndfft's own cache folder, as the Bazel build does.

function(_ndfft_pinned_version out conda_name)
  file(STRINGS "${PROJECT_SOURCE_DIR}/environment.yml" line REGEX "- ${conda_name}=")
  string(REGEX REPLACE ".*=" "" version "${line}")
  set(${out} "${version}" PARENT_SCOPE)
endfunction()

# Sets `prefix` to a folder with that library alone, whose headers can thus hide no other's.
function(_ndfft_fetch conda_name)
  _ndfft_pinned_version(version ${conda_name})
  message(STATUS "Found no ${conda_name} ${version} or later. Taking it from conda-forge.")
  set(spec "${PROJECT_BINARY_DIR}/${conda_name}.yml")
  file(WRITE "${spec}" "channels: [conda-forge]\ndependencies: [${conda_name}=${version}]\n")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/tools/conda_env" "${spec}"
                  OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(prefix "${prefix}" PARENT_SCOPE)
  set(NDFFT_FETCHED_INCLUDES ${NDFFT_FETCHED_INCLUDES} "${prefix}/include" CACHE INTERNAL "")
endfunction()

# Sets `package`_DIR to a version that is new enough.
function(_ndfft_locate package conda_name)
  _ndfft_pinned_version(wanted ${conda_name})
  # Abseil's package gives no patch number.
  string(REGEX REPLACE "^([0-9][0-9][0-9][0-9]+)\\..*" "\\1" wanted "${wanted}")
  # Lists the candidates and loads none, since a loaded package's targets cannot be replaced.
  find_package(${package} 0.0.0 EXACT QUIET CONFIG)
  foreach(config version IN ZIP_LISTS ${package}_CONSIDERED_CONFIGS ${package}_CONSIDERED_VERSIONS)
    if(version VERSION_GREATER_EQUAL wanted)
      cmake_path(GET config PARENT_PATH folder)
      set(${package}_DIR "${folder}" CACHE PATH "" FORCE)
      return()
    endif()
  endforeach()
  _ndfft_fetch(${conda_name})
  find_package(${package} REQUIRED CONFIG PATHS "${prefix}" NO_DEFAULT_PATH)
endfunction()

# DLPack's CMake package does not know its own version, but its one header does.
function(_ndfft_check_dlpack valid folder)
  file(STRINGS "${folder}/dlpack/dlpack.h" lines REGEX "^#define DLPACK_(MAJOR|MINOR)_VERSION")
  list(TRANSFORM lines REPLACE ".* " "")
  list(JOIN lines "." version)
  if(NOT version VERSION_GREATER_EQUAL dlpack_wanted)
    set(${valid} FALSE PARENT_SCOPE)
  endif()
endfunction()

_ndfft_locate(absl libabseil)
_ndfft_locate(Eigen3 eigen)
_ndfft_locate(hwy libhwy)
find_package(absl REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(hwy REQUIRED CONFIG)
find_package(Threads REQUIRED)

_ndfft_pinned_version(dlpack_wanted dlpack)
find_path(NDFFT_DLPACK_DIR dlpack/dlpack.h VALIDATOR _ndfft_check_dlpack)
if(NOT NDFFT_DLPACK_DIR)
  _ndfft_fetch(dlpack)
  set(NDFFT_DLPACK_DIR "${prefix}/include" CACHE PATH "" FORCE)
endif()
# A copy in a folder of its own, which is installed too: C users need nothing else.
configure_file("${NDFFT_DLPACK_DIR}/dlpack/dlpack.h" third_party/dlpack/dlpack.h COPYONLY)
add_library(ndfft_dlpack INTERFACE)
target_include_directories(
  ndfft_dlpack SYSTEM INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/third_party>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ndfft/third_party>")

# A library that was found may share its folder with an older copy of one that was fetched.
include_directories(BEFORE SYSTEM ${NDFFT_FETCHED_INCLUDES})

if(NOT DEFINED NDFFT_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
option(NDFFT_CUDA "Run on NVIDIA GPUs too. On by default if a CUDA Toolkit is found." ${CUDAToolkit_FOUND})
if(NDFFT_CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
endif()
message(STATUS "NDFFT_CUDA is ${NDFFT_CUDA}")

set(MPI_CXX_SKIP_MPICXX ON)
set(MPI_FOUND OFF)
if(SKBUILD AND NOT DEFINED NDFFT_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
option(NDFFT_MPI "Build the distributed plans. On by default if pip finds an MPI." ${MPI_FOUND})
if(NDFFT_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()
message(STATUS "NDFFT_MPI is ${NDFFT_MPI}")
