"""Not a claim: the link is a definition, an assumption, or an equation that is posed to be solved."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.equations.patterns import is_bare, is_name, quantities
from derivations.documents.context.finding import GIVEN, Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.explanations.none import unsaid
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import ingredients, looks_like_identity
from derivations.documents.policy.situation import Origin, Situation
from derivations.documents.policy.weighing import Lead, given
from derivations.documents.search.goal import Attempt
from derivations.documents.structure.prose import Status
from derivations.documents.structure.rows import Joint
from derivations.evaluate import Effort, examine
from derivations.read.conventions.completion import definition
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import TRUE, ZERO
from derivations.terms.claim import Premise
from derivations.terms.nodes import Call, Derivative, Fn, Pow, Rel, Sym, Term
from derivations.terms.traverse import families, family, free_symbols, size, sort_key, subterms

_LONG = 15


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


def _if_it_can_hold(failure: Failure, is_posed: bool) -> Finding | None:
    """What only looks like a condition may as well be asserted, so it raises no alarm and stays open."""
    if failure.is_never_true:
        return None
    return GIVEN if is_posed else unsaid(failure)


def _recurs_on_a_closed_form(step: Situation) -> bool:
    """Whether it gives s_n by s_{n-1} in the very sentence that has defined s_n outright."""
    (left, right), earlier = step.sides, step.resumed
    if not (isinstance(left, Sym) and left.indices and earlier and earlier.chain) or left in subterms(right):
        return False
    is_one_sentence = earlier.chain.setting.sentence == step.chain.setting.sentence
    return is_one_sentence and family(left) in families(right) - families(earlier.sides[1])


def _are_both_long(step: Situation) -> bool:
    values = (step.sides[1], *(step.resumed.sides[1:] if step.resumed else ()))
    return all(size(value) > _LONG for value in values)


def _defined_anew(failure: Failure) -> Lead:
    step = failure.step
    may_be_derived = step.is_said_to_follow or _resumes_in_its_part(step) or step.is_instance
    is_derived = given(
        (Cost.SAID_TO_FOLLOW, step.is_said_to_follow and not step.resumed),
        (Cost.RECURRENCE, _recurs_on_a_closed_form(step)),
        (Cost.LONG_VALUE, _resumes_in_its_part(step) and _are_both_long(step)),
    )
    return Lead((Cost.DEFINED_ANEW, *is_derived), lambda: unsaid(failure) if may_be_derived else GIVEN)


def _conditions(failure: Failure) -> Iterator[Lead]:
    """A link in the form of a definition, a constraint or a differential equation."""
    step, (left, right) = failure.step, failure.step.sides
    is_known = any(step.context.facts.rules_in(left))
    is_named = is_name(left) and not has_moment(left) and not _has_slope(left)
    # σ² may be a name, but not once σ itself is in an equation.
    is_named &= not (isinstance(left, Pow) and any(map(step.context.facts.relates, quantities(left))))
    is_alone = step.chain.is_display and len(step.chain.links) == 1 and step.chain.joint is Joint.ROW
    is_value = isinstance(left, Fn | Pow) and (is_bare(right) or quantities(left) <= quantities(right))
    is_value &= isinstance(left, Fn) or bool(quantities(right))
    is_posed = (
        (is_named and not is_known and not step.is_instance and not failure.is_inequality and not is_value)
        or (step.step.turn.is_hypothesis and not step.earlier)
        or (is_bare(left) and is_bare(right) and not (failure.is_inequality and is_alone))
    )
    evidence = given((Cost.VALUE_KNOWN, is_known), (Cost.WORKED_OUT, step.is_worked_out))
    verify = partial(_if_it_can_hold, failure, is_posed)
    if is_posed or is_named or is_bare(left) or is_bare(right):
        yield Lead((Cost.CONDITION, *evidence), verify)
    elif _has_slope(left) or _has_slope(right):
        yield Lead((Cost.DIFFERENTIAL, *evidence), verify)


def _to_solve(failure: Failure) -> Lead:
    has_function = any(isinstance(part, Fn) for part in subterms(failure.goal.statement))
    is_law = given((Cost.KNOWN_FUNCTIONS, has_function and looks_like_identity(*failure.step.sides)))
    posed = undecided("it may be an equation to solve")
    return Lead((Cost.TO_SOLVE, *is_law), lambda: posed if _is_solvable(failure) else None)


def _lone(failure: Failure) -> Iterator[Lead]:
    """A link that nothing leads to."""
    step, statement = failure.step, failure.goal.statement
    if len(step.link.left.tokens) == len(step.link.right.tokens) == 1 and not quantities(statement):
        yield Lead((Cost.ABSURDITY,), lambda: undecided("it seems to be a contradiction that is meant"))
    if step.is_laid_down or step.chain.setting.status in (Status.POSED, Status.CONDITION):
        is_opening = not step.earlier and len(step.chain.links) > 2 and looks_like_identity(*step.sides)
        evidence = given(
            (Cost.WORKED_OUT, step.is_worked_out),
            (Cost.OPENS_A_CALCULATION, is_opening and step.chain.setting.is_claim),
        )
        yield Lead((Cost.LAID_DOWN, *evidence), partial(_if_it_can_hold, failure, is_posed=True))
    elif step.resumed or (definition(step.sides[0], ZERO) and not (step.earlier or failure.is_inequality)):
        yield _defined_anew(failure)
    elif not step.is_said_to_follow and not looks_like_identity(*step.sides):
        yield from _conditions(failure)
    is_case = "corresponding" in step.chain.setting.mentions and not (step.is_worked_out or step.earlier)
    if is_case and (step.follows or not looks_like_identity(*step.sides)):
        # Each of several cases corresponds to an equation of its own.
        yield Lead((Cost.CONDITION,), partial(_if_it_can_hold, failure, is_posed=False))
    if len(ingredients(statement)) == 1 and not step.is_worked_out and not failure.is_inequality:
        yield _to_solve(failure)


def leads(failure: Failure) -> Iterator[Lead]:
    step, goal = failure.step, failure.goal
    status, is_rewriting = goal.setting.status, step.origin is Origin.SIDE
    is_unasserted = status in (Status.DENIED, Status.OFFERED) or not (status.gives_facts or is_rewriting)
    if is_unasserted or (step.earlier and step.is_definition()):
        yield Lead((Cost.UNASSERTED,), lambda: GIVEN)
    if status is Status.SUPPOSED and not is_rewriting and not step.is_laid_down:
        yield Lead((Cost.UNASSERTED,), lambda: undecided("it is part of a proof by contradiction"))
    if status is Status.DISCUSSED and not (is_rewriting or step.is_laid_down or is_name(goal.left)):
        yield Lead((Cost.UNASSERTED,), lambda: undecided("the words after it limit or deny it"))
    if step.earlier and step.earlier[-1][0].sign == r"\to" and is_name(goal.left):
        # The arrow may stand for "so", and begin another case.
        yield Lead((Cost.DEFINED_ANEW,), partial(unsaid, failure))
    if not quantities(goal.statement) and any(link.sign in (r"\ll", r"\gg") for link in step.chain.links):
        yield Lead((Cost.UNASSERTED,), lambda: undecided("the ≪ or ≫ beside it may shift bits"))
    if step.origin is Origin.NOTHING:
        yield from _lone(failure)
    if step.may_be_system:
        yield Lead((Cost.SYSTEM,), lambda: GIVEN)
    if goal.right is ZERO and goal.op == "=" and step.origin is not Origin.EQUATION:
        is_slope = isinstance(step.head, Derivative) or (isinstance(step.head, Call) and step.head.orders)
        is_posed = bool(is_slope and step.earlier)
        yield Lead((Cost.SET_TO_ZERO,), partial(_if_it_can_hold, failure, is_posed))
