"""The usual candidates: hypotheses, squares, tangents, norms, and the inequalities on means."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations

from flint import fmpq

from derivations.kernel.core import signs
from derivations.kernel.core.dummies import is_closed
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    exact,
    merged,
    minus,
    poly_of,
    product_term,
    raised,
    term_of,
    without,
)
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof.goals import Goal
from derivations.kernel.theories.matrices.letters import letters
from derivations.tactics.attempt import Search, each_term
from derivations.tactics.candidates import (
    CLASSICAL,
    COMBINED,
    PLAIN,
    Candidate,
    evident,
    lemma_candidate,
    product_of,
    suggests,
)
from derivations.tactics.methods.atoms import closed_parts
from derivations.tactics.methods.summation import (
    Region,
    is_mean,
    region_of,
    regions,
    share_of_the_rest,
    symmetrised,
)
from derivations.terms.build import HALF, ONE, ZERO, add, conjuncts, div, fn, is_fn, mul, neg, num, power, sub
from derivations.terms.nodes import Big, Expect, Pow, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, subterms


def _known(goal: Goal) -> list[Candidate]:
    """The hypotheses that are inequalities, and the instances of general ones."""
    found = [
        Candidate(subgoal.term, subgoal.op, evident)
        for hypothesis in goal.hypotheses
        for part in conjuncts(hypothesis.statement)
        if isinstance(part, Rel) and part.op not in ("=", "!=")
        for subgoal in goal.stating(part)
    ]
    return list(dict.fromkeys(found + _bounds(goal.scope, goal.residual)))


def _bounds(scope: Scope, poly: Poly) -> list[Candidate]:
    """What general hypotheses say about the atoms of `poly`."""
    return [
        Candidate(side, ">=" if allowed & signs.NIL else ">", evident)
        for atom in atoms_of(poly)
        for known, allowed, _ in signs.instances(scope, atom)
        for side, excluded in ((term_of(known), signs.NEGATIVE), (neg(term_of(known)), signs.POSITIVE))
        if not allowed & excluded
    ]


def _root(monomial: Monomial) -> Monomial | None:
    """A monomial whose square this is. Exponentials and absolute values have roots of their own."""
    divisible = all(e % 2 == 0 or is_fn(atom, "exp", "abs") for atom, e in monomial)
    return raised(monomial, Fraction(1, 2)) if divisible else None


def _roots(scope: Scope, poly: Poly) -> list[Term]:
    found = [product_term(root) for monomial in poly if (root := _root(monomial)) is not None]
    positive = (m for m in poly if _root(m) is None and not signs.of_monomial(scope, m) & signs.NEGATIVE)
    if any(is_fn(atom, "abs") for atom in atoms_of(poly)) or any(e < 0 for m in poly for _, e in m):
        found += [power(product_term(monomial), HALF.value) for monomial in positive]
    return found


def _completed_squares(scope: Scope, poly: Poly) -> Iterator[Term]:
    """Complete one square after another, as in a Cholesky factorisation."""
    roots = sorted(
        _roots(scope, poly), key=lambda root: -sum(max(e, -e) for m in scope.normal(root) for _, e in m)
    )
    for place, root in enumerate(roots):
        square = scope.normal(power(root, 2))
        lead = poly.get(next(iter(square), ()), 0) if len(square) == 1 else 0
        if lead > 0:
            crosses = [
                (other, next(iter(scope.normal(mul(root, other))), ())) for other in roots[place + 1 :]
            ]
            halves = [(poly[cross] / (2 * lead), other) for other, cross in crosses if cross in poly]
            base = add(root, *(mul(num(exact(half)), other) for half, other in halves))
            yield base
            poly = minus(poly, scope.normal(mul(num(exact(fmpq(lead))), power(base, 2))))


def _squares(scope: Scope, poly: Poly, search: Search) -> Iterator[Candidate]:
    pairs = combinations(_roots(scope, poly)[:7], 2)
    bases = [*_completed_squares(scope, poly), *(join(a, b) for a, b in pairs for join in (add, sub))]
    return (lemma_candidate(search, "a square is not negative", base) for base in bases)


def _logarithms(poly: Poly) -> Iterator[tuple[Term, Term]]:
    """Weights w and arguments x such that w log x is part of `poly`, for x and for 1/x."""
    grouped: dict[Monomial, list[Term]] = {}
    scales: dict[Monomial, Fraction] = {}
    for monomial, coefficient in poly.items():
        for atom in (atom for atom, e in monomial if is_fn(atom, "logabs") and e == 1):
            scale = scales.setdefault(weight := without(monomial, atom), abs(Fraction(exact(coefficient))))
            grouped.setdefault(weight, []).append(power(fn("abs", atom.args[0]), exact(coefficient) / scale))
    for weight, factors in grouped.items():
        for argument in dict.fromkeys([mul(*factors), *factors[:3]]):
            yield from ((product_term(weight), argument), (product_term(weight), power(argument, -1)))


def _exponentials(poly: Poly) -> Iterator[tuple[Term, Term]]:
    for monomial in poly:
        if own := [(atom, e) for atom, e in monomial if is_fn(atom, "exp")]:
            yield (
                product_term(without(monomial, *dict(own))),
                add(*(mul(num(e), atom.args[0]) for atom, e in own)),
            )


def _weighted(weight: Term, candidate: Candidate) -> Candidate:
    return candidate if weight is ONE else product_of(Candidate(weight, candidate.op, evident), candidate)


def _tangents(poly: Poly, search: Search, strict: bool) -> Iterator[Candidate]:
    for weight, x in _logarithms(poly):
        yield _weighted(weight, lemma_candidate(search, "log x < x - 1" if strict else "log x ≤ x - 1", x))
    for weight, x in _exponentials(poly):
        name = "exp x > 1 + x" if strict else "exp x ≥ 1 + x"
        yield _weighted(weight, lemma_candidate(search, name, x))
        yield product_of(
            Candidate(mul(weight, fn("exp", x)), ">", evident), lemma_candidate(search, name, neg(x))
        )
    for atom in atoms_of(poly):
        if is_fn(atom, "abs"):
            yield from (Candidate(join(atom, atom.args[0]), ">=", search.again) for join in (add, sub))
        for part in subterms(atom):
            if is_fn(part, "sin"):
                yield lemma_candidate(search, "|sin x| ≤ |x|", part.args[0])


def _chords(poly: Poly, search: Search) -> Iterator[Candidate]:
    """The tangent of exp or log at one of the goal's arguments, taken at each of the others."""
    for name in ("exp", "logabs"):
        weights: dict[Term, Poly] = {}
        for monomial, coefficient in poly.items():
            if own := tuple(factor for factor in monomial if is_fn(factor[0], name)):
                weights.setdefault(product_term(own), {})[without(monomial, *dict(own))] = coefficient
        for point, other in permutations(list(weights)[:4], 2):
            weight = term_of(weights[other])
            if name == "exp":
                lemma = lemma_candidate(search, "exp x ≥ 1 + x", fn("log", div(other, point)))
                yield product_of(Candidate(mul(weight, point), ">=", evident), lemma)
            else:
                lemma = lemma_candidate(search, "log x ≤ x - 1", fn("exp", sub(other, point)))
                yield product_of(Candidate(neg(weight), ">=", evident), lemma)


def _unrewritten(goal: Goal, term: Term) -> list[Term]:
    """The atoms of a term that a premise has replaced by its value."""
    others = tuple(h for h in goal.hypotheses if getattr(h.statement, "op", None) != "=")
    return atoms_of(replace(goal, hypotheses=others).scope.normal(term))


def _means(goal: Goal) -> list[Region]:
    """Every sum of the residual, at any depth, gathered by range."""
    found: dict[Term, Region] = {}
    premises = [h.statement for h in goal.hypotheses if h.sources and isinstance(h.statement, Rel)]
    stated = [part for premise in premises for part in children(premise) if isinstance(part, Big | Expect)]
    for atom in [
        *closed_parts(term_of(goal.residual)),
        *(a for part in stated for a in _unrewritten(goal, part)),
    ]:
        if is_mean(atom) and not shape_of(atom):
            own = region_of(goal.scope, atom)
            region = found.setdefault(own.over, own)
            if region is not own:
                region.bodies += own.bodies
    return list(found.values())


def _cauchy_schwarz(region: Region, search: Search) -> Iterator[Candidate]:
    bodies = [next(iter(region.inner.normal(body)), ()) for body in region.bodies]
    for first, second in combinations(dict.fromkeys([*bodies, ()]), 2):
        ratio = _root(merged(first, raised(second, -1)))
        if ratio is None and first and second and not dict(first).keys() & dict(second).keys():
            roots = (power(product_term(side), HALF.value) for side in (first, second))
            yield lemma_candidate(search, "Cauchy-Schwarz", region.over, ONE, *roots)
        elif ratio is not None:
            f, g = (
                tuple((atom, max(e, -e)) for atom, e in ratio if (e > 0) == side) for side in (True, False)
            )
            weight = merged(first, raised(f, -2))
            yield lemma_candidate(search, "Cauchy-Schwarz", region.over, *map(product_term, (weight, f, g)))
            if any(is_fn(atom, "abs") for body in bodies for atom, _ in body):
                sizes = (fn("abs", product_term(side)) for side in (f, g))
                yield lemma_candidate(search, "Cauchy-Schwarz", region.over, product_term(weight), *sizes)
            if isinstance(region.over, Expect) and not weight and f and g:
                centred = (sub(product_term(x), region.total(product_term(x))) for x in (f, g))
                yield lemma_candidate(search, "Cauchy-Schwarz", region.over, ONE, *centred)


@suggests(PLAIN, rank=100)
def _as_written(goal: Goal, search: Search) -> list[Candidate]:
    residual = goal.residual
    parts = [p for p in closed_parts(goal.term) if isinstance(p, Pow | Big | Expect) and not shape_of(p)]
    written = (Candidate(part, ">=", evident) for part in parts)
    return [*_known(goal), *written, *_squares(goal.scope, residual, search)]


@suggests(CLASSICAL, rank=100)
def _tangent_lines(goal: Goal, search: Search) -> Iterator[Candidate]:
    return _tangents(goal.residual, search, False)


@suggests(CLASSICAL, rank=200)
def _norms(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The squared norms of sums and differences of the vectors whose norms the goal has."""
    vectors = [part.args[0] for part in closed_parts(goal.term) if is_fn(part, "norm")]
    for atom in atoms_of(goal.residual):
        if is_fn(atom, "tr"):
            own = letters(atom.args[0])
            vectors += [mul(*own[start:]) for start in (len(own) // 2, (len(own) + 1) // 2) if own[start:]]
    distinct = list(filter(is_closed, dict.fromkeys(vectors)))
    for a, b in combinations(distinct[:6], 2):
        if shape_of(a) == shape_of(b):
            yield from (
                lemma_candidate(search, "a square is not negative", fn("norm", join(a, b)))
                for join in (add, sub)
            )


@suggests(CLASSICAL, rank=300)
def _about_means(goal: Goal, search: Search) -> Iterator[Candidate]:
    indices = [
        part
        for part in closed_parts(term_of(goal.residual))
        if isinstance(part, Sym) and part in goal.scope.integers
    ]
    for region in _means(goal):
        yield from _cauchy_schwarz(region, search)
        for body in region.bodies:
            for weight, x in _exponentials(region.inner.normal(body)):
                yield lemma_candidate(search, "Jensen for exp", region.over, weight, x)
            yield lemma_candidate(search, "triangle inequality", region.over, body)
            for index in indices if len(region.binders) == 1 else ():
                var = region.binders[0][0]
                others = mul(fn("when", Rel("!=", var, index)), body)
                yield Candidate(region.total(others), ">=", each_term(search.again))
    for region in regions(goal.scope, goal.residual):
        summand = region.inner.normal(region.summand)
        for share in dict.fromkeys((ZERO, share_of_the_rest(goal, region) or ZERO)):
            yield Candidate(region.total(add(*symmetrised(region), share)), ">=", each_term(search.again))
        for weight, x in _logarithms(summand):
            yield lemma_candidate(search, "Jensen for log", region.over, weight, region.inner.tidy(x))
        for pair in combinations(_bounds(region.inner, summand) if region.binders else _known(goal)[:6], 2):
            yield Candidate(region.total(product_of(*pair).term), ">=", each_term(search.again))
        for inner in (*_tangents(summand, search, False), *_squares(region.inner, summand, search)):
            yield Candidate(region.total(inner.term), ">=", each_term(search.again))


@suggests(COMBINED, rank=100)
def _products(goal: Goal, search: Search) -> list[Candidate]:
    scope, atoms = goal.scope, atoms_of(goal.residual)
    present = set(atoms)
    related = [own for own in _known(goal) if not present.isdisjoint(atoms_of(scope.normal(own.term)))][:7]
    signed = [Candidate(a, ">=", evident) for a in atoms if signs.has(scope, poly_of(a), signs.NONNEGATIVE)]
    squares = [lemma_candidate(search, "a square is not negative", atom) for atom in atoms[:4]]
    products = [product_of(a, b) for a, b in combinations_with_replacement(related, 2)]
    return products + [product_of(a, b) for a in related for b in (*signed[:5], *squares)]


@suggests(COMBINED, rank=200)
def _chords_and_strict_tangents(goal: Goal, search: Search) -> list[Candidate]:
    return [
        *_chords(goal.residual, search),
        *(_tangents(goal.residual, search, True) if goal.op == ">" else ()),
    ]
