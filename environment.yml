# For conda users: `conda env create`, then `conda activate padic`.
name: padic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - -e .
