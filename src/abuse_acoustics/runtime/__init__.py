"""What Snakemake lacks: keys of code, warm workers, provenance and progress."""
