"""The notations for a derivative: dy/dx, d/dx, ∂_x and ∇."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.read.notations import calls
from derivations.read.notations.signs import joined_by
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    core,
    cut_at,
    factors,
    is_bracket,
    is_derivative,
    items,
    joined,
    letters,
    scripts,
    unbraced,
)
from derivations.read.tex.vocabulary import DIFFERENTIALS
from derivations.read.usage import head, is_transposing, is_usual_function
from derivations.terms.build import fn, mul, power
from derivations.terms.nodes import Call, Derivative, Num, Pow, Sym, Term
from derivations.terms.traverse import free_symbols, subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_HIGHEST_ORDER = 10


def _order(node: Node, above: Node) -> int:
    if above and not (above.text.isdigit() and len(above.text) < 3 and 0 < int(above.text) <= _HIGHEST_ORDER):
        raise not_understood(node)
    return int(above.text or 1)


def _variables(meaning: Meaning, fraction: Node) -> list[Term]:
    """What the denominator of ∂²/∂x∂y lists. In d/dσ² the square belongs to the variable."""
    top, bottom = (factors(part) for part in fraction.parts)
    order = _order(fraction, scripts(top[0])[2])
    signs, names = bottom[::2], bottom[1::2]
    if len(signs) != len(names) or any(
        scripts(sign)[0].text not in (*DIFFERENTIALS, r"\partial") for sign in signs
    ):
        raise not_understood(fraction)
    variables: list[Term] = []
    for sign, name in zip(signs, names, strict=True):
        base, below, above = scripts(name)
        times = _order(fraction, scripts(sign)[2])
        if above.kind == "number" and order > len(names):
            times = _order(fraction, above)
            name = name._replace(parts=(base, below, EMPTY)) if below or name.text else base
        elif is_transposing(above) and order == 2:
            name = name._replace(parts=(base, below, EMPTY)) if below else base
        variables += [meaning.index(name)] * times
    if len(variables) != order:
        raise not_understood(fraction)
    return variables[::-1]


def _derivative(node: Node, body: Term, by: Term) -> Term:
    match by:
        case Sym():
            return Derivative(body, by)
        case Pow(Sym() as base, Num(value) as exponent):
            slope = mul(exponent, power(base, value - 1))
            return mul(power(slope, -1), Derivative(body, base))
    raise not_understood(node)


def _operand(meaning: Meaning, node: Node) -> Term:
    """A bare f that is elsewhere f(x) means f(x)."""
    example = meaning.survey.called.get(head(node))
    if (
        example
        and not scripts(node)[2]
        and all(map(head, items(example)))
        and head(node) not in meaning.survey.defined
    ):
        return calls.unknown_call(meaning, node, example)
    return meaning.value(node)


def _sign(fraction: Node) -> str:
    return scripts(factors(fraction.parts[0])[0])[0].text


def _at_a_point(term: Term, by: Term) -> Term | None:
    """df(x₀)/dx and ∂L(μ̂)/∂μ are derivatives at a point, not those of a constant."""
    if not isinstance(term, Call) or not isinstance(by, Sym) or by in free_symbols(term):
        return None
    is_point = [isinstance(arg, Sym) and core(arg.name) == core(by.name) for arg in term.args]
    if by.indices or "_" in by.name or sum(is_point) != 1:
        return None
    before = term.orders or (0,) * len(term.args)
    return term.but(orders=tuple(map(sum, zip(before, is_point, strict=True))), shape=None)


def _of(meaning: Meaning, whole: Node, operand: Node, variables: list[Term]) -> Term:
    term = _operand(meaning, operand)
    if (
        isinstance(term, Call)
        and operand.kind in ("letter", "script")
        and len(term.args) == 1 == len(set(variables))
    ):
        if term.args[0] is not variables[0]:
            raise not_understood(whole)
    for by in variables:
        term = (meaning.survey.on_page and _at_a_point(term, by)) or _derivative(whole, term, by)
    fraction = whole.parts[0] if whole.kind == "operator" else whole
    if isinstance(term, Derivative) and is_derivative(fraction) and _sign(fraction) in DIFFERENTIALS:
        meaning.total_derivatives.append(term)
    return term


def _end_of_operand(operand: Node, *, is_gradient: bool) -> tuple[int, bool]:
    """How many factors a derivative acts on, and whether that is clear.

    It acts on the whole product, up to a dot or the next derivative. A gradient stops after a call.
    """
    parts, ops = operand.parts, operand.ops
    is_bracketed = is_bracket(parts[0])
    if is_gradient and parts[0].kind == "operator" and parts[0].text == r"\mathrm{log}":
        return 1, False
    if is_gradient and head(parts[0]) and not scripts(parts[0])[2] and not ops[0]:
        bracket, _, after = scripts(parts[1])
        if bracket.text == "()" and (is_usual_function(head(parts[0])) or bracket.parts[0].kind != "sum"):
            return 2, len(parts) == 2 or is_transposing(after) or ops[1] == r"\cdot"
    for place, (op, part) in enumerate(zip(ops, parts[1:], strict=True), 1):
        is_coefficient = not any(map(letters, parts[:place]))
        if not is_coefficient and (
            op in (r"\cdot", r"\times") or (_is_differential_sign(part) and op != "/")
        ):
            return place, place == 1 and is_bracketed
    return len(parts), not is_bracketed or (parts[0].text == "()" and is_bracket(scripts(parts[1])[0]))


def _acting(meaning: Meaning, node: Node, act: Callable[[Node], Term]) -> Term:
    operand = node.parts[2]
    if operand.kind != "product":
        return act(operand)
    cut, is_clear = _end_of_operand(operand, is_gradient=node.text != r"\frac")
    if meaning.other_way and not is_clear:
        cut = len(operand.parts) if cut < len(operand.parts) else 1
    if cut == len(operand.parts):
        term = act(operand)
    else:
        inside, op, outside = cut_at(operand, cut)
        term = joined_by(meaning, node, act(inside), op, meaning.value(outside))
    return term if is_clear else meaning.read_as(node, term)


def differentiated(meaning: Meaning, node: Node) -> Term:
    variables = _variables(meaning, node.parts[0])
    return _acting(meaning, node, lambda operand: _of(meaning, node, operand, variables))


def _is_differential_sign(node: Node) -> bool:
    return is_derivative(node) or (node.kind == "operator" and node.text in (r"\frac", r"\nabla"))


def derivative(meaning: Meaning, fraction: Node) -> Term:
    """dy/dx, with the function above the line."""
    top = factors(fraction.parts[0])[1:]
    if not top:
        raise not_understood(fraction)
    if factors(fraction.parts[0])[0].text == "d" and "d" in meaning.survey.declared | meaning.survey.defined:
        meaning.doubt(f"${spelled(fraction)}$ is read as a derivative, though $d$ is also a number")
    operand = joined("product", top, fraction.parts[0].ops[1:])
    return _of(meaning, fraction, operand, _variables(meaning, fraction))


def slashed_derivative(meaning: Meaning, node: Node) -> Term | None:
    if node.ops.count("/") != 1 or node.parts[0].text not in (*DIFFERENTIALS, r"\partial"):
        return None
    top, _, bottom = cut_at(node, node.ops.index("/") + 1)
    fraction = Node("command", r"\frac", (top, bottom), (), node.start, node.end)
    return derivative(meaning, fraction) if is_derivative(fraction) else None


def gradient(meaning: Meaning, node: Node) -> Term:
    return _acting(meaning, node, lambda operand: _gradient(meaning, node, operand))


def _implied_variable(meaning: Meaning, node: Node, term: Term) -> Term:
    """A bare ∇ is by a function's one argument, or else by the variable that the text takes gradients by."""
    if isinstance(term, Call) and len(term.args) == 1:
        return term.args[0]
    named: list[Term] = [Sym(name) for name in meaning.survey.gradients_by if Sym(name) in free_symbols(term)]
    functions = [part for part in subterms(term) if isinstance(part, Call)]
    found = named or list(dict.fromkeys(arg for call in functions for arg in call.args))
    if len(found) != 1:
        raise not_understood(node)
    return found[0]


def _gradient(meaning: Meaning, node: Node, operand: Node) -> Term:
    """∇f(x)ᵀ is the transpose of the gradient."""
    below, above, _ = node.parts
    parts, order = factors(operand), _order(node, above)
    if (below and not head(unbraced(below))) or (order > 2 and node.text == r"\nabla"):
        raise not_understood(node)
    if (
        len(parts) == 2
        and head(parts[0])
        and is_bracket(scripts(parts[1])[0])
        and is_transposing(scripts(parts[1])[2])
    ):
        inner = joined("product", [parts[0], parts[1].parts[0]], operand.ops)
        return fn("transpose", _gradient(meaning, node, inner))
    if below:
        return _of(meaning, node, operand, [meaning.index(below)] * order)
    term = _operand(meaning, operand)
    point = _implied_variable(meaning, node, term)
    if isinstance(point, Sym) and not point.indices:
        for _ in range(order):
            term = Derivative(term, point)
        return term
    if order > 1 or not isinstance(term, Call) or term.args != (point,):
        raise not_understood(node)
    return term.but(orders=(1,), shape=None)
