"""The laws of logarithms, and the exponential as their inverse."""

from collections.abc import Iterator
from itertools import chain, islice

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    base_and_exponent,
    coefficient,
    factors,
    product,
    raised,
    scaled,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import EULER, MINUS_ONE, ONE, fn, is_fn, mul, num
from derivations.terms.nodes import Big, Derivative, Fn, Mul, Num, Pow, Term
from derivations.terms.shapes import shape_of

_INVERSES = r"$\exp$ and $\log$ undo each other"


def _log(term: Term) -> Term:
    return fn("log", term)


def _outer_factors(term: Term) -> list[Term]:
    return list(term.args) if isinstance(term, Mul) else [term]


@move("log", always=4)
def _of_product(term: Fn, _: Setting) -> Iterator[Rewrite]:
    inner = term.args[0]
    if isinstance(inner, Num) and inner.value.denominator > 1:
        inner = Mul((num(inner.value.numerator), Pow(num(inner.value.denominator), MINUS_ONE)))
    own = factors(inner)
    if own[0].term is inner or coefficient(inner) < 0 or any(shape_of(f.term) for f in own):
        return
    words = "logarithm of a quotient" if any(f.divides for f in own) else "logarithm of a product"
    yield Rewrite(
        total(scaled(_log(f.term), -1 if f.divides else 1) for f in own if f.term is not ONE), words
    )
    outer = _outer_factors(inner)
    if 1 < len(outer) < len(own):
        logs = (
            scaled(_log(p.base), -1) if isinstance(p, Pow) and p.exponent is MINUS_ONE else _log(p)
            for p in outer
        )
        yield Rewrite(total(logs), words)


@move("log", always=3)
def _of_power(term: Fn, _: Setting) -> Iterator[Rewrite]:
    base, exponent = base_and_exponent(term.args[0])
    if base is EULER:
        yield Rewrite(exponent, _INVERSES)
    elif exponent not in (ONE, MINUS_ONE):
        yield Rewrite(product(exponent, _log(base)), "logarithm of a power")
    elif isinstance(base, Big) and base.op == "product" and exponent is ONE:
        yield Rewrite(base.but(op="sum", body=_log(base.body)), "logarithm of a product")


@move(Derivative, differentiate=5)
def _before_differentiating(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    """A sum of logarithms is easier to differentiate than the logarithm of a product."""
    if is_fn(term.body, "log"):
        for found in islice(chain(_of_power(term.body, setting), _of_product(term.body, setting)), 1):
            yield found._replace(term=term.but(body=found.term))


@move("exp", always=4)
def _of_logarithm(term: Fn, _: Setting) -> Iterator[Rewrite]:
    powers, rest = [], []
    for part in summands(term.args[0]):
        logs = [(n, f.term) for n, f in enumerate(factors(part)) if is_fn(f.term, "log") and not f.divides]
        if len(logs) == 1 and isinstance(logarithm := logs[0][1], Fn):
            powers.append(raised(logarithm.args[0], scaled(without(part, [logs[0][0]]), 1)))
        else:
            rest.append(part)
    if powers:
        is_plain = not rest and is_fn(term.args[0], "log")
        words = (
            _INVERSES
            if is_plain
            else r"$e^{b \log a} = a^b$" + ", term by term" * (len(powers) + len(rest) > 1)
        )
        yield Rewrite(mul(*powers, raised(EULER, total(rest))), words)
