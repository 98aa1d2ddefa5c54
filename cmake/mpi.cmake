# ndfft::mpi, the static library of docs/distributed.md.

add_library(ndfft_mpi STATIC)
add_library(ndfft::mpi ALIAS ndfft_mpi)
set_target_properties(ndfft_mpi PROPERTIES EXPORT_NAME mpi)
ndfft_add_sources(ndfft_mpi //mpi:mpi)
ndfft_abseil_targets(abseil //mpi:mpi)
target_link_libraries(ndfft_mpi PUBLIC ndfft ${abseil} MPI::MPI_CXX)
if(NDFFT_CUDA)
  target_link_libraries(ndfft_mpi PRIVATE CUDA::cudart_static)
endif()

install(TARGETS ndfft_mpi EXPORT ndfft-mpi ARCHIVE COMPONENT libraries)
install(EXPORT ndfft-mpi NAMESPACE ndfft:: DESTINATION "${config_dir}")
ndfft_headers(headers //mpi:mpi)
list(FILTER headers INCLUDE REGEX "^mpi/")
install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ndfft/mpi")
