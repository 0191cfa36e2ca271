"""Equations as rewrite rules. Any orientation is sound; the choice only decides what can be proved."""

from collections.abc import Iterator
from itertools import product

from flint import fmpq

from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, matching, signs
from derivations.kernel.core.extensions import matrix_equation, reduces_product, tied
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.polynomials import (
    Exponent,
    Monomial,
    Poly,
    atoms_of,
    is_guarded,
    lone_atom,
    matrix_shape,
    merged,
    monomial_key,
    monomial_of,
    plus,
    poly_of,
    raised,
    scaled,
    single,
    term_of,
    value_of,
    without,
)
from derivations.kernel.core.randomness import applied
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Fact, Quantifier, Scope
from derivations.terms.build import TRUE, all_of, conjuncts, is_fn, negation, sub
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Add, Big, Const, Expect, Mul, Pow, Rel, Sym, Term
from derivations.terms.traverse import families, free_symbols, size, sort_key, substitute, subterms


def learn(scope: Scope, at: Quantifier, left: Term, right: Term) -> None:
    poly = at.inner.normal(sub(left, right))
    if matrix_shape(poly):
        matrix_equation.first(None, scope, at, poly, at.inner.normal(left))
    elif value_of(poly) is not None:
        hypotheses.learn_sign(scope, at, poly, signs.NIL)
    elif not at.is_plain or signs.sign(scope, poly) & signs.NIL:
        preferred = lone_atom(at.inner.normal(left))
        if not (_solve(scope, at, poly, preferred) or _solve_cleared(scope, at, poly)):
            hypotheses.learn_sign(scope, at, poly, signs.NIL)
            _reduce_by(scope, at, poly)
    else:
        scope.absurd = at.fact(None).sources


def _solve_cleared(scope: Scope, at: Quantifier, poly: Poly) -> bool:
    """Drop the factors that cannot vanish. If one is left, it is the one that does."""
    if is_guarded(poly):
        return False
    _, factors = arithmetic.factored(at.inner, poly)
    left = [
        base for base, e in factors if e > 0 and not signs.has(at.inner, at.inner.normal(base), signs.NONZERO)
    ]
    if len(left) != 1 or (factor := at.inner.normal(left[0])) == poly:
        return False
    if is_fn(last := left[0], "abs"):
        factor = at.inner.normal(last.args[0])
    return _solve(scope, at, factor, None) or _reduce_by(scope, at, factor)


def mentions(at: Quantifier, term: Term, pattern: Term) -> bool:
    """Whether a rule for `pattern` could apply within `term`."""
    return any(matching.fits(at.vars, pattern, part) for part in subterms(term))


def _candidates(at: Quantifier, poly: Poly, preferred: Term | None) -> list[Term]:
    def rank(atom: Term) -> tuple[bool, bool, bool, int, str]:
        random = not isinstance(atom, Expect) and not families(atom).isdisjoint(at.inner.random)
        return atom is preferred, isinstance(atom, Big | Expect), random, size(atom), sort_key(atom)

    solvable = (
        atom
        for atom in atoms_of(poly)
        if not isinstance(atom, Add | Const | Pow) and kind_of(atom) not in tied.kinds
        if free_symbols(atom).issuperset(at.vars) and atom not in at.vars
    )
    return sorted(solvable, key=rank, reverse=True)


def _solutions(at: Quantifier, poly: Poly, preferred: Term | None) -> Iterator[tuple[Term, Poly]]:
    inner, candidates = at.inner, _candidates(at, poly, preferred)
    for simple in (True, False):
        for atom in candidates:
            own = {m: c for m, c in poly.items() if atom in dict(m)}
            factor = {without(m, atom): c for m, c in own.items()}
            if any(dict(m)[atom] != 1 for m in own) or is_guarded(factor):
                continue
            plain = value_of(factor) is not None or (isinstance(atom, Big | Expect) and len(factor) == 1)
            if plain == simple and signs.has(inner, factor, signs.NONZERO):
                rest = {m: -c for m, c in poly.items() if m not in own}
                yield atom, arithmetic.times(inner, rest, arithmetic.to_power(inner, factor, -1))


def _solve(scope: Scope, at: Quantifier, poly: Poly, preferred: Term | None) -> bool:
    for atom, value in _solutions(at, poly, preferred):
        symmetry = bool(at.vars) and _permutes(at, atom, value)
        if not symmetry and mentions(at, term_of(value), atom):
            continue
        if facts.is_integer(at.inner, single(atom)) and not facts.is_integer(at.inner, value):
            if isinstance(atom, Sym) and not atom.indices:
                continue  # it may be a bound, which has to stay an integer
        key = matching.head(atom)
        rule = at.fact((atom, term_of(value), symmetry))
        scope.atom_rules = {**scope.atom_rules, key: (*scope.atom_rules.get(key, ()), rule)}
        return True
    return False


def _permutes(at: Quantifier, atom: Term, value: Poly) -> bool:
    """Whether the equation says that the atom is, up to sign, itself with its indices permuted."""
    other = lone_atom(value) or lone_atom(scaled(value, -1))
    values = None if other is None else matching.bind(at.vars, (atom,), (other,))
    return values is not None and set(values.values()) == set(at.vars)


def _reduce_by(scope: Scope, at: Quantifier, poly: Poly) -> bool:
    """Rewrite the monomial of the highest degree to the others."""
    if is_guarded(poly):
        return False
    cleared = arithmetic.numerator(at.inner, poly)
    if not (poly := poly if cleared is None else cleared):
        return True
    lead = max(poly, key=lambda m: (sum(e for _, e in m), sorted(monomial_key(m), reverse=True)))
    if not lead or any(e < 0 or isinstance(atom, Add) for m in poly for atom, e in m):
        return False
    rest = scaled({m: c for m, c in poly.items() if m != lead}, -1 / poly[lead])
    cyclic = bool(at.vars) and len(rest) == 1 and _skeleton(lead) == _skeleton(*rest)
    scope.monomial_rules += (at.fact((lead, term_of(rest), cyclic)),)
    return True


def _skeleton(monomial: Monomial) -> list[tuple[str, Exponent]]:
    return sorted((str(matching.head(atom)), exponent) for atom, exponent in monomial)


def has_cyclic_rule(scope: Scope) -> bool:
    """Whether an equation only permutes a product, so that it could be used in either direction."""
    return any(cyclic for _, _, cyclic in (rule.content for rule in scope.monomial_rules))


def rewritten(scope: Scope, atom: Term) -> Poly:
    """The normal form of a scalar atom whose arguments are in normal form."""
    for rule in scope.atom_rules.get(matching.head(atom), ()):
        _, _, is_symmetry = rule.content
        result = (_by_symmetry if is_symmetry else _by_value)(scope, rule, atom)
        if result is not None:
            return result
    return arithmetic.settled(scope, single(atom)) if scope.monomial_rules else single(atom)


@rewrite("a premise's value")
def _by_value(scope: Scope, rule: Fact, atom: Term) -> Poly | None:
    """An instance of an equation, within its domain, replaces the atom that it was solved for."""
    pattern, value, _ = rule.content
    values = matching.bind(rule.vars, (pattern,), (atom,))
    if values is None or (is_moment(atom) and any(map(scope.is_random, values.values()))):
        return None
    open_parts = [p for p in conjuncts(substitute(rule.where, values)) if not facts.holds(scope, p)]
    if not all(
        isinstance(p, Rel) and p.op == "!=" and not facts.holds(scope, negation(p)) for p in open_parts
    ):
        for part in open_parts:
            scope.doubt(part)
        return None
    scope.trail.extend(rule.sources)
    if (where := all_of(*open_parts)) is TRUE:
        return scope.applied(value, values)
    elsewhere = arithmetic.times(scope, brackets.bracket(scope, negation(where)), single(atom))
    return plus(scope.normal(brackets.switched((where,), applied(scope.random, value, values))), elsewhere)


@rewrite("symmetry")
def _by_symmetry(scope: Scope, rule: Fact, atom: Term) -> Poly | None:
    """The indices of a symmetric or antisymmetric array are put in order. An entry that is its own negative
    is 0.
    """
    pattern, value, _ = rule.content
    values = matching.bind(rule.vars, (pattern,), (atom,))
    if values is None:
        return None
    image = substitute(value, values)
    other = image.args[-1] if isinstance(image, Mul) else image
    if sort_key(other) > sort_key(atom) or image is atom:
        return None
    if matching.instance(scope, rule, (pattern,), (atom,)) is None:
        return None
    return {} if other is atom else scope.normal(image)


@reduces_product(rank=300)
def _divided(scope: Scope, monomial: Monomial) -> Poly | None:
    """Each polynomial premise is tried as a divisor."""
    for rule in scope.monomial_rules:
        if (result := _by_multiple(scope, rule, monomial)) is not None:
            return result
    return None


@rewrite("a multiple of a premise")
def _by_multiple(scope: Scope, rule: Fact, monomial: Monomial) -> Poly | None:
    """A polynomial equation, such as x² = 1, replaces its leading monomial wherever that is a factor."""
    lead, value, cyclic = rule.content
    patterns = [atom for atom, _ in lead]
    options = [
        [atom for atom, own in monomial if own >= needed and matching.fits(rule.vars, pattern, atom)]
        for pattern, needed in lead
    ]
    for targets in product(*options):
        scope.meter.spend()
        if len(set(targets)) == len(targets):
            values = matching.bind(rule.vars, patterns, targets)
            if values is None:
                continue
            divisor = monomial_of({atom: e for atom, (_, e) in zip(targets, lead, strict=True)})
            image = applied(scope.random, value, values)
            if cyclic:  # such as detailed balance, which is applied in one direction of an order only
                old, new = (monomial_key(m) for m in (divisor, *poly_of(image)))
                if old == new or (new > old) != scope.style.descending:
                    continue
            if matching.instance(scope, rule, patterns, targets) is not None:
                quotient = arithmetic.settled(scope, {merged(monomial, raised(divisor, -1)): fmpq(1)})
                return arithmetic.times(scope, quotient, scope.normal(image))
    return None
