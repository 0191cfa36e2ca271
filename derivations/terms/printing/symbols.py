"""Letters, entries and calls."""

import re

from derivations.terms.build import (
    ONE,
)
from derivations.terms.names import outermost, unbraced
from derivations.terms.nodes import (
    Call,
    Const,
    Entry,
    Identity,
    Sym,
    Term,
)
from derivations.terms.printing.levels import (
    ATOM,
    OPEN,
    POWER,
    PRODUCT,
    SUM,
    Printed,
    by_class,
    fenced,
    latex,
    script,
)

_CONSTANTS = {"pi": r"\pi", "infinity": r"\infty", "integers": r"\mathbb{Z}", "reals": r"\mathbb{R}"}
_HOLE = re.compile(r"#(\d+)")
_ENTRY = re.compile(r"\{?(\\?[A-Za-z]+)_\{(#\d+(?:,#\d+)+)\}\}?")
_ONE_SYMBOL = re.compile(r"[A-Za-z0-9]|\\[A-Za-z]+")


def array_name(entry: Sym) -> str:
    """The whole array that `entry` belongs to."""
    return _HOLE.sub(r"\\cdot", entry.name)


def subscript(indices: tuple[Term, ...]) -> str:
    texts = [latex(index) for index in indices]
    if all(_ONE_SYMBOL.fullmatch(text) and not text.isdigit() for text in texts):
        return "_" + script((" " if any(len(text) > 1 for text in texts) else "").join(texts))
    return "_" + script(",".join(texts))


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
    if (entry := _ENTRY.fullmatch(inner)) and max(places := [int(n) for n in _HOLE.findall(entry[2])]) <= len(
        args
    ):
        return entry[1] + subscript(tuple(args[place - 1] for place in places)), ATOM
    outer = outermost(text := _filled(inner, args))
    if re.search("^-| [-+] ", outer):
        return text, SUM
    if re.search(r"\\(sum|prod|int|lim)", outer) or text.startswith(r"\frac{\partial}"):
        return text, OPEN
    return text, PRODUCT if " " in outer else POWER if re.search(r"[\^']|\\frac", outer) else ATOM


@by_class.register(Sym)
def _named(term: Sym) -> Printed:
    name, indices = term.name, term.indices
    if ("#" in name or not indices) and (formula := _formula(name, indices)):
        return formula
    if "#" in name or not indices:
        text = _filled(name, indices)
    else:
        text = (f"{{{name}}}" if "_" in name else name) + subscript(indices)
    return text, POWER if "^" in name or name.endswith("'") else ATOM


@by_class.register(Call)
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


@by_class.register(Entry)
def _entry(term: Entry) -> Printed:
    matrix = term.matrix
    indices: tuple[Term, ...] = term.row, term.column
    is_letter = isinstance(matrix, Sym) and not matrix.indices and not re.search("[_^]", matrix.name)
    shape = getattr(matrix, "shape", None)
    if indices[1] is ONE and (shape is None or shape[1] is ONE):
        indices = indices[:1]
    # With a subscript, a bold letter would be read as one of several vectors.
    if is_letter and (bold := re.fullmatch(r"\\mathbf\{([a-z])\}", latex(matrix))):
        return bold[1] + subscript(indices), ATOM
    return (latex(matrix) if is_letter else fenced(latex(matrix))) + subscript(indices), ATOM


@by_class.register(Const)
def _constant(term: Const) -> Printed:
    return _CONSTANTS.get(term.name, rf"\mathrm{{{term.name}}}"), ATOM


@by_class.register(Identity)
def _identity(term: Identity) -> Printed:
    return "I" + subscript((term.size,)), ATOM
