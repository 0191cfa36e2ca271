"""Where a maximum is taken, and what does not move that place."""

from itertools import islice

from derivations.kernel.core import arithmetic, hypotheses
from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.core.domains import conditions, within
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.proof.goals import Goal, require, require_equal, rule
from derivations.kernel.theories.bounds.extrema import admitted
from derivations.kernel.theories.sums.naming import closed
from derivations.terms.applications import Optimum, optimum
from derivations.terms.build import (
    MINUS_ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    conjuncts,
    factors_of,
    fn,
    mul,
    neg,
    sub,
)
from derivations.terms.fields.bounds import PLACES, UPWARDS
from derivations.terms.nodes import Add, Big, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import families, substitute, subterms


def _has_plain_sign(factor: Term) -> bool:
    """Whether `factor` is a number, or is positive where its letters are."""
    parts = subterms(factor.base if isinstance(factor, Pow) else factor)
    return isinstance(factor, Num) or all(
        isinstance(part, Sym | Mul | Pow) or (isinstance(part, Num) and part.value > 0) for part in parts
    )


def _essence(term: Term, names: frozenset[str], dropped: list[Term]) -> Term:
    """`term` without its constant summands and the size of its constant factors, which join `dropped`."""

    def varies(part: Term) -> bool:
        return any(name in names for name, _ in families(part))

    if isinstance(term, Add):
        kept = list(filter(varies, term.args))
        return _essence(kept[0], names, dropped) if len(kept) == 1 else add(*kept)
    if isinstance(term, Big) and term.op == "sum" and term.where is TRUE:
        return Big("sum", term.var, term.domain, TRUE, _essence(term.body, names | {term.var.name}, dropped))
    if isinstance(term, Mul):
        constants = [part for part in factors_of(term) if not varies(part) and _has_plain_sign(part)]
        kept = [part for part in factors_of(term) if part not in constants]
        if any(isinstance(part, Num) and not part.value for part in constants) or not kept:
            return term
        dropped += [part for part in constants if families(part)]
        signs = [MINUS_ONE for part in constants if isinstance(part, Num) and part.value < 0]
        return mul(*signs, _essence(kept[0], names, dropped) if len(kept) == 1 else mul(*kept))
    return term


@axiom("same optimum")
def same_optimum(best: Optimum, take_logarithm: bool) -> Equation | None:
    """A constant summand, a positive constant factor and a logarithm do not move an argmax, and an argmin is
    the argmax of the negative."""
    names = frozenset(name for variable in best.over.terms for name, _ in families(variable))
    body = neg(best.body) if best.kind == "min" else fn("log", best.body) if take_logarithm else best.body
    dropped: list[Term] = []
    value = optimum("max", best.over, _essence(body, names, dropped)).but(shape=best.shape)
    signs = "".join(f", ${latex(factor)} > 0$" for factor in dict.fromkeys(dropped))
    return (
        None if value is best else Equation(best, value, f"what is left out does not move the optimum{signs}")
    )


def objective(place: Big, at: Term) -> Term:
    """What is greatest at `place`, taken `at` a point."""
    value = substitute(place.body, {place.var: at})
    return value if place.op in UPWARDS else neg(value)


def _admits(place: Big, at: Term) -> Term:
    return substitute(all_of(within(place.var, place.domain), place.where), {place.var: at})


@lowers(*((Big, op) for op in PLACES))
def _place(scope: Scope, term: Big) -> Poly:
    inner = hypotheses.over(scope, var := scope.fresh_like(term.var), term.domain)
    where = substitute(term.where, {term.var: var})
    return arithmetic.atom(
        scope, closed(Big("argmax", var, term.domain, where, inner.tidy(objective(term, var))))
    )


def _require_place(goal: Goal, place: Big) -> None:
    require(isinstance(place, Big) and place.op in PLACES and not shape_of(place.body), "no argmax")
    require(goal.op == "=" and not goal.scope.is_random(place), "no equation of constants")


@rule("place of a maximum")
def best_place(goal: Goal, place: Big, value: Term) -> list[Goal]:
    """argmax f = c, if c is admitted and f is smaller at each other point that is."""
    _require_place(goal, place)
    subgoals = admitted(goal, place, value)
    require_equal(goal, sub(place, value))
    new = next(goal.new_symbols(place, value)).but(shape=place.var.shape)
    other, apart = (add(value, new), Rel("!=", new, ZERO)) if new.shape else (new, Rel("!=", new, value))
    gain = sub(objective(place, value), objective(place, other))
    known = *conjuncts(all_of(_admits(place, value), _admits(place, other))), apart, *conditions(gain)
    return [*subgoals, goal.assuming(*known).about(gain, ">")]


@rule("same order")
def same_order(goal: Goal, first: Big, second: Big) -> list[Goal]:
    """argmax f = argmax g over one set, if g(x) > g(y) wherever f(x) > f(y)."""
    for place in (first, second):
        _require_place(goal, place)
    require_equal(goal, sub(first, second))
    x, y = (new.but(shape=first.var.shape) for new in islice(goal.new_symbols(first, second), 2))
    gains = [sub(objective(place, x), objective(place, y)) for place in (first, second)]
    subgoals = []
    for one, other in ((first, second), (second, first)):
        subgoals += admitted(goal.assuming(*conjuncts(_admits(one, x))), other, x)
    known = conjuncts(all_of(_admits(first, x), _admits(first, y), *conditions(add(*gains))))
    return [*subgoals, goal.assuming(*known, Rel(">", gains[0], ZERO)).about(gains[1], ">")]
