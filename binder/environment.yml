# Binder reads only this folder, and resolves the path below from it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # The newest that Binder builds.
  - pip
  - pip:
      - -e ..
