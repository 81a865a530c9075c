# ptxas, for the tests. It has a prefix of its own so that a new release does not rebuild graphcc.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc-tools=13.0.88
