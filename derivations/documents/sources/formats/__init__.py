"""One scanner for each file format."""
