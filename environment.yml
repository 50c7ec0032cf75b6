# For conda users: `conda env create`, then `conda activate padic`.
name: padic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - chardet>=7.4
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - jupytext>=1.16
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - networkx>=3.4
  - numba>=0.61
  - numpy>=2.1
  - pandas>=2.2
  - pooch>=1.8
  - python-calamine>=0.4
  - scikit-learn>=1.6
  - scipy>=1.15
  - sympy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - -e .
