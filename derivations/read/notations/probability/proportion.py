"""A ∝ B in a claim: the ratio is the same at any two values of the variable that is meant."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.conventions.laws import StatedLaws, as_bounds
from derivations.read.conventions.randomness import has_moment
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import Node
from derivations.terms.applications import Density
from derivations.terms.build import conjuncts, div, factors_of, fn, is_fn, unquantified
from derivations.terms.claim import Option, Premise, Weight
from derivations.terms.nodes import At, Call, Define, Fn, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, fresh, sort_key, substitute, subterms

_PROPORTIONAL = "proportional"
_USUAL = (r"\theta", "x", r"\lambda", r"\mu", "p", "w", "z", r"\tau", "y", r"\beta", "t", r"\sigma", "k")


def _candidates(left: Term, right: Term) -> list[Sym]:
    """The point of a lone density or function, or else the usual letters that both sides hold."""
    for side in (right, left):
        if isinstance(side, Call) and (own := (side.point,) if isinstance(side, Density) else side.leading):
            if len(own) == 1 and isinstance(own[0], Sym) and not own[0].indices:
                return [own[0]]
    shared = sorted(free_symbols(left) & free_symbols(right) or free_symbols(right), key=sort_key)
    points = [part.point for part in factors_of(left) if isinstance(part, Density) and part.point in shared]
    usual = [var for name in _USUAL for var in shared if var.parts.letter == name and not var.parts.label]
    return [var for var in shared if var in points[-1:]] or usual[:3] or shared


@hooks.relation(r"\propto")
def proportional(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    if not reader.context.premises_are_complete:
        return None
    first, second = reader.value(left), reader.value(right)
    if not (candidates := _candidates(first, second)):
        return None
    is_evident = candidates[0].parts.letter in _USUAL[:3] and "x" not in (c.name for c in candidates)
    rival = Weight.NONE if is_evident else Weight.REMOTE
    options = [Option(var.name, f"the variable is ${latex(var)}$", rival) for var in candidates]
    taken = reader.choose("proportional", options[0]._replace(weight=Weight.PLAUSIBLE), *options[1:])
    variable = next(var for var in candidates if var.name == taken)
    if len(free_symbols(first) | free_symbols(second)) > 1:
        reader.conditions.append(f"the variable is ${latex(variable)}$")
    if variable not in free_symbols(first) and not reader.survey.defined:
        reader.doubt(f"${latex(first)}$ may depend on ${latex(variable)}$")
    return fn(_PROPORTIONAL, variable, first, second)


def with_second_point(statement: Term, premises: Sequence[Premise]) -> tuple[Term, list[Premise]]:
    """The claim as an equation. The second value is within the bounds that the first is."""
    stated = [statement, *(premise.statement for premise in premises)]
    if not any(is_fn(part, _PROPORTIONAL) for term in stated for part in conjuncts(unquantified(term))):
        return statement, [*premises]
    if not is_fn(statement, _PROPORTIONAL) or any(
        is_fn(p, _PROPORTIONAL) for t in stated[1:] for p in subterms(t)
    ):
        raise UnsupportedError("proportionality is read only as a whole claim")
    variable, left, right = statement.args
    assert isinstance(variable, Sym)
    if (laws := StatedLaws(premises)).laws and not has_moment(statement):
        left, right = (laws.in_proportion(side, variable) for side in (left, right))
        premises = [*map(as_bounds, premises)]
    other = fresh(variable, free_symbols(Fn("", (*stated,))))
    about = [
        replace(premise, statement=part)
        for premise in premises
        for part in conjuncts(premise.statement)
        if variable in free_symbols(part)
    ]
    if any(isinstance(own := unquantified(p.statement), Rel) and own.op == "=" for p in about):
        raise UnsupportedError(f"an equation ties ${latex(variable)}$, which is to vary")
    bounds = [premise for premise in about if not isinstance(premise.statement, Define)]
    ratio = div(left, right)
    moved = substitute(ratio, {variable: other}) if bounds == about else At(variable, other, ratio)
    copies = (replace(bound, statement=substitute(bound.statement, {variable: other})) for bound in bounds)
    return Rel("=", ratio, moved), [*premises, *copies]
