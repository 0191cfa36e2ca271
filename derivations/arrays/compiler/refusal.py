"""What `to_numpy` says of notation that has no closed form."""

from derivations.errors import UnsupportedError
from derivations.terms import nodes
from derivations.terms.nodes import Big, Term

_UNCOMPILED = {
    nodes.Expect: "an expectation",
    nodes.Limit: "a limit",
    nodes.Call: "a function without a definition",
    Big: "an integral, a series or a sum over an unknown set",
}


def refusal(term: Term) -> UnsupportedError:
    kind = _UNCOMPILED.get(type(term), "this notation")
    return UnsupportedError(f"to_numpy cannot compute {kind}; give it a closed form")
