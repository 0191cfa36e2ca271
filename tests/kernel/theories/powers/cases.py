"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from derivations.terms.build import ZERO
from tests.soundness.cases import (
    SQUARE,
)

CALLS = {
    "monotone function": {
        "legal": [(r"\sqrt{a^2 + 1} > a", r"$\sqrt{a^2 + 1}", "$a", "square")],
        "illegal": [
            (f"A = 0 ;; {SQUARE}", "$A", ZERO, "square"),
            (f"0 = A ;; {SQUARE}", ZERO, "$A", "square"),
            ("a > b", "$2", "$1", "exp"),
            ("a > b", "$a", "$b", "sin"),
            (f"A = B ;; {SQUARE}", "$A", "$B", "square"),
        ],
        "futile": [
            ("-2 > 1", "$-2", "$1", "square"),
            ("2 = -2", "$2", "$-2", "square"),
            ("-2 = 2", "$-2", "$2", "log"),
            ("1 > 2", "$1", "$2", "exp"),
        ],
    },
}


INSTANCES = [
    ("exp x ≥ 1 + x", "a"),
    ("exp x > 1 + x", "a"),
    ("log x ≤ x - 1", "a"),
    ("log x < x - 1", "a"),
    ("a positive power increases", "a", "b", "c"),
    ("a negative power decreases", "a", "b", "c"),
    ("Bernoulli's inequality", "a", "b"),
    ("triangle inequality for terms", "a", "b", "c"),
    ("moduli bound their terms", "a", "b"),
]
