"""What a page leaves unsaid of its angles."""

from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, items, letters, walk
from derivations.terms.build import HALF, PI, ZERO, all_of, is_fn, is_integer, mul
from derivations.terms.claim import Premise
from derivations.terms.fields.calculus import Antiderivative
from derivations.terms.nodes import Num, Pow, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, subterms

ACUTE = r"$0 < \theta < \pi/2$"
_THETA = Sym(r"\theta")
_WAVES = (r"\mathrm{sin}", r"\mathrm{cos}")


def _counts_waves(node: Node, name: str) -> bool:
    if node.kind != "operator" or node.text != r"\sum" or letters(items(node.parts[0])[0])[:1] != [name]:
        return False
    return any(part.text in _WAVES and name in letters(part) for part in walk(node.parts[2]))


def whole_frequencies(statement: Term, survey: Survey) -> list[Premise]:
    """The n of sin(nπ) is an integer on a page that sums a Fourier series over n."""
    parts = list(subterms(statement))
    angles = [part for part in parts if is_fn(part, "sin", "cos")] if PI in parts else []
    found = [
        var
        for var in map(Sym, "kmn")
        if var in free_symbols(statement) and any(var in free_symbols(angle) for angle in angles)
        if var.name in survey.dummies and var.name not in survey.marked["real"]
        if any(_counts_waves(node, var.name) for tree in survey.trees for node in walk(tree))
    ]
    return [Premise(is_integer(var), "", implicit=True) for var in found]


def acute_angle(statement: Term, survey: Survey) -> list[Premise]:
    """After a substitution such as x = sin θ in an antiderivative, √(cos² θ) is cos θ."""
    if _THETA.name not in survey.marked.get("variables of antiderivatives", ()):
        return []
    roots = [
        part.base
        for part in subterms(statement)
        if isinstance(part, Pow) and isinstance(part.exponent, Num) and part.exponent.value.denominator == 2
    ]
    if roots and any(isinstance(part, Antiderivative) for part in subterms(statement)):
        roots = [statement]  # The root may be one in x yet.
    angles = (part.args[0] for root in roots for part in subterms(root) if is_fn(part, "sin", "cos", "tan"))
    if _THETA not in angles or _THETA not in free_symbols(statement):
        return []
    return [Premise(all_of(Rel("<", ZERO, _THETA), Rel("<", _THETA, mul(HALF, PI))), "", implicit=True)]
