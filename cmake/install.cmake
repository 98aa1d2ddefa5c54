# What `cmake --install` writes: both libraries, their headers, and what finds them.

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ndfft")
foreach(target ndfft ndfft_c)
  target_include_directories(${target} INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

ndfft_install_shared(ndfft_c libraries "${CMAKE_INSTALL_LIBDIR}" ndfft EXPORT ndfft-c)
install(TARGETS ndfft_dlpack EXPORT ndfft-c)
install(TARGETS ndfft EXPORT ndfft-cxx ARCHIVE COMPONENT libraries)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
install(EXPORT ndfft-c NAMESPACE ndfft:: DESTINATION "${config_dir}")
install(EXPORT ndfft-cxx NAMESPACE ndfft:: DESTINATION "${config_dir}")
ndfft_install_library_licenses("${CMAKE_INSTALL_DATADIR}/licenses/ndfft" libraries)

ndfft_headers(headers //:ndfft)
foreach(header IN LISTS headers ITEMS c/ndfft.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES "${header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ndfft/${folder}")
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/third_party" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ndfft")

configure_file(cmake/ndfft-config.cmake.in ndfft-config.cmake @ONLY)
write_basic_package_version_file(ndfft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/ndfft-config.cmake"
              "${PROJECT_BINARY_DIR}/ndfft-config-version.cmake" DESTINATION "${config_dir}")

# Relative to the file itself, so that the installed tree can be moved.
file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/ndfft.pc.in ndfft.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ndfft.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
