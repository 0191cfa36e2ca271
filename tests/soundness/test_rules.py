"""Each rule on goals, called directly as a careless tactic might call it."""

import sys
from contextlib import suppress
from dataclasses import replace

import pytest

from derivations.errors import IllegalRuleError
from derivations.kernel.core.record import Meter
from derivations.kernel.core.scope import Style, dummy
from derivations.kernel.proof.goals import RULES, Proof, Reduction
from derivations.kernel.proof.obligations import Obligation
from derivations.tactics.search import find_proof
from derivations.terms.build import INFINITY, INTEGERS, ONE, ZERO, num
from derivations.terms.nodes import ForAll, Interval, Member, Rel, Sym

from .referee import GIVING_UP, read

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
RANDOM = r"X \text{ random}"
UNIT, HALF_LINE, A_TO_B = Interval(ZERO, ONE), Interval(ZERO, INFINITY), Interval(Sym("a"), Sym("b"))
SUM, INTEGRAL = r"$\sum_{k=1}^{n} x_k", r"$\int_0^1 f(x) dx"
DOUBLING = r"x_{k+1} = 2 x_k \text{ for } k \ge 1"
FIRST_PREMISE = object()
THE_GOAL = object()

# A call is a claim and the rule's arguments, where `$` starts a term and `$$` a statement.
# After a legal call the proof can be finished. An illegal call is refused.
# A futile call, on a false claim, is allowed but leaves a goal that cannot be proved.
CALLS = {
    "normal form": {
        "legal": [("(a+b)^2 = a^2 + 2ab + b^2",), ("a = 5 ;; a > 1 ;; a < 0",)],
        "illegal": [("(a+b)^2 = a^2 + b^2",), ("a^2 > 0",), (f"A \\ne 0 ;; {SQUARE}",)],
    },
    "another normal form": {
        "legal": [(r"\sum_{k=0}^{n} x_k = x_0 + \sum_{k=1}^{n} x_k", Style(first=0))],
        "illegal": [(r"\sin a = a", Style(angle_parts=-1))],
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
    "entry by entry": {
        "legal": [(rf"A \odot B = B \odot A ;; {SQUARE}",)],
        "illegal": [("a = b",), (rf"A \ne B ;; {SQUARE}",)],
        "futile": [(rf"A^\top = A ;; {SQUARE}",)],
    },
    "multiply by a matrix": {
        "legal": [(f"(I + A)^{{-1}} A = I - (I + A)^{{-1}} ;; {SQUARE}", "$(I + A)^{-1}", "left")],
        "illegal": [
            (rf"A^{{-1}} \ne B ;; {SQUARE}", "$A^{-1}", "left"),
            (f"A^{{-1}} = B ;; {SQUARE}", "$A^{-1}", "both"),
            (f"B = 0 ;; A B = 0 ;; {SQUARE}", "$A^{-1}", "left"),
            (f"B = 0 ;; A B = 0 ;; {SQUARE}", "$A^2", "left"),
            (
                rf"A^{{-1}} = 0 ;; C \succ 0 ;; C \in \mathbb{{R}}^{{m \times m}} ;; {SQUARE}",
                "$C^{-1}",
                "left",
            ),
        ],
        "futile": [(f"A^{{-1}} B = B A^{{-1}} ;; {SQUARE}", "$A^{-1}", "right")],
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
    "fundamental theorem of calculus": {
        "legal": [(r"\int_a^b \cos x dx = \sin b - \sin a", r"$\sin x", "$x", A_TO_B)],
        "illegal": [
            (f"A = B ;; {SQUARE}", "$x", "$x", UNIT),
            (f"a = b ;; {SQUARE}", "$x A", "$x", UNIT),
            ("0 = 1", r"$\frac{1}{2x - 1}", "$x", Interval(ONE, ZERO)),
            (r"\int_a^b \frac{1}{x^2} dx = \frac{1}{a} - \frac{1}{b}", "$-1/x", "$x", A_TO_B),
            ("0 = 1", r"$\frac{1}{2x - 1}", "$x", UNIT),
            ("0 = 1", r"$\lfloor x \rfloor", "$x", UNIT),
            ("0 = 1", "$x", "$x", Interval(ZERO, Sym("x"))),
            ("0 = 1", "$x", "$x", Interval(ZERO, read("1/a = 0").statement.left)),
            (f"A = B ;; {SQUARE}", "$x A", "$x", UNIT),
        ],
        "futile": [(r"\int_a^b \cos x dx = \sin b", r"$\sin x", "$x", A_TO_B)],
    },
    "mean value theorem": {
        "legal": [(r"a \ge \arctan a ;; a \ge 0", "$a", ZERO, 1)],
        "illegal": [
            (rf"E[X^2] - X^2 \ge 0 ;; X \ge 0 ;; {RANDOM}", "$X", ZERO, 1),
            (rf"E[c X] \ge 0 ;; c \ge X ;; {RANDOM}", "$c", "$X", 1),
            (f"a A = 0 ;; a > 0 ;; {SQUARE}", "$a", ZERO, 1),
            (rf"\det(A) \ge 0 ;; {SQUARE}", "$A", ZERO, 1),
            (r"a \ge 0 ;; a \ge 0", "$a", ZERO, 2),
            (r"a \ge \arctan a", "$a", ZERO, 1),
            (r"a - 1 \ne 0 ;; a \ge 0", "$a", ZERO, 1),
            (r"\frac{1}{1 - a} \ge 0 ;; a \ge 2", "$a", ZERO, 1),
            (r"a \ge 0 ;; a \ge 0", "$a", "$0/b", 1),
            (rf"X \ge E[X] ;; X \ge 0 ;; {RANDOM}", "$X", ZERO, 1),
        ],
        "futile": [
            (r"a \ge \arctan a ;; a \le 0", "$a", ZERO, -1),
            (r"a > \arctan a ;; a \ge 0", "$a", ZERO, 1),
            (r"a = \arctan a ;; a \ge 0", "$a", ZERO, 1),
        ],
    },
    "substitution": {
        "legal": [(r"\int_0^1 f(x) dx = \int_0^1 2 x f(x^2) dx", INTEGRAL, "$x^2", UNIT)],
        "illegal": [
            (rf"\int_0^1 E[f(x X)] dx = 0 ;; {RANDOM}", THE_GOAL, "$X x (1 - x) + x", UNIT),
            (r"\int_S f(x) dx = 0", THE_GOAL, "$x", UNIT),
            (rf"\int_0^1 f(x) dx = 0 ;; {SQUARE}", INTEGRAL, "$x A", UNIT),
            (r"\int_0^\infty f(x) dx = 0", THE_GOAL, "$e^x - 1", HALF_LINE),
            (r"\int_0^\infty f(x) dx = 0", THE_GOAL, "$x", UNIT),
            (
                r"\begin{cases} \int_0^\infty \sqrt{c} f(x) dx & c > 0 \\ 0 & c \le 0 \end{cases} = 0",
                r"$\int_0^\infty \sqrt{c} f(x) dx",
                "$x",
                HALF_LINE,
            ),
            (r"\sum_{k=1}^{n} x_k = 0", SUM, "$k", UNIT),
            ("a = 0", INTEGRAL, "$x", UNIT),
            (r"\int_0^1 f(x) dx = 0", INTEGRAL, r"$\frac{x}{2x - 1}", UNIT),
            (r"\int_0^1 \sqrt{x} dx = 0", r"$\int_0^1 \sqrt{x} dx", "$2 x^2 - x", UNIT),
            (r"\int_0^\infty f(x) dx = 0", r"$\int_0^\infty f(x) dx", "$c x", HALF_LINE),
            (r"\int_0^\infty f(x) dx = 0", r"$\int_0^\infty f(x) dx", "$-x", HALF_LINE),
            (
                r"\begin{cases} \int_0^1 \sqrt{c} dx & c > 0 \\ 0 & \text{otherwise} \end{cases} = 0",
                r"$\int_0^1 \sqrt{c} dx",
                "$x",
                UNIT,
            ),
        ],
        "futile": [
            (r"\int_0^1 f(x) dx = \int_0^1 2 f(2x) dx", INTEGRAL, "$2x", UNIT),
            (r"\int_0^1 f(x) dx = \int_0^1 f(x^2) dx", INTEGRAL, "$x^2", UNIT),
        ],
    },
    "adjacent paths": {
        "legal": [
            (r"\int_0^1 f(x) dx + \int_1^a f(x) dx = \int_0^a f(x) dx", INTEGRAL, r"$\int_1^a f(x) dx")
        ],
        "illegal": [
            (r"\int_1^1 f(x) dx = 0", THE_GOAL, THE_GOAL),
            (r"\int_0^1 f(x) dx + \int_2^a f(x) dx = \int_0^a f(x) dx", INTEGRAL, r"$\int_2^a f(x) dx"),
            (r"\int_0^1 f(x) dx + \int_1^a g(x) dx = \int_0^a f(x) dx", INTEGRAL, r"$\int_1^a g(x) dx"),
            (r"\int_0^1 f(x) dx = 0", INTEGRAL, r"$\int_1^a f(x) dx"),
            (r"\int_0^1 f(x) dx + \sum_{k=1}^{n} x_k = 0", INTEGRAL, SUM),
        ],
    },
    "Taylor's theorem": {
        "legal": [(r"\lim_{x \to 0} \frac{\sin x}{x} = 1", THE_GOAL, 1)],
        "illegal": [
            (rf"\lim_{{x \to X}} x = X ;; {RANDOM}", THE_GOAL, 0),
            (r"\lim_{x \to 0} x^2 = 0", THE_GOAL, -1),
            (rf"\lim_{{x \to 0}} x A = 0 ;; {SQUARE}", THE_GOAL, 0),
            (r"\lim_{x \to 0} \frac{\sin x}{x} = 1", THE_GOAL, 0),
            (r"\lim_{x \to 0^-} \lfloor x \rfloor = 0", THE_GOAL, 0),
            (r"\lim_{x \to 0^+} \operatorname{sign}(x) = 0", THE_GOAL, 0),
            (r"\lim_{x \to 0^+} \frac{|x|}{x} = 0", THE_GOAL, 1),
            (r"\lim_{x \to 0^+} 0^x = 1", THE_GOAL, 0),
            (r"\lim_{x \to 0^+} x^c = 0 ;; c \ge 1", THE_GOAL, 0),
            (r"\lim_{x \to 0} \sum_{k=1}^{\infty} \frac{x^2}{(1 + x^2)^k} = 0", THE_GOAL, 0),
            (r"\lim_{x \to \infty} x = 0", THE_GOAL, 0),
        ],
        "futile": [(r"\lim_{x \to 0} \frac{\cos x}{x} = 0", THE_GOAL, 1)],
    },
    "closed form from SymPy": {
        "legal": [(r"\sum_{k=1}^{\infty} \frac{1}{k^2} = \frac{\pi^2}{6}", THE_GOAL, r"$\pi^2/6")],
        "illegal": [
            (rf"\int_0^1 x A dx = 0 ;; {SQUARE}", THE_GOAL, ZERO),
            (r"\sum_{k=1}^{n} x_k = 0", SUM, ZERO),
            (r"\int_0^1 x^c dx = 0", THE_GOAL, r"$\frac{1}{c + 1}"),
        ],
    },
}


def _argument(argument, line):
    premises = line.split(";;")[1:]
    if argument is FIRST_PREMISE:
        return read(line).premises[0].statement
    if argument is THE_GOAL:
        return read(line).statement.left
    if type(argument) is tuple:
        return tuple(_argument(item, line) for item in argument)
    if isinstance(argument, str) and argument.startswith("$$"):
        return read(";;".join([argument[2:], *premises])).statement
    if isinstance(argument, str) and argument.startswith("$"):
        return read(";;".join([f"{argument[1:]} = 0", *premises])).statement.left
    return argument


def _goal(line, work=5_000):
    (goal,) = Obligation(read(line), Meter(work)).goals()
    return goal


def _apply(name, line, *arguments):
    rule = getattr(sys.modules[RULES[name].__module__], RULES[name].__name__)
    return rule(_goal(line), *(_argument(argument, line) for argument in arguments))


def _is_finished(reduction):
    with suppress(*GIVING_UP):
        return all(find_proof(subgoal, with_sympy=False) for subgoal in reduction.subgoals)
    return False


def _calls(kind):
    calls = [(name, call) for name, kinds in CALLS.items() for call in kinds.get(kind, ())]
    return pytest.mark.parametrize(
        ("name", "call"), calls, ids=[f"{name}: {call[0]}" for name, call in calls]
    )


@pytest.mark.parametrize("name", sorted(RULES))
def test_each_rule_has_a_legal_call_and_a_wrong_twin(name):
    assert CALLS[name]["legal"]
    assert CALLS[name]["futile" if name == "simplify" else "illegal"]


@_calls("legal")
def test_a_legal_call_leads_to_a_proof(name, call):
    assert _is_finished(_apply(name, *call))


@_calls("illegal")
def test_an_illegal_call_is_refused(name, call):
    with pytest.raises(IllegalRuleError):
        _apply(name, *call)


@_calls("futile")
def test_no_call_helps_a_false_claim(name, call):
    assert not _is_finished(_apply(name, *call))


def test_only_a_rule_makes_a_reduction():
    with pytest.raises(IllegalRuleError):
        Reduction("normal form", _goal("0 = 1"), (), (), (), object())


def test_a_proof_must_close_the_goals_that_its_rule_leaves():
    reduction, other = _apply("cases", "|a| = a", "$$a > 0"), Proof(_apply("normal form", "a = a"))
    for parts in ((), (other, other)):
        with pytest.raises(IllegalRuleError):
            Proof(reduction, parts)


def test_a_claim_accepts_only_proofs_of_its_own_goals():
    obligation = Obligation(read("a = a"), Meter(1000))
    (goal,) = obligation.goals()
    proofs = [find_proof(own, with_sympy=False) for own in (goal, replace(goal, term=num(0)))]
    assert [obligation.accepts((proof,), ()) for proof in proofs] == [True, False]
