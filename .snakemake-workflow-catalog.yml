usage:
  mandatory-flags:
    desc: >-
      Install this repository's Python package into Snakemake's environment first.
      The flag lets jobs share warm workers.
    flags: --force-use-threads
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
