"""`verify`, which every front end calls."""

from collections.abc import Callable, Iterable
from typing import Any

from derivations.decide import decide
from derivations.decision import Decision, Verdict
from derivations.errors import ShapeError, UnsupportedError
from derivations.read import inputs
from derivations.read.claims import IllShapedClaimError
from derivations.result import Result
from derivations.terms.claim import Claim


def verify(claim: Any, assume: Iterable[Any] | str = ()) -> Result:
    """Prove `claim` for every size and value that the premises `assume` allow, or find a counterexample.

    The claim and each premise is a LaTeX string or a SymPy relation. Malformed LaTeX raises `LatexError`.
    """
    return verify_reading(lambda: inputs.read_claim(claim, inputs.as_premises(assume)))


def verify_reading(read: Callable[[], Claim]) -> Result:
    try:
        claim = read()
    except IllShapedClaimError as error:
        return Result(error.claim, Decision(Verdict.REFUTED, str(error)))
    except ShapeError as error:
        return Result(None, Decision(Verdict.REFUTED, str(error)))
    except UnsupportedError as error:
        return Result(None, Decision(Verdict.OPEN, str(error)))
    return verify_claim(claim)


def verify_claim(claim: Claim) -> Result:
    return Result(claim, decide(claim))
