"""One file for each format, with its scanner and its `FORMAT`."""
