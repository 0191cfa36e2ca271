"""Which pages belong together, in what order, and the macros that pass between them."""
