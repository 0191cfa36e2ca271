"""What a function such as log or tr acts on, with or without brackets, and whose power follows it."""

from functools import partial

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.arithmetic.products import product
from derivations.read.registry import FALLBACK
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    cut_at,
    factors,
    is_bracket,
    is_derivative,
    joined,
    letters,
    scripts,
    walk,
)
from derivations.read.tex.vocabulary import commands
from derivations.read.usage import bare_word, is_transposing
from derivations.terms.build import div, fn, mul
from derivations.terms.claim import Weight
from derivations.terms.nodes import Call, Mul, Pow, Term

_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
_ANGLES = commands("theta vartheta phi varphi alpha beta psi") | {"x"}
# With these a power of -1 is the inverse function, whether that is known or not.
_INVERTED: tuple[str, ...] = (*_CIRCULAR, "sinh", "cosh", "tanh", "coth")
_INVERTED += ("sech", "csch", "erf", "erfc")


def _known(reader: Reader, name: str, node: Node, argument: Term) -> Term:
    below, above, _ = node.parts
    if name in _INVERTED and above and spelled(above) == "-1":
        name, above = ("ar" if name.endswith("h") else "arc") + name, EMPTY
    if (below and name != "log") or not (term := hooks.function.first(name, reader, node, name, argument)):
        raise not_understood(node)
    term = div(term, fn("log", reader.value(below))) if below else term
    return raised(reader, node, term, above)


def _of_bracket(reader: Reader, name: str, node: Node) -> Term:
    """log(2π)ⁿ is the logarithm of a power, but log(x)², det(A)ⁿ and tanh(x)ⁿ are powers of a value."""
    operand = node.parts[2]
    bracket, _, after = scripts(operand)
    if bracket.parts[0].kind == "list" and name != "diag":
        raise not_understood(node)
    is_ambiguous = operand is not bracket and name in ("log", "ln", "tr") and not is_transposing(after)
    is_inside = (
        is_transposing(after) if name in ("tr", "det") else name in ("log", "ln") and not after.text.isdigit()
    )
    ways = [
        lambda: _known(reader, name, node, reader.value(operand)),
        lambda: after_bracket(reader, operand, _known(reader, name, node, reader.value(bracket))),
    ][:: 1 if is_inside else -1]
    topic = f"{'power in' if is_inside else 'power of'} {name}"
    return reader.either(topic, node, *ways) if is_ambiguous else ways[0]()


def _ends_at_the_angle(operand: Node) -> bool:
    """In cos θ L, in sin θ a/b and in tan x (sec² x - 1), the second factor is no part of the angle."""
    angle, after = (scripts(part)[0] for part in operand.parts[:2])
    if angle.text in ("x", r"\theta") and is_bracket(after):
        return any(part.kind == "operator" for part in walk(after))
    if angle.text in _ANGLES and after.text == r"\frac":
        return True
    return angle.text == r"\theta" and after.kind == "letter" and after.text not in "txnk"


def _is_exponential(node: Node) -> bool:
    return node.text == r"\mathrm{exp}" or scripts(node)[0].text == "e"


def _of_density(reader: Reader, name: str, node: Node, whole: Term) -> Term:
    """log 1/Z exp(-E) is the logarithm of a density. In log p/q e^{-x}, the weight may stand outside."""
    fraction, _, rest = cut_at(node.parts[2], 1)
    ways = [
        lambda: whole,
        lambda: mul(_known(reader, name, node, reader.value(fraction)), reader.value(rest)),
    ]
    if fraction.parts[0].text == "1":
        return reader.either("end of an operand", node, *ways, rivals=Weight.REMOTE)
    return reader.either("weight after a logarithm", node, *ways[::-1], rivals=Weight.REMOTE)


def _is_share_of_pi(function: Node, sign: str, divisor: Node) -> bool:
    if sign != "/" or function.kind != "operator" or bare_word(function.text) not in _CIRCULAR:
        return False
    is_plain = all(part.kind in ("number", "letter") for part in (*factors(function.parts[2]), divisor))
    return is_plain and r"\pi" in letters(function.parts[2])


@hooks.product("/")
def share_of_pi(reader: Reader, node: Node) -> Term | None:
    """The slash of cos 2π/3 is a part of the angle."""
    for place, sign in enumerate(node.ops):
        function, divisor = node.parts[place : place + 2]
        if _is_share_of_pi(function, sign, divisor):
            *limits, angle = function.parts
            angle = Node(
                "group", "()", (joined("product", [angle, divisor], ["/"]),), (), angle.start, divisor.end
            )
            whole = function._replace(parts=(*limits, angle), end=divisor.end)
            parts = [*node.parts[:place], whole, *node.parts[place + 2 :]]
            inside = joined("product", parts, [*node.ops[:place], *node.ops[place + 1 :]])
            ways = partial(reader.value, inside), partial(product, reader, node)
            return reader.either("slash after an angle", node, *ways, rivals=Weight.FAINT)
    return None


@hooks.operator(precedence=FALLBACK)
def named_function(reader: Reader, node: Node) -> Term:
    name, operand = bare_word(node.text), node.parts[2]
    if is_bracket(scripts(operand)[0]):
        return _of_bracket(reader, name, node)
    slopes = [place for place, part in enumerate(factors(operand)) if place and is_derivative(part)]
    if slopes:
        # The chain rule's cos u du/dx.
        inside, _, outside = cut_at(operand, slopes[0])
        return mul(_known(reader, name, node, reader.value(inside)), reader.value(outside))
    argument = reader.value(operand)
    term = _known(reader, name, node, argument)
    if name == "lg" and isinstance(argument, Pow) and scripts(operand)[2].text.isdigit():
        # Where running times are written, lg n² may be a loose lg² n.
        outer = Pow(_known(reader, name, node, argument.base), argument.exponent)
        return reader.either("power in lg", node, lambda: term, lambda: outer, rivals=Weight.FAINT)
    if operand.kind != "product" or not isinstance(argument, Mul) or name in ("tr", "det"):
        return term
    if name in _CIRCULAR and _ends_at_the_angle(operand):
        angle, _, after = cut_at(operand, 1)
        ways = lambda: mul(_known(reader, name, node, reader.value(angle)), reader.value(after)), lambda: term
        return reader.either("end of an angle", node, *ways, rivals=Weight.REMOTE)
    if name in ("log", "ln") and _is_exponential(operand.parts[-1]) and operand.parts[0].text == r"\frac":
        return _of_density(reader, name, node, term)
    if not any(part.kind == "operator" or is_bracket(scripts(part)[0]) for part in operand.parts):
        return term
    inside, _, outside = cut_at(operand, 2 if isinstance(argument.args[0], Call) and operand.parts[2:] else 1)

    def shorter() -> Term:
        return mul(_known(reader, name, node, reader.value(inside)), reader.value(outside))

    return reader.either("end of an operand", node, lambda: term, shorter, rivals=Weight.REMOTE)
