"""Derivatives of named quantities and by one entry of an array, as in backpropagation."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.calculus.derivatives import chained, of_function
from derivations.explain.calculation.moves.premises import substituted, words_for
from derivations.explain.calculation.moves.sums import sifted
from derivations.explain.calculation.pieces import (
    difference,
    edited,
    factors,
    negated,
    reciprocal,
    scaled,
    summands,
    total,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import ONE, TRUE, ZERO, add, fn, mul
from derivations.terms.nodes import Add, Big, Call, Derivative, Mul, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import family, free_symbols, replace


def _definitions(name: Term, setting: Setting) -> Iterator[Rewrite]:
    for law in setting.laws if isinstance(name, Sym | Call) else ():
        if law.is_definition:
            for value in substituted(law.vars, law.statement.left, law.statement.right, name):
                yield Rewrite(value, words_for(law), cites=law.cites)


def _logistic(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    """The slope of the function itself is left to the quotient rule, since a step about it derives it."""
    if isinstance(body := term.body, Call) and len(body.args) == 1 and body.args[0] is not term.by:
        inner = body.args[0]
        usual = {key(reciprocal(add(ONE, fn("exp", minus)))) for minus in (negated(inner), scaled(inner, -1))}
        for found in _definitions(body, setting):
            if key(found.term) in usual:
                name = latex(body).partition("(")[0].removesuffix(r"\left")
                words = rf"${name}' = {name} \, (1 - {name})$"
                slope = chained(mul(body, difference(ONE, body)), inner, term, setting, words)
                yield slope._replace(cites=found.cites)


@move(Derivative, differentiate=7)
def _of_name(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    """Where the derivative of the value holds that value again, it keeps its name."""
    if not setting.depends(term.body, term.by):
        return
    if known := list(_logistic(term, setting)):
        yield from known
        return
    for found in _definitions(term.body, setting):
        opened = found._replace(term=(inner := term.but(body=found.term)))
        slope = next(_logistic(inner, setting), None) or next(iter(of_function(inner, setting)), None)
        if slope and (short := replace(slope.term, found.term, term.body)) is not slope.term:
            yield Rewrite(short, slope.reason, cites=(*found.cites, *slope.cites), first=opened)
        else:
            yield opened


def _linear_slope(term: Term, by: Sym, setting: Setting) -> Term | None:
    if not setting.depends(term, by):
        return ZERO
    match term:
        case Sym() if family(term) == family(by):
            return mul(
                *(fn("delta", a, b) for a, b in zip(term.indices, by.indices, strict=True) if a is not b)
            )
        case Add():
            slopes = [_linear_slope(part, by, setting) for part in summands(term)]
            return None if None in slopes else total(filter(None, slopes))
        case Mul():
            moving = [(n, f) for n, f in enumerate(factors(term)) if setting.depends(f.term, by)]
            if len(moving) == 1 and not moving[0][1].divides:
                slope = _linear_slope(moving[0][1].term, by, setting)
                return slope and edited(term, {moving[0][0]: slope})
        case Big("sum") if term.where is TRUE:
            own = setting.with_new_dummy(term, mul(term, by)) if term.var in free_symbols(by) else term
            slope = _linear_slope(own.body, by, setting)
            found = slope and sifted(own.but(body=slope))
            return found[1] if found else None
    return None


@move(Derivative, cost=1.5, differentiate=1)
def _by_an_entry(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    by = term.by
    if isinstance(by, Sym) and by.indices and not (shape_of(term) or isinstance(term.body, Sym)):
        if (slope := _linear_slope(term.body, by, setting)) and slope is not ZERO:
            yield Rewrite(slope, f"the derivative of a linear function is the coefficient of ${latex(by)}$")
