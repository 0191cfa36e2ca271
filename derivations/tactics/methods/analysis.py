"""Integrals, series and limits."""

from collections.abc import Iterator
from itertools import islice, permutations

from derivations.kernel.core.domains import SERIES, is_unbounded
from derivations.kernel.core.dummies import is_closed
from derivations.kernel.core.polynomials import poly_of, product_term, term_of, without
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.calculus import theorems
from derivations.kernel.theories.sums import totals
from derivations.tactics.attempt import WITH_SYMPY, Search, first, plainly, step, tactic, then
from derivations.terms.build import ONE, TRUE, ZERO, add, div, is_fn, mul, neg, num, sub
from derivations.terms.nodes import Big, Call, Entry, Fn, Interval, Limit, Pow, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, replace, size, sort_key, substitute, subterms

_MOST_SUBSTITUTIONS = 10
_MOST_PARTS = 3
_MOST_INTEGRALS = 8
_TRANSCENDENTAL = ("exp", "logabs", "sin", "cos", "atan", "asin", "erf")


def has_explicit_total(goal: Goal) -> bool:
    """Whether the residual has a limit, or a sum or integral whose variable enters nothing unknown."""

    def is_unknown(part: Term) -> bool:
        return isinstance(part, Sym | Call | Entry) and bool(children(part)) and not is_closed(part)

    return any(
        isinstance(p, Limit) or (totals.is_total(p) and not any(map(is_unknown, subterms(p))))
        for p in subterms(term_of(goal.residual))
    )


@tactic(rank=300)
def by_table(goal: Goal, search: Search) -> Proof | None:
    if goal.style.closed_forms or not has_explicit_total(goal):
        return None
    reduction = step(rules.restyle, goal, goal.style._replace(closed_forms=True))
    if (
        reduction
        and reduction.subgoals[0].residual == goal.residual
        and reduction.subgoals[0].doubts == goal.doubts
    ):
        return None
    return then(reduction, search.onward)


def _integrals(goal: Goal) -> list[Big]:
    """The integrals along a path, as they were written."""
    if not any(isinstance(part, Interval) for part in subterms(term_of(goal.residual))):
        return []
    found = [
        p
        for p in subterms(goal.term)
        if isinstance(p, Big) and p.op == "integral" and isinstance(p.domain, Interval)
    ]
    return [p for p in found if free_symbols(p) <= free_symbols(goal.term) and p.where is TRUE]


def _antiderivatives(goal: Goal) -> Iterator[tuple[Term, Sym, Interval]]:
    """For an integrand with a derivative of an unknown function: the same with that order lowered."""
    for monomial, coefficient in goal.residual.items():
        for atom, exponent in monomial:
            if (
                isinstance(atom, Big)
                and totals.is_total(atom)
                and isinstance(atom.domain, Interval)
                and exponent == 1
            ):
                x = next(goal.new_symbols())
                body = substitute(atom.body, {atom.var: x})
                slopes = [p for p in subterms(body) if isinstance(p, Call) and any(p.orders)]
                calls = [call for call in slopes if x in call.args]
                for call in (call for call in slopes if call.orders == (1,) and call.shape):
                    factor = term_of({without(monomial, atom): coefficient})
                    yield mul(factor, call.but(orders=(), shape=None)), x, atom.domain
                for call in sorted(calls, key=lambda call: -sum(call.orders)):
                    orders = tuple(
                        order - (argument is x)
                        for order, argument in zip(call.orders, call.args, strict=True)
                    )
                    if min(orders) >= 0:
                        lower = call.but(orders=orders if any(orders) else ())
                        factor = term_of({without(monomial, atom): coefficient})
                        power = dict(next(iter(poly_of(body)))).get(lower, 0)
                        yield div(mul(factor, replace(body, call, lower)), num(power + 1)), x, atom.domain


def _from_boundary(goal: Goal) -> Iterator[tuple[Term, Sym, Interval]]:
    """The terms of the goal that hold an upper bound, read as a function of it."""
    for path in dict.fromkeys(integral.domain for integral in _integrals(goal)):
        if isinstance(path, Interval) and isinstance(path.high, Sym):
            x = next(goal.new_symbols())
            outside = {m: -c for m, c in goal.residual.items() if not any(map(totals.is_total, dict(m)))}
            boundary = term_of(
                {m: c for m, c in outside.items() if path.high in free_symbols(product_term(m))}
            )
            if boundary is not ZERO and path.high not in free_symbols(path.low):
                yield substitute(boundary, {path.high: x}), x, path


@tactic(rank=2800)
def by_parts(goal: Goal, search: Search) -> Proof | None:
    def integrated(goal: Goal, left: int) -> Proof | None:
        if left < _MOST_PARTS and (proof := plainly(goal)):
            return proof
        options = [*_from_boundary(goal), *_antiderivatives(goal)][:3] if left else []
        return first(
            then(step(theorems.fundamental_theorem, goal, *option), lambda g: integrated(g, left - 1))
            for option in options
        )

    return integrated(goal, _MOST_PARTS) if goal.op == "=" and _integrals(goal) else None


def _inner_functions(integral: Big) -> list[Term]:
    """The arguments of functions and the bases of powers in the integrand."""
    inside = [
        children(p)[:1] if isinstance(p, Pow) else p.args
        for p in subterms(integral.body)
        if isinstance(p, Call | Fn | Pow)
    ]
    found = [
        argument for arguments in inside for argument in arguments if integral.var in free_symbols(argument)
    ]
    return sorted(dict.fromkeys(argument for argument in found if argument is not integral.var), key=size)


def _substitutions(goal: Goal) -> Iterator[tuple[Big, Term, Interval]]:
    scope = goal.scope
    for integral, other in permutations(_integrals(goal), 2):
        x, u, source, target = integral.var, other.var, integral.domain, other.domain
        if (
            not isinstance(source, Interval)
            or not isinstance(target, Interval)
            or (x is not u and x in free_symbols(other))
        ):
            continue
        inner = [substitute(argument, {u: x}) for argument in _inner_functions(other)]
        for argument in _inner_functions(integral):  # the inverse of a linear one
            start = substitute(argument, {x: ZERO})
            slope = sub(substitute(argument, {x: ONE}), start)
            if not scope.normal(sub(argument, add(start, mul(slope, x)))) and scope.normal(slope):
                inner.append(div(sub(x, start), slope))
        if not is_unbounded(source, target):
            stretch = div(sub(source.high, source.low), sub(target.high, target.low))
            inner += [
                add(source.low, mul(stretch, sub(x, target.low))),
                sub(source.high, mul(stretch, sub(x, target.low))),
            ]
        for function in dict.fromkeys([*inner, neg(x)]):
            yield integral, function, target
            yield integral, function, Interval(target.high, target.low)


@tactic(rank=2900)
def by_substitution(goal: Goal, search: Search) -> Proof | None:
    if goal.op != "=":
        return None
    reductions = filter(None, (step(theorems.substitution, goal, *option) for option in _substitutions(goal)))
    return first(
        then(reduction, plainly, search.onward) for reduction in islice(reductions, _MOST_SUBSTITUTIONS)
    )


@tactic(rank=340)
def by_adjacent_paths(goal: Goal, search: Search) -> Proof | None:
    """The goal has the integrals along two paths that meet, and along the whole."""
    integrals = _integrals(goal)[:_MOST_INTEGRALS]
    paths = {frozenset(children(integral.domain)) for integral in integrals}
    for one, other in permutations(integrals, 2):
        (low, middle), (start, high) = children(one.domain), children(other.domain)
        if middle is start and frozenset((low, high)) in paths:
            if reduction := step(theorems.adjacent, goal, one, other):
                if len(reduction.subgoals[0].residual) < len(goal.residual):
                    return then(reduction, search.only(by_adjacent_paths, by_table))
    return None


@tactic(rank=2700)
def by_joining_paths(goal: Goal, search: Search) -> Proof | None:
    reductions = (step(theorems.adjacent, goal, *pair) for pair in permutations(_integrals(goal)[:5], 2))
    return first(then(reduction, search.onward) for reduction in reductions)


@tactic(rank=2600)
def by_mean_value(goal: Goal, search: Search) -> Proof | None:
    """A function of one variable that is not algebraic is followed from 0 or 1 by its derivative."""
    functions = [p for p in subterms(term_of(goal.residual)) if is_fn(p, *_TRANSCENDENTAL)]
    variables = sorted(frozenset[Sym]().union(*map(free_symbols, functions)), key=sort_key)
    if not 0 < len(variables) <= 2 or any(isinstance(p, Big | Call) for p in subterms(goal.term)):
        return None
    x = variables[-1]

    def from_point(goal: Goal, start: Term) -> Proof | None:
        reductions = (step(theorems.mean_value, goal, x, start, side) for side in (1, -1))
        return then(next(filter(None, reductions), None), plainly, search.again)

    def around(start: Term) -> Proof | None:
        split = step(rules.cases, goal, Rel(">=", x, start))
        return from_point(goal, start) or then(split, lambda case: plainly(case) or from_point(case, start))

    starts = [ZERO, ONE, *variables[:-1]]
    return None if x in goal.scope.integers else first(map(around, starts))


@tactic(rank=2500)
def by_taylor(goal: Goal, search: Search) -> Proof | None:
    limits = [
        p for p in subterms(goal.term) if isinstance(p, Limit) and free_symbols(p) <= free_symbols(goal.term)
    ]
    reductions = (step(theorems.taylor, goal, limit, order) for limit in limits[:2] for order in range(4))
    return then(next(filter(None, reductions), None), plainly, search.case)


@tactic(WITH_SYMPY)
def by_sympy(goal: Goal, search: Search) -> Proof | None:
    """Ask SymPy for a limit, an integral or a series of explicit functions."""

    left = subterms(term_of(goal.residual))
    if not any(isinstance(part, Limit | Interval) or part is SERIES for part in left):
        return None
    for term in subterms(goal.term):
        explicit = not any(isinstance(part, Call) for part in subterms(term))
        if theorems.is_analytic(term) and explicit and free_symbols(term) <= free_symbols(goal.term):
            from derivations.tactics import oracle  # SymPy is slow to import

            if (value := oracle.closed_form(goal, term)) is not None:
                if (reduction := step(theorems.computer_algebra, goal, term, value)) is not None:
                    return then(reduction, search.again)
            if isinstance(term, Big) and isinstance(term.domain, Interval):
                x = next(goal.new_symbols())
                function = oracle.antiderivative(goal, substitute(term.body, {term.var: x}), x)
                factor = goal.scope.tidy(sub(*(replace(goal.term, term, value) for value in (ONE, ZERO))))
                if function is not None:
                    reduction = step(
                        theorems.fundamental_theorem, goal, mul(factor, function), x, term.domain
                    )
                    return then(reduction, search.without(by_sympy))
    return None


@tactic(rank=2950)
def by_reflection(goal: Goal, search: Search) -> Proof | None:
    """An integral equals that of its mirror image, which may be an equation for it."""

    def reflected(integral: Big) -> Proof | None:
        low, high = children(integral.domain)
        inner = neg(integral.var) if is_unbounded(low, high) else sub(add(low, high), integral.var)
        mirror = integral.but(body=substitute(integral.body, {integral.var: inner}))

        def substituted(own: Goal) -> Proof | None:
            return then(step(theorems.substitution, own, integral, inner, Interval(high, low)), plainly)

        return then(step(rules.have, goal, Rel("=", integral, mirror)), substituted, plainly)

    return first(map(reflected, _integrals(goal)[:2])) if goal.op == "=" else None
