"""X ∼ a law."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import GENERAL
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, factors, items
from derivations.read.usage import head, value_letters
from derivations.terms.build import all_of, fn
from derivations.terms.nodes import Expect, Property, Rel, Term


def _is_mixture(survey: Survey, brackets: Sequence[Node]) -> bool:
    """Whether a parameter has a law of its own, so that this law holds only given its value."""
    return any(letter in survey.marked["has a law"] for part in brackets for letter in value_letters(part))


def _distributed(reader: Reader, element: Term, law: Node) -> Term:
    """Of a law, only that the variable is random and, for a normal one, its mean and variance."""
    reader.doubt(f"the law ${spelled(law)}$ is used only in part")
    said: list[Term] = [Property("random", (element,))]
    parts = factors(law)
    if _is_mixture(reader.survey, parts[1:]):
        return said[0]
    if len(parts) == 2 and parts[0].text in (r"\mathcal{N}", "N", r"\mathrm{N}") and parts[1].text == "()":
        if len(moments := items(parts[1].parts[0])) == 2:
            mean, variance = map(reader.value, moments)
            said += [Rel("=", Expect(element), mean), Rel("=", fn("Var", element), variance)]
    return all_of(*said)


@hooks.relation(r"\sim", precedence=GENERAL)
def distributed_as(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    return _distributed(reader, reader.value(left), right) if head(left) else None


@hooks.declaration(r"\sim")
def note_law(survey: Survey, subject: Node, _relation: str, law: Node) -> None:
    survey.declared |= {head(subject), head(law)}
    survey.marked["has a law"].add(head(subject))
    name, *brackets = factors(law)
    if name.text not in ("p", "q", "P", "Q", "f"):
        survey.marked["parameter"].update(letter for part in brackets for letter in value_letters(part))
