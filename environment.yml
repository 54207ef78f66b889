# conda env create -f environment.yml
# conda activate locked-lab
# lockedlab learn
name: locked-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.4,<5
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - psutil>=5.9
  - pytest>=8
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
