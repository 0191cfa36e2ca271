"""What some customary letters mean in a claim that states a named law: Φ, ψ, M_X, F_X and X̄."""

from derivations.read import hooks
from derivations.read.applications import law_named
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.laws import HAS_LAW, SAMPLE_SIZE
from derivations.read.notations.probability.outcomes import CONTINUOUS
from derivations.read.registry import GENERAL, PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, core, letters, scripts
from derivations.read.usage import head
from derivations.terms.algebra import Expr, call
from derivations.terms.build import HALF, ONE, div, fn, mul, summed
from derivations.terms.fields.probability import indicator
from derivations.terms.nodes import Expect, Pow, Rel, Sym, Term

_OF_A_VARIABLE = {
    "M_": lambda x, t: fn("exp", mul(t, x)),
    "G_": lambda x, s: Pow(s, x),
    "F_": lambda x, bound: indicator(Rel("<=", x, bound)),
}


@hooks.call(r"\psi", precedence=GENERAL)
def digamma(reader: Reader, letter: Node, argument: Node) -> Term | None:
    names = (law_named(core(name), 2) for name in reader.survey.letters)
    if not reader.context.premises_are_complete or {"gamma", "beta", "inverse gamma"}.isdisjoint(names):
        return None
    return fn("digamma", reader.value(argument)) if letter.kind == "letter" else None


@hooks.call(r"\Phi", precedence=GENERAL)
def normal_distribution_function(reader: Reader, letter: Node, argument: Node) -> Term | None:
    if (
        not (reader.context.premises_are_complete and reader.survey.marked[CONTINUOUS])
        or letter.kind != "letter"
    ):
        return None
    return ((1 + call("erf", Expr(reader.value(argument)) / Expr(2) ** HALF)) / 2).term


@hooks.call(*_OF_A_VARIABLE, precedence=GENERAL)
def function_of_a_law(reader: Reader, letter: Node, argument: Node) -> Term | None:
    """The generating functions and the distribution function."""
    survey, variable = reader.survey, scripts(letter)[1]
    if not reader.context.premises_are_complete or not survey.marked[HAS_LAW] or argument.kind == "list":
        return None
    if not letters(variable) or not (survey.marked[HAS_LAW] | survey.defined).issuperset(letters(variable)):
        return None
    return Expect(_OF_A_VARIABLE[head(letter)](reader.value(variable), reader.value(argument)))


@hooks.letter(*(rf"\bar{{{name}}}" for name in "XYZxyz"), precedence=PARTICULAR)
def sample_mean(reader: Reader, node: Node) -> Term | None:
    survey, (base, below, above) = reader.survey, scripts(node)
    name = core(base.text)
    if not reader.context.premises_are_complete or name + "_" not in survey.marked[HAS_LAW] or above:
        return None
    if not survey.defined.isdisjoint((head(node), base.text)) or head(node) in survey.declared:
        return None
    sizes = [spelled(below)] if below else sorted(survey.marked[SAMPLE_SIZE]) or ["n"]
    if sizes[1:] or not sizes[0].isalpha():
        reader.doubt(f"${spelled(node)}$ may be the mean of a sample")
        return None
    index, size = Sym("i"), Sym(sizes[0])
    reader.conditions.append(f"${spelled(node)}$ is the mean of the first ${size.name}$ of the ${name}_i$")
    return div(summed(index, ONE, size, Sym(name, (index,))), size)
