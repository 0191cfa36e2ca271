"""Sides of one form are compared where they differ: in an addend, a factor, an argument or a summand."""

from collections.abc import Iterator
from functools import partial

from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.theories.powers.inequalities import monotone
from derivations.kernel.theories.sums import comparison
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.tactics.candidates import evident
from derivations.tactics.methods.estimation.chaining import by_routine_estimates
from derivations.tactics.methods.estimation.sources import limited
from derivations.tactics.methods.inequalities import (
    by_certificate,
    by_factors,
    by_monotone_function,
    is_inequality,
)
from derivations.terms.build import ONE, TRUE, ZERO, add, factors_of, fn, is_fn, mul, neg, sub
from derivations.terms.nodes import Add, Big, Expect, Fn, Mul, Num, Pow, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute

_FINISHING = (by_certificate, by_routine_estimates, by_factors, by_monotone_function)
_WORK_FOR_A_LEAF = 1_500
_MOST_ADDENDS = 8


def _addends(term: Term, weight: Term = ONE) -> Iterator[Term]:
    """Numbers are multiplied into brackets, and other factors are not."""
    match term:
        case Add(parts):
            yield from (addend for part in parts for addend in _addends(part, weight))
        case Mul() if isinstance(inner := factors_of(term)[-1], Add) and not free_symbols(
            number := _without(term, inner)
        ):
            yield from _addends(inner, mul(number, weight))
        case _:
            yield mul(weight, term)


def _is_subtracted(term: Term) -> bool:
    return sum(isinstance(factor, Num) and factor.value < 0 for factor in factors_of(term)) % 2 == 1


def written_sides(goal: Goal) -> tuple[list[Term], list[Term]]:
    """The addends of the greater side and of the lesser, without those that they share."""
    addends = [addend for addend in _addends(goal.term) if addend is not ZERO]
    large = [addend for addend in addends if not _is_subtracted(addend)]
    small = []
    for addend in map(neg, filter(_is_subtracted, addends)):
        if addend in large:
            large.remove(addend)
        else:
            small.append(addend)
    return large, small


def _form(factor: Term) -> object:
    """What two factors share if one is the same monotone function as the other. None if it is not one."""
    if not free_symbols(factor) or shape_of(factor):
        return None
    match factor:
        case Fn("log", _):
            return "log"
        case Fn("exp", _):
            return "power"
        case Pow(base, Num() as exponent):
            return exponent if exponent.value.denominator > 1 or _form(base) else None
        case Pow():
            return "power"
        case Big("sum" | "integral"):
            return factor.op, factor.domain, factor.where
        case Expect():
            return "mean", factor.law
    return None


def _pair(large: Term, small: Term) -> tuple[Term, Term] | None:
    """A factor of each, both of one form."""
    ours, theirs = factors_of(large), factors_of(small)
    if any(map(shape_of, (*ours, *theirs))):
        return None
    pairs = ((a, b) for a in ours if a not in theirs and _form(a) for b in theirs if b not in ours)
    return next(((a, b) for a, b in pairs if _form(a) == _form(b)), None)


def _without(product: Term, factor: Term) -> Term:
    factors = list(factors_of(product))
    factors.remove(factor)
    return mul(*factors)


def _gathered(goal: Goal, addends: list[Term]) -> Big | None:
    """The addends as one sum or integral, if each is a multiple of one over the same range."""
    var, bodies, forms = next(goal.new_symbols()), [], {}
    for addend in addends:
        totals = [factor for factor in factors_of(addend) if isinstance(factor, Big) and _form(factor)]
        if len(totals) != 1 or totals[0].var.shape or totals[0].where is not TRUE:
            return None
        if any(map(shape_of, factors_of(addend))):
            return None
        forms[_form(totals[0])] = totals[0]
        bodies.append(mul(_without(addend, totals[0]), substitute(totals[0].body, {totals[0].var: var})))
    model, *others = forms.values()
    return None if others else model.but(var=var, body=add(*bodies))


def _logarithm(power: Term) -> Term:
    return mul(power.exponent, fn("log", power.base)) if isinstance(power, Pow) else power.args[0]  # type: ignore[attr-defined]


def _as(goal: Goal, term: Term, prove: Prover) -> Proof | None:
    """Prove the goal in another spelling."""
    return then(step(rules.split, goal, term, ">="), prove, plainly)


class _Comparison:
    def __init__(self, search: Search) -> None:
        self._finish = limited(search.only(*_FINISHING), _WORK_FOR_A_LEAF)
        self._finish_a_summand = search.without(by_shared_form)

    def prove(self, goal: Goal) -> Proof | None:
        return (
            plainly(goal) or self.by_form(goal) or evident(goal) or self._divided(goal) or self._finish(goal)
        )

    def _divided(self, goal: Goal) -> Proof | None:
        """By a factor that all addends have."""
        first_addend, *others = addends = [*_addends(goal.term)]
        shared = (f for f in factors_of(first_addend) if all(f in factors_of(other) for other in others))
        factor = next((f for f in shared if free_symbols(f) and not shape_of(f)), None) if others else None
        if factor is None:
            return None
        rest = add(*(_without(addend, factor) for addend in addends))
        return then(step(rules.factors, goal, factor, rest), evident, self.prove)

    def by_form(self, goal: Goal) -> Proof | None:
        large, small = written_sides(goal)
        if len(large + small) > _MOST_ADDENDS:
            return None
        return self._under_one_sign(goal, large, small) or self._pair_by_pair(goal, large, small)

    def _pair_by_pair(self, goal: Goal, large: list[Term], small: list[Term]) -> Proof | None:
        """Take off one pair of like addends after another."""
        pairs = [(a, b, pair) for a in large for b in small if (pair := _pair(a, b))]
        if not pairs:
            return None
        a, b, pair = pairs[0]
        large.remove(a)
        small.remove(b)
        rest = sub(add(*large), add(*small))
        return then(
            step(rules.split, goal, sub(a, b), ">="),
            lambda own: self._products(own, a, b, *pair),
            lambda own: then(step(rules.split, own, rest, own.op), self.prove, plainly),
        )

    def _under_one_sign(self, goal: Goal, large: list[Term], small: list[Term]) -> Proof | None:
        """Sums over one range are compared term by term, and the modulus of one for either of its signs."""
        if not (large and small) or goal.op != ">=":
            return None
        for factor in factors_of(small[0]) if len(small) == 1 else ():
            if is_fn(factor, "abs") and isinstance(inside := factor.args[0], Big):
                signed = [mul(_without(small[0], factor), side) for side in (inside, neg(inside))]
                totals = [_gathered(goal, [*large, neg(side)]) for side in signed]
                provers = [partial(self._termwise, total=total) for total in totals if total]
                cases = step(rules.cases, goal, Rel(">=", inside, ZERO)) if len(provers) == 2 else None
                return then(cases, *provers)
        total = _gathered(goal, [*large, *map(neg, small)])
        return self._termwise(goal, total) if total else None

    def _termwise(self, goal: Goal, total: Term) -> Proof | None:
        def summand(own: Goal) -> Proof | None:
            return plainly(own) or self.by_form(own) or self._finish_a_summand(own)

        return _as(goal, total, lambda own: then(step(comparison.termwise, own), summand))

    def _scaled(self, gap: Term, weight: Term, prove: Prover) -> Prover:
        return lambda goal: plainly(goal) or then(step(rules.factors, goal, weight, gap), self.prove, prove)

    def _products(self, goal: Goal, large: Term, small: Term, f: Term, g: Term) -> Proof | None:
        """a f - b g is a (f - g) + (a - b) g, and also b (f - g) + (a - b) f."""
        a, b = _without(large, f), _without(small, g)
        if not (inner := self._factors(goal.about(sub(f, g)), f, g)):
            return None
        return first(
            then(
                step(rules.split, goal, mul(weight, sub(f, g)), ">="),
                self._scaled(sub(f, g), weight, lambda _: inner),
                self._scaled(sub(a, b), other, self.prove),
            )
            for weight, other in ((a, g), (b, f))[: 1 if a is b else 2]
        )

    def _factors(self, goal: Goal, f: Term, g: Term) -> Proof | None:
        """f ≥ g, where both have one form."""
        if proof := plainly(goal):
            return proof
        if isinstance(f, Big | Expect) and isinstance(g, Big | Expect):
            return self._totals(goal, f, g)
        if is_fn(f, "log") and is_fn(g, "log"):
            gap = sub(f.args[0], g.args[0])
            return then(step(monotone, goal, f, g, "exp"), lambda own: _as(own, gap, self.prove))
        if isinstance(f, Pow) and isinstance(g, Pow) and f.exponent is g.exponent:
            is_falling = _is_subtracted(f.exponent)
            name = "a negative power decreases" if is_falling else "a positive power increases"
            if proof := then(step(rules.lemma, goal, name, f.base, g.base, f.exponent), self.prove):
                return proof
        gap = sub(_logarithm(f), _logarithm(g))
        return then(step(monotone, goal, f, g, "log"), self.prove, lambda own: _as(own, gap, self.prove))

    def _totals(self, goal: Goal, f: Big | Expect, g: Big | Expect) -> Proof | None:
        body = g.body
        if isinstance(f, Big) and isinstance(g, Big):
            if f.var in free_symbols(g):
                return None
            body = substitute(body, {g.var: f.var})
        return self._termwise(goal, f.but(body=sub(f.body, body)))


@tactic(rank=770)
def by_shared_form(goal: Goal, search: Search) -> Proof | None:
    return _Comparison(search).by_form(goal) if is_inequality(goal) else None
