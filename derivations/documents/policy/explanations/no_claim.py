"""Not a claim: the link is a definition, an assumption, or an equation that is posed to be solved."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.finding import GIVEN, Finding, undecided
from derivations.documents.context.patterns import is_bare, is_name, quantities
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.explanations.none import unsaid
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import ingredients, looks_like_identity
from derivations.documents.policy.situation import Origin, Situation
from derivations.documents.policy.weighing import Lead, given
from derivations.documents.search.goal import Attempt
from derivations.documents.structure.prose import Status
from derivations.evaluate import Effort, examine
from derivations.read.conventions.completion import definition
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import TRUE, ZERO
from derivations.terms.claim import Premise
from derivations.terms.nodes import Call, Derivative, Fn, Rel, Term
from derivations.terms.traverse import free_symbols, sort_key, subterms


def _has_slope(term: Term) -> bool:
    parts = subterms(term)
    return any(
        (isinstance(p, Call) and p.orders) or (isinstance(p, Derivative) and is_name(p)) for p in parts
    )


def _is_solvable(failure: Failure) -> bool:
    """Nearly every false identity holds at 0, so the solution must be another."""
    claim = Attempt(failure.goal).claim
    letters = sorted(free_symbols(claim.statement), key=sort_key)
    demands = [claim.statement, *(Rel("!=", letter, ZERO) for letter in letters if not letter.shape)]
    posed = replace(claim, statement=TRUE, premises=(*claim.premises, *(Premise(it, "") for it in demands)))
    return examine(posed, Effort.GLANCE).has_model


def _resumes_in_its_part(step: Situation) -> bool:
    """A new section may use a letter for something new."""
    earlier = step.resumed.chain if step.resumed else None
    return earlier is not None and earlier.setting.part == step.chain.setting.part


def _lone(failure: Failure) -> Iterator[Lead]:
    """A link that nothing leads to."""
    step, (left, right) = failure.step, failure.step.sides

    def if_it_can_hold(is_posed: bool = True) -> Finding | None:
        return None if failure.is_never_true else GIVEN if is_posed else unsaid(failure)

    is_worked_out = given((Cost.WORKED_OUT, step.is_worked_out))
    if all(len(side.tokens) == 1 for side in (step.link.left, step.link.right)) and not quantities(
        failure.goal.statement
    ):
        yield Lead((Cost.ABSURDITY,), lambda: undecided("it seems to be a contradiction that is meant"))
    if step.is_laid_down or step.chain.setting.status in (Status.POSED, Status.CONDITION):
        yield Lead((Cost.LAID_DOWN, *is_worked_out), if_it_can_hold)
    elif step.resumed or (definition(left, ZERO) and not step.earlier):
        may_be_derived = step.is_said_to_follow or _resumes_in_its_part(step)
        yield Lead((Cost.DEFINED_ANEW,), lambda: unsaid(failure) if may_be_derived else GIVEN)
    elif not step.is_said_to_follow and not looks_like_identity(left, right):
        is_known = given((Cost.VALUE_KNOWN, any(step.context.facts.rules_in(left))))
        defines = is_name(left) and not (
            is_known or failure.is_inequality or has_moment(left) or _has_slope(left)
        )
        is_hypothesis = step.step.turn.is_hypothesis and not step.earlier
        is_posed = defines or is_hypothesis or (is_bare(left) and is_bare(right))
        verify = partial(if_it_can_hold, is_posed)
        if (
            is_posed
            or is_bare(left)
            or is_bare(right)
            or (is_name(left) and not has_moment(left) and not _has_slope(left))
        ):
            yield Lead((Cost.CONDITION, *is_known, *is_worked_out), verify)
        elif _has_slope(left) or _has_slope(right):
            yield Lead((Cost.DIFFERENTIAL, *is_known, *is_worked_out), verify)
    if len(ingredients(failure.goal.statement)) == 1 and not step.is_worked_out and not failure.is_inequality:
        posed = undecided("it may be an equation to solve")
        has_function = any(isinstance(part, Fn) for part in subterms(failure.goal.statement))
        is_law = given((Cost.KNOWN_FUNCTIONS, has_function and looks_like_identity(left, right)))
        yield Lead((Cost.TO_SOLVE, *is_law), lambda: posed if _is_solvable(failure) else None)


def leads(failure: Failure) -> Iterator[Lead]:
    step, goal = failure.step, failure.goal
    status, is_rewriting = goal.setting.status, step.origin is Origin.SIDE
    is_unasserted = status is Status.DENIED or not (status.gives_facts or is_rewriting)
    if is_unasserted or (step.earlier and step.is_definition()):
        yield Lead((Cost.UNASSERTED,), lambda: GIVEN)
    if status is Status.SUPPOSED and not is_rewriting and not step.is_laid_down:
        yield Lead((Cost.UNASSERTED,), lambda: undecided("it is part of a proof by contradiction"))
    if step.origin is Origin.NOTHING:
        yield from _lone(failure)
    if step.may_be_system:
        yield Lead((Cost.SYSTEM,), lambda: GIVEN)
    if goal.right is ZERO and goal.op == "=" and step.origin is not Origin.EQUATION:
        is_slope = isinstance(step.head, Derivative) or (isinstance(step.head, Call) and step.head.orders)

        def set_to_zero() -> Finding | None:
            if failure.is_never_true:
                return None
            return GIVEN if is_slope and step.earlier else unsaid(failure)

        yield Lead((Cost.SET_TO_ZERO,), set_to_zero)
