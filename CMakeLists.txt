# Builds and installs the C++ and C libraries, and the Python package for pip. The tests, examples and
# benchmarks build with Bazel only. See docs/c.md.
cmake_minimum_required(VERSION 3.25)

file(STRINGS MODULE.bazel version REGEX "^    version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ndfft VERSION ${version} DESCRIPTION "N-D FFTs on strided tensors" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  # As in the Bazel build, which the cost models were fitted to.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/bazel_targets.cmake)
include(cmake/dependencies.cmake)
include(cmake/licenses.cmake)

# Every include starts with "ndfft/".
file(GLOB packages RELATIVE "${PROJECT_SOURCE_DIR}" */BUILD.bazel)
list(TRANSFORM packages REPLACE "/.*" "")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/ndfft")
foreach(package IN LISTS packages)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${package}" "${PROJECT_BINARY_DIR}/include/ndfft/${package}"
       SYMBOLIC)
endforeach()

# The C++ library.

add_library(ndfft STATIC)
add_library(ndfft::ndfft ALIAS ndfft)
set_target_properties(ndfft PROPERTIES OUTPUT_NAME ndfft_cxx)
ndfft_add_sources(ndfft //:ndfft)
ndfft_abseil_targets(abseil //:ndfft)
target_compile_features(ndfft PUBLIC cxx_std_20)
target_compile_options(ndfft PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(
  ndfft
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(ndfft PUBLIC ${abseil} Eigen3::Eigen ndfft_dlpack PRIVATE hwy::hwy Threads::Threads)
if(NDFFT_CUDA)
  # The run path lets dlopen find the toolkit's NVRTC and cuFFT.
  target_link_libraries(ndfft PRIVATE CUDA::cudart_static)
  target_link_options(ndfft INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
endif()
target_precompile_headers(ndfft PRIVATE <absl/container/inlined_vector.h> <absl/status/statusor.h>
                          <absl/strings/str_format.h> <absl/strings/str_join.h> <complex> <mutex>)

# Installs the shared library `target` so that it needs only the system's libraries: Abseil and
# Highway go to `folder`/`private`.
function(ndfft_install_shared target component folder private)
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--as-needed,--exclude-libs,ALL)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${private}")
  install(TARGETS ${target} ${ARGN} RUNTIME_DEPENDENCY_SET ${target}_needs
          LIBRARY DESTINATION "${folder}" COMPONENT ${component})
  install(RUNTIME_DEPENDENCY_SET ${target}_needs PRE_INCLUDE_REGEXES "^lib(absl_|hwy)"
          PRE_EXCLUDE_REGEXES "." LIBRARY DESTINATION "${folder}/${private}" COMPONENT ${component})
endfunction()

# The C library.

add_library(ndfft_c SHARED)
add_library(ndfft::c ALIAS ndfft_c)
set_target_properties(ndfft_c PROPERTIES OUTPUT_NAME ndfft EXPORT_NAME c SOVERSION 0)
ndfft_add_sources(ndfft_c //c:implementation)
target_include_directories(ndfft_c PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_link_libraries(ndfft_c PUBLIC ndfft_dlpack PRIVATE ndfft)
target_link_options(ndfft_c PRIVATE "LINKER:--version-script,${PROJECT_SOURCE_DIR}/c/exports.lds")

include(cmake/install.cmake)

if(NDFFT_MPI)
  include(cmake/mpi.cmake)
endif()

if(SKBUILD)
  include(python/extensions.cmake)
endif()
