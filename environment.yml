# From the top of a checkout: micromamba create -f environment.yml (or conda env create)
name: graphbandits
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - pip
  - pip:
      # Brings Snakemake, which conda-forge lacks, and all else that pyproject.toml lists.
      - --editable .
