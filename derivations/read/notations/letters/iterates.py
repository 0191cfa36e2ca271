"""The x^k of x^{k+1} = x^k - η g^k, whose superscript counts the steps of a method."""

from derivations.read import hooks
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, scripts, walk
from derivations.read.usage import is_transposing

ITERATES = "iterates"
"""A word of the survey. Of these letters, a raised 0 or 1 is no power either."""


def _factors_of(node: Node) -> set[str]:
    """The letters without scripts that multiply something."""
    products = (part for part in walk(node) if part.kind == "product")
    return {factor.text for part in products for factor in part.parts if factor.kind == "letter"}


@hooks.declaration("=", ":=", r"\leftarrow")
def note_update(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    base, _, above = scripts(subject)
    counter = spelled(above).removesuffix("+1")
    if base.kind != "letter" or above.kind != "sum" or counter not in ("k", "t") or base.text == "e":
        return
    raised = {
        scripts(part)[0].text
        for part in walk(value)
        if scripts(part)[0].kind == "letter" and scripts(part)[2].text == counter
        if not is_transposing(scripts(part)[2])
    }
    # r^{k+1} = r r^k is about powers, and so is the β^t of a rate of decay.
    if survey.context.follows_customs and base.text in raised and base.text not in _factors_of(value):
        own = {name for name in raised if name == base.text or (name.isalpha() and name not in "er")}
        survey.plainly_raised |= own
        survey.marked[ITERATES] |= own
