"""The search for a chain of estimates. Each link trades one quantity of the goal for a bound on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from derivations.kernel.core import signs
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    product_term,
    scaled,
    term_of,
    without,
)
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.theories.bounds.extrema import is_maximum
from derivations.kernel.theories.powers.inequalities import monotone
from derivations.kernel.theories.sums.totals import is_total
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.tactics.candidates import CLASSICAL, Candidate, evident, product_of, suggests
from derivations.tactics.methods.analysis import by_mean_value, by_table
from derivations.tactics.methods.estimation.sources import (
    OF_MEANS,
    ROUTINE,
    coefficient,
    estimates,
    found,
    is_parameter,
    limited,
    quotient,
    with_consequences,
    written_parts,
)
from derivations.tactics.methods.inequalities import (
    by_certificate,
    by_factors,
    by_monotone_function,
    is_inequality,
)
from derivations.tactics.methods.splitting import on_doubts
from derivations.terms.build import ONE, as_difference, is_fn, mul, neg, power, sub, unquantified
from derivations.terms.fields.bounds import SPECTRAL, SPECTRAL_NORM
from derivations.terms.nodes import Add, Big, Expect, Rel, Term
from derivations.terms.traverse import families, size, subterms

_MOST_EXPANSIONS, _LONGEST_CHAIN, _MOST_LEAVES = 16, 6, 2
_WORK_FOR_A_SIGN, _WORK_FOR_A_LEAF = 800, 3_000
_MOST_TERMS, _HEAVY = 40, 14
_FINISHING = (by_certificate, by_factors, by_monotone_function, by_mean_value)
_FINISHING_SUMS = (by_table, on_doubts)


class _Link(NamedTuple):
    """The goal times `scale` is at least `weight` times the estimate."""

    estimate: Candidate
    weight: Term
    scale: Term


@dataclass(frozen=True)
class _Node:
    goal: Goal
    link: _Link | None = None
    before: "_Node | None" = None

    @property
    def links(self) -> list[_Link]:
        return [*self.before.links, self.link] if self.before and self.link else []


def _is_subject(atom: Term) -> bool:
    return not isinstance(atom, Add) and (not is_parameter(atom) or is_fn(atom, "abs"))


def _grouped(poly: Poly) -> dict[Monomial, Poly]:
    """The coefficient, in parameters, of each product of other atoms."""
    groups: dict[Monomial, Poly] = {}
    for monomial, c in poly.items():
        subject = tuple(factor for factor in monomial if not is_parameter(factor[0]))
        groups.setdefault(subject, {})[without(monomial, *dict(subject))] = c
    return groups


def _weight(subject: Monomial) -> int:
    """A maximum is hard to be rid of, and a sum is as good as its terms."""
    if any(is_maximum(atom) for atom, _ in subject):
        return _HEAVY
    return 2 + sum(1 if is_total(atom) else size(atom).bit_length() for atom, _ in subject)


class _Chains:
    """A best-first search, in which the remainder with the fewest terms of the wrong sign goes first."""

    def __init__(self, goal: Goal, search: Search) -> None:
        self.root, self.search, self.scope = goal, search, goal.scope
        self.proofs: dict[tuple[Term, str], Proof | None] = {}

    def finish(self, goal: Goal) -> Proof | None:
        sums = [atom for atom in atoms_of(goal.residual) if is_total(atom)]
        is_explicit = bool(sums) and not any(arity for atom in sums for _, arity in families(atom))
        return limited(self.search.only(*_FINISHING_SUMS * is_explicit, *_FINISHING), _WORK_FOR_A_LEAF)(goal)

    def _proof(self, term: Term, op: str, prove: Prover) -> Proof | None:
        if (term, op) not in self.proofs:
            self.proofs[term, op] = prove(self.root.about(term, op))
        return self.proofs[term, op]

    def _by_algebra(self, goal: Goal) -> Proof | None:
        alone = self.search.only(by_certificate, by_factors)
        return self._proof(
            goal.term, goal.op, limited(lambda own: evident(own) or alone(own), _WORK_FOR_A_SIGN)
        )

    def _side(self, poly: Poly, wanted: int) -> bool:
        """Whether `poly` times `wanted` is not negative."""
        known = signs.sign(self.scope, poly := scaled(poly, wanted))
        if not signs.is_mixed(known) or len(poly) < 2 or not all(is_parameter(a) for m in poly for a, _ in m):
            return not known & signs.NEGATIVE
        return bool(self._by_algebra(self.root.about(term_of(poly), ">=")))

    def _links(self, goal: Goal, estimate: Candidate) -> Iterator[_Link]:
        poly, own = goal.residual, self.scope.normal(estimate.term)
        for factor in dict.fromkeys(factor for monomial in own for factor in monomial):
            if not _is_subject(factor[0]) or not (wanted := coefficient(poly, factor)):
                continue
            offered = coefficient(own, factor)
            known = signs.sign(self.scope, offered)
            side = 1 if known & signs.POSITIVE else -1
            if len(offered) > 1 and known in (signs.POSITIVE, signs.NEGATIVE):
                if self._side(wanted, side):
                    yield _Link(estimate, term_of(scaled(wanted, side)), term_of(scaled(offered, side)))
            elif (ratio := quotient(self.scope, wanted, offered)) is not None:
                if self._side(self.scope.normal(ratio), 1):
                    yield _Link(estimate, ratio, ONE)

    def _after(self, goal: Goal, link: _Link) -> Goal:
        is_strict = link.estimate.op == ">" and signs.has(
            self.scope, self.scope.normal(link.weight), signs.POSITIVE
        )
        rest = sub(mul(link.scale, goal.term), mul(link.weight, link.estimate.term))
        return goal.about(rest, ">=" if is_strict else goal.op)

    def _faults(self, poly: Poly) -> tuple[int, int]:
        """How heavy the terms are that may well be negative, and how many depend on a parameter's sign."""
        wrong = unsure = 0
        for subject, factor in _grouped(poly).items():
            own, weight = signs.of_monomial(self.scope, subject), signs.sign(self.scope, factor)
            if signs.is_mixed(own) or (
                not signs.is_mixed(weight) and signs.of_product(own, weight) & signs.NEGATIVE
            ):
                wrong += _weight(subject)
            else:
                unsure += signs.is_mixed(weight)
        return wrong, unsure

    def _is_hopeless(self, poly: Poly) -> bool:
        """Whether no term is positive, so that all would have to be 0."""
        terms = ((signs.of_monomial(self.scope, monomial), c) for monomial, c in poly.items())
        return bool(poly) and not any(own & (signs.POSITIVE if c > 0 else signs.NEGATIVE) for own, c in terms)

    def _term_by_term(self, goal: Goal, groups: list[tuple[Monomial, Poly]]) -> Proof | None:
        """Take off each product whose coefficient has its sign, and leave the parameters to other tactics."""
        if not groups:
            return self.finish(goal)
        (subject, factor), term = groups[0], product_term(groups[0][0])
        side = -1 if signs.of_monomial(self.scope, subject) & signs.NEGATIVE else 1
        weight = Candidate(term_of(scaled(factor, side)), ">=", self.finish)
        part = product_of(weight, Candidate(term if side > 0 else neg(term), ">=", evident))
        reduction = step(rules.split, goal, part.term, ">=")
        return then(reduction, part.prove, lambda rest: self._term_by_term(rest, groups[1:]))

    def _closed(self, goal: Goal, wrong: int) -> Proof | None:
        if (proof := plainly(goal)) or wrong:
            return proof
        return self._term_by_term(goal, [group for group in _grouped(goal.residual).items() if group[0]])

    def _joined(self, node: _Node, proof: Proof | None) -> Proof | None:
        """The proof of the root, from that of the remainder at `node`."""
        if not (proof and node.before and node.link):
            return proof
        (estimate, weight, scale), goal = node.link, node.before.goal
        op = ">" if node.goal.op != goal.op else ">="
        cited = Candidate(estimate.term, op, lambda own: self._proof(own.term, own.op, estimate.prove))
        part = cited if weight is ONE else product_of(Candidate(weight, op, self._by_algebra), cited)

        def linked(own: Goal) -> Proof | None:
            return then(step(rules.split, own, part.term, op), part.prove, lambda _: proof)

        if scale is ONE:
            return self._joined(node.before, linked(goal))
        scaling = step(rules.factors, goal, power(scale, -1), mul(scale, goal.term))
        return self._joined(node.before, then(scaling, evident, linked))

    def _has_failed(self, estimate: Candidate) -> bool:
        return not self.proofs.get((estimate.term, ">="), True)

    def prove(self, openings: list[Candidate]) -> Proof | None:
        order, seen = count(1), {term_of(self.root.residual)}
        queue, visited = (
            [(0, 0, self._faults(self.root.residual)[0], _Node(self.root))],
            list[tuple[int, _Node]](),
        )
        while queue and len(visited) < _MOST_EXPANSIONS:
            score, _, wrong, node = heappop(queue)
            used = [link.estimate for link in node.links]
            if any(map(self._has_failed, used)):
                continue
            if used and (closing := self._closed(node.goal, wrong)):
                if proof := self._joined(node, closing):
                    return proof
                continue
            visited.append((score, node))
            more = found(node.goal, self.search, None, OF_MEANS, ROUTINE) if used else openings
            for estimate in more if len(used) < _LONGEST_CHAIN else ():
                is_new = all(estimate.term is not other.term for other in used)
                for link in (
                    self._links(node.goal, estimate) if is_new and not self._has_failed(estimate) else ()
                ):
                    rest = self._after(node.goal, link)
                    if (key := term_of(rest.residual)) not in seen and len(rest.residual) < _MOST_TERMS:
                        seen.add(key)
                        wrong, unsure = self._faults(rest.residual)
                        score = wrong + unsure + 2 * len(used)
                        if not self._is_hopeless(rest.residual):
                            heappush(queue, (score, next(order), wrong, _Node(rest, link, node)))
        leaves = [node for _, node in sorted(visited[1:], key=lambda item: item[0])[:_MOST_LEAVES]]
        return first(self._joined(node, self.finish(node.goal)) for node in leaves)


@estimates(ROUTINE, rank=100)
def _hypotheses(goal: Goal, search: Search) -> Iterator[Candidate]:
    for statement, _ in goal.hypotheses:
        if isinstance(statement, Rel) and statement.op not in ("=", "!=") and not is_parameter(statement):
            yield from with_consequences(goal, statement, plainly)


@tactic(rank=785)
def by_estimates(goal: Goal, search: Search) -> Proof | None:
    """Where the goal has more than polynomials to go by, a chain is tried before a certificate."""
    if not is_inequality(goal) or not (openings := found(goal, search, None, OF_MEANS)):
        return None
    return evident(goal) or _Chains(goal, search).prove(openings + found(goal, search, ROUTINE))


@suggests(CLASSICAL, rank=900)
def _as_candidates(goal: Goal, search: Search) -> list[Candidate]:
    """A certificate can weigh several estimates against each other, which a chain cannot."""
    return found(goal, search, None)


@tactic(rank=780)
def by_squared_norms(goal: Goal, search: Search) -> Proof | None:
    """Two sides that are norms are compared by their squares, unless a hypothesis speaks of norms."""
    sides = as_difference(goal.term) if is_inequality(goal) else None
    norms = [part for part in written_parts(goal.term) if is_fn(part, "norm", *SPECTRAL)] if sides else []
    has_root = any(
        is_fn(atom, "abs") and e % 1 and not is_parameter(atom) for m in goal.residual for atom, e in m
    )
    if not sides or not norms or not has_root or len(_grouped(goal.residual)) != 2:
        return None
    stated = (
        part
        for h in goal.hypotheses
        if isinstance(unquantified(h.statement), Rel)
        for part in subterms(h.statement)
    )
    if (
        len(norms) > 2
        or any(is_fn(part, "norm", SPECTRAL_NORM) for part in stated)
        or any(isinstance(p, Big | Expect) for own in norms for p in subterms(own))
    ):
        return None
    return then(step(monotone, goal, *sides, "square"), search.case)


@tactic(rank=1150)
def by_routine_estimates(goal: Goal, search: Search) -> Proof | None:
    if not is_inequality(goal) or found(goal, search, None, OF_MEANS):
        return None
    openings = found(goal, search, ROUTINE)
    return _Chains(goal, search).prove(openings) if openings else None
