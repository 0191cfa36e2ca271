"""Terms as vectorised NumPy source."""
