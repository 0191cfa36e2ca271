"""Teaching a scope what it may assume."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, equations, extensions, facts, signs
from derivations.kernel.core.domains import GENERIC, within
from derivations.kernel.core.dummies import dummy
from derivations.kernel.core.extensions import entails, learns
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.polynomials import (
    UNIT,
    Poly,
    atoms_of,
    is_guarded,
    matrix_shape,
    plus,
    poly_of,
    primitive,
    scaled,
    shifted,
    single,
    term_of,
    value_of,
)
from derivations.kernel.core.randomness import random_families
from derivations.kernel.core.record import Event, Meter
from derivations.kernel.core.scope import Binders, Quantifier, Scope, Style, remembered
from derivations.terms.build import (
    INTEGERS,
    REALS,
    TRUE,
    ZERO,
    all_of,
    any_of,
    conjuncts,
    is_fn,
    is_integer,
    mul,
    negation,
    sub,
    unquantified,
)
from derivations.terms.nodes import Finite, ForAll, Interval, Logic, Member, Num, Property, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import Family, families, free_symbols, map_children, size, substitute


class Hypothesis(NamedTuple):
    statement: Term
    sources: tuple[Event, ...] = ()


def _is_equation(statement: Term) -> bool:
    core = unquantified(statement)
    return core.op == "=" if isinstance(core, Rel) else kind_of(core) in extensions.rewriting.kinds


def _parts(statement: Term) -> list[Term]:
    if isinstance(statement, ForAll):
        return [ForAll(statement.vars, statement.where, part) for part in _parts(statement.body)]
    if consequences := entails.first(kind_of(statement), statement):
        return [*consequences, statement]
    return [part for own in conjuncts(statement) for part in ([own] if own is statement else _parts(own))]


def scope_of(hypotheses: Sequence[Hypothesis], style: Style, meter: Meter) -> Scope:
    """A scope that knows `hypotheses`. What equations rewrite is learnt again after them."""
    scope = Scope(style, meter)
    parts = [Hypothesis(part, h.sources) for h in hypotheses for part in _parts(h.statement)]
    scope.random = random_families(part.statement for part in parts)  # first: what is not random is constant
    parts.sort(key=lambda h: not isinstance(unquantified(h.statement), Member))
    others = [part for part in parts if not _is_equation(part.statement)]
    rewriting = sorted(
        (p for p in parts if _is_equation(p.statement)), key=lambda h: size(unquantified(h.statement))
    )
    for part in others:
        assume(scope, *part)
    rewriting = _pinned(scope, others) + rewriting
    for part in rewriting:
        assume(scope, *part)
    changed = frozenset[Family]().union(*(families(part.statement) for part in rewriting))
    again = [part for part in others if _is_choice(part) or not changed.isdisjoint(families(part.statement))]
    redundant = set(scope.redundant)
    for part in again:
        assume(scope, *part)
    for part in _pinned(scope, again):
        assume(scope, *part)
    scope.trail.clear()
    scope.redundant = redundant
    return scope


def _is_choice(hypothesis: Hypothesis) -> bool:
    core = hypothesis.statement
    return isinstance(core, Logic) or (isinstance(core, Member) and isinstance(core.set, Finite))


def _pinned(scope: Scope, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """The equations that follow from opposite inequalities, such as n = 1 from n ≥ 1 and n < 2."""
    found = []
    for statement, sources in hypotheses:
        if isinstance(statement, Rel) and statement.op != "!=" and scope.absurd is None:
            start = len(scope.trail)
            try:
                guard = brackets.tidied(scope, statement)
            except UnsupportedError:
                continue
            if (
                isinstance(guard, Rel)
                and guard.op == ">="
                and brackets.implied(scope, (), Rel("<=", guard.left, ZERO))
            ):
                found.append(Hypothesis(Rel("=", guard.left, ZERO), (*sources, *scope.trail[start:])))
    return found


@remembered
def under(scope: Scope, binders: Binders, guards: tuple[Term, ...]) -> Scope:
    """The scope of a summand. Equations among the guards become inequalities there, and not rewrites."""
    inner = scope.child(binders, guards)
    if not guards:
        for var, domain in binders:
            backwards = isinstance(domain, Interval) and not facts.is_forward(scope, domain)
            assume(inner, Property(GENERIC, (var,)) if backwards else within(var, domain), (), light=True)
        return inner
    bare = under(scope, binders, ())
    inner.rows, inner.integers, inner.statements = bare.rows, bare.integers, bare.statements
    for guard in sorted(guards, key=lambda guard: not isinstance(guard, Member)):
        assume(inner, guard, (), light=True)
    return inner


def over(scope: Scope, var: Sym, domain: Term) -> Scope:
    return under(scope, ((var, REALS),), tuple(conjuncts(within(var, domain))))


def entered(scope: Scope, statement: ForAll) -> tuple[Scope, Term, Term]:
    """The scope inside a quantifier, and its domain and body in fresh variables."""
    renamed = _in_dummies(statement, scope.next_number())
    inner = under(scope, tuple((var, REALS) for var in renamed.vars), tuple(conjuncts(renamed.where)))
    return inner, renamed.where, renamed.body


@lru_cache(maxsize=4096)
def _in_dummies(statement: ForAll, first: int) -> ForAll:
    variables = tuple(dummy(number, var.shape) for number, var in enumerate(statement.vars, first))
    names = dict(zip(statement.vars, variables, strict=True))
    return ForAll(variables, substitute(statement.where, names), substitute(statement.body, names))


def assume(scope: Scope, statement: Term, sources: tuple[Event, ...], light: bool = False) -> None:
    """Learn what can be used of `statement`. To learn less is always sound.

    `light` is for the guards of a sum, which are many: they make no rewrite rules, and are not checked.
    """
    if scope.absurd is not None:
        return
    at = Quantifier(scope, (), TRUE, sources, len(scope.trail))
    before, original = scope.knowledge, statement
    try:
        while isinstance(statement, ForAll):
            statement = _without_idle_variables(at.inner, statement)
            if isinstance(statement, ForAll):
                inner, where, statement = entered(at.inner, statement)
                variables = at.vars + tuple(var for var, _ in inner.binders)
                at = at._replace(inner=inner, vars=variables, where=all_of(at.where, where))
        if at.inner.absurd is None:
            for part in conjuncts(statement):
                _learn(scope, at, part, light)
    except UnsupportedError:
        return
    finally:
        if changed := any(map(operator.is_not, before, scope.knowledge)):
            scope.memory.clear()
    if not changed and not light:
        scope.redundant.add(original)


def _without_idle_variables(scope: Scope, statement: ForAll) -> Term:
    """What holds for all k of a range that is not empty, and does not mention k, simply holds."""
    variables, guards = list(statement.vars), conjuncts(statement.where)
    for var in reversed(statement.vars):
        if var not in free_symbols(statement.body):
            own = [guard for guard in guards if var in free_symbols(guard)]
            if (inhabited := _inhabited(var, own)) is not None:
                variables.remove(var)
                guards = [guard for guard in guards if guard not in own] + inhabited
    where = all_of(*guards)
    if not variables and facts.is_defined(scope, where) and facts.holds(scope, where):
        return statement.body
    return ForAll(tuple(variables), where, statement.body)


def _inhabited(var: Sym, guards: list[Term]) -> list[Term] | None:
    """Conditions without `var` under which some value of it meets `guards`."""
    guards = [guard for guard in guards if guard is not Property(GENERIC, (var,))]
    lows = [g for g in guards if isinstance(g, Rel) and g.op in ("<", "<=") and g.right is var]
    highs = [g for g in guards if isinstance(g, Rel) and g.op in ("<", "<=") and g.left is var]
    whole = is_integer(var) in guards
    if len(guards) == 1 and isinstance(guards[0], Member) and guards[0].element is var:
        return [] if isinstance(guards[0].set, Sym) or whole else None
    bounds = [g.left for g in lows] + [g.right for g in highs]
    if len(bounds) + whole != len(guards) or any(var in free_symbols(bound) for bound in bounds):
        return None
    if whole and any(guard.op == "<" for guard in lows + highs):
        return None
    room = [Rel("<=" if whole else "<", low.left, high.right) for low in lows for high in highs]
    return [*room, *(is_integer(low.left) for low in lows if whole)]


def tidied(scope: Scope, statement: Term) -> Term:
    """A membership or a property, with its subjects in normal form."""
    match statement:
        case Member(element, domain):
            return Member(scope.tidy(element), domain)
        case Property():
            return statement if statement.name == GENERIC else map_children(statement, scope.tidy)
        case Logic("not", (inner,)):
            return negation(tidied(scope, inner))
    return statement


def _learn(scope: Scope, at: Quantifier, statement: Term, light: bool) -> None:
    if learns.first(kind_of(statement), scope, at, statement, light):
        return
    match statement:
        case Rel(op, left, right) if op == "=" and not light:
            equations.learn(scope, at, left, right)
        case Rel(op, left, right) if not shape_of(left) and not shape_of(right):
            learn_sign(scope, at, at.inner.normal(sub(left, right)), signs.SIGNS[op], light)
        case Logic("or", options) if at.is_plain:
            possible = [option for option in options if not _is_false(scope, option)]
            if not possible:
                scope.absurd = at.fact(None).sources
            for part in conjuncts(possible[0]) if len(possible) == 1 else ():
                _learn(scope, at, part, light)
        case Member(element, Finite(items)):
            _learn_choices(scope, at, element, items, light)
        case Member(element, domain) if domain is INTEGERS and at.is_plain:
            term = element if light and isinstance(element, Sym) else scope.tidy(element)
            scope.integers = {term: at.fact(None).sources, **scope.integers}
        case Property("random"):
            pass
        case Property() if statement.is_independence:
            scope.statements += (at.fact(statement),)
        case Property(name, (_,)) if name != GENERIC:
            pass
        case Member() | Property() | Logic("not"):
            note(scope, at, statement)


def note(scope: Scope, at: Quantifier, statement: Term) -> None:
    """Keep a membership or a property, for `facts.is_listed` to find."""
    scope.statements += (at.fact(tidied(at.inner, statement)),)


def _is_false(scope: Scope, statement: Term) -> bool:
    return facts.is_defined(scope, statement) and facts.holds(scope, negation(statement))


def _learn_choices(scope: Scope, at: Quantifier, element: Term, items: tuple[Term, ...], light: bool) -> None:
    """One of a few numbers lies between the least and the greatest, and is a root of their polynomial."""
    note(scope, at, Member(element, Finite(items)))
    consequences: list[Term] = [any_of(*(Rel("=", element, item) for item in items))]
    numbers = sorted((item for item in items if isinstance(item, Num)), key=lambda number: number.value)
    if numbers and len(numbers) == len(items):
        consequences += [Rel("<=", numbers[0], element), Rel("<=", element, numbers[-1])]
        if all(number.value.denominator == 1 for number in numbers):
            consequences.insert(0, is_integer(element))
        if ZERO not in numbers:
            consequences.append(Rel("!=", element, ZERO))
    if len(items) <= 4:
        consequences.append(Rel("=", mul(*(sub(element, item) for item in items)), ZERO))
    for consequence in consequences:
        _learn(scope, at, consequence, light)


def learn_sign(scope: Scope, at: Quantifier, poly: Poly, allowed: int, light: bool = False) -> None:
    if matrix_shape(poly):
        return
    if not light or value_of(poly) is not None:
        start = len(scope.trail)
        known = signs.sign(at.inner, poly)
        if not known & allowed and at.is_plain:
            scope.absurd = at.fact(None).sources
        if not known & allowed or not known & ~allowed:
            return
        if known & allowed == allowed:
            del scope.trail[start:]
        allowed &= known
    _store(scope, at, poly, allowed)
    if not is_guarded(poly) and any(len(m) > 1 or e != 1 for m in poly for _, e in m):
        _learn_factors(scope, at, poly, allowed)
        _learn_divisors(scope, at, poly)


def _learn_divisors(scope: Scope, at: Quantifier, poly: Poly) -> None:
    """L has the sign that 0 < η ≤ 1/L gives to 1/L."""
    for atom in (m[0][0] for m in poly if at.is_plain and len(m) == 1 and m[0][1] == -1):
        if signs.is_mixed(signs.sign(scope, poly_of(atom))):
            scope.memory.clear()
            if (known := signs.sign(scope, single(atom, -1))) in (signs.POSITIVE, signs.NEGATIVE):
                _store(scope, at, poly_of(atom), known)


def _store(scope: Scope, at: Quantifier, poly: Poly, allowed: int) -> None:
    if not at.is_plain:
        scope.signs += (at.fact((term_of(poly), allowed)),)
        return
    sources = at.fact(None).sources
    scope.rows += tuple(signs.rows(scope, poly, allowed, sources))
    for quotient in (m for m in poly if len(poly) > 1 and len(m) > 1 and any(e < 0 for _, e in m)):
        for offset in (0, -1):  # so that x < k/n tells on which side of 0 and of 1 x lies
            known = signs.sign(scope, side := shifted({quotient: UNIT[()]}, offset))
            scope.rows += tuple(signs.rows(scope, side, known or signs.ANY, at.fact(None).sources))
    for modulus in (atom for atom in atoms_of(poly) if is_fn(atom, "abs")):
        halves = (scaled(poly_of(modulus.args[0]), side) for side in (1, -1))
        scope.rows += tuple(
            signs.row(scope, plus(single(modulus), side), False) for side in halves if not is_guarded(poly)
        )
    if allowed == signs.NONZERO:
        scope.nonzero = {**scope.nonzero, term_of(primitive(poly)): sources}


def _learn_factors(scope: Scope, at: Quantifier, poly: Poly, allowed: int) -> None:
    """No factor of a product that is not zero is zero, and the others' signs settle the sign of the last."""
    scale, factors = arithmetic.factored(at.inner, poly)
    if not scale:
        return
    others, unknown = signs.POSITIVE if scale > 0 else signs.NEGATIVE, []
    for base, exponent in factors:
        known = signs.sign(at.inner, poly_of(base))
        if not allowed & signs.NIL or exponent < 0:
            if known & signs.NIL and known != signs.NIL:
                _store(scope, at, poly_of(base), known & signs.NONZERO)
            known &= signs.NONZERO
        own = signs.of_power(known, exponent)
        if own in (signs.POSITIVE, signs.NEGATIVE):
            others = signs.of_product(others, own)
        else:
            unknown.append((base, exponent, known))
    if len(unknown) == 1 and unknown[0][1] % 2 == 1 and allowed != signs.NONZERO:
        base, _, known = unknown[0]
        _store(scope, at, poly_of(base), signs.of_product(others, allowed) & known or known)
