# The Python package's compiled modules. pip builds them, through scikit-build-core.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind REQUIRED CONFIG)
add_custom_target(python_modules)

# Builds the Bazel library `label` into the module ndfft.`name`.
function(ndfft_python_module name label)
  nanobind_add_module(${name} STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN ndfft)
  ndfft_add_sources(${name} ${label})
  ndfft_abseil_targets(abseil ${label})
  target_link_libraries(${name} PRIVATE ndfft ${abseil})
  target_link_options(${name} PRIVATE "LINKER:--version-script,${PROJECT_SOURCE_DIR}/python/exports.lds")
  # Where pip puts NVRTC 13 and 12.
  set_property(TARGET ${name} PROPERTY INSTALL_RPATH "$ORIGIN/../nvidia/cu13/lib"
                                                     "$ORIGIN/../nvidia/cuda_nvrtc/lib")
  ndfft_install_shared(${name} python ndfft lib)
  add_dependencies(python_modules ${name})
endfunction()

ndfft_python_module(_native //python/native:module)

# Without importing jaxlib, which would load all of XLA.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "import importlib.util as u; print(u.find_spec('jaxlib').submodule_search_locations[0])"
  OUTPUT_VARIABLE jaxlib OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
target_include_directories(_native SYSTEM PRIVATE "${jaxlib}/include")

# ndfft.mpi shares the library that mpi4py has loaded.
if(NDFFT_MPI)
  ndfft_python_module(_mpi //mpi/python:module)
  target_link_libraries(_mpi PRIVATE MPI::MPI_CXX $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
endif()

set(licenses "${SKBUILD_METADATA_DIR}/licenses")
ndfft_install_library_licenses("${licenses}" python)
cmake_path(GET NB_DIR PARENT_PATH packages)
file(GLOB_RECURSE files "${packages}/nanobind-${nanobind_VERSION}.dist-info/LICENSE")
ndfft_install_license(nanobind "${files}" "${licenses}" python)
# nanobind holds a hash map, whose licence is only at the top of its header.
file(GLOB files "${NB_DIR}/ext/robin_map/include/tsl/robin_map.h")
ndfft_install_license(robin_map "${files}" "${licenses}" python)
