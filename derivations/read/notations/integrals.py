"""Integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.errors import UnsupportedError
from derivations.read.notations.arrangements import collection
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import EMPTY, Node, factors, joined, letters, scripts, walk
from derivations.read.tex.vocabulary import DIFFERENTIALS
from derivations.read.usage import head
from derivations.terms.build import INFINITY, MINUS_INFINITY, MINUS_ONE, ONE, REALS, TRUE, mul
from derivations.terms.nodes import Add, Big, Derivative, Interval, Limit, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning


def _variable(meaning: Meaning, node: Node, whole: Node) -> Sym:
    variable = meaning.index(node) if head(node) else None
    if not isinstance(variable, Sym) or variable.indices:
        raise not_understood(whole)
    return variable


def limit(meaning: Meaning, node: Node) -> Term:
    below, _, body = node.parts
    sides = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}
    if below.kind != "chain" or len(below.ops) != 1 or below.ops[0] not in sides:
        raise not_understood(node)
    point, side = below.parts[1], sides[below.ops[0]]
    if scripts(point)[2].text in ("+", "-"):
        point, side = point._replace(text="", parts=(*point.parts[:2], EMPTY)), point.parts[2].text
        point = point if point.parts[1] else point.parts[0]
    variable = _variable(meaning, below.parts[0], node)
    if not meaning.survey.on_page and meaning.is_free(variable.name):
        meaning.doubt(f"${variable.name}$ also stands outside its limit, which ends at the next + or -")
    return Limit(variable, meaning.value(point), side, meaning.varying(body, [variable.name]))


def _end(meaning: Meaning, bound: Term) -> Term:
    """After a substitution, authors leave bounds such as (∞ - μ)/σ."""
    if not isinstance(bound, Add | Mul) or bound is MINUS_INFINITY:
        return bound
    infinite = [arg for arg in bound.args if INFINITY in subterms(arg)]
    if len(infinite) != 1 or (end := _end(meaning, infinite[0])) not in (INFINITY, MINUS_INFINITY):
        return bound
    for factor in bound.args if isinstance(bound, Mul) else ():
        if isinstance(factor, Num) and factor.value < 0:
            end = INFINITY if end is MINUS_INFINITY else MINUS_INFINITY
        elif factor is not infinite[0] and free_symbols(factor):
            scale = factor.base if isinstance(factor, Pow) and factor.exponent is MINUS_ONE else factor
            meaning.conditions.append(f"${latex(scale)} > 0$")
    return end


def _integration_domain(meaning: Meaning, node: Node, variable: Sym) -> Term:
    below, above = (bound.parts[1] if bound.ops in (("=",), (r"\in",)) else bound for bound in node.parts[:2])
    if below and above:
        return Interval(_end(meaning, meaning.value(below)), _end(meaning, meaning.value(above)))
    if above:
        raise not_understood(node)
    if not below:
        may_be_primitive = meaning.is_free(variable.name)
        if may_be_primitive and (
            not meaning.survey.on_page or variable.name in meaning.survey.differentiated_by
        ):
            raise UnsupportedError("an indefinite integral is not handled")
        has_call = any(part.kind == "product" and part.parts[1].text == "()" for part in walk(node.parts[2]))
        if may_be_primitive or not (has_call or meaning.survey.on_page):
            meaning.doubt(f"an integral without bounds is read as one over all values of ${latex(variable)}$")
        return Sym(rf"\mathcal{{D}}_{{{latex(variable)}}}")
    if below.text == "[]" and below.parts[0].ops == (",",):
        return Interval(*map(meaning.value, below.parts[0].parts))
    domain = collection(meaning, below)
    return Interval(MINUS_INFINITY, INFINITY) if domain is REALS else domain


def _differential(meaning: Meaning, differential: Node, node: Node) -> tuple[Sym, Term]:
    """The variable u of du, or of d(g(u)) with the slope g'(u)."""
    if head(differential) and not scripts(differential)[2]:
        return _variable(meaning, differential, node), ONE
    inner = meaning.value(differential)
    found = [var for var in free_symbols(inner) if var.name in meaning.survey.variables]
    found = found or [var for var in free_symbols(inner) if var.name in ("x", "t")]
    if len(found) != 1 or (isinstance(inner, Pow) and found[0].name == r"\sigma"):
        raise not_understood(node)
    meaning.doubt(f"the bounds of an integral over ${latex(inner)}$ are read as values of ${found[0].name}$")
    return found[0], Derivative(inner, found[0])


def integral(meaning: Meaning, node: Node) -> Term:
    below, above, body, *differentials = node.parts
    top = factors(body.parts[0]) if body.kind == "command" and body.text == r"\frac" else ()
    if not differentials and len(top) > 1 and top[-2].text in DIFFERENTIALS:
        rest = joined("product", top[:-2], [""] * (len(top) - 3)) if top[2:] else Node("number", "1")
        body, differentials = body._replace(parts=(rest, body.parts[1])), [top[-1]]
    if not differentials or (len(differentials) > 1 and (above or below)):
        raise not_understood(node)
    with meaning.binding(
        [name for name in differentials if head(name).endswith("_") and not scripts(name)[2]]
    ):
        term = meaning.varying(body, [name for part in differentials for name in letters(scripts(part)[0])])
        slopes = [_differential(meaning, differential, node) for differential in differentials]
    for variable, slope in slopes:
        term = Big("integral", variable, _integration_domain(meaning, node, variable), TRUE, mul(term, slope))
    return term
