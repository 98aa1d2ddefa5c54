# What mpi/bazel installs.
channels:
  - conda-forge
dependencies:
  - openmpi=5.0.11
  # The benchmark only.
  - fftw=3.3.11=mpi_openmpi_*
  # The test of ndfft.mpi only.
  - python=3.12
  - mpi4py=4.1
  - numpy=2.5
