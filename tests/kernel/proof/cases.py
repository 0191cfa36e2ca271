"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from fractions import Fraction

from derivations.kernel.core.dummies import dummy
from derivations.kernel.core.scope import Style
from derivations.terms.build import INTEGERS, ONE, ZERO
from derivations.terms.nodes import ForAll, Member, Rel, Sym
from tests.soundness.cases import (
    FIRST_PREMISE,
    RANDOM,
    SQUARE,
    SUM,
)

DOUBLING = r"x_{k+1} = 2 x_k \text{ for } k \ge 1"


CALLS = {
    "normal form": {
        "legal": [("(a+b)^2 = a^2 + 2ab + b^2",), ("a = 5 ;; a > 1 ;; a < 0",)],
        "illegal": [("(a+b)^2 = a^2 + b^2",), ("a^2 > 0",), (f"A \\ne 0 ;; {SQUARE}",)],
    },
    "another normal form": {
        "legal": [(r"\sum_{k=0}^{n} x_k = x_0 + \sum_{k=1}^{n} x_k", Style(first=0))],
        "illegal": [(r"\sin a = a", Style(angle_parts=-1)), ("a = a", Style(first=Fraction(1, 2)))],
        "futile": [(r"\sum_{k=0}^{n} x_k = \sum_{k=1}^{n} x_k", Style(first=2, aligned=True))],
    },
    "simplify": {  # it has no side condition, so no call is illegal
        "legal": [("a/a = 1",)],
        "futile": [
            (
                r"x_1^2 + \sum_{k=1}^{n} \begin{cases} 0 & x_k = 0 \\ 1 & 1/x_k > 1 \\ 0 & \text{otherwise}"
                r" \end{cases} > 0",
            )
        ],
    },
    "cases": {
        "legal": [(r"|a| \ge a", "$$a > 0")],
        "illegal": [
            ("a^2 > 0", "$$1/a > 0"),
            (f"E[|X|] = |E[X]| ;; {RANDOM}", "$$X > 0"),
            ("a > 0", ForAll((Sym("b"),), Member(Sym("b"), INTEGERS), Rel(">", Sym("b"), ZERO))),
            ("a > 0", Rel(">", dummy(0), ZERO)),
        ],
        "futile": [("|a| = a", "$$a > 0"), ("|a| = a", "$$a < 0")],
    },
    "intermediate claim": {
        "legal": [("a^3 > 0 ;; a > 1", "$$a > 0")],
        "illegal": [("a^2 > 0", "$$a/a = 1"), ("a = 0", r"$$\sum_{k=0}^{\infty} 1 = \sum_{k=1}^{\infty} 1")],
        "futile": [("a^3 > 0", "$$a > 0"), ("a > 0", r"$$a^2 \ge 0")],
    },
    "instance of a premise": {
        "legal": [(f"x_2 = 2 x_1 ;; {DOUBLING}", FIRST_PREMISE, (ONE,))],
        "illegal": [
            (f"x_1 = 2 x_0 ;; {DOUBLING}", FIRST_PREMISE, ()),
            (f"x_1 = 2 x_0 ;; {DOUBLING}", FIRST_PREMISE, (ZERO,)),
            (f"x_1 = 2 x_0 ;; {DOUBLING}", FIRST_PREMISE, ("$3/2",)),
            (f"x_1 = 2 x_0 ;; {DOUBLING}", FIRST_PREMISE, ("$a/a",)),
            (f"x_1 = 2 x_0 ;; {DOUBLING} ;; {SQUARE}", FIRST_PREMISE, ("$A",)),
            ("a > 0", ForAll((Sym("b"),), Member(Sym("b"), INTEGERS), Rel(">", Sym("a"), ZERO)), (ONE,)),
        ],
    },
    "split off": {
        "legal": [("e^a + b^2 > 0", "$b^2", ">=")],
        "illegal": [
            ("a^2 = 0", "$a^2", ">="),
            ("a^2 > 0", "$a^2 \\cdot (1/a)^2", ">"),
            ("a > 0", "$a", "!="),
        ],
        "futile": [("a^2 > 0", "$a^2", ">="), ("a^2 > 0", "$a^2", ">"), (r"a^2 - 1 \ge 0", "$a^2", ">=")],
    },
    "factors": {
        "legal": [("a b > 0 ;; a > 0 ;; b > 0", "$a", "$b")],
        "illegal": [
            (f"c A = 0 ;; {SQUARE}", "$A", "$c"),
            (f"c A = 0 ;; {SQUARE}", "$c", "$A"),
            ("a b > 0 ;; a > 0", "$a", "$a"),
            ("a b = 0", "$a/c", "$b c"),
            (f"A B \\ne 0 ;; {SQUARE}", "$A", "$B"),
        ],
        "futile": [("a b > 0 ;; a > 0", "$a", "$b"), ("a b > 0 ;; b > 0", "$a", "$b")],
    },
    "congruence": {
        "legal": [(r"f(|a|) = f(a) ;; a > 0", "$f(|a|)", "$f(a)")],
        "illegal": [
            ("a + b = a b", "$a + b", "$a b"),
            ("a = b", "$a", "$a"),
            (
                r"\det(U V) = 0 ;; U \in \mathbb{R}^{n \times m} ;; V \in \mathbb{R}^{m \times n}",
                r"$\det(U V)",
                r"$\det(V U)",
            ),
            (r"\sin a = \cos a", r"$\sin a", r"$\cos a"),
            (r"\sin a = 0", r"$\sin a", r"$\sin(a b / b)"),
            (r"\sum_{k=1}^{n} x_k = \sum_{k=1}^{n} y_k", SUM, r"$\sum_{k=1}^{n} y_k"),
            ("a + b = a", "$a + b", "$a + b + c"),
            ("a = b", r"$\begin{pmatrix} a & b \end{pmatrix}", r"$\begin{pmatrix} a \\ b \end{pmatrix}"),
        ],
        "futile": [(r"\sin a = \sin b", r"$\sin a", r"$\sin b")],
    },
    "induction": {
        "legal": [(r"2^n \ge 1 ;; n \in \mathbb{N}", "$n", ZERO)],
        "illegal": [
            (r"E[r]^2 - E[r^2] = 0 ;; r \in \mathbb{N} ;; r \text{ random}", "$r", ZERO),
            (r"E[X_n] = 0 ;; X_k, r \text{ random} ;; n, r \in \mathbb{N} ;; r \le n", "$n", "$r"),
            (r"E[r] = r ;; r \in \mathbb{N} ;; r \text{ random}", "$r", ZERO),
            (r"E[X_1] = X_1 + 0 n ;; X_k \text{ random} \text{ for } 1 \le k \le n", "$n", ONE),
            (r"n \ge 1 ;; n \in \mathbb{N}", "$n", ONE),
            (r"\lfloor a \rfloor = a ;; a \ge 0", "$a", ZERO),
            (r"\lfloor n + 1/2 \rfloor = n + 1/2 ;; n \in \mathbb{N} ;; n \ge 1", "$n", "$1/2"),
            (r"n = 0 ;; n \in \mathbb{N}", "$n", "$n"),
            (r"n = 0 ;; n \in \mathbb{N}", "$n", "$0/a"),
            (rf"\operatorname{{tr}}(A) = n ;; {SQUARE}", "$n", ONE),
            (r"\frac{n - 2}{n - 2} = 1 ;; n \in \mathbb{N}", "$n", ZERO),
        ],
        "futile": [
            (r"n \ge 1 ;; n \in \mathbb{N}", "$n", ZERO),
            (r"n = 0 ;; n \in \mathbb{N}", "$n", ZERO),
            (r"x_n = x_0 ;; n \in \mathbb{N} ;; x_{n+1} = x_n + 0 \sum_{k=1}^{n} k", "$n", ZERO),
        ],
    },
    "lemma": {
        "legal": [(r"e^a \ge 1 + a", "exp x ≥ 1 + x", "$a")],
        "illegal": [
            (r"a \le b", "a maximum is the least bound", "$a", "$b"),
            (
                r"\max_{1 \le k \le n} 1 \ge 1",
                "a maximum bounds its terms",
                r"$\max_{1 \le k \le n} 1",
                "$1/a",
            ),
            (rf"A^2 = 0 ;; {SQUARE}", "one-hot", SUM, "$A", ONE, ZERO),
            ("e^a > 1 + a", "exp x ≥ 1 + x", "$a"),
            (r"e^a \ge 2 + a", "exp x ≥ 1 + x", "$a"),
            (f"\\operatorname{{tr}}(A)^2 \\ge 0 ;; {SQUARE}", "a square is not negative", "$A"),
            (r"a \ge 0", "a square is not negative", r"$\sqrt{a}"),
            (r"\sum_{k=1}^{n} x_k \ge x_1", "a maximum bounds its terms", SUM, ONE),
            (r"\sum_{k=1}^{n} 1 \le 1", "a maximum is the least bound", r"$\sum_{k=1}^{n} 1", ONE),
            (
                r"\max_{1 \le k \le n} x_k \le x_k",
                "a maximum is the least bound",
                r"$\max_{1 \le k \le n} x_k",
                "$x_k",
            ),
        ],
        "futile": [("e^a > 1 + a", "exp x > 1 + x", "$a")],
    },
}


INSTANCES = [
    ("a square is not negative", "a"),
]
