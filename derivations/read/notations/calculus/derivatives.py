"""The notations for a derivative: dy/dx, d/dx, ∂_x and ∇."""

from collections.abc import Callable

from derivations.read import hooks
from derivations.read.drafts import UNKNOWN_DERIVATIVE
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.functions.calls import argument_of, unknown_call
from derivations.read.notations.matrices.products import joined_by
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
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
from derivations.read.usage import head, is_simple, is_transposing, is_usual_function
from derivations.terms.build import fn, mul, power
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import At, Call, Derivative, Fn, Num, Pow, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, map_children, subterms

_HIGHEST_ORDER = 10


def _order(node: Node, above: Node) -> int:
    if above and not (above.text.isdigit() and len(above.text) < 3 and 0 < int(above.text) <= _HIGHEST_ORDER):
        raise not_understood(node)
    return int(above.text or 1)


def _variables(reader: Reader, fraction: Node) -> list[Term]:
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
        variables += [reader.index(name)] * times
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


def _operand(reader: Reader, node: Node) -> Term:
    """A bare f that is elsewhere f(x) means f(x)."""
    example = reader.survey.called.get(head(node))
    if (
        example
        and not scripts(node)[2]
        and all(map(head, items(example)))
        and head(node) not in reader.survey.defined
    ):
        return unknown_call(reader, node, example)
    return reader.value(node)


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


def _at_a_number(reader: Reader, term: Term, variables: list[Term]) -> Term | None:
    """On a page, df(0)/dx may be f′(0)."""
    if not isinstance(term, Call) or len(term.args) != 1 or not isinstance(term.args[0], Num):
        return None
    by = variables[0]
    if not reader.context.follows_customs or set(variables) != {by} or not isinstance(by, Sym) or by.indices:
        return None
    point = Option("point", "the derivative is taken before the number is put in")
    constant = Option("constant", "the number is put in before the derivative is taken")
    if reader.choose("derivative at a number", point, constant) == "constant":
        return None
    return term.but(orders=(sum(term.orders) + len(variables),), shape=None)


def _of(reader: Reader, whole: Node, operand: Node, variables: list[Term]) -> Term:
    term = _operand(reader, operand)
    if (
        isinstance(term, Call)
        and operand.kind in ("letter", "script")
        and len(term.args) == 1 == len(set(variables))
    ):
        if term.args[0] is not variables[0]:
            raise not_understood(whole)
    if whole.kind != "operator" and (slope := _at_a_number(reader, term, variables)):
        return slope
    for by in variables:
        term = (reader.context.follows_customs and _at_a_point(term, by)) or _derivative(whole, term, by)
    fraction = whole.parts[0] if whole.kind == "operator" else whole
    if isinstance(term, Derivative) and is_derivative(fraction) and _sign(fraction) in DIFFERENTIALS:
        reader.total_derivatives.append(term)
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


def _acting(reader: Reader, node: Node, act: Callable[[Node], Term]) -> Term:
    operand = node.parts[2]
    if operand.kind != "product":
        return act(operand)
    cut, is_clear = _end_of_operand(operand, is_gradient=node.text != r"\frac")

    def up_to(end: int) -> Term:
        if end == len(operand.parts):
            return act(operand)
        inside, op, outside = cut_at(operand, end)
        return joined_by(reader, node, act(inside), op, reader.value(outside))

    if is_clear:
        return up_to(cut)
    other = len(operand.parts) if cut < len(operand.parts) else 1
    return reader.either(
        "end of a derivative", node, lambda: up_to(cut), lambda: up_to(other), rivals=Weight.REMOTE
    )


@hooks.operator(r"\frac")
def differentiated(reader: Reader, node: Node) -> Term:
    variables = _variables(reader, node.parts[0])
    return _acting(reader, node, lambda operand: _of(reader, node, operand, variables))


def _is_differential_sign(node: Node) -> bool:
    return is_derivative(node) or (node.kind == "operator" and node.text in (r"\frac", r"\nabla"))


@hooks.command(r"\frac")
def derivative(reader: Reader, fraction: Node) -> Term | None:
    """dy/dx, with the function above the line."""
    if not is_derivative(fraction):
        return None
    top = factors(fraction.parts[0])[1:]
    if not top:
        raise not_understood(fraction)
    if factors(fraction.parts[0])[0].text == "d" and "d" in reader.survey.declared | reader.survey.defined:
        reader.doubt(f"${spelled(fraction)}$ is read as a derivative, though $d$ is also a number")
    operand = joined("product", top, fraction.parts[0].ops[1:])
    return _of(reader, fraction, operand, _variables(reader, fraction))


@hooks.product("/")
def slashed_derivative(reader: Reader, node: Node) -> Term | None:
    if node.ops.count("/") != 1 or node.parts[0].text not in (*DIFFERENTIALS, r"\partial"):
        return None
    top, _, bottom = cut_at(node, node.ops.index("/") + 1)
    fraction = Node("command", r"\frac", (top, bottom), (), node.start, node.end)
    return derivative(reader, fraction)


def _derivative_at(reader: Reader, fraction: Node, argument: Node) -> Term | None:
    r"""\frac{df}{dx}(a)"""
    top = factors(fraction.parts[0])
    if len(top) != 2 or not head(top[1]):
        return None
    is_function = head(top[1]) in reader.survey.called or is_usual_function(head(top[1]))
    if not is_function or not (is_simple(argument) or argument.kind == "list"):
        return None
    term = inner = reader.value(fraction)
    while isinstance(inner, Derivative) and isinstance(inner.body, Derivative):
        inner = inner.body
    if not isinstance(inner, Derivative):
        return None
    point = [reader.value(item) for item in items(argument)]
    variables = inner.body.args if isinstance(inner.body, Call) else (inner.by,)
    if tuple(point) == variables:
        return term
    if len(point) != 1 or len(variables) != 1 or not isinstance(variables[0], Sym) or variables[0].indices:
        raise not_understood(fraction)
    return At(variables[0], point[0], term)


@hooks.applied(r"\frac")
def derivative_before_bracket(reader: Reader, fraction: Node, rest: list[Node], _gap: str) -> Term | None:
    term = _derivative_at(reader, fraction, argument_of(rest[0])) if is_derivative(fraction) else None
    return term and after_bracket(reader, rest[0], term)


@hooks.usage(r"\nabla", r"\partial")
def note_gradient(survey: Survey, node: Node) -> None:
    if node.kind == "operator":
        survey.note_differentiation(node.parts[0])
        survey.gradients_by.add(node.parts[0].text)


@hooks.operator(r"\nabla", r"\partial")
def gradient(reader: Reader, node: Node) -> Term:
    return _acting(reader, node, lambda operand: _gradient(reader, node, operand))


def _arguments(reader: Reader, call: Call) -> tuple[Term, ...]:
    """Those in its brackets, if all that its name holds is a counter, as the i of f_i(x) is."""
    count = call.head.count("#")
    letters = (letter for index in call.args[:count] for letter in free_symbols(index))
    return call.args[count:] if all(reader.survey.is_index(s.name) for s in letters) else call.args


def _implied_variable(reader: Reader, node: Node, term: Term) -> Term:
    """A bare ∇ is by a function's one argument, or else by the variable that the text takes gradients by."""
    if isinstance(term, Call) and len(_arguments(reader, term)) == 1:
        return term.args[-1]
    named: list[Term] = [Sym(name) for name in reader.survey.gradients_by if Sym(name) in free_symbols(term)]
    functions = [part for part in subterms(term) if isinstance(part, Call)]
    found = named or list(dict.fromkeys(arg for call in functions for arg in _arguments(reader, call)))
    if len(found) != 1:
        raise not_understood(node)
    return found[0]


def _gradient(reader: Reader, node: Node, operand: Node) -> Term:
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
        return fn("transpose", _gradient(reader, node, inner))
    if below:
        return _of(reader, node, operand, [reader.index(below)] * order)
    term = _operand(reader, operand)
    point = _implied_variable(reader, node, term)
    if isinstance(point, Sym) and not point.indices:
        for _ in range(order):
            term = Derivative(term, point)
        return term
    if not isinstance(term, Call) or (term.args if order > 1 else _arguments(reader, term)) != (point,):
        raise not_understood(node)
    orders = (*[0] * (len(term.args) - 1), 1)
    return term.but(orders=orders, shape=None) if order == 1 else fn("hessian", term)


def _unknown_derivative(term: Term) -> Term:
    if isinstance(term, Derivative):
        return Call(UNKNOWN_DERIVATIVE, (term.body, term.by), (), shape_of(term))
    return map_children(term, _unknown_derivative)


@shape_hooks.finish("opaque")
def finish_opaque(_: Shaper, term: Fn) -> Term:
    return _unknown_derivative(term.args[0])
