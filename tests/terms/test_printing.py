"""Printed terms look like a textbook's, and read back as themselves."""

import random
from contextlib import suppress

import pytest

from derivations.errors import DerivationsError, LatexError
from derivations.read.claims import parse_text, read_claim, read_expression
from derivations.read.pages import Scope
from derivations.terms.build import MINUS_ONE, ONE, PI, TRUE, ZERO, fn, mul, neg, num, summed
from derivations.terms.nodes import Add, Big, Call, Cases, Derivative, Interval, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.printing import latex, plain
from derivations.terms.traverse import map_children, sort_key

a, b, i, j, n, t = map(Sym, "abijnt")


@pytest.mark.parametrize(
    "text",
    [
        r"-\frac{1}{2} \sum_{j=1, j \ne i}^{n} s_{ij} x_j - b",
        r"\frac{a + b}{2 c}",
        r"a - (b + c)",
        r"\left(\sum_{i=1}^{n} a_i\right) b",
        r"(X^\top X)^{-1} X^\top y",
        r"\int_{0}^{\infty} e^{-t} \, \mathrm{d}t",
        r"\mathbb{E}[X^2] - \operatorname{Var}(X)",
    ],
)
def test_a_textbook_formula_prints_as_it_was_written(text):
    assert latex(read_expression(text)[0]) == text


def test_a_term_of_another_layer_prints_as_what_it_stands_for():
    class Doubled(Term):
        inner: Term

        def readable(self):
            return Add((self.inner, self.inner))

    assert latex(Pow(Doubled(a), b)) == "(a + a)^b"


def test_plain_text_drops_the_markup():
    assert plain(r"if $\frac{\alpha + 1}{n} \le \lvert x_{ij} \rvert^2$") == "if (α + 1)/n ≤ |x_ij|²"


def random_term(rng, depth):
    if not depth:
        return rng.choice([a, b, t, PI, num(2), num(-3), Sym("x", (i,)), Sym(r"\bar{s}", (i, Add((j, ONE))))])
    first, second = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    return rng.choice(
        [
            Add((first, second)),
            Add((first, neg(second))),
            Mul((first, second)),
            Mul((first, Pow(Add((second, b)), MINUS_ONE))),
            Pow(first, second),
            fn(rng.choice(["exp", "log", "abs", "tanh", "gamma", "factorial", "floor"]), first),
            fn(rng.choice(["max", "binom"]), first, second),
            Call("f(#1,#2)", (first, second)),
            summed(j, ONE, n, first, rng.choice([TRUE, Rel("!=", j, i)])),
            Big("integral", t, Interval(ZERO, second), TRUE, first),
            Derivative(Add((first, t)), t),
            Cases(((first, Rel("<", a, second)), (second, TRUE))),
        ]
    )


def ungrouped(term):
    """Print does not show how the factors of a product are grouped, or which of them holds its sign."""
    term = map_children(term, ungrouped)
    if not isinstance(term, Mul):
        return term
    factors = [part for arg in term.args for part in (arg.args if isinstance(arg, Mul) else (arg,))]
    coefficient = 1
    for factor in factors:
        coefficient *= factor.value if isinstance(factor, Num) else 1
    return mul(num(coefficient), *(factor for factor in factors if not isinstance(factor, Num)))


def test_a_printed_term_reads_back_as_itself():
    rng = random.Random(0)
    for _ in range(600):
        term = random_term(rng, rng.randint(1, 4))
        assert ungrouped(read_expression(latex(term))[0]) is ungrouped(term), latex(term)


FRAGMENTS = [
    *"xyneEIdAT012.,;:|!'+-/=<^_{}()[]&$#%é²一 ",
    *[
        r"\frac",
        r"\sum_{i=1}^n",
        r"\sum",
        r"\prod_i",
        r"\int",
        r"\int_0^1",
        r"dx",
        r"\left(",
        r"\right)",
        r"\left.",
        r"\right|",
        r"\ldots",
        r"\text{",
        r"\mathbf",
        r"\begin{cases}",
        r"\end{cases}",
        r"\begin{pmatrix}",
        r"\end{pmatrix}",
        r"\\",
        r"\log",
        r"\max",
        r"\nabla_x",
        r"\partial",
        r"\hat",
        r"\sqrt",
        r"\in",
        r"\|",
        r"\mathbb{R}^n",
        r"\mathbb{E}",
        r"\top",
        r"\cdot",
        r"\lim_{x\to0}",
        r"\frac{d}{dx}",
        r"\overset",
        r"\underbrace",
        r"\over",
        r"\substack",
        r"x_i",
        r"f(x)",
        r"\text{random}",
        r"\forall",
        r"\perp",
        r"\langle",
        r"\rangle",
        r"\rm",
        r"\not",
        r"\pm",
        r":=",
        r"\quad",
        r"\{",
        r"\}",
        r"^{-1}",
        r"\mathrm{tr}",
        r"\times",
    ],
]


def read_in_every_way(text):
    with suppress(DerivationsError):
        read_claim("x = x", [text])
    with suppress(DerivationsError):
        tree = parse_text(text)
        Scope([tree]).sides(tree)
    return read_claim(text)


def test_arbitrary_text_gives_a_claim_or_a_clear_error():
    rng = random.Random(0)
    for _ in range(4000):
        text = " ".join(rng.choices(FRAGMENTS, k=rng.randint(0, 7))) + rng.choice(["", " = x"])
        try:
            assert plain(latex(read_in_every_way(text).statement))
        except LatexError as error:
            assert 0 <= error.position <= len(text)
        except DerivationsError as error:
            assert str(error)


def test_numbers_of_thousands_of_digits_have_an_order():
    assert sort_key(num(10**5000)) != sort_key(num(10**5000 + 1))


@pytest.mark.parametrize("text", [r"\left[x^2\right]_{x=a}^{x=b}", r"\operatorname{digamma}(a)"])
def test_what_is_printed_is_read_as_the_same(text):
    term = read_claim(f"{text} = 0", []).statement.left
    assert latex(term) == text
    assert not read_claim(f"{text} = 0", []).notes


def test_a_formula_that_is_a_name_prints_without_its_braces():
    assert latex(Mul((Sym("{{a + b}}"), Sym("{c}")))) == "(a + b) c"
