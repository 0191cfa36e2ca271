"""One file or folder for each field of mathematics. Each registers its rewrites with the core."""
