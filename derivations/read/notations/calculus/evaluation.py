"""An expression at a point, or between two."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, factors, letters
from derivations.read.usage import is_transposing
from derivations.terms.build import sub
from derivations.terms.nodes import At, Sym, Term
from derivations.terms.traverse import free_symbols, sort_key


def _variable_and_value(reader: Reader, bound: Node) -> tuple[Sym | None, Term]:
    if bound.kind == "chain" and bound.ops == ("=",):
        variable = reader.value(bound.parts[0])
        if not isinstance(variable, Sym) or variable.indices:
            raise not_understood(bound)
        return variable, reader.value(bound.parts[1])
    return None, reader.value(bound)


def _are_bounds(below: Node, above: Node) -> bool:
    """[A]_{ij}^2 is the square of an entry."""
    return len(factors(below)) == 1 or below.kind != "product" or not set("ijk").intersection(letters(below))


@hooks.scripted("{|", "[]")
def evaluated(reader: Reader, node: Node) -> Term | None:
    """[F(x)]_a^b, or F(x)|_{x=a}."""
    base, below, above = node.parts
    if base.text == "[]" and not (
        below and above and not is_transposing(above) and _are_bounds(below, above)
    ):
        return None
    body = reader.value(base.parts[0])
    (variable, low), (other, high) = (_variable_and_value(reader, bound) for bound in (below, above or below))
    if not (variable := variable or other):
        candidates = sorted(free_symbols(body) - free_symbols(low) - free_symbols(high), key=sort_key)
        candidates = [var for var in candidates if var.name in reader.survey.variables] or candidates
        if len(candidates) > 1 and Sym("x") in candidates:
            reader.doubt(f"the bounds of ${spelled(node)}$ are read as values of $x$")
            candidates = [Sym("x")]
        if len(candidates) != 1:
            raise not_understood(node)
        variable = candidates[0]
    return sub(At(variable, high, body), At(variable, low, body)) if above else At(variable, low, body)
