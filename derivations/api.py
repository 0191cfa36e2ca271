"""`verify`, which every front end calls."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from derivations.decision import Decision, Verdict
from derivations.errors import ShapeError, UnsupportedError
from derivations.lemmas.lemma import Citable, Lemma
from derivations.lemmas.using import decide_with
from derivations.read import inputs
from derivations.read.claims import IllShapedClaimError
from derivations.readings import settle
from derivations.result import Result
from derivations.terms.claim import Claim, Picks


def verify(claim: Any, assume: Iterable[Any] | str | Citable = ()) -> Result:
    """Prove `claim` for every size and value that the premises `assume` allow, or find a counterexample.

    The claim and each premise is a LaTeX string or a SymPy relation. Malformed LaTeX raises `LatexError`.
    `assume` also takes a proved result, a step or a `Derivation`, as a lemma for all values of its letters.
    """
    given = inputs.as_premises(assume)
    lemmas = tuple(lemma for each in given if isinstance(each, Citable) for lemma in each.as_lemmas())
    premises = tuple(each for each in given if not isinstance(each, Citable))
    result = verify_reading(partial(inputs.read_claim, claim, premises), lemmas=lemmas)
    source = " ".join(text for text in (claim, *premises) if isinstance(text, str))
    return replace(result, source=source, written=(claim, *premises))


def verify_reading(
    read: Callable[[Picks], Claim], fixed: Picks | None = None, lemmas: tuple[Lemma, ...] = ()
) -> Result:
    """The verdict under all the ways in which `read` can read a claim. See `settle` for `fixed`."""
    clashes: dict[Claim, Decision] = {}

    def as_written(picks: Picks) -> Claim:
        try:
            return read(picks)
        except IllShapedClaimError as error:
            if picks != (fixed or {}):
                raise
            clashes[error.claim] = Decision(Verdict.REFUTED, str(error))
            return error.claim

    try:
        settled = settle(as_written, lambda claim: clashes.get(claim) or decide_with(claim, lemmas), fixed)
    except ShapeError as error:
        return Result(None, Decision(Verdict.REFUTED, str(error)))
    except UnsupportedError as error:
        return Result(None, Decision(Verdict.OPEN, str(error)))
    return Result(settled.reading, settled.decision, lemmas)


def needed(result: Result) -> Picks:
    """The options that a proof names as its conditions, and that the rest of its chain has to keep."""
    named = {condition.text for condition in result.conditions}
    choices = result.claim.choices if result.claim else ()
    return {choice.topic: choice.taken.name for choice in choices if choice.taken.condition in named}
