# The licence texts of the libraries that ndfft's binaries hold, from those libraries' own packages.

# Installs `files` to `folder`/`name`, or warns that there are none.
function(ndfft_install_license name files folder component)
  if(NOT files)
    message(WARNING "Found no licence text of ${name}. Add it if you pass this build on.")
  endif()
  install(FILES ${files} DESTINATION "${folder}/${name}" COMPONENT ${component})
endfunction()

# Sets `out` to the licence files of the conda package that has the CMake folder `config`. Conda
# leaves them where it unpacked the package, and not in the environment.
function(_ndfft_conda_licenses out conda_name config)
  set(files "")
  file(GLOB record "${config}/../../../conda-meta/${conda_name}-[0-9]*.json")
  if(record)
    file(READ "${record}" json)
    string(JSON unpacked ERROR_VARIABLE _ GET "${json}" extracted_package_dir)
    file(GLOB_RECURSE files "${unpacked}/info/licenses/*")
  endif()
  set(${out} "${files}" PARENT_SCOPE)
endfunction()

# For the libraries that ndfft_install_shared copies.
function(ndfft_install_library_licenses folder component)
  _ndfft_conda_licenses(files libabseil "${absl_DIR}")
  ndfft_install_license(abseil "${files}" "${folder}" ${component})
  _ndfft_conda_licenses(files libhwy "${hwy_DIR}")
  ndfft_install_license(highway "${files}" "${folder}" ${component})
endfunction()
