"""Macros that stand outside a page's formulas: in data, in scripts and markup, and on other pages."""
