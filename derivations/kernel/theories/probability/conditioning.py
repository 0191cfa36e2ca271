"""Conditioning. On an event it is a quotient, and on random variables a projection."""

from typing import NamedTuple

from derivations.kernel.core import arithmetic, brackets, facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.elaboration import Elaborator, elaborates
from derivations.kernel.core.polynomials import Monomial, Poly, atoms_of, brackets_of, product_term
from derivations.kernel.core.randomness import variables
from derivations.kernel.core.record import Applied, rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.matrices.letters import letters
from derivations.kernel.theories.probability.independence import are_independent
from derivations.terms.build import ONE, ZERO, div, fn, mul, power, sub
from derivations.terms.fields.probability import Conditional, condition_of
from derivations.terms.nodes import Entry, Expect, Measure, Rel, Term
from derivations.terms.traverse import (
    Family,
    children,
    free_symbols,
    map_children,
    replace,
    sort_key,
    subterms,
)


class Mean(NamedTuple):
    """An expectation without its body: under `law`, and given some random variables."""

    law: Measure | None = None
    given: tuple[Term, ...] = ()

    def of(self, body: Term) -> Term:
        return Conditional("E", (body,), ONE, self.given, self.law) if self.given else Expect(body, self.law)

    def knows(self, scope: Scope, term: Term) -> bool:
        """Whether `term` is a function of what is given."""
        own = variables(scope.random, term, self.law)
        if not own or not self.given or term in self.given:
            return not own or term in self.given
        if isinstance(term, Conditional) and term.law is self.law:
            return all(self.knows(scope, part) for part in term.given)
        is_variable = own[0] is term and not isinstance(term, Entry)
        return not is_variable and all(self.knows(scope, child) for child in children(term))

    def unknowns(self, scope: Scope, term: Term) -> list[Term] | None:
        """The random variables of `term` that are not given. None if it binds the index of one."""
        own = [variable for variable in variables(scope.random, term, self.law) if variable not in self.given]
        return own if all(free_symbols(variable) <= free_symbols(term) for variable in own) else None


def essential(scope: Scope, members: tuple[Term, ...], law: Measure | None = None) -> tuple[Term, ...]:
    """Random variables in normal form, without the members and addends that the others determine."""
    kept = sorted({arithmetic.canonical(scope, scope.normal(member)) for member in members}, key=sort_key)
    for member in sorted(kept, key=lambda term: -len(sort_key(term))):
        if Mean(law, tuple(other for other in kept if other is not member)).knows(scope, member):
            kept.remove(member)
    for member in kept:
        others = Mean(law, tuple(other for other in kept if other is not member))
        new = {m: c for m, c in scope.normal(member).items() if not others.knows(scope, product_term(m))}
        if (
            len(new) == 1
            and (plainer := product_term(*new)) is not member
            and facts.is_defined(scope, plainer)
        ):
            if len(scope.normal(member)) > 1 or len(sort_key(plainer)) < len(sort_key(member)):
                return essential(scope, (*others.given, plainer), law)
    return tuple(kept)


def _within(event: Term, written: Term, body: Term) -> Term:
    """`body` needs a value only where the event occurs."""
    if not conditions(body):
        return mul(written, body)
    return brackets.switched(
        (Rel("!=", written, ZERO) if condition_of(event) is None else children(written)[1],), body
    )


@elaborates(Conditional)
def _as_quotient(elaborator: Elaborator, term: Conditional, held: frozenset[Family]) -> Term:
    """E[X | A, Z] = E[X 1_A | Z] / E[1_A | Z], and Cov(X, Y | …) = E[X Yᵀ | …] - E[X | …] E[Y | …]ᵀ."""
    written = map_children(term, lambda part: elaborator.written_out(part, held))
    assert isinstance(written, Conditional)
    mean, event = Mean(term.law, written.given), written.event

    def conditioned(body: Term) -> Term:
        return (
            mean.of(body) if event is ONE else div(mean.of(_within(term.event, event, body)), mean.of(event))
        )

    if term.kind == "E":
        return conditioned(written.args[0])
    first, second = written.args[0], fn("transpose", written.args[-1])
    return sub(conditioned(mul(first, second)), mul(conditioned(first), conditioned(second)))


def _projections(term: Term, mean: Mean) -> list[Conditional]:
    """The conditional expectations in `term` that stand under no other moment."""
    if isinstance(term, Conditional | Expect):
        return [term] if isinstance(term, Conditional) and term.law is mean.law else []
    return [found for child in children(term) for found in _projections(child, mean)]


@rewrite("tower rule")
def through_projection(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[W | H] = E[E[W | G] | H] if H is a function of G.

    It is used from right to left where G knows all of W but one factor E[X | G], and else from left to right.
    """
    body = product_term(monomial)
    inner = _projections(body, mean)
    for last in inner if not brackets_of(monomial) or facts.is_defined(scope, body) else ():
        finest = Mean(mean.law, last.given)
        if finest == mean or not all(finest.knows(scope, part) for part in (*mean.given, *inner)):
            continue
        if not finest.knows(scope, body):
            projected = scope.normal(finest.of(body))
            is_stuck = any(
                last in subterms(child)
                for a in atoms_of(projected)
                for p in _projections(a, mean)
                for child in p.args
            )
            return None if is_stuck else scope.normal(mean.of(arithmetic.canonical(scope, projected)))
        factors = [letter for atom, exponent in monomial if exponent == 1 for letter in letters(atom)]
        is_alone = [part.given for part in inner].count(last.given) == 1
        if is_alone and (last in factors or fn("transpose", last) in factors):
            opened = (power(_opened(atom, last), exponent) for atom, exponent in monomial)
            return scope.normal(mean.of(mul(*opened)))
    return None


def _opened(atom: Term, inner: Conditional) -> Term:
    own = (inner, fn("transpose", inner))
    return mul(*(replace(part, inner, inner.args[0]) if part in own else part for part in letters(atom)))


@rewrite("a stated conditional mean")
def through_premise(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[W | H] = E[E[W | G] | H] if H is a function of G. Here the premises give E[W | G] a value."""
    body = product_term(monomial)
    stated = (rule.content[0] for rule in scope.atom_rules.get(Conditional, ()) if not rule.vars)
    for finer in dict.fromkeys(Mean(known.law, known.given) for known in stated):
        is_finer = finer.law is mean.law and finer != mean and all(finer.knows(scope, g) for g in mean.given)
        if is_finer and not finer.knows(scope, body) and (question := mean.of(body)) not in scope.asking:
            scope.asking.add(question)
            start = len(scope.trail)
            try:
                value = arithmetic.canonical(scope, scope.normal(finer.of(body)))
                if Applied("a premise's value") in scope.trail[start:]:
                    return scope.normal(mean.of(value))
            finally:
                scope.asking.remove(question)
    return None


@rewrite("irrelevant condition")
def without_irrelevant(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[f(X, Z) | Y, Z] = E[f(X, Z) | Z] if X is independent of Y given Z."""
    body = product_term(monomial)
    for dropped in mean.given if not mean.law else ():
        rest = Mean(None, tuple(other for other in mean.given if other is not dropped))
        own, others = rest.unknowns(scope, body), rest.unknowns(scope, dropped)
        if own and others and are_independent(scope, own, others, rest.given):
            return scope.normal(rest.of(body))
    return None


@trusted_lemma("a conditional variance is not negative")
def _conditional_variance(x: Term, *given: Term) -> Statement:
    """E[X² | Z] ≥ E[X | Z]²."""
    mean = Mean(None, given)
    return [], ">=", sub(mean.of(power(x, 2)), power(mean.of(x), 2))
