"""Plain NumPy twins of the catalog, written from the mathematics. Indices count from 0."""
