# What tools/check_install builds the wheel with and tests it in: the oldest versions that we support.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - cmake
  - ninja
  - ccache
  - pkg-config
  - jax=0.9.0
  - jaxlib=0.9.0=cpu*
  - pytorch=2.9.1=cpu_generic*
  - numpy=2.0
  - scipy=1.15
  - pytest
  - pillow
  - tqdm
