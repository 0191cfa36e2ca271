"""Relations, sets, properties in words, and lists of statements."""
