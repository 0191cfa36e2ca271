"""The side conditions of a proof: signs that are taken for granted, and where both sides have a value."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derivations.errors import OutOfBudgetError, UnsupportedError
from derivations.kernel.core import facts
from derivations.kernel.core.domains import REGULAR, SQUARED_NORM, conditions
from derivations.kernel.core.record import Meter
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.proof.obligations import Obligation
from derivations.tactics.analysis import has_explicit_total
from derivations.tactics.attempt import plainly
from derivations.tactics.candidates import evident
from derivations.tactics.presentation import ordinary
from derivations.tactics.search import find_proof
from derivations.terms.build import TWO, negation, unquantified
from derivations.terms.nodes import Add, ForAll, Logic, Num, Pow, Property, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import size, subterms

_ROUNDS = 3
_WORK_FOR_DOMAINS = 3000
_LARGEST_SIGN = 40


class Attempt(NamedTuple):
    proofs: tuple[Proof, ...]
    signs: tuple[Term, ...]


def _proofs(goals: list[Goal], search_work: int, with_sympy: bool) -> tuple[Proof, ...] | None:
    proofs = []
    for goal in goals:
        if (proof := plainly(goal)) is None:
            with goal.workspace.meter.allowing(search_work):
                proof = find_proof(goal, with_sympy=with_sympy)
        if proof is None:
            return None
        proofs.append(proof)
    return tuple(proofs)


def _customary(goals: list[Goal]) -> list[Term]:
    """Signs of single symbols come first. Larger ones often follow from them."""
    with_table = [
        replace(goal, style=goal.style._replace(closed_forms=True))
        for goal in goals
        if has_explicit_total(goal)
    ]
    wanted = [
        (goal, doubt.statement) for goal in goals + with_table for doubt in goal.doubts if doubt.customary
    ]
    usable = [s for goal, s in wanted if size(s) <= _LARGEST_SIGN and not _is_hopeless(goal, s)]
    return sorted(dict.fromkeys(usable), key=lambda statement: size(unquantified(statement)))


def _is_hopeless(goal: Goal, statement: Term) -> bool:
    if not isinstance(unquantified(statement), Rel) or not facts.is_defined(goal.scope, statement):
        return True
    return isinstance(statement, Rel) and facts.holds(goal.scope, negation(statement))


def find_proofs(
    obligation: Obligation, *, assume_signs: bool, with_sympy: bool, search_work: int | None = None
) -> Attempt | None:
    """`search_work` limits what tactics may spend after the normal form has failed."""
    goals = obligation.goals()
    if search_work is None:
        search_work = max((goal.workspace.meter.left for goal in goals), default=0)
    for goal in goals:
        if goal.scope.absurd is None:
            goal.scope.normal(goal.term)  # what has no normal form is reported with its cause
    signs: list[Term] = []
    plain = goals
    for _ in range(_ROUNDS if assume_signs else 0):
        settled = all(facts.holds(goal.scope, goal.statement) for goal in goals)
        if settled or not (wanted := _customary(goals)):
            break
        simplest = [
            sign for sign in wanted if size(unquantified(sign)) <= max(4, size(unquantified(wanted[0])))
        ]
        signs += simplest if len(simplest) < len(wanted) and not signs else wanted
        goals = obligation.goals(*signs)
    if signs:  # a proof without them is better, and gets a share of the budget
        if (proofs := _proofs(plain, search_work // 4, False)) is not None:
            return Attempt(proofs, ())
        if any(goal.scope.absurd is not None for goal in goals):
            goals, signs = plain, []
    proofs = _proofs(goals, search_work, with_sympy)
    return None if proofs is None else Attempt(proofs, tuple(signs))


def described(condition: Term) -> str:
    match condition:
        case ForAll() if isinstance(shown := ordinary(condition), ForAll):
            return described(shown.body) + ("" if shown.vars else f" where ${latex(shown.where)}$")
        case Property(name, (argument,)) if name == REGULAR:
            return f"${latex(ordinary(argument))}$ is no pole of $\\Gamma$"
        case Property(name, (argument,)):
            return f"${latex(ordinary(argument))}$ is {name}"
    return f"${latex(ordinary(condition))}$"


def domain_conditions(obligation: Obligation, signs: tuple[Term, ...]) -> list[str]:
    """What it takes for both sides to have a value, less what follows from the premises and from the rest."""
    wanted = [condition for condition in obligation.conditions if not _is_always_true(condition)]
    with suppress(UnsupportedError, OutOfBudgetError):
        scope = obligation.root(*signs).scope
        scope.meter.left += _WORK_FOR_DOMAINS
        wanted = [condition for condition in obligation.new_conditions(scope) if condition in wanted]
        root = obligation.premises_alone(Meter(_WORK_FOR_DOMAINS))
        for condition in [c for c in wanted if isinstance(c, Rel) and any(map(_is_square, subterms(c)))]:
            if all(map(evident, root.stating(condition))):
                wanted.remove(condition)
    symbolic = [
        p for p in subterms(obligation.statement) if isinstance(p, Pow) and not isinstance(p.exponent, Num)
    ]
    powers: dict[Term, Term] = {
        own: power for power in reversed(symbolic) for own in conditions(power) if isinstance(own, Logic)
    }
    texts = (
        f"${latex(ordinary(powers[unquantified(c)]))}$ is defined"
        if unquantified(c) in powers
        else described(c)
        for c in wanted
    )
    return list(dict.fromkeys(texts))


def _is_always_true(condition: Term) -> bool:
    return isinstance(core := unquantified(condition), Property) and core.name == SQUARED_NORM


def _is_square(term: Term) -> bool:
    """The square of a sum, whose sign the normal form hides."""
    return isinstance(term, Pow) and isinstance(term.base, Add) and term.exponent is TWO
