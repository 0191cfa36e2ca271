"""The laws whose last parameter means one thing in some books, and another in others."""

from derivations.read.interpreter import Reader
from derivations.terms.applications import Density
from derivations.terms.build import ONE, div, power
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Call, Sym, Term
from derivations.terms.printing import latex


def _usual(law: str, parameter: Term) -> Term:
    return power(parameter, 2) if law == "normal" else div(ONE, parameter)


_MEANINGS = {
    "normal": ("variance", "standard deviation"),
    "gamma": ("rate", "scale"),
    "exponential": ("rate", "mean"),
}


def parametrised(reader: Reader, call: Call) -> Call:
    """A density with its usual parameters. Only a plain letter is in doubt: σ² and Σ are variances."""
    if not isinstance(call, Density) or call.law not in _MEANINGS:
        return call
    *others, last = call.args
    if not isinstance(last, Sym) or last.parts.is_capital:
        return call
    usual, rival = (Option(word, f"${latex(last)}$ is the {word}") for word in _MEANINGS[call.law])
    is_sigma = call.law == "normal" and last.parts.letter == r"\sigma"
    options = (rival, usual) if is_sigma else (usual, rival._replace(weight=Weight.FAINT))
    taken = reader.choose(call.law, *options)
    return call if taken == usual.name else call.but(args=(*others, _usual(call.law, last)))
