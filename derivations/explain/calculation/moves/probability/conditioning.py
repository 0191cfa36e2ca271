"""Conditional expectations and variances."""

from collections.abc import Iterator

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import difference, quotient
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import ONE, TWO, add, fn, mul, negation
from derivations.terms.fields.probability import Conditional, condition_of, indicator, is_event
from derivations.terms.nodes import Expect, Fn, Pow, Term
from derivations.terms.printing import listed
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import subterms


def _conditions(setting: Setting) -> list[tuple[Term, ...]]:
    return list(dict.fromkeys(c.given for c in setting.seen(Conditional) if c.given and c.event is ONE))


def _is_conditioned(term: Term) -> bool:
    return any(isinstance(part, Conditional) for part in subterms(term))


@move(Expect, Conditional, say="tower rule", always=2)
def _tower(term: Expect | Conditional, _: Setting) -> Iterator[Term]:
    inner = term.body if isinstance(term, Expect) else term.args[0]
    if isinstance(inner, Conditional) and inner.kind == "E" and inner.event is ONE:
        if isinstance(term, Expect):
            yield term.but(body=inner.args[0])
        elif term.kind == "E":
            yield term.but(args=inner.args)


@move(Expect)
def _condition(term: Expect, setting: Setting) -> Iterator[Rewrite]:
    for given in (
        _conditions(setting) if not (isinstance(term.body, Conditional) or is_event(term.body)) else ()
    ):
        if term.body not in given:
            inner = Conditional("E", (term.body,), ONE, given, term.law)
            yield Rewrite(term.but(body=inner), f"tower rule: condition on ${listed(given)}$", "tower rule")


@move(Conditional, always=8)
def _as_moments(term: Conditional, _: Setting) -> Iterator[Rewrite]:
    def mean(body: Term) -> Term:
        return term.but(kind="E", args=(body,))

    x, y = term.args[0], term.args[-1]
    if term.kind == "Var" and not shape_of(x):
        new = difference(mean(Pow(x, TWO)), Pow(mean(x), TWO))
        yield Rewrite(new, "the conditional variance in terms of moments")
    elif term.kind == "Cov" and not (shape_of(x) or shape_of(y)):
        new = difference(mean(mul(x, y)), mul(mean(x), mean(y)))
        yield Rewrite(new, "the conditional covariance in terms of moments")
    elif term.kind == "E" and not term.given and term.event is not ONE and not is_event(x):
        new = quotient(Expect(mul(x, term.event), term.law), Expect(term.event, term.law))
        yield Rewrite(new, "definition of the expectation given an event")


@move("Var", say="law of total variance")
def _total_variance(term: Fn, setting: Setting) -> Iterator[Term]:
    """Where a premise gives the conditional moments. A step about the law itself derives it."""
    stated = (law.statement.left for law in setting.laws)
    for spread in stated if not _is_conditioned(term) else ():
        if isinstance(spread, Conditional) and (spread.kind, spread.args) == ("Var", term.args):
            yield add(Expect(spread), fn("Var", spread.but(kind="E")))


@move(Expect, say="probability of the complement")
def _opposite(term: Expect, setting: Setting) -> Iterator[Term]:
    if statement := condition_of(term.body):
        if (other := term.but(body=indicator(negation(statement)))) in setting.seen(Expect):
            yield difference(ONE, other)
