"""Derivatives that are marked on a function's name: ∂₁f, u_xx and y″, and functions without arguments."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of, unknown_call
from derivations.read.notations.matrices.products import joined_by
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import EMPTY, Node, cut_at, factors, items, scripts
from derivations.read.usage import upper_index
from derivations.terms.nodes import Call, Derivative, Sym, Term


def _differentiated(node: Node, call: Term, places: list[int]) -> Term:
    if not isinstance(call, Call) or not all(0 <= place < len(call.args) for place in places):
        raise not_understood(node)
    before = call.orders or (0,) * len(call.args)
    return call.but(orders=tuple(order + places.count(place) for place, order in enumerate(before)))


def _places(below: Node, above: Node) -> list[int]:
    digits = "".join(part.text for part in items(below)) * (
        int(above.text) if above.text in ("2", "3", "4") else not above
    )
    return [int(digit) - 1 for digit in digits] if digits.isdigit() else []


@hooks.operator(r"\partial", precedence=PARTICULAR)
def by_place(reader: Reader, node: Node) -> Term | None:
    """∂₁∂₂f(a, b). It acts on the one call that follows."""
    places, operand = list[int](), node
    while operand.kind == "operator" and operand.text == r"\partial" and (own := _places(*operand.parts[:2])):
        places, operand = places + own, operand.parts[2]
    if not places or operand.kind != "product" or operand.parts[1].text != "()":
        return None
    term = _differentiated(
        node, unknown_call(reader, operand.parts[0], argument_of(operand.parts[1])), places
    )
    if len(operand.parts) == 2:
        return term
    _, sign, rest = cut_at(operand, 2)
    return joined_by(reader, node, term, sign, reader.value(rest))


def _parameters(reader: Reader, name: str) -> list[str]:
    """The letters that a function is called with, where it is first."""
    example = items(reader.survey.called[name]) if name in reader.survey.called else ()
    return [part.text for part in example] if all(part.kind == "letter" for part in example) else []


def _marks(node: Node) -> list[str]:
    parts = factors(scripts(node)[1])
    return (
        [part.text for part in parts]
        if all(part.kind == "letter" for part in parts) and len(parts) < 5
        else []
    )


def _is_partial(reader: Reader, node: Node, variables: list[str]) -> bool:
    """A subscript names variables of the function, and the text gives that name no meaning of its own."""
    survey, marks = reader.survey, _marks(node)
    is_own = scripts(node)[0].text + "_" in survey.functions | survey.declared
    is_counted = any(mark in survey.dummies | survey.integers or mark in reader.bound for mark in marks)
    return bool(marks) and set(marks) <= set(variables) and not is_own and not is_counted


@hooks.applied(precedence=PARTICULAR)
def subscripted_call(reader: Reader, letter: Node, rest: list[Node], _gap: str) -> Term | None:
    """f_x(a, b), where f has several arguments."""
    if (
        letter.kind != "script"
        or not reader.context.premises_are_complete
        or scripts(rest[0])[0].text != "()"
    ):
        return None
    base, _, above = letter.parts
    count, survey = len(items(argument_of(rest[0]))), reader.survey
    if count < 2 or base.text not in survey.called or len(items(survey.called[base.text])) != count:
        return None
    variables = _parameters(reader, base.text)
    if not _is_partial(reader, letter, variables):
        variables = list("xyz"[:count])
    if letter.text or not _is_partial(reader, letter, variables):
        return None
    call = unknown_call(reader, base, argument_of(rest[0]))
    term = _differentiated(letter, call, [variables.index(mark) for mark in _marks(letter)])
    return after_bracket(reader, rest[0], raised(reader, letter, term, above))


def _independent(reader: Reader, name: str) -> list[str]:
    """The variables of a letter that the text calls, or defines by an expression."""
    survey = reader.survey
    if name in survey.called:
        return _parameters(reader, name) if name in survey.functions or name not in survey.values else []
    return [
        var
        for var in ("x", "t", "y", "z", "r", r"\theta")
        if name in survey.defined and var in survey.values and var not in survey.defined
    ]


def _primes(node: Node) -> tuple[int, Node]:
    """The order of y″ or y⁽⁴⁾, and the superscript that is left."""
    above = scripts(node)[2]
    if (order := upper_index(above)) and order.text in tuple("23456") and not node.text:
        return int(order.text), EMPTY
    return len(node.text) if node.kind == "script" else 0, above


def _differentiated_by(reader: Reader, node: Node, variables: list[str]) -> list[str] | None:
    """What the scripts of a function's name list, or None if they make another name."""
    survey, (base, below, _), (primes, _) = reader.survey, scripts(node), _primes(node)
    if below:
        return _marks(node) if not primes and _is_partial(reader, node, variables) else None
    if not primes:
        return [] if base.text in survey.functions else None
    is_name = base.text + "'" * primes in survey.marked.get("defined with a prime", ())
    return None if is_name or len(variables) > 1 or survey.primes_transpose else variables * primes


@hooks.letter(precedence=PARTICULAR)
def without_arguments(reader: Reader, node: Node) -> Term | None:
    """After y(x) := … or y := …, the letter stands for the function, and y″ and y_xx for its derivatives."""
    survey, base = reader.survey, scripts(node)[0]
    example = survey.called.get(base.text)
    may_be_function = example or (node is not base and base.text in survey.defined)
    if not may_be_function or not reader.context.premises_are_complete:
        return None
    if base.text in reader.bound or base.text in survey.axes or not (own := _independent(reader, base.text)):
        return None
    is_marked = scripts(node)[2].text in ("*", r"\star")  # f* is the least value, and no function
    if is_marked or (variables := _differentiated_by(reader, node, own)) is None:
        return None
    term = unknown_call(reader, base, example) if example else Sym(base.text)
    for var in variables:
        term = Derivative(term, Sym(var))
    if variables and not example:
        reader.conditions.append(f"${spelled(node)}$ is a derivative")
    return raised(reader, node, term, _primes(node)[1])


@hooks.declaration(":=")
def note_primed(survey: Survey, subject: Node, _relation: str, _value: Node) -> None:
    if subject.kind == "script":
        survey.marked["defined with a prime"].add(subject.parts[0].text + subject.text)
