"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from derivations.terms.build import ZERO
from tests.soundness.cases import (
    RANDOM,
    SUM,
)

OVER_K, MEAN, MAXIMUM = r"\sum_{k=1}^{n} 1", "E[X]", r"\max_{1 \le k \le n} x_k"
SETTING = r"\sum_{k=1}^{n} x_k = E[X Y Z] ;; X, Y, Z \text{ random} ;; i, j \in \mathbb{Z}"


EVERYWHERE = r"\sum_{k=-\infty}^{\infty} x_k"

SERIES, LATER = r"\sum_{k=0}^{\infty} x_k", r"\sum_{k=0}^{\infty} x_{k+1}"

CALLS = {
    "shift of a series": {
        "legal": [(rf"{SERIES} = \sum_{{k=1}}^{{\infty}} x_{{k-1}}", f"${SERIES}", "$1", "$1")],
        "illegal": [
            (f"{SERIES} = 0", f"${SERIES}", "$1/2", "$1"),
            (f"{SERIES} = 0", f"${SERIES}", "$1", "$1/b"),
            ("0 = 1", f"${SERIES}", "$1", "$1"),
        ],
        "futile": [(rf"{SERIES} = \sum_{{k=1}}^{{\infty}} x_k", f"${SERIES}", "$1", "$1")],
    },
    "shift of a finite sum": {
        "legal": [(r"\sum_{k=1}^{n} 1/k! = \sum_{k=0}^{n-1} 1/(k+1)!", r"$\sum_{k=1}^{n} 1/k!", "$-1")],
        "illegal": [
            (r"\sum_{k=1}^{n} x_k = a", SUM, "$a"),
            (r"\sum_{k=1}^{n} x_k = 0", SUM, "$1/2"),
            (f"{SERIES} = 0", f"${SERIES}", "$1"),
            ("0 = 1", SUM, "$1"),
            (r"\sum_{j=1}^{n} \sum_{k=1}^{j} x_k = x_j", r"$\sum_{k=1}^{j} x_k", "$1"),
        ],
        "futile": [(r"\sum_{k=1}^{n} x_k = \sum_{k=2}^{n+1} x_k", SUM, "$1")],
    },
    "first term of a series": {
        "legal": [(f"{SERIES} = x_0 + {LATER}", f"${SERIES}")],
        "illegal": [
            (f"{SERIES} = 0", f"${LATER}"),
            (f"{EVERYWHERE} = 0", f"${EVERYWHERE}"),
            (r"\sum_{k=1}^{n} x_k = 0", SUM),
            (r"\sum_{j=1}^{n} \sum_{k=j}^{\infty} x_k = x_j", r"$\sum_{k=j}^{\infty} x_k"),
        ],
        "futile": [(f"{SERIES} = {LATER}", f"${SERIES}")],
    },
    "shift of a sum over all integers": {
        "legal": [(rf"{EVERYWHERE} = \sum_{{k=-\infty}}^{{\infty}} x_{{1-k}}", f"${EVERYWHERE}", -1, "$1")],
        "illegal": [
            (rf"{EVERYWHERE} = a", f"${EVERYWHERE}", 1, "$a"),
            (rf"{EVERYWHERE} = 0", f"${EVERYWHERE}", 2, "$1"),
            (r"\sum_{k=0}^{\infty} x_k = 0", r"$\sum_{k=0}^{\infty} x_k", 1, "$1"),
        ],
        "futile": [(rf"{EVERYWHERE} = 0", f"${EVERYWHERE}", 1, "$1")],
    },
    "gather sums": {
        "legal": [(r"\sum_{k=1}^{n} |x_k| = \sum_{k=1}^{n} x_k ;; x_k > 0", SUM, ("$|x_k|", "$-x_k"))],
        "illegal": [(r"\sum_{k=1}^{n} x_k = 0", SUM, ("$1/x_k", "$-1/x_k")), ("a = 0", "$a", ("$a",))],
        "futile": [(r"\sum_{k=1}^{n} x_k = 0", SUM, ("$x_k",)), (r"\sum_{k=1}^{n} x_k = 0", SUM, (ZERO,))],
    },
    "term by term": {
        "legal": [(r"\sum_{k=1}^{n} (k - 1) \ge 0",), (r"\int_a^b x^2 dx \ge 0 ;; a < b",)],
        "illegal": [
            ("a = 0",),
            (r"\sum_{k=2}^{n} e^{x_k} > 0",),
            (r"\prod_{k=2}^{n} (k - k) = 0",),
            (r"\int_a^b x^2 dx \ge 0",),
            (r"\int_a^b (\sqrt{x}^2 - |x|) dx = 0",),
            (r"\sum_{k=1}^{N} E[N - 1] \ge 0 ;; N \text{ random} ;; N \in \mathbb{N}",),
        ],
        "futile": [
            (r"\sum_{k=0}^{n} (k - 1) \ge 0",),
            (r"\int_a^b 1 dx = 0",),
            (rf"E[X] \ge 0 ;; {RANDOM}",),
        ],
    },
    "factor by factor": {
        "legal": [
            (
                r"\prod_{k=1}^{n} x_k^2 = \prod_{k=1}^{n} x_k ;; x_k \in \{0, 1\}",
                r"$\prod_{k=1}^{n} x_k^2",
                r"$\prod_{k=1}^{n} x_k",
            )
        ],
        "illegal": [
            (r"\prod_{k=1}^{n} x_k > \prod_{k=1}^{n} y_k", r"$\prod_{k=1}^{n} x_k", r"$\prod_{k=1}^{n} y_k"),
            (r"\sum_{k=1}^{n} x_k = \prod_{k=1}^{n} x_k", SUM, r"$\prod_{k=1}^{n} x_k"),
            (r"\prod_{k=1}^{n} x_k = \prod_{k=1}^{m} x_k", r"$\prod_{k=1}^{n} x_k", r"$\prod_{k=1}^{m} x_k"),
            (r"\prod_{k=1}^{n} x_k = 2", r"$\prod_{k=1}^{n} x_k", r"$\prod_{k=1}^{n} x_k"),
            (
                r"\prod_{k=1}^{n} x_k = \prod_{k=1, k \ne 2}^{n} x_k",
                r"$\prod_{k=1}^{n} x_k",
                r"$\prod_{k=1, k \ne 2}^{n} x_k",
            ),
        ],
        "futile": [
            (r"\prod_{k=1}^{n} x_k = \prod_{k=1}^{n} y_k", r"$\prod_{k=1}^{n} x_k", r"$\prod_{k=1}^{n} y_k")
        ],
    },
}


INSTANCES = [
    ("Cauchy-Schwarz", OVER_K, "w_k", "x_k", "y_k"),
    ("Cauchy-Schwarz", MEAN, "Z", "X", "Y"),
    ("Jensen for log", OVER_K, "w_k", "x_k"),
    ("Jensen for log", MEAN, "Z", "X"),
    ("Jensen for exp", OVER_K, "w_k", "x_k"),
    ("Jensen for exp", MEAN, "Z", "X"),
    ("triangle inequality", OVER_K, "x_k"),
    ("triangle inequality", MEAN, "X"),
    ("a series bounds its partial sums", r"\sum_{k=1}^{\infty} a 2^{-k}", "2", "5"),
    ("a maximum bounds its terms", MAXIMUM, "i"),
    ("a maximum is the least bound", MAXIMUM, "c"),
    ("one-hot", OVER_K, "x_k", "i", "j"),
]
