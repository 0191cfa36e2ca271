"""Which letters are scalars, vectors or matrices, and of what sizes."""
