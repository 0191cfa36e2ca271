"""LaTeX and SymPy objects as terms."""
