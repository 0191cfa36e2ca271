"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from tests.soundness.cases import FIRST_PREMISE, RANDOM

NATURAL, WHOLE = r"n \in \mathbb{N}", r"n \in \mathbb{Z}"
FALLING = rf"a_{{t+1}} \le a_t \text{{ for }} t \ge 0 ;; {NATURAL}"
DOUBLING = rf"a_{{t+2}} = a_t \text{{ for }} t \ge 0 ;; a_0 = 0 ;; {NATURAL}"

CALLS = {
    "induction up to a number": {
        "legal": [(rf"a_n \le a_0 ;; {FALLING}", "$n", "$0", 1, 1)],
        "illegal": [
            (rf"a_n \le a_1 ;; {FALLING}", "$n", "$1", 1, 1),
            (rf"a_n \le a_0 ;; {FALLING}", "$n", "$0", -1, 1),
            (rf"a_n \le a_0 ;; {FALLING}", "$n", "$0", 1, 0),
            (rf"a_n \le a_0 ;; {FALLING}", "$n", "$n", 1, 1),
            (r"n \le 0 ;; n \ge 0", "$n", "$0", 1, 1),
            (rf"\frac{{1}}{{n - 2}} > 0 ;; {NATURAL} ;; n > 2", "$n", "$0", 1, 1),
            (r"\|u\| \ge n ;; u \in \mathbb{R}^n", "$n", "$1", 1, 1),
        ],
        "futile": [
            (f"a_n = 0 ;; {DOUBLING}", "$n", "$0", 1, 2),
            (rf"a_n \ge a_0 ;; {FALLING}", "$n", "$0", 1, 1),
            (rf"n \le 2 ;; {NATURAL} ;; n \le 3", "$n", "$0", 1, 1),
        ],
    },
    "forget premises": {
        "legal": [(r"a^2 \ge 0 ;; a > 1", (FIRST_PREMISE,))],
        "illegal": [(f"E[X] = X ;; {RANDOM}", (FIRST_PREMISE,))],
        "futile": [("a > 0 ;; a > 1", (FIRST_PREMISE,))],
    },
    "residues": {
        "legal": [(rf"(n^2 + n) \bmod 2 = 0 ;; {WHOLE}", "$n", 2)],
        "illegal": [(r"(n^2 + n) \bmod 2 = 0", "$n", 2), (f"n = 0 ;; {WHOLE}", "$n", 0)],
        "futile": [(rf"n^2 \bmod 3 = 1 ;; {WHOLE}", "$n", 3)],
    },
    "quotient": {
        "legal": [(rf"n^2 \bmod 9 = 0 ;; n \bmod 3 = 0 ;; {WHOLE}", "$n", "$3")],
        "illegal": [(f"n = 0 ;; {WHOLE}", "$n", "$m"), (f"X = 0 ;; {RANDOM}", "$X", "$2")],
        "futile": [(rf"n^2 \bmod 9 = 0 ;; {WHOLE}", "$n", "$3")],
    },
}

INSTANCES = [
    ("a floor is not above", "a"),
    ("a floor is less than 1 below", "a"),
    ("a remainder is less than the divisor", "a", "m"),
    (
        "Cauchy product",
        r"\sum_{i=0}^\infty \frac{a}{2^i}",
        r"\sum_{j=0}^\infty \frac{1}{2^j}",
        r"\sum_{k=0}^\infty \frac{c (k + 1)}{2^k}",
    ),
]
