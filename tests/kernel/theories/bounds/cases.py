"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from derivations.terms.build import REALS, TRUE, ZERO
from derivations.terms.nodes import Big, Call, Identity, Rel, Sym
from tests.soundness.cases import FIRST_PREMISE, RANDOM, SQUARE, THE_GOAL

SETTING = (
    r"a = a ;; A, B \in \mathbb{R}^{n \times n} ;; u, v \in \mathbb{R}^n ;; g_k \in \mathbb{R}^n"
    r" ;; m \in \mathbb{Z} ;; m \ge 1"
)
CONVEX, VECTORS = r"f \text{ convex}", r"u, v \in \mathbb{R}^n"
MIDPOINT = r"2 f\left(\frac{a + b}{2}\right) \le f(a) + f(b)"
ORDERED = rf"{SQUARE} ;; {VECTORS} ;; A \succeq 0 ;; B \succeq 0"
UNIT, X = Identity(Sym("n")), Sym("x")
GREATEST = Big("max", X, REALS, TRUE, Call("f(#1)", (X,)))
SUP = r"\sup_{x > 0} f(x)"
PARABOLA = r"\arg\min_{x > 0} (x - a)^2"

CALLS = {
    "property of a function": {
        "legal": [(f"{MIDPOINT} ;; {CONVEX}", FIRST_PREMISE, "$a", False)],
        "illegal": [
            (f"{MIDPOINT} ;; a > 0", FIRST_PREMISE, "$a", False),
            (f"{MIDPOINT} ;; {CONVEX} ;; f(x) := g(x^2)", FIRST_PREMISE, "$a", False),
            (rf"f(u) \le f(v) ;; f \text{{ increasing}} ;; {VECTORS}", FIRST_PREMISE, "$u", False),
        ],
        "futile": [
            (rf"{MIDPOINT} ;; f \text{{ concave}}", FIRST_PREMISE, "$a", False),
            (r"f(a) < f(a + 1) ;; f \text{ nondecreasing}", FIRST_PREMISE, "$a", False),
        ],
    },
    "semidefinite matrices": {
        "legal": [(rf"\operatorname{{tr}}(A B) \ge 0 ;; {ORDERED}", "$A", "$B", UNIT)],
        "illegal": [
            (rf"\operatorname{{tr}}(A B) > 0 ;; {ORDERED}", "$A", "$B", UNIT),
            (rf"\operatorname{{tr}}(A B) \ge 0 ;; {SQUARE} ;; A \succeq 0", "$A", "$B", UNIT),
            (rf"\operatorname{{tr}}(A B) \ge 1 ;; {ORDERED}", "$A", "$B", UNIT),
        ],
        "futile": [(rf"u^\top A B u \ge 0 ;; {ORDERED}", "$A", "$B", "$u")],
    },
    "a term of a supremum": {
        "legal": [(r"\sup_x f(x) \ge f(1)", GREATEST, "$1")],
        "illegal": [
            (r"\sup_x f(x) > f(1)", GREATEST, "$1"),
            (r"\inf_x f(x) \ge f(1)", THE_GOAL, "$1"),
            (r"f(2) \ge f(1)", GREATEST, "$1"),
            (r"\sup_x f(x) \ge f(2)", GREATEST, "$1"),
        ],
        "futile": [(rf"{SUP} \ge f(-1)", GREATEST.but(where=Rel(">", X, ZERO)), "$-1")],
    },
    "rising from a point": {
        "legal": [(r"e^x > 1 + x ;; x \ne 0", "$x", "$0", True)],
        "illegal": [
            (r"\frac{1}{x^2} \ge \frac{1}{x} ;; x < 0", "$x", "$1", False),
            (r"\lfloor x \rfloor \ge 0", "$x", "$0", False),
            (r"e^x = 1", "$x", "$0", False),
            (rf"e^X \ge 1 ;; {RANDOM}", "$X", "$0", False),
            (r"\sum_{k=1}^n k \ge 0", "$n", "$0", False),
        ],
        "futile": [(r"e^x > 1 + x", "$x", "$0", True), (r"e^x \ge 1", "$x", "$0", False)],
    },
    "at one outcome": {
        "legal": [(rf"X^2 \ge X ;; {RANDOM} ;; X \ge 1",)],
        "illegal": [(r"E[X \mid Y] \ge 0 ;; X, Y \text{ random}",)],
        "futile": [(rf"X \ge E[X] ;; {RANDOM}",), (rf"X \ge 0 ;; {RANDOM} ;; E[X] \ge 0",)],
    },
    "place of a maximum": {
        "legal": [(f"{PARABOLA} = a ;; a > 0", THE_GOAL, "$a")],
        "illegal": [(f"{PARABOLA} = a + 1 ;; a > 0", THE_GOAL, "$a"), (f"{SUP} = a", THE_GOAL, "$a")],
        "futile": [(f"{PARABOLA} = a", THE_GOAL, "$a"), (r"\arg\min_x (x^2 - 1)^2 = 1", THE_GOAL, "$1")],
    },
    "same order": {
        "legal": [(r"\arg\max_x f(x) = \arg\max_x 2 f(x)", THE_GOAL, r"$\arg\max_x 2 f(x)")],
        "illegal": [(r"\arg\max_x f(x) = 1", THE_GOAL, r"$\arg\max_x 2 f(x)")],
        "futile": [
            (r"\arg\max_x f(x) = \arg\max_x c f(x)", THE_GOAL, r"$\arg\max_x c f(x)"),
            (r"\arg\max_x f(x) = \arg\max_{x > 0} f(x)", THE_GOAL, r"$\arg\max_{x > 0} f(x)"),
        ],
    },
}

INSTANCES = [
    ("norm of a sum", "u", "v"),
    ("norm of a sum", "A", "B"),
    ("spectral norm of a sum", "A", "B"),
    ("norm of a mean", r"\sum_{k=1}^m g_k", "g_k"),
    ("inner product", "u", "v"),
    ("norm of a product", "A", "u"),
    ("norm of a product", "A", "B"),
    ("spectral norm of a product", "A", "B"),
    ("spectral and Frobenius norm", "A"),
    ("Rayleigh quotient", "A", "u"),
    ("a bound on all eigenvalues", r"a A^0", "c"),
    ("smaller factors", r"\prod_{k=1}^m x_k", "y_k"),
    ("Weierstrass's product inequality", r"\prod_{k=1}^m x_k"),
    ("descent lemma", "f(a)", "b", "L"),
    ("cocoercivity", "f(a)", "b", "L"),
]
