"""Terms as a textbook would print them."""

import re
from collections.abc import Iterable
from fractions import Fraction

from derivations.terms.build import (
    HALF,
    INTEGERS,
    MINUS_ONE,
    ONE,
    REALS,
    TRUE,
    conjuncts,
    divisor_of,
    mul,
    num,
)
from derivations.terms.names import outermost, unbraced
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Blocks,
    Call,
    Cases,
    Const,
    Define,
    Derivative,
    Entry,
    Finite,
    Fn,
    ForAll,
    Identity,
    Interval,
    Limit,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.plaintext import plain
from derivations.terms.registry import prints
from derivations.terms.traverse import children, free_symbols, per_term

__all__ = ["array_name", "at_level", "fenced", "latex", "listed", "plain", "printed"]

# How tightly a printed term holds together. An OPEN one, such as a sum, swallows the factors after it.
STATEMENT, SUM, OPEN, PRODUCT, POWER, ATOM = range(6)
Printed = tuple[str, int]

_CONSTANTS = {"pi": r"\pi", "infinity": r"\infty", "integers": r"\mathbb{Z}", "reals": r"\mathbb{R}"}
_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_BIG = {"sum": r"\sum", "product": r"\prod", "max": r"\max", "min": r"\min", "integral": r"\int"}
_BIG |= {"sup": r"\sup", "inf": r"\inf", "argmax": r"\arg\max", "argmin": r"\arg\min"}
_FENCES = {
    "abs": (r"\lvert ", r" \rvert"),
    "size": (r"\lvert ", r" \rvert"),
    "norm": (r"\lVert ", r" \rVert"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
}
_COMMANDS = {"log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min", "det", "exp"}
_NAMES = {name: "\\" + name for name in _COMMANDS} | {
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "gamma": r"\Gamma",
    "beta": r"\mathrm{B}",
}
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin)")
_HOLE = re.compile(r"#(\d+)")
_ONE_SYMBOL = re.compile(r"[A-Za-z0-9]|\\[A-Za-z]+")


def latex(term: Term) -> str:
    r"""The LaTeX of any term.

    >>> latex(Mul((Sym("x", (Sym("i"),)), Pow(Sym("n"), num(-1)))))
    '\\frac{x_i}{n}'
    """
    return printed(term)[0]


def array_name(entry: Sym) -> str:
    """The whole array that `entry` belongs to."""
    return _HOLE.sub(r"\\cdot", entry.name)


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{text}\right{right}" if _TALL.search(text) else f"{left}{text}{right}"


def at_level(term: Term, level: int) -> str:
    text, own = printed(term)
    return text if own >= level else fenced(text)


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(latex, terms))


def _subscript(indices: tuple[Term, ...]) -> str:
    texts = [latex(index) for index in indices]
    if all(_ONE_SYMBOL.fullmatch(text) and not text.isdigit() for text in texts):
        return "_" + _script((" " if any(len(text) > 1 for text in texts) else "").join(texts))
    return "_" + _script(",".join(texts))


def _filled(template: str, args: tuple[Term, ...]) -> str:
    def fill(hole: re.Match[str]) -> str:
        place = int(hole[1]) - 1
        text = latex(args[place]) if 0 <= place < len(args) else hole[0]
        return " " + text if re.search(r"\\[A-Za-z]+$", template[: hole.start()]) else text

    return _HOLE.sub(fill, template)


def _formula(name: str, args: tuple[Term, ...]) -> Printed | None:
    """A whole formula that a page gives a value is named by its LaTeX in braces, which are not shown."""
    if (inner := unbraced(name)) == name:
        return None
    outer = outermost(text := _filled(inner, args))
    if re.search("^-| [-+] ", outer):
        return text, SUM
    if re.search(r"\\(sum|prod|int|lim)", outer) or text.startswith(r"\frac{\partial}"):
        return text, OPEN
    return text, PRODUCT if " " in outer else POWER if re.search(r"[\^']|\\frac", outer) else ATOM


def _named(name: str, indices: tuple[Term, ...]) -> Printed:
    if ("#" in name or not indices) and (formula := _formula(name, indices)):
        return formula
    if "#" in name or not indices:
        text = _filled(name, indices)
    else:
        text = (f"{{{name}}}" if "_" in name else name) + _subscript(indices)
    return text, POWER if "^" in name or name.endswith("'") else ATOM


def _call(call: Call) -> Printed:
    if not any(call.orders) and (formula := _formula(call.name, call.args)):
        return formula
    text = _filled(call.name, call.args)
    if re.match(r"-?#\d+ ?[+-]", call.name):
        return text, SUM
    if not any(call.orders):
        return text, ATOM if text.endswith((")", "]")) or "#" not in call.name else POWER
    head, bracket, rest = text.partition("(")
    if len(call.args) == 1 and call.orders[0] <= 3 and "^" not in head:
        return head + "'" * call.orders[0] + bracket + rest, POWER
    places = (rf"\partial_{{{place}}} " * order for place, order in enumerate(call.orders, 1))
    return "".join(places) + text, PRODUCT


def _number(value: Fraction) -> Printed:
    if value < 0:
        return "-" + _number(-value)[0], SUM
    if value.denominator == 1:
        return _digits(value.numerator), ATOM
    return rf"\frac{{{_digits(value.numerator)}}}{{{_digits(value.denominator)}}}", POWER


def _digits(value: int) -> str:
    # Python refuses to spell out integers of thousands of digits.
    return str(value) if value.bit_length() < 10_000 else rf"\text{{a {value.bit_length()}-bit number}}"


def _open_dummies(term: Term) -> frozenset[Sym]:
    """Those of the sums and limits whose body ends `term`."""
    if isinstance(term, Big | Limit):
        return _open_dummies(term.body) | {term.var}
    return _open_dummies(term.args[-1]) if isinstance(term, Mul) and term.args else frozenset()


def _sum(args: tuple[Term, ...]) -> Printed:
    texts = [fenced(latex(arg)) if isinstance(arg, Add) else at_level(arg, SUM) for arg in args] or ["0"]
    for place, arg in enumerate(args[:-1]):
        # A body goes on while its dummy occurs, so a later use of the letter needs brackets here.
        later = (free_symbols(other) for other in args[place + 1 :])
        if (dummies := _open_dummies(arg)) and not all(map(dummies.isdisjoint, later)):
            texts[place] = fenced(texts[place])
    rest = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in texts[1:])
    return texts[0] + "".join(rest), SUM


def _may_be_matrix(term: Term) -> bool:
    if isinstance(term, Sym | Call):
        return term.shape is not None
    if isinstance(term, Entry) or (isinstance(term, Fn) and term.name in ("tr", "det", "norm")):
        return False
    return isinstance(term, Identity | Table | Blocks) or any(map(_may_be_matrix, children(term)))


def _divisor(factor: Term) -> Term | None:
    divisor = divisor_of(factor)
    return None if divisor is None or _may_be_matrix(divisor) else divisor


def _juxtaposed(factors: list[Term]) -> Printed:
    if len(factors) <= 1:
        return printed(factors[0] if factors else ONE)
    text = ""
    for place, factor in enumerate(factors):
        piece = at_level(factor, OPEN if place == len(factors) - 1 else PRODUCT)
        if text and (piece[0].isdigit() or (text[-1].isdigit() and piece.startswith(r"\frac"))):
            text += r" \cdot "
        elif text:
            # The thin space tells a product from a call.
            is_bracket = piece.startswith(("(", r"\left("))
            text += r" \, " if is_bracket and isinstance(factors[place - 1], Sym | Const | Entry) else " "
        text += piece
    return text, OPEN if printed(factors[-1])[1] == OPEN else PRODUCT


def _product(args: tuple[Term, ...]) -> Printed:
    if len(args) > 1 and isinstance(first := args[0], Num) and first.value < 0:
        text, level = printed(mul(num(-first.value), *args[1:]))
        return "-" + (text if level > SUM else fenced(text)), SUM
    below = [divisor for factor in args if (divisor := _divisor(factor))]
    if not below:
        return _juxtaposed(list(args))
    if isinstance(args[0], Num) and args[0].value.denominator > 1:
        return _juxtaposed([args[0], Mul(args[1:])])
    last = max(place for place, factor in enumerate(args) if _divisor(factor))
    above = [factor for factor in args[:last] if not _divisor(factor)]
    fraction = rf"\frac{{{_juxtaposed(above)[0]}}}{{{_juxtaposed(below)[0]}}}"
    if not (rest := list(args[last + 1 :])):
        return fraction, POWER
    text, level = _juxtaposed(rest)
    text = text if level > SUM else fenced(text)
    return fraction + (r" \cdot " if text[0].isdigit() else " ") + text, OPEN if level == OPEN else PRODUCT


def _power(term: Pow) -> Printed:
    if _divisor(term):
        return rf"\frac{{1}}{{{latex(term.base)}}}", POWER
    if term.exponent is HALF and not _may_be_matrix(term.base):
        return rf"\sqrt{{{latex(term.base)}}}", POWER
    return f"{at_level(term.base, ATOM)}^{_script(latex(term.exponent))}", POWER


def _function(name: str, args: tuple[Term, ...]) -> Printed:
    inside = listed(args)
    match name:
        case "exp" if args[0] is ONE:
            return "e", POWER
        case "exp" if not _TALL.search(inside) and not _may_be_matrix(args[0]):
            return f"e^{_script(inside)}", POWER
        case "transpose" if isinstance(inner := args[0], Fn) and inner.name == "conjugate":
            return at_level(inner.args[0], ATOM) + r"^\dagger", POWER
        case "transpose":
            return at_level(args[0], ATOM) + r"^\top", POWER
        case "factorial":
            return at_level(args[0], ATOM) + "!", POWER
        case "binom":
            return rf"\binom{{{latex(args[0])}}}{{{latex(args[1])}}}", ATOM
        case "delta":
            return r"\delta" + _subscript(args), ATOM
        case "hadamard" | "kron":
            sign = r" \odot " if name == "hadamard" else r" \otimes "
            return fenced(sign.join(at_level(arg, POWER) for arg in args)), ATOM
        case _ if name in _FENCES:
            left, right = _FENCES[name]
            return left + inside + right, ATOM
    return _NAMES.get(name, rf"\operatorname{{{name}}}") + fenced(inside), POWER


def _entry(matrix: Term, indices: tuple[Term, ...]) -> Printed:
    is_letter = isinstance(matrix, Sym) and not matrix.indices and not re.search("[_^]", matrix.name)
    shape = getattr(matrix, "shape", None)
    if indices[1] is ONE and (shape is None or shape[1] is ONE):
        indices = indices[:1]
    return (latex(matrix) if is_letter else fenced(latex(matrix))) + _subscript(indices), ATOM


def _big(term: Big) -> Printed:
    var, sign = latex(term.var), _BIG.get(term.op, term.op)
    guards = "".join(f", {latex(guard)}" for guard in conjuncts(term.where))
    if isinstance(term.domain, Range | Interval):
        low, high = latex(term.domain.low), latex(term.domain.high)
        below, above = low if term.op == "integral" else f"{var}={low}", f"^{{{high}}}"
    else:
        below, above = latex(term.domain if term.op == "integral" else Member(term.var, term.domain)), ""
    if term.domain is REALS and term.var.shape and term.op != "integral":
        below += (
            "^{"
            + r" \times ".join(latex(size) for size in term.var.shape[: 1 + (term.var.shape[1] is not ONE)])
            + "}"
        )
    differential = rf" \, \mathrm{{d}}{var}" if term.op == "integral" else ""
    return f"{sign}_{{{below}{guards}}}{above} {at_level(term.body, OPEN)}{differential}", OPEN


def _derivative(body: Term, by: Term) -> Printed:
    if isinstance(body, Sym | Call | Entry):
        return rf"\frac{{\partial {latex(body)}}}{{\partial {latex(by)}}}", POWER
    return rf"\frac{{\partial}}{{\partial {latex(by)}}} {at_level(body, POWER)}", OPEN


def _primed(term: Term, var: Sym) -> Call | None:
    """A function of `var` alone, or one of its derivatives, as a call that is printed with primes."""
    if isinstance(term, Derivative) and term.by is var and (inner := _primed(term.body, var)):
        return inner.but(orders=(sum(inner.orders) + 1,))
    is_plain = type(term) is Call and term.args == (var,) and term.name.endswith("(#1)") and not var.shape
    return term if is_plain and isinstance(term, Call) else None


def _environment(name: str, rows: Iterable[Iterable[str]]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(" & ".join(row) for row in rows) + rf" \end{{{name}}}"


def _table(table: Table) -> str:
    axes = zip((table.row, table.column), table.shape, strict=True)
    ranges = ", ".join(rf"1 \le {latex(var)} \le {latex(size)}" for var, size in axes if size is not ONE)
    return fenced(latex(table.body), "[", "]") + f"_{{{ranges}}}"


def _for_all(term: ForAll) -> str:
    obvious = {Member(var, INTEGERS) for var in term.vars}
    guards = [guard for guard in conjuncts(term.where) if guard not in obvious]
    return rf"{latex(term.body)} \text{{ for all }} {listed(guards or term.vars)}"


def _statement(term: Term) -> str | None:
    match term:
        case Rel(op, left, right):
            return f"{latex(left)} {_RELATIONS.get(op, op)} {latex(right)}"
        case Logic("not", (Member(element, collection),)):
            return rf"{latex(element)} \notin {latex(collection)}"
        case Logic("not", (inner,)):
            return r"\neg " + fenced(latex(inner))
        case Logic(op, ()):
            return r"\text{true}" if op == "and" else r"\text{false}"
        case Logic(op, args):
            parts = (fenced(latex(arg)) if isinstance(arg, Logic) else latex(arg) for arg in args)
            return rf" \text{{ {op} }} ".join(parts)
        case Member(element, collection):
            return rf"{latex(element)} \in {latex(collection)}"
        case ForAll():
            return _for_all(term)
        case Define(name, value):
            return f"{latex(name)} := {latex(value)}"
        case Property(name, args):
            return rf"{listed(args)} \text{{ {name.removesuffix(' entries')}}}"
    return None


def _enclosed(term: Term) -> str | None:
    """The terms that bring their own brackets."""
    match term:
        case Const(name):
            return _CONSTANTS.get(name, rf"\mathrm{{{name}}}")
        case Identity(size):
            return "I" + _subscript((size,))
        case Blocks(rows):
            return _environment("pmatrix", (map(latex, row) for row in rows))
        case Cases(branches):
            otherwise = r"\text{otherwise}"
            lines = ((latex(value), otherwise if when is TRUE else latex(when)) for value, when in branches)
            return _environment("cases", lines)
        case Range(low, high):
            return rf"\{{{latex(low)}, \ldots, {latex(high)}\}}"
        case Interval(low, high):
            return f"[{latex(low)}, {latex(high)}]"
        case Finite(items):
            return rf"\{{{listed(items)}\}}"
    return None


@per_term
def printed(term: Term) -> Printed:
    """Its LaTeX, and how tightly that holds together."""
    if own := prints.of(term):
        return own(term)
    match term:
        case Num(value):
            return _number(value)
        case Sym(name, indices):
            return _named(name, indices)
        case Call():
            return _call(term)
        case Add((At(var, high, body) as upper, Mul((sign, At(_, low) as lower)))) if (
            sign is MINUS_ONE and lower is upper.but(value=low)
        ):
            name = latex(var)
            return rf"\left[{latex(body)}\right]_{{{name}={latex(low)}}}^{{{name}={latex(high)}}}", POWER
        case Add(args):
            return _sum(args)
        case Mul(args):
            return _product(args)
        case Pow():
            return _power(term)
        case Fn(name, args):
            return _function(name, args)
        case Entry(matrix, row, column):
            return _entry(matrix, (row, column))
        case Table():
            return _table(term), POWER
        case Big():
            return _big(term)
        case Limit(var, point, side, body):
            target = f"{at_level(point, ATOM)}^{side}" if side else latex(point)
            return rf"\lim_{{{latex(var)} \to {target}}} {at_level(body, OPEN)}", OPEN
        case At(var, value, body):
            if (slope := _primed(body, var)) and slope.orders:
                return printed(slope.but(args=(value,)))
            return rf"\left. {latex(body)} \right|_{{{latex(var)} = {latex(value)}}}", SUM
        case Derivative(body, by):
            return _derivative(body, by)
    if text := _enclosed(term):
        return text, ATOM
    if text := _statement(term):
        return text, STATEMENT
    if hasattr(term, "readable"):
        return printed(term.readable())
    return rf"\operatorname{{{type(term).__name__.strip('_')}}}({listed(children(term))})", POWER
