"""Exponentials, logarithms, and the circular and hyperbolic functions."""

from collections.abc import Callable

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node
from derivations.terms.build import (
    EULER,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    div,
    factors_of,
    fn,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Call, Cases, Fn, Num, Pow, Rel, Term
from derivations.terms.shapes import sides

_RENAMED = {name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "erf")}
_RENAMED |= {"ln": "log"}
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


_BESIDE_LOG = "beside log"
_OF_COUNTING = (r"\mathrm{ln}", r"\lfloor\rfloor", r"\lceil\rceil", "O", r"\mathcal{O}", "H")
"""A page with one of these may well take log to base 2, unless it has one of the next, and no ln."""
_OF_ANALYSIS = ("e", r"\mathrm{exp}", r"\int", r"\partial", r"\nabla")
_OF_DECADES = (r"\unit{dB^1}", r"\mathrm{pH}")


@hooks.function(*_RENAMED)
def primitive(reader: Reader, node: Node, name: str, argument: Term) -> Term:
    if (
        name in ("sin", "cos", "tan")
        and isinstance(argument, Num)
        and argument.value > 0 == argument.value % 15
    ):
        reader.doubt(f"the angle of ${spelled(node)}$ is read in radians")
    if name == "log" and not node.parts[0] and (base := _base(reader, argument)) != "e":
        return div(fn("log", argument), fn("log", num(int(base))))
    return fn(_RENAMED[name], argument)


@hooks.usage(*_OF_COUNTING, *_OF_ANALYSIS)
def note_company_of_logarithms(survey: Survey, node: Node) -> None:
    survey.marked[_BESIDE_LOG].add(node.text)


def _base(reader: Reader, argument: Term) -> str:
    """A page that takes the logarithm of a number or a multiple may mean base 2 or 10, and not say so."""
    has_number = any(isinstance(f.base if isinstance(f, Pow) else f, Num) for f in factors_of(argument))
    has_number = has_number or argument is EULER
    weight = Weight.FAINT if has_number and reader.context.follows_customs else Weight.NONE
    seen = reader.survey.marked.get(_BESIDE_LOG, set())
    is_binary = weight and (r"\mathrm{ln}" in seen or (seen and seen.isdisjoint(_OF_ANALYSIS)))
    is_common = weight and any(node.text in _OF_DECADES for node in reader.nodes())
    weights = {"2": Weight.REMOTE if is_binary else weight, "10": Weight.REMOTE if is_common else weight}
    others = (Option(base, rf"$\log$ is to base {base}", own) for base, own in weights.items())
    return reader.choose("log", Option("e", r"$\log$ is natural"), *others)


@hooks.function("arcsec", "arccsc")
def arc_of_reciprocal(reader: Reader, _node: Node, name: str, argument: Term) -> Term:
    reader.doubt(f"books differ on {name} of a negative number")
    return fn("acos" if name == "arcsec" else "asin", power(argument, -1))


@hooks.function("arccot")
def arc_cotangent(reader: Reader, _node: Node, _name: str, argument: Term) -> Term:
    options = Option("continuous", "arccot lies between 0 and π"), Option("odd", "arccot is odd")
    if reader.choose("arccot", *options) == "odd":
        return fn("atan", power(argument, -1))
    return sub(mul(HALF, PI), fn("atan", argument))


@hooks.call(r"\mathrm{sinc}")
def cardinal_sine(reader: Reader, _letter: Node, inside: Node) -> Term:
    argument = reader.value(inside)
    options = Option("plain", "sinc x is sin(x)/x"), Option("normalised", "sinc x is sin(πx)/(πx)")
    angle = argument if reader.choose("sinc", *options) == "plain" else mul(PI, argument)
    return Cases(((div(fn("sin", angle), angle), Rel("!=", argument, ZERO)), (ONE, TRUE)))


@hooks.function(*_DERIVED)
def derived(_: Reader, _node: Node, name: str, argument: Term) -> Term:
    return _DERIVED[name](argument)


@shape_hooks.finish("exp", "log")
def of_matrix(shaper: Shaper, term: Fn) -> Term | None:
    """Of a square matrix, these are not taken entry by entry."""
    rows, columns = sides(term.args[0])
    if rows is columns is not ONE and not shaper.context.follows_customs:
        raise UnsupportedError(f"{term.name} of a square matrix is not handled")
    if rows is columns is not ONE:
        shaper.notes.append(f"{term.name} of a square matrix is not understood")
        return Call(rf"\{term.name}(#1)", term.args, (), (rows, columns))
    if ONE not in (rows, columns):
        shaper.notes.append(f"{term.name} of a matrix is read entry by entry")
        if not shaper.invented.isdisjoint((rows, columns)):
            shaper.conditions.append(f"{term.name} of a matrix is taken entry by entry")
    return None
