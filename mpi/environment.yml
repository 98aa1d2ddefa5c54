# What mpi/bazel installs.
channels:
  - conda-forge
dependencies:
  - openmpi=5.0.11
  # The benchmark only.
  - fftw=3.3.11=mpi_openmpi_*
