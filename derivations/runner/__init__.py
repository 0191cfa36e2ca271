"""A run over many files: discovery, workers and the cache."""
