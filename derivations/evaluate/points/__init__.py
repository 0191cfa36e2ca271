"""The unknowns of a claim, and how values are drawn for them."""
