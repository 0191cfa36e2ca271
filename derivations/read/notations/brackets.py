"""Scripts on a bracket: entries, bounds of evaluation, norms and the laws of expectations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.notations.constants import constant_of
from derivations.read.notations.symbols import looks_like_array, raised
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, core, factors, letters, unbraced
from derivations.read.usage import is_transposing, subscript_parts
from derivations.terms.build import ONE, ZERO, fn, sub
from derivations.terms.nodes import Add, At, Call, Derivative, Entry, Expect, Mul, Sym, Term
from derivations.terms.traverse import free_symbols, sort_key, subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_NORMS = {"": "", "1": "1", "2": "2", r"\infty": "max", "F": "F", r"\mathrm{F}": "F"}


def _variable_and_value(meaning: Meaning, bound: Node) -> tuple[Sym | None, Term]:
    if bound.kind == "chain" and bound.ops == ("=",):
        variable = meaning.value(bound.parts[0])
        if not isinstance(variable, Sym) or variable.indices:
            raise not_understood(bound)
        return variable, meaning.value(bound.parts[1])
    return None, meaning.value(bound)


def _evaluated(meaning: Meaning, node: Node) -> Term:
    """[F(x)]_a^b, or F(x)|_{x=a}."""
    base, below, above = node.parts
    body = meaning.value(base.parts[0])
    (variable, low), (other, high) = (
        _variable_and_value(meaning, bound) for bound in (below, above or below)
    )
    if not (variable := variable or other):
        candidates = sorted(free_symbols(body) - free_symbols(low) - free_symbols(high), key=sort_key)
        candidates = [var for var in candidates if var.name in meaning.survey.variables] or candidates
        if len(candidates) > 1 and Sym("x") in candidates:
            meaning.doubt(f"the bounds of ${spelled(node)}$ are read as values of $x$")
            candidates = [Sym("x")]
        if len(candidates) != 1:
            raise not_understood(node)
        variable = candidates[0]
    return sub(At(variable, high, body), At(variable, low, body)) if above else At(variable, low, body)


def expectation(meaning: Meaning, body: Term, law: Node) -> Term:
    """An expectation is an atom if its law hides a variable, or if it holds one under another law."""
    text = spelled(law) if law else ""
    is_nested = any(isinstance(part, Expect) and part.law != text for part in subterms(body))
    return (
        moment_atom(meaning, r"\mathbb{E}", law, [body])
        if meaning.moving(law) or is_nested
        else Expect(body, text)
    )


def moment_atom(meaning: Meaning, sign: str, law: Node, args: list[Term]) -> Term:
    name = f"{sign}_{{{spelled(law)}}}" if law else sign
    meaning.doubt(f"${name}$ depends on its law in a way that is not understood")
    template = meaning.template()
    template.args += map(Sym, meaning.moving(law))
    return Call(f"{name}[{','.join(map(template.hole, args))}]", tuple(template.args))


def _is_held(meaning: Meaning, below: Node, derivative: Derivative) -> bool:
    """In (∂P/∂V)_T, the T is held constant anyway if P is defined by a formula and T is not."""
    defined, body = meaning.survey.defined, derivative.body
    is_held = all(name not in defined and not meaning.survey.is_index(name) for name in letters(below))
    return is_held and isinstance(body, Sym) and body.name in defined


def entry(meaning: Meaning, node: Node, matrix: Term) -> Term:
    below = node.parts[1]
    if isinstance(matrix, Derivative) and not meaning.survey.on_page and _is_held(meaning, below, matrix):
        return matrix
    if below.text == "+":
        return fn("max", matrix, ZERO)
    parts = subscript_parts(below)
    if below.kind == "number" and len(below.text) == 2:
        parts = tuple(below._replace(text=digit) for digit in below.text)
    is_index = all(
        part.kind in ("number", "sum") or meaning.survey.is_index(core(part.text)) for part in parts
    )
    if len(parts) > 2 or not is_index:
        raise not_understood(node)
    row, column = (*map(meaning.index, parts), ONE)[:2]
    return Entry(matrix, row, column)


def scripted(meaning: Meaning, node: Node) -> Term:
    """Scripts on anything but a letter."""
    base, below, above = node.parts
    if base.text == "{|" or (
        base.text == "[]" and below and above and not is_transposing(above) and _are_bounds(below, above)
    ):
        return _evaluated(meaning, node)
    if base.kind == "number" and below:
        if not (constant := constant_of(meaning, node)):
            raise not_understood(node)
        term = constant
    elif base.text == r"\lVert\rVert" and below.text in _NORMS and below.kind != "product":
        term = drafts.norm(meaning.value(base.parts[0]), _NORMS[below.text])
    elif base.text == r"\langle\rangle" and below and base.parts[0].kind != "list":
        term = expectation(meaning, meaning.value(base.parts[0]), below)
    elif base.kind == "sign" or (below and base.text not in ("()", "[]", "{}")):
        raise not_understood(node)
    else:
        term = entry(meaning, node, meaning.value(base)) if below else meaning.value(base)
    inner, term = term, with_superscript(meaning, node, term)
    # The braces of {ab}^2 do not show.
    is_unseen = base.text == "{}" and base.parts[0].kind in ("sum", "product")
    return meaning.read_as(node, term) if is_unseen and isinstance(inner, Add | Mul) else term


def _are_bounds(below: Node, above: Node) -> bool:
    """[A]_{ij}^2 is the square of an entry."""
    return len(factors(below)) == 1 or below.kind != "product" or not set("ijk").intersection(letters(below))


def with_superscript(meaning: Meaning, node: Node, term: Term) -> Term:
    """Apply the primes and the superscript of `node`, a bracket or the like, to its meaning `term`."""
    if node.kind != "script":
        return term
    if node.text:
        inside = letters(unbraced(node.parts[0]))
        has_call = any(isinstance(part, Call) for part in subterms(term))
        is_matrix = meaning.survey.primes_transpose or any(looks_like_array(meaning, name) for name in inside)
        if node.text != "'" or has_call or not is_matrix:
            return _differentiated(meaning, node, term)
        term = fn("transpose", term)
    return raised(meaning, node, term, node.parts[2])


def _differentiated(meaning: Meaning, node: Node, term: Term) -> Term:
    """(x² + 1)' is a derivative if the bracket has just one letter, and that is a usual variable."""
    variables = sorted(free_symbols(term), key=sort_key)
    if len(variables) != 1 or variables[0].name not in "xtz" or node.parts[2]:
        raise not_understood(node)
    for _ in node.text:
        term = Derivative(term, variables[0])
    return term
