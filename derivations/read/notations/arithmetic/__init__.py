"""Numbers, sums, products, powers and brackets."""
