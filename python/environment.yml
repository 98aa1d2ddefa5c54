# What Bazel builds and tests the Python package with.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - nanobind=2.12.0
  - jaxlib=0.9.0=cpu*  # For XLA's FFI headers. Keep it as in pyproject.toml.
  - numpy=2.5
  - scipy=1.18
  - pytest
