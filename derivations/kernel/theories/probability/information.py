"""Entropy and mutual information, as combinations of joint entropies that are all finite."""

from itertools import combinations

from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.domains import defined_where
from derivations.kernel.core.elaboration import Elaborator, elaborates
from derivations.kernel.core.extensions import sign_of
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.probability.conditioning import essential
from derivations.kernel.theories.probability.independence import are_independent
from derivations.terms.build import ONE, ZERO, add, fn, inside, is_fn, num, sub
from derivations.terms.fields.probability import Information, Joint, entropy
from derivations.terms.nodes import Expect, Finite, Range, Rel, Term
from derivations.terms.traverse import Family, map_children, sort_key, subterms


def _joint(like: Information, members: tuple[Term, ...]) -> Term:
    return Information("h" if like.kind == "h" else "H", (Joint(members),), like.event) if members else ZERO


def _by_joint_entropies(term: Information) -> Term:
    groups, given = [group.members for group in term.groups], term.given.members
    alone = [
        sub(_joint(term, group + given), _joint(term, given)) if given else _joint(term, group)
        for group in groups
    ]
    if len(groups) == 1:
        return alone[0]
    return sub(add(*alone), sub(_joint(term, groups[0] + groups[1] + given), _joint(term, given)))


@elaborates(Information)
def _spelled_out(elaborator: Elaborator, term: Information, held: frozenset[Family]) -> Term:
    """H(X | Z) = H(X, Z) - H(Z), and I(X; Y | Z) = H(X | Z) + H(Y | Z) - H(X, Y | Z)."""
    written = map_children(term, lambda part: elaborator.written_out(part, held))
    assert isinstance(written, Information)
    return _by_joint_entropies(written)


@defined_where(Information)
def _of_information(term: Information) -> list[Term]:
    """The event that is given has a positive probability."""
    return [] if term.event is ONE else [Rel("!=", Expect(term.event), ZERO)]


@lowers(Information)
@rewrite("joint entropy")
def _entropy(scope: Scope, term: Information) -> Poly:
    """The order of the variables does not matter, and a function of the others adds nothing to H.

    H(X, Y, Z) = H(X, Z) + H(Y, Z) - H(Z) if X is independent of Y given Z, and no event is given.
    """
    if term.kind == "I" or term.given.members:
        return scope.normal(_by_joint_entropies(term))
    members = term.groups[0].members
    members = (
        essential(scope, members)
        if term.kind == "H"
        else tuple(sorted(map(scope.tidy, members), key=sort_key))
    )
    for first, second in combinations(members, 2) if term.event is ONE else ():
        rest = tuple(member for member in members if member not in (first, second))
        if len(rest) == len(members) - 2 and are_independent(scope, [first], [second], rest):
            return scope.normal(
                sub(add(_joint(term, (first, *rest)), _joint(term, (second, *rest))), _joint(term, rest))
            )
    return arithmetic.atom(scope, _joint(term.but(event=scope.tidy(term.event)), members)) if members else {}


@sign_of(Information)
def _sign(scope: Scope, atom: Information) -> int:
    """The entropy of discrete variables is not negative."""
    return signs.NONNEGATIVE if atom.kind == "H" else signs.ANY


@trusted_lemma("information is not negative", scalars=False)
def _shannon(term: Information) -> Statement:
    """H(X | Z) ≥ 0 and I(X; Y | Z) ≥ 0. With two groups, the differential entropy stands for the latter."""
    require(
        isinstance(term, Information) and (term.kind != "h" or len(term.groups) == 2), "it may be negative"
    )
    return [], ">=", _by_joint_entropies(term)


@rule("the uniform law has the most entropy")
def most_entropy(goal: Goal, variable: Term, values: Term) -> list[Goal]:
    """H(X) ≤ log n if X lies in a set of at most n values that is not random."""
    if isinstance(values, Range):
        count = add(sub(values.high, values.low), ONE)
    else:
        count = num(len(values.items)) if isinstance(values, Finite) else fn("size", values)
    require(isinstance(values, Range | Finite) or values in counted_sets(goal), "the set may be infinite")
    require(goal.op == ">=" and not goal.scope.is_random(values), "the values are random")
    require_defined(goal, variable, count)
    require(facts.holds(goal.scope, inside(variable, values)), "the variable may have other values")
    rest = sub(goal.term, sub(fn("log", count), entropy(variable)))
    return [goal.about(rest).assuming(Rel(">=", count, ONE))]


def counted_sets(goal: Goal) -> list[Term]:
    """The sets whose size the goal takes, and which are therefore finite."""
    return [part.args[0] for part in subterms(goal.term) if is_fn(part, "size")]
