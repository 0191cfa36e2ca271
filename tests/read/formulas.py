"""What the tests of the reader share."""

from derivations.read.claims import read_expression

VECTORS = [r"x, y \in \mathbb{R}^n", r"A, B \in \mathbb{R}^{n \times n}"]


def term(text, *assume):
    return read_expression(text, assume)[0]
