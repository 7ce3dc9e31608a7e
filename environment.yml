# From this folder: micromamba create --file environment.yml
name: abuse-acoustics
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[cluster]
