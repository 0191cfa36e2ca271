"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

INSTANCES = [
    ("|sin x| ≤ |x|", "a"),
]
