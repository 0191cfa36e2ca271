"""What stands for moments or for a gradient in statistics: SD, Corr, and ∇ beside π_θ."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, core, is_bracket, items, letters, scripts, walk
from derivations.terms.build import HALF, div, fn, mul
from derivations.terms.nodes import Pow, Term

_PARAMETERS = (r"\theta", r"\phi", r"\varphi", r"\psi")


@hooks.call(r"\mathrm{SD}", r"\mathrm{sd}", r"\mathrm{Std}", r"\mathrm{std}", r"\mathrm{StdDev}")
def deviation(reader: Reader, _letter: Node, argument: Node) -> Term | None:
    return None if argument.kind in ("list", "chain") else Pow(fn("Var", reader.value(argument)), HALF)


@hooks.call(r"\mathrm{Corr}", r"\mathrm{corr}", r"\mathrm{Cor}", r"\mathrm{cor}")
def correlation(reader: Reader, _letter: Node, argument: Node) -> Term | None:
    """A page defines it for itself, as often by σ_X and σ_Y as by variances."""
    if not reader.context.premises_are_complete:
        return None
    if argument.ops != (",",) or any(item.kind in ("list", "chain", "infix") for item in items(argument)):
        return None
    pair = [*map(reader.value, items(argument))]
    return div(fn("Cov", *pair), mul(*(Pow(fn("Var", each), HALF) for each in pair)))


def _parameters(node: Node) -> dict[str, Node]:
    """The θ of each call π_θ(…) or p(…; θ)."""
    found: dict[str, Node] = {}
    for part in walk(node):
        for name, bracket in zip(part.parts, part.parts[1:], strict=False) if part.kind == "product" else ():
            if is_bracket(bracket) and core(scripts(name)[0].text) in ("p", "q", r"\pi", r"\rho", "P"):
                marks = (mark for script in (*scripts(name)[1:], bracket) for mark in walk(script))
                found |= {spelled(m): m for m in marks if m.kind == "letter" and core(m.text) in _PARAMETERS}
                if any(m.kind == "script" and core(m.parts[0].text) in _PARAMETERS for m in walk(part)):
                    return {}  # a gradient at θ_t
    return found


@hooks.operator(r"\nabla", precedence=PARTICULAR - 1)
def score(reader: Reader, node: Node) -> Term | None:
    """The gradient of a density or a policy is by its one parameter, and so are the others of its formula."""
    below, above, operand = node.parts
    if below or above:
        return None
    signs = (part for tree in reader.trees for part in walk(tree) if part.text == r"\nabla" and part.parts)
    own = {name: letter for sign in signs for name, letter in _parameters(sign.parts[2]).items()}
    if len(own) != 1 or reader.survey.gradients_by - {"", *own}:
        return None
    ((name, parameter),) = own.items()
    if parameter.text not in letters(operand) or any(
        p.keys() - {name} for p in map(_parameters, reader.trees)
    ):
        return None
    reader.conditions.append(rf"$\nabla$ is the gradient by ${name}$")
    return reader.value(node._replace(parts=(parameter, above, operand)))
