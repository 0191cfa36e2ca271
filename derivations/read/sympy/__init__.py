"""SymPy objects as terms."""
