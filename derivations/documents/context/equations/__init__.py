"""Equations as patterns: what a side is, how two are alike, and how one is used as a definition."""
