"""Signs that act on what follows them: functions, sums, products and extrema."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.read.conventions.ranges import UNRANGED
from derivations.read.ellipsis import whole_run
from derivations.read.notations import calls, derivatives, integrals, symbols
from derivations.read.notations.arrangements import listed_terms
from derivations.read.notations.binders import bind
from derivations.read.notations.signs import joined_by
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import EMPTY, Node, cut_at, is_bracket, items, letters, scripts
from derivations.read.tex.vocabulary import INTEGRALS
from derivations.read.usage import is_transposing
from derivations.terms.build import ONE, TRUE, div, fn, mul, power, sub
from derivations.terms.nodes import Big, Call, Mul, Num, Range, Sym, Term
from derivations.terms.traverse import subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_BINDERS = (r"\prod", r"\sum", r"\mathrm{max}", r"\mathrm{min}")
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
        return integrals.integral(meaning, node)
    match name:
        case r"\sum":
            return bind(meaning, "sum", node)
        case r"\prod":
            return _bound(meaning, "product", node)
        case "max" | "min":
            return _extremum(meaning, name, node)
        case "lim":
            return integrals.limit(meaning, node)
        case r"\frac":
            return derivatives.differentiated(meaning, node)
        case r"\nabla" | r"\partial":
            return derivatives.gradient(meaning, node)
    return _function(meaning, name, node)


def _known(meaning: Meaning, name: str, node: Node, argument: Term) -> Term:
    below, above, _ = node.parts
    if name in ("sin", "cos", "tan", "sinh", "cosh", "tanh") and above and spelled(above) == "-1":
        name, above = ("ar" if name.endswith("h") else "arc") + name, EMPTY
    if (below and name != "log") or name not in _RENAMED.keys() | _DERIVED:
        raise not_understood(node)
    if (
        name in ("sin", "cos", "tan")
        and isinstance(argument, Num)
        and argument.value > 0 == argument.value % 15
    ):
        meaning.doubt(f"the angle of ${spelled(node)}$ is read in radians")
    term = _DERIVED[name](argument) if name in _DERIVED else fn(_RENAMED[name], argument)
    term = div(term, fn("log", meaning.value(below))) if below else term
    return symbols.raised(meaning, node, term, above)


def _of_bracket(meaning: Meaning, name: str, node: Node) -> Term:
    """log(2π)ⁿ is the logarithm of a power, but log(x)², det(A)ⁿ and tanh(x)ⁿ are powers of a value."""
    operand = node.parts[2]
    bracket, _, after = scripts(operand)
    if bracket.parts[0].kind == "list" and name != "diag":
        raise not_understood(node)
    is_ambiguous = operand is not bracket and name in ("log", "ln", "tr") and not is_transposing(after)
    is_inside = (
        is_transposing(after) if name in ("tr", "det") else name in ("log", "ln") and not after.text.isdigit()
    )
    if is_inside != (is_ambiguous and meaning.other_way):
        term = _known(meaning, name, node, meaning.value(operand))
    else:
        term = calls.after_bracket(meaning, operand, _known(meaning, name, node, meaning.value(bracket)))
    return meaning.read_as(node, term) if is_ambiguous else term


def _function(meaning: Meaning, name: str, node: Node) -> Term:
    operand = node.parts[2]
    if is_bracket(scripts(operand)[0]):
        return _of_bracket(meaning, name, node)
    argument = meaning.value(operand)
    term = _known(meaning, name, node, argument)
    if operand.kind != "product" or not isinstance(argument, Mul) or name in ("tr", "det"):
        return term
    if not any(part.kind == "operator" or is_bracket(scripts(part)[0]) for part in operand.parts):
        return term
    if meaning.other_way:
        inside, _, outside = cut_at(
            operand, 2 if isinstance(argument.args[0], Call) and operand.parts[2:] else 1
        )
        term = mul(_known(meaning, name, node, meaning.value(inside)), meaning.value(outside))
    return meaning.read_as(node, term)


def _end_of_product(meaning: Meaning, node: Node) -> tuple[int, bool]:
    """How many factors stand under a product sign, and whether that is clear.

    In ∏ a_i ∏ b_i the second sign begins a factor of its own. So, on a page, does the c of ∏ a_i · c.
    """
    below, _, body = node.parts
    dummies = set(letters(below.parts[0] if below.kind == "chain" else below))
    end = len(body.parts)
    while end > 1 and dummies.isdisjoint(_free(body.parts[end - 1])):
        end -= 1
    is_used = any(not dummies.isdisjoint(letters(part)) for part in body.parts[:end])
    for place in range(end, len(body.parts)):
        part, op = body.parts[place], body.ops[place - 1]
        if part.kind == "operator" and part.text in _BINDERS:
            if is_used or not dummies.isdisjoint(letters(part.parts[0])):
                return place, True
        elif op in (r"\cdot", r"\times") or (place == 1 and is_used and is_bracket(body.parts[0])):
            return place if meaning.survey.on_page != meaning.other_way else len(body.parts), False
    return len(body.parts), True


def _bound(meaning: Meaning, op: str, node: Node) -> Term:
    below, above, body = node.parts
    cut, is_clear = _end_of_product(meaning, node) if body.kind == "product" else (len(body.parts), True)
    if cut == len(body.parts):
        term = bind(meaning, op, node)
    else:
        inside, sign, outside = cut_at(body, cut)
        first = bind(meaning, op, node._replace(parts=(below, above, inside)))
        term = joined_by(meaning, node, first, sign, meaning.value(outside))
    return term if is_clear else meaning.read_as(node, term)


def _free(node: Node) -> set[str]:
    """The letters of `node`, without the dummy of any sum such as ∑_{i=1} in it."""
    found = {node.text} if node.kind == "letter" else set[str]().union(*map(_free, node.parts))
    if node.kind == "operator" and node.text in _BINDERS:
        below = items(node.parts[0])[0]
        found -= set(letters(below.parts[0] if below.kind == "chain" else below))
    return found


def _is_over_reals(extremum: Big) -> bool:
    is_index = any(isinstance(part, Sym) and extremum.var in part.indices for part in subterms(extremum))
    is_integer = isinstance(extremum.domain, Range) and extremum.var.name in "ijklmn"
    return (
        not is_index
        and not is_integer
        and (extremum.domain is UNRANGED or isinstance(extremum.domain, Range))
    )


def _extremum(meaning: Meaning, name: str, node: Node) -> Term:
    below, _, operand = node.parts
    if below:
        term = _bound(meaning, name, node)
        if any(isinstance(part, Big) and part.op == name and _is_over_reals(part) for part in subterms(term)):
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
