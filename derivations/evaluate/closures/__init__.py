"""Terms as Python closures over a point."""
