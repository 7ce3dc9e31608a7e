"""Training conditions, classifiers and their fits."""
