"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from derivations.terms.build import ONE, TWO
from derivations.terms.nodes import Range, Sym

SETTING = r"E[X Y Z] = 0 ;; X, Y, Z \text{ random}"
ONE_OR_TWO, UP_TO_N = Range(ONE, TWO), Range(ONE, Sym("N"))

CALLS = {
    "at any outcome": {
        "legal": [(r"|X| \ge X ;; X \text{ random}",)],
        "illegal": [(r"E[X] = X ;; X \text{ random}",), (r"X \ne 0 ;; X \text{ random}",)],
        "futile": [(r"X = 0 ;; X \text{ random} ;; E[X] = 0",)],
    },
    "the uniform law has the most entropy": {
        "legal": [(r"H(X) \le \log 2 ;; X \text{ random} ;; X \in \{1, 2\}", "$X", ONE_OR_TWO)],
        "illegal": [
            (r"H(X) \le \log 2 ;; X \text{ random} ;; 1 \le X \le 2", "$X", ONE_OR_TWO),
            (r"H(X) \le \log N ;; X, N \text{ random} ;; X \in \{1, \ldots, N\}", "$X", UP_TO_N),
        ],
        "futile": [(r"H(X) \le 0 ;; X \text{ random} ;; X \in \{1, 2\}", "$X", ONE_OR_TWO)],
    },
}

INSTANCES = [
    ("a conditional variance is not negative", "X", "Z"),
    ("information is not negative", r"I(X; Y \mid Z)"),
    ("information is not negative", r"H(X \mid Z)"),
    ("Gibbs' inequality", r"\sum_{x \in S} 1", "w(x)", "r(x)"),
]
