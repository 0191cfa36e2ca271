"""Signs that act on what follows them: functions, sums, limits, integrals and derivatives."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.errors import UnsupportedError
from derivations.read import calls, symbols
from derivations.read.arrangements import collection, listed_terms
from derivations.read.binders import bind
from derivations.read.ellipsis import whole_run
from derivations.read.parser import is_derivative
from derivations.read.ranges import UNRANGED
from derivations.read.spelling import not_understood, spelled
from derivations.read.survey import head
from derivations.read.syntax import (
    EMPTY,
    Node,
    factors,
    is_bracket,
    items,
    joined,
    letters,
    scripts,
    unbraced,
)
from derivations.read.vocabulary import DIFFERENTIALS, INTEGRALS
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, REALS, TRUE, div, fn, mul, power, sub
from derivations.terms.nodes import Big, Call, Derivative, Interval, Limit, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import subterms

if TYPE_CHECKING:
    from derivations.read.meaning import Meaning

_HIGHEST_ORDER = 10
_SAME = "exp log sin cos tan sinh cosh tanh det tr sign erf diag vec"
_RENAMED = {name: name for name in _SAME.split()} | {"ln": "log"}
_RENAMED |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")}
_RENAMED |= {f"ar{name}": f"a{name}" for name in ("sinh", "cosh", "tanh")}
_DERIVED: dict[str, Callable[[Term], Term]] = {
    "cot": lambda x: div(fn("cos", x), fn("sin", x)),
    "sec": lambda x: power(fn("cos", x), -1),
    "csc": lambda x: power(fn("sin", x), -1),
    "coth": lambda x: div(fn("cosh", x), fn("sinh", x)),
    "sech": lambda x: power(fn("cosh", x), -1),
    "csch": lambda x: power(fn("sinh", x), -1),
    "erfc": lambda x: sub(ONE, fn("erf", x)),
}


def operator(meaning: Meaning, node: Node) -> Term:
    name = node.text.removeprefix(r"\mathrm{").removesuffix("}")
    if node.text in INTEGRALS:
        return _integral(meaning, node)
    match name:
        case r"\sum":
            return bind(meaning, "sum", node)
        case r"\prod":
            return _product(meaning, node)
        case "max" | "min":
            return _extremum(meaning, name, node)
        case "lim":
            return _limit(meaning, node)
        case r"\frac":
            return _differentiated(meaning, node, _variables(meaning, node.parts[0]))
        case r"\nabla" | r"\partial":
            return _gradient(meaning, node)
    return _function(meaning, name, node)


def _function(meaning: Meaning, name: str, node: Node) -> Term:
    below, above, operand = node.parts
    bracket, _, after = scripts(operand)
    is_bracketed = is_bracket(bracket) and operand is not bracket
    # log(2π)ⁿ is the logarithm of a power, but det(A)ⁿ and tanh(x)² are powers of a value.
    is_outside = is_bracketed and (name not in ("log", "ln") or after.text == "2")
    is_outside = is_outside and not (name in ("tr", "det") and symbols.is_transposing(after))
    inside = bracket if is_outside else operand
    argument = meaning.value(inside)
    if name in ("sin", "cos", "tan", "sinh", "cosh", "tanh") and above and spelled(above) == "-1":
        name, above = ("ar" if name.endswith("h") else "arc") + name, EMPTY
    is_listed = is_bracket(inside) and inside.parts[0].kind == "list"
    if (below and name != "log") or (is_listed and name != "diag") or name not in _RENAMED.keys() | _DERIVED:
        raise not_understood(node)
    term = _DERIVED[name](argument) if name in _DERIVED else fn(_RENAMED[name], argument)
    if below:
        term = div(term, fn("log", meaning.value(below)))
    term = symbols.raised(meaning, node, term, above)
    if is_outside:
        term = calls.after_bracket(meaning, operand, term)
    is_unclear = is_bracketed and name in ("log", "ln", "tr")
    if operand.kind == "product" and isinstance(argument, Mul) and name not in ("tr", "det", "exp"):
        is_unclear = any(
            part.kind not in ("letter", "number", "script") or is_bracket(scripts(part)[0])
            for part in operand.parts
        )
    return meaning.read_as(node, term) if is_unclear else term


def _product(meaning: Meaning, node: Node) -> Term:
    """In ∏ a_i ∏ b_i, and in ∏ a_i · ∑ b_j, the second sign begins a factor of its own."""
    below, above, body = node.parts
    dummies = set(letters(below.parts[0] if below.kind == "chain" else below))
    parts = body.parts if body.kind == "product" else (body,)
    end = len(parts)
    while end > 1 and dummies.isdisjoint(_free(parts[end - 1])):
        end -= 1
    cuts = [
        place
        for place in range(end, len(parts))
        if parts[place].kind == "operator" and parts[place].text in (r"\prod", r"\sum")
    ]
    if not cuts or dummies.isdisjoint(letters(joined("product", parts[:end], body.ops[: end - 1]))):
        term = bind(meaning, "product", node)
        has_tail = any(op in (r"\cdot", r"\times") for op in body.ops[end - 1 :]) and body.kind == "product"
        return meaning.read_as(node, term) if has_tail else term
    cut = cuts[0]
    if body.ops[cut - 1] not in ("", " ", r"\cdot", r"\times", "/"):
        raise not_understood(node)
    first = bind(
        meaning,
        "product",
        node._replace(parts=(below, above, joined("product", parts[:cut], body.ops[: cut - 1]))),
    )
    rest = meaning.value(joined("product", parts[cut:], body.ops[cut:]))
    return div(first, rest) if body.ops[cut - 1] == "/" else mul(first, rest)


def _free(node: Node) -> set[str]:
    """The letters of `node`, without the dummy of a sum such as ∑_{i=1}."""
    found = set(letters(node))
    if node.kind == "operator" and node.text in (r"\prod", r"\sum"):
        below = items(node.parts[0])[0]
        found -= set(letters(below.parts[0] if below.kind == "chain" else below))
    return found


def _extremum(meaning: Meaning, name: str, node: Node) -> Term:
    below, _, operand = node.parts
    if below:
        term = bind(meaning, name, node)
        for part in subterms(term):
            is_open = isinstance(part, Big) and part.op == name and part.domain is UNRANGED
            if is_open and not any(isinstance(s, Sym) and part.var in s.indices for s in subterms(part)):
                raise not_understood(node)
        return term
    bracket = scripts(operand)[0]
    if not is_bracket(bracket) or len(listed := items(bracket.parts[0])) < 2:
        raise not_understood(node)
    terms = listed_terms(meaning, listed)
    if None in terms:
        run = whole_run(terms)
        return calls.after_bracket(meaning, operand, Big(name, run.var, run.domain, TRUE, run.body))
    return calls.after_bracket(meaning, operand, fn(name, *filter(None, terms)))


def _variable(meaning: Meaning, node: Node, whole: Node) -> Sym:
    variable = meaning.index(node) if head(node) else None
    if not isinstance(variable, Sym) or variable.indices:
        raise not_understood(whole)
    return variable


def _limit(meaning: Meaning, node: Node) -> Term:
    below, _, body = node.parts
    sides = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}
    if below.kind != "chain" or len(below.ops) != 1 or below.ops[0] not in sides:
        raise not_understood(node)
    point, side = below.parts[1], sides[below.ops[0]]
    if scripts(point)[2].text in ("+", "-"):
        point, side = point._replace(text="", parts=(*point.parts[:2], EMPTY)), point.parts[2].text
        point = point if point.parts[1] else point.parts[0]
    return Limit(_variable(meaning, below.parts[0], node), meaning.value(point), side, meaning.value(body))


def _integration_domain(meaning: Meaning, node: Node, variable: Sym) -> Term:
    below, above = (bound.parts[1] if bound.ops in (("=",), (r"\in",)) else bound for bound in node.parts[:2])
    if below and above:
        return Interval(meaning.value(below), meaning.value(above))
    if above:
        raise not_understood(node)
    if not below:
        may_be_primitive = meaning.is_free(variable.name)
        if may_be_primitive and (
            not meaning.survey.on_page or variable.name in meaning.survey.differentiated_by
        ):
            raise UnsupportedError("an indefinite integral is not handled")
        if may_be_primitive or not meaning.survey.on_page:
            meaning.doubt(f"an integral without bounds is read as one over all values of ${latex(variable)}$")
        return Sym(rf"\mathcal{{D}}_{{{latex(variable)}}}")
    if below.text == "[]" and below.parts[0].ops == (",",):
        return Interval(*map(meaning.value, below.parts[0].parts))
    domain = collection(meaning, below)
    return Interval(MINUS_INFINITY, INFINITY) if domain is REALS else domain


def _integral(meaning: Meaning, node: Node) -> Term:
    _, above, body, *differentials = node.parts
    if not differentials and body.text == r"\frac" and len(top := factors(body.parts[0])) > 1:
        if top[-2].text in DIFFERENTIALS:
            rest = joined("product", top[:-2], [""] * (len(top) - 3)) if top[2:] else Node("number", "1")
            body, differentials = body._replace(parts=(rest, body.parts[1])), [top[-1]]
    if not differentials or (len(differentials) > 1 and (above or node.parts[0])):
        raise not_understood(node)
    term = meaning.value(body)
    for differential in differentials:
        variable = _variable(meaning, differential, node)
        term = Big("integral", variable, _integration_domain(meaning, node, variable), TRUE, term)
    return term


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
        term = _derivative(whole, term, by)
    return term


def _differentiated(meaning: Meaning, node: Node, variables: list[Term]) -> Term:
    """d/dx acts on the rest of the product, up to the next derivative."""
    operand, rest = node.parts[2], EMPTY
    parts = operand.parts if operand.kind == "product" else (operand,)
    cut = next((place for place, part in enumerate(parts) if place and _is_differential_sign(part)), 0)
    if cut and not operand.ops[cut - 1].strip():
        operand, rest = (
            joined("product", parts[:cut], operand.ops[: cut - 1]),
            joined("product", parts[cut:], operand.ops[cut:]),
        )
    term = _of(meaning, node, operand, variables)
    term = mul(term, meaning.value(rest)) if rest else term
    is_closed = len(parts) > 1 and parts[0].text == "[]"
    return meaning.read_as(node, term) if rest or is_closed else term


def _is_differential_sign(node: Node) -> bool:
    return is_derivative(node) or (node.kind == "operator" and node.text in (r"\frac", r"\nabla"))


def derivative(meaning: Meaning, fraction: Node) -> Term:
    """dy/dx, with the function above the line."""
    top = factors(fraction.parts[0])[1:]
    if not top:
        raise not_understood(fraction)
    operand = joined("product", top, fraction.parts[0].ops[1:])
    return _of(meaning, fraction, operand, _variables(meaning, fraction))


def slashed_derivative(meaning: Meaning, node: Node) -> Term | None:
    if node.ops.count("/") != 1 or node.parts[0].text not in (*DIFFERENTIALS, r"\partial"):
        return None
    cut = node.ops.index("/") + 1
    halves = (
        joined("product", node.parts[:cut], node.ops[: cut - 1]),
        joined("product", node.parts[cut:], node.ops[cut:]),
    )
    fraction = Node("command", r"\frac", halves, (), node.start, node.end)
    return derivative(meaning, fraction) if is_derivative(fraction) else None


def _gradient(meaning: Meaning, node: Node) -> Term:
    """∇f(x)ᵀ is the transpose of the gradient. Without a subscript, ∇ is by the argument of the function."""
    below, above, operand = node.parts
    parts = factors(operand)
    last = parts[-1]
    if above or (below and not head(unbraced(below))):
        raise not_understood(node)
    if len(parts) > 1 and is_bracket(scripts(last)[0]) and symbols.is_transposing(scripts(last)[2]):
        inner = joined("product", [*parts[:-1], last.parts[0]], operand.ops)
        return fn("transpose", _gradient(meaning, node._replace(parts=(below, above, inner))))
    if below:
        return _of(meaning, node, operand, [meaning.index(below)])
    call = _operand(meaning, operand)
    if (
        not isinstance(call, Call)
        or "(#" not in call.name
        or "," in call.name.partition("(")[2]
        or "|" in call.name
    ):
        raise not_understood(node)
    point = call.args[-1]
    if isinstance(point, Sym) and not point.indices:
        return Derivative(call, point)
    # The gradient at another point than a plain variable stays an atom, with the shape of that point.
    return Call(rf"\nabla {call.name}", call.args)
