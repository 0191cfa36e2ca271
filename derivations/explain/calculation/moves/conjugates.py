"""Complex conjugates, adjoints and moduli."""

from collections.abc import Iterator

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.matrices import scalar_and_word, transposed
from derivations.explain.calculation.pieces import edited, factors, led_by, negated, quotient, summands, total
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import TWO, add, fn, is_fn, mul
from derivations.terms.fields.complex_numbers import UNIT, is_complex
from derivations.terms.nodes import Add, Big, Fn, Mul, Pow, Term
from derivations.terms.shapes import shape_of


def _bar(term: Term) -> Term:
    if is_fn(term, "conjugate"):
        return term.args[0]
    if term is UNIT:
        return negated(term)
    if is_fn(term, "transpose"):
        return fn("transpose", _bar(term.args[0]))
    if isinstance(term, Mul):
        return edited(term, {n: _bar(factor.term) for n, factor in enumerate(factors(term))})
    return fn("conjugate", term) if is_complex(term) else term


def _adjoint(term: Term) -> Term:
    scalar, word = scalar_and_word(term)
    plain = (_bar(m.args[0]) if is_fn(m, "transpose") else transposed(_bar(m)) for m in reversed(word))
    return led_by(_bar(scalar), *plain)


@move("conjugate", always=3)
def _conjugate(term: Fn, _: Setting) -> Iterator[Rewrite]:
    match inner := term.args[0]:
        case _ if shape_of(inner):
            pass
        case Add():
            yield Rewrite(total(map(_bar, summands(inner))), "conjugate term by term")
        case Mul() if scalar_and_word(inner)[1]:
            yield Rewrite(_adjoint(inner), "the conjugate of a scalar is its adjoint")
        case Mul():
            yield Rewrite(_bar(inner), "conjugate factor by factor")
        case Big("sum" | "integral"):
            yield Rewrite(inner.but(body=_bar(inner.body)), "conjugate term by term")
        case Fn("exp", (exponent,)):
            yield Rewrite(fn("exp", total(map(_bar, summands(exponent)))), "conjugate the exponent")
        case Fn("conjugate", (twice,)):
            yield Rewrite(twice, "conjugating twice changes nothing")


@move("transpose", always=2)
def _adjoint_of(term: Fn, _: Setting) -> Iterator[Rewrite]:
    if is_fn(bar := term.args[0], "conjugate") and isinstance(inner := bar.args[0], Add | Mul):
        noun = "sum" if isinstance(inner, Add) else "product"
        yield Rewrite(total(map(_adjoint, summands(inner))), f"adjoint of a {noun}")


@move(Pow, always=4)
def _squared_modulus(term: Pow, _: Setting) -> Iterator[Rewrite]:
    if is_fn(term.base, "abs", "norm") and term.exponent is TWO and is_complex(z := term.base.args[0]):
        if shape_of(z):
            yield Rewrite(mul(transposed(_bar(z)), z), "a squared norm is an inner product")
        else:
            yield Rewrite(mul(z, _bar(z)), r"$\lvert z \rvert^2 = z \bar{z}$")


@move("Re", say=r"$\operatorname{Re} z = (z + \bar{z}) / 2$", always=6)
def _real_part(term: Fn, _: Setting) -> Iterator[Term]:
    yield quotient(add(term.args[0], fn("conjugate", term.args[0])), TWO)
