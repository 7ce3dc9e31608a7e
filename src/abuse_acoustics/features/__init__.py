"""From samples to feature vectors, the store that keeps them, and their tables."""
