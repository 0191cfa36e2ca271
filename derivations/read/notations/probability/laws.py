"""X ∼ a law."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.functions.calls import unknown_call
from derivations.read.registry import GENERAL
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, factors, items, scripts
from derivations.read.usage import head, value_letters
from derivations.terms.applications import Density
from derivations.terms.build import all_of, fn, power
from derivations.terms.claim import Option
from derivations.terms.nodes import Expect, Property, Rel, Term


def _distributed(reader: Reader, element: Term, law: Node) -> Term:
    """Of a law, only that the variable is random and, for a normal one, its mean and variance."""
    reader.doubt(f"the law ${spelled(law)}$ is used only in part")
    said: list[Term] = [Property("random", (element,))]
    parts = factors(law)
    if len(parts) == 2 and parts[0].text in (r"\mathcal{N}", "N", r"\mathrm{N}") and parts[1].text == "()":
        if len(moments := items(parts[1].parts[0])) == 2:
            mean, variance = map(reader.value, moments)
            said += [Rel("=", Expect(element), mean), Rel("=", fn("Var", element), variance)]
    return all_of(*said)


@hooks.relation(r"\sim", precedence=GENERAL)
def distributed_as(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    return _distributed(reader, reader.value(left), right) if head(left) else None


@hooks.call(r"\mathcal{N}", "N", precedence=GENERAL)
def normal_density(reader: Reader, letter: Node, argument: Node) -> Term | None:
    """Books that write N(x; μ, σ), with no square, give the standard deviation."""
    last = scripts(argument.parts[-1] if argument.kind == "list" else argument)
    if letter.kind != "letter" or last[0].text != r"\sigma" or last[2]:
        return None
    if not isinstance(density := unknown_call(reader, letter, argument), Density):
        return None
    options = (
        Option(name, f"the last parameter of a normal law is its {name}")
        for name in ("deviation", "variance")
    )
    if reader.choose("normal", *options) == "variance":
        return density
    return density.but(args=(*density.args[:-1], power(density.args[-1], 2)))


@hooks.declaration(r"\sim")
def note_law(survey: Survey, subject: Node, _relation: str, law: Node) -> None:
    survey.declared |= {head(subject), head(law)}
    name, *brackets = factors(law)
    if name.text not in ("p", "q", "P", "Q", "f"):
        survey.marked["parameter"].update(letter for part in brackets for letter in value_letters(part))
