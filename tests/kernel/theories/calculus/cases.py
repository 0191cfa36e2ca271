"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from derivations.terms.build import ONE, ZERO, power
from derivations.terms.nodes import Interval, Sym
from tests.soundness.cases import (
    A_TO_B,
    FIRST_PREMISE,
    HALF_LINE,
    INTEGRAL,
    RANDOM,
    SQUARE,
    SUM,
    THE_GOAL,
    UNIT,
)
from tests.soundness.referee import read

LAW = r"y'(t) = y(t) \text{ for all } t"
STEPPED = r"\int_0^2 \begin{cases} 1 & x < 1 \\ 3 & x \ge 1 \end{cases} dx"
CALLS = {
    "derivative of a premise": {
        "legal": [(f"y''(a) = y(a) ;; {LAW}", FIRST_PREMISE, "$t")],
        "illegal": [
            (f"y''(a) = y(a) ;; {LAW}", FIRST_PREMISE, "$s"),
            (r"y'(a) \ge 0 ;; y(t) \ge 0 \text{ for all } t", FIRST_PREMISE, "$t"),
            (r"y'(0) = 0 ;; y(t) = 0 \text{ for all } 0 \le t \le 0", FIRST_PREMISE, "$t"),
            (r"y'(a) = 0 ;; y(t) = \lfloor y(t) \rfloor \text{ for all } t", FIRST_PREMISE, "$t"),
        ],
        "futile": [(f"y''(a) = -y(a) ;; {LAW}", FIRST_PREMISE, "$t")],
    },
    "uniqueness of solutions": {
        "legal": [(f"y(a) = y(0) e^a ;; {LAW}", "$a", ZERO, "$i", (ONE,))],
        "illegal": [
            (f"y(a) \\ge y(0) e^a ;; {LAW}", "$a", ZERO, "$i", (ONE,)),
            ("a = 0", "$a", ZERO, "$a", (ONE,)),
            ("a = 0", "$a", ZERO, "$i", (power(Sym("i"), -1),)),
            (r"\lfloor a \rfloor = 0", "$a", ZERO, "$i", (ZERO,)),
            ("a = 0", "$a", ZERO, "$i", ()),
        ],
        "futile": [(f"y(a) = e^a ;; {LAW}", "$a", ZERO, "$i", (ONE,))],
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
    "one integrand": {
        "legal": [
            (r"\int_0^1 \frac{dx}{\sqrt{1 - x^2}} = \pi/2", r"$\arcsin i", "$i", UNIT),
            (r"\int_a^b 2 x f(x) dx = -\int_b^a (x + x) f(x) dx", ZERO, "$i", A_TO_B),
        ],
        "illegal": [
            (r"\int_0^1 \frac{dx}{(2x - 1)^2} = -1", r"$\frac{-1}{4i - 2}", "$i", UNIT),
            (r"\int_a^b \frac{dx}{x} = \log |b| - \log |a|", r"$\log |i|", "$i", A_TO_B),
            (r"\int_0^1 0 dx = 1", r"$\lfloor i \rfloor", "$i", UNIT),
            (r"\int_0^1 0 dx = -1", "$0^i", "$i", UNIT),
            (r"\int_0^1 0 dx = 2", r"$\frac{|2i - 1|}{2i - 1}", "$i", UNIT),
            (r"\int_0^1 a dx = 1/2", "$a^2/2", "$a", UNIT),
            (r"\int_0^2 x dx = 1/2", "$i^2/2", "$i", UNIT),
        ],
        "futile": [
            (r"\int_0^1 x dx = 1", "$i", "$i", UNIT),
            (r"\int_1^0 x dx = 1/2", "$i^2/2", "$i", UNIT),
            (r"(\int_0^1 x dx) (\int_0^1 x dx) = 1/3", "$i^3/3", "$i", UNIT),
        ],
    },
    "laws of limits": {
        "legal": [(r"\lim_{t \to 0} f(t) g(t) = (\lim_{t \to 0} f(t)) \lim_{s \to 0} g(s)",)],
        "illegal": [
            (r"\lim_{t \to \infty} 1/t > 0",),
            (r"\lim_{t \to \infty} (t + 1) - \lim_{t \to \infty} t = 1",),
            (r"\lfloor \lim_{t \to 0^-} t \rfloor = -1",),
        ],
        "futile": [
            (r"\lim_{t \to 0^+} f(t) = \lim_{t \to 0^-} f(t)",),
            (r"\lim_{t \to 0} \frac{f(t)}{t} = \lim_{t \to 1} \frac{f(t)}{t}",),
        ],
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
    "pieces of a path": {
        "legal": [(rf"{STEPPED} = 4", f"${STEPPED}", ("$1",))],
        "illegal": [
            (rf"{STEPPED} = 4", f"${STEPPED}", ("$3",)),
            (rf"{STEPPED} = 4", f"${STEPPED}", ("$1.5", "$1")),
            (rf"{STEPPED} = 4", f"${STEPPED}", ("$a",)),
            (rf"{STEPPED} = 4", INTEGRAL, ("$0.5",)),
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
