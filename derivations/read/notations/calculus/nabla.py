"""grad, div, curl and the Laplacian. In two or three dimensions they are written out in coordinates."""

from collections.abc import Callable

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.fields import (
    ALONG,
    AXES,
    CURL,
    DIV,
    UNDER_NABLA,
    column,
    coordinates,
    field_dimensions,
    has_own_meaning,
    is_position,
    is_spatial,
)
from derivations.read.notations.calculus.maps import dimensions_of, is_on_space
from derivations.read.notations.matrices.products import is_column, joined_by
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import EMPTY, Node, core, cut_at, is_bold, is_bracket, letters, scripts
from derivations.read.tex.tokens import Token
from derivations.read.usage import head
from derivations.terms.build import ONE, add, fn, mul, num, sub
from derivations.terms.claim import Option
from derivations.terms.fields.calculus import Field
from derivations.terms.nodes import Blocks, Call, Derivative, Entry, Sym, Term
from derivations.terms.traverse import free_symbols, sort_key, subterms

_WORDS = {r"\mathrm{div}": DIV, r"\mathrm{curl}": CURL, r"\mathrm{rot}": CURL, r"\mathrm{grad}": ""}
_LAPLACIAN = r"\Delta"


@respelling(r"\nabla", *_WORDS)
def one_operator(tokens: list[Token]) -> list[Token]:
    """∇·F and div F become ∇^{·} F, and (A·∇) F becomes ∇^{*}_{A} F."""
    found: list[Token] = []
    rest = list(tokens)
    while rest:
        token, before, after = rest.pop(0), [own.text for own in found[-3:]], [own.text for own in rest[:2]]
        spelling = [token.text]
        if token.text == r"\nabla" and before[-2:] == [r"\vec", "{"] and after[:1] == ["}"]:
            del found[-2:], rest[0]
            rest.insert(0, token)
            continue
        if token.text == r"\nabla" and before[-1:] == [r"\vec"]:
            del found[-1]
        if token.text in _WORDS and after and after[0] not in ("=", "_", "^", "}", ")"):
            spelling = [r"\nabla", *(("^", _WORDS[token.text]) if _WORDS[token.text] else ())]
        elif token.text == r"\nabla" and after and after[0] in (DIV, CURL):
            spelling = [r"\nabla", "^", rest.pop(0).text]
        elif (
            token.text == r"\nabla"
            and after[:1] == [")"]
            and before[-1:] == [r"\cdot"]
            and "(" in (texts := [t.text for t in found])
        ):
            start = len(texts) - 1 - texts[::-1].index("(")
            spelling = [r"\nabla", "^", ALONG, "_", "{", *texts[start + 1 : -1], "}"]
            del found[start:], rest[0]
        found += [token._replace(text=text) for text in spelling]
    return found


@hooks.compound(r"\Delta", precedence=PARTICULAR)
def laplacian_sign(reader: Reader, part: Node, following: Node) -> Node | None:
    """Δ before a declared field, or before a letter that a claim defines in coordinates."""
    survey = reader.survey
    if part.kind != "letter" or not (following.kind == "letter" or is_bracket(following)):
        return None
    if reader.context.premises_are_complete and following.text in survey.defined and _has_axes(survey):
        options = Option("Laplacian", r"$\Delta$ is the Laplacian"), Option("change", r"$\Delta$ is a change")
        is_laplacian = reader.choose(r"\Delta", *options) == "Laplacian"
    else:
        is_laplacian = any(
            dimensions_of(survey, n) and field_dimensions(survey, n) for n in letters(following)
        )
    parts = EMPTY, Node("sign", _LAPLACIAN), following
    return Node("operator", r"\nabla", parts, (), part.start, following.end) if is_laplacian else None


def _has_axes(survey: Survey) -> bool:
    return len(survey.values.intersection(AXES) - survey.axes.keys() - survey.defined) > 1


def _calls_of_one_letter(term: Term) -> list[Call]:
    calls = (part for part in subterms(term) if isinstance(part, Call))
    return [call for call in calls if len(call.args) == 1 and isinstance(call.args[0], Sym)]


def _points(survey: Survey, term: Term) -> set[Term]:
    """The vectors that may be the position in `term`."""
    vectors = (var for var in free_symbols(term) if survey.axes.get(var.name) == 1 or is_bold(var.name))
    calls = (call for call in _calls_of_one_letter(term) if is_on_space(survey, call.name.partition("(")[0]))
    return {var for var in vectors if core(var.name) in ("x", "r")} | {call.args[0] for call in calls}


def _is_cartesian(survey: Survey, term: Term, is_plain: bool) -> bool:
    """Whether `term` is a function of x, y and z. A plain ∇ needs more evidence than div or curl."""
    if not any(var.name in AXES or var.name in survey.defined for var in free_symbols(term)):
        return False
    if not survey.values.isdisjoint({"r", r"\theta", r"\rho"} - survey.defined) and not is_position(
        survey, "r"
    ):
        return False
    if is_plain and not _has_axes(survey) and "r" not in survey.marked.get(UNDER_NABLA, ()):
        return False
    is_gradient = is_plain and len({call.args for call in _calls_of_one_letter(term)}) == 1
    has_other_variable = is_gradient or bool(survey.gradients_by - {""})
    return is_spatial(survey) or (survey.context.premises_are_complete and not has_other_variable)


def _variables(survey: Survey, mark: str, term: Term) -> list[Term] | None:
    """The coordinates, or the one vector, of which the operand is a function, if it is one in space."""
    is_plain = mark in ("", "2")
    if any(isinstance(part, Field) for part in subterms(term)):
        return coordinates(survey)
    if not (points := _points(survey, term)):
        return coordinates(survey) if _is_cartesian(survey, term, is_plain) else None
    is_implicit = any(call.is_implicit and call.args[0] in points for call in _calls_of_one_letter(term))
    is_own = is_implicit or not is_plain or (mark and is_spatial(survey))
    return [*points] if len(points) == 1 and is_own else None


def _constants(survey: Survey, term: Term, variables: list[Term]) -> list[str]:
    """Any other letter might have been meant as a field."""
    others = sorted(free_symbols(term).difference(variables, [Sym("t")]), key=sort_key)
    return [f"${var.name}$ is the same everywhere" for var in others if not has_own_meaning(survey, var.name)]


def _of_vector(reader: Reader, node: Node, term: Term, x: Term) -> Term:
    """In any dimension, by the gradient and the Jacobian. Only the curl needs three."""
    match node.parts[1].text:
        case "":
            return Derivative(term, x)
        case r"\cdot":
            return fn("tr", Derivative(term, x))
        case "2" | r"\Delta":
            hessian = Derivative(Derivative(term, x), x)
            options = (
                Option("trace", r"$\nabla^2$ is the Laplacian"),
                Option("matrix", r"$\nabla^2$ is the Hessian"),
            )
            is_trace = (
                node.parts[1].text != "2"
                or is_spatial(reader.survey)
                or reader.choose("nabla squared", *options) == "trace"
            )
            return fn("tr", hessian) if is_trace else hessian
    return _in_coordinates(reader, node, term, [Entry(x, num(place), ONE) for place in (1, 2, 3)])


def _in_coordinates(reader: Reader, node: Node, term: Term, axes: list[Term]) -> Term:
    mark, is_vector = node.parts[1].text, is_column(reader, [term])

    def component(vector: Term, place: int) -> Term:
        is_listed = isinstance(vector, Blocks) and len(vector.rows) == len(axes)
        return vector.fields[0][place][0] if is_listed else Entry(vector, num(place + 1), ONE)

    def slope(place: int, axis: int) -> Term:
        own = component(term, place)
        if isinstance(own, Field) and not own.orders:
            return own.but(orders=tuple(int(argument is axes[axis]) for argument in own.args))
        return Derivative(own, axes[axis])

    def each(operator: Callable[[Term], Term]) -> Term:
        return (
            column([operator(component(term, k)) for k in range(len(axes))]) if is_vector else operator(term)
        )

    if mark == "" and not is_vector:
        return column([Derivative(term, axis) for axis in axes])
    if mark == DIV:
        return add(*(slope(k, k) for k in range(len(axes))))
    if mark == CURL and len(axes) == 3:
        return column([sub(slope(j, i), slope(i, j)) for i, j in ((1, 2), (2, 0), (0, 1))])
    if mark in ("2", _LAPLACIAN):
        return each(lambda part: add(*(Derivative(Derivative(part, axis), axis) for axis in axes)))
    if mark != ALONG:
        raise not_understood(node)
    along = reader.value(node.parts[0])
    return each(
        lambda part: add(*(mul(component(along, k), Derivative(part, x)) for k, x in enumerate(axes)))
    )


def _end_of_operand(survey: Survey, operand: Node) -> int:
    """The operator takes one factor or call, with any coefficient before it."""
    for place, (part, op, after) in enumerate(
        zip(operand.parts, operand.ops, operand.parts[1:], strict=False), 1
    ):
        is_call = part.text in survey.called and is_bracket(scripts(after)[0])
        is_coefficient = head(part) and not is_bold(head(part)) and not op and after.kind == "letter"
        if letters(part) and not is_call and not is_coefficient:
            return place
    return len(operand.parts)


@hooks.operator(r"\nabla", precedence=PARTICULAR)
def nabla(reader: Reader, node: Node) -> Term | None:
    survey, (below, above, operand) = reader.survey, node.parts
    if below and above.text != ALONG:
        return None
    end = _end_of_operand(survey, operand) if operand.kind == "product" else len(operand.parts)
    inside, sign, outside = cut_at(operand, end) if end < len(operand.parts) else (operand, "", EMPTY)
    if not (variables := _variables(survey, above.text, reader.aside().value(inside))):
        if above.text in (DIV, CURL, ALONG, _LAPLACIAN):
            raise not_understood(node)
        return None
    term = reader.value(inside)
    reader.conditions += _constants(survey, term, variables)
    if len(variables) == 1:
        term = _of_vector(reader, node, term, *variables)
    else:
        term = _in_coordinates(reader, node, term, variables)
    if not outside:
        return term
    rest = reader.value(outside)
    if sign == CURL and is_column(reader, [term]) and is_column(reader, [rest]):
        return drafts.cross(term, rest)
    return joined_by(reader, node, term, sign, rest)
