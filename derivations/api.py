"""`verify`, which every front end calls."""

from collections.abc import Callable, Iterable
from typing import Any

from derivations.decide import decide
from derivations.decision import Decision, Verdict
from derivations.errors import ShapeError, UnsupportedError
from derivations.result import Result
from derivations.terms.claim import Claim


def verify(claim: Any, assume: Iterable[Any] | str = ()) -> Result:
    """Prove `claim` for every size and value that the premises `assume` allow, or find a counterexample.

    The claim and each premise is a LaTeX string or a SymPy relation. Malformed LaTeX raises `LatexError`.
    """
    premises = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    if all(isinstance(part, str) for part in (claim, *premises)):
        from derivations.read.latex import read_claim

        return verify_reading(lambda: read_claim(claim, premises))
    from derivations.read import sympy_objects  # SymPy is slow to import

    return verify_reading(lambda: sympy_objects.read_claim(claim, premises))


def verify_reading(read: Callable[[], Claim]) -> Result:
    try:
        claim = read()
    except ShapeError as error:
        return Result(None, Decision(Verdict.REFUTED, str(error)))
    except UnsupportedError as error:
        return Result(None, Decision(Verdict.OPEN, str(error)))
    return verify_claim(claim)


def verify_claim(claim: Claim) -> Result:
    return Result(claim, decide(claim))
