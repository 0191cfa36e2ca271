"""The imaginary unit, the complex plane, and real and imaginary parts."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.complex_letters import complexity
from derivations.read.conventions.complex_marks import PARTS, PLANE, UNITS, phase_units
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.statements.membership import extent_and_mark, in_array_space, note_member
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.atoms import PLUS_MINUS, STOPS
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, letters, scripts
from derivations.read.tex.tokens import Token
from derivations.read.usage import head, value_letters
from derivations.terms.build import HALF, ONE, TRUE, ZERO, all_of, fn, mul, num, power
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.complex_numbers import UNIT
from derivations.terms.nodes import Member, Num, Rel, Term
from derivations.terms.shapes import dimension

_LINE = r"\mathbb{R}"


def _values(reader: Reader) -> set[str]:
    """The letters outside subscripts that no sum binds."""
    sides = (side for node in reader.nodes() if node.kind in ("sum", "product") for side in node.parts)
    return {side.text for side in sides if side.kind == "letter"} - reader.survey.dummies | (
        set() if reader.context.letters_are_reused else complexity(reader.survey).stated
    )


def _weight(reader: Reader, unit: str) -> Weight | None:
    """How much speaks for the imaginary unit. None if the letter has another use here."""
    survey, found = reader.survey, complexity(reader.survey)
    others = found.units - {unit}
    if unit in found.units and others and not others.isdisjoint(_values(reader)):
        raise UnsupportedError("two imaginary units, as of quaternions, are not understood")
    if unit in found.stated:
        return Weight.STATED
    nodes = [*reader.nodes()] if unit in survey.marked["subscript"] or found.is_page else []
    is_index = any(unit in letters(scripts(part)[1]) for part in nodes if part.kind == "script")
    is_counter = unit in survey.marked["subscript"] | survey.dummies | survey.sizes | survey.integers
    if unit in survey.declared | survey.defined | survey.variables or (is_counter and not found.is_page):
        return None
    if unit in found.units and (not is_counter or any(unit in phase_units(part) for part in nodes)):
        return Weight.STATED
    if is_index:
        return None
    if others:
        return Weight.NONE if not found.is_page or is_counter else Weight.REMOTE
    return Weight.PLAUSIBLE if unit in found.units else Weight.NONE if is_counter else Weight.REMOTE


@hooks.letter(*UNITS)
def imaginary_unit(reader: Reader, node: Node) -> Term | None:
    base, below, above = scripts(node)
    unit = base.text
    if below or (node is not base and node.text) or unit in reader.bound:
        return None
    if (weight := _weight(reader, unit)) is None:
        return None
    options = (
        Option("imaginary", f"${unit}$ is the imaginary unit", weight),
        Option("real", f"${unit}$ is real"),
    )
    if reader.choose(unit, *options) == "real":
        return None
    return fn("conjugate", UNIT) if above.text == "*" else raised(reader, node, UNIT, above)


@hooks.letter("z", precedence=PARTICULAR)
def note_undeclared(reader: Reader, node: Node) -> None:
    """The sort is given once the shapes are known, by the option that is taken here."""
    if complexity(reader.survey).may_be_complex("z"):
        reader.choose("z", Option("complex", "$z$ is complex"), Option("real", "$z$ is real"))


@hooks.command(r"\sqrt", precedence=PARTICULAR)
def root_of_negative(reader: Reader, node: Node) -> Term | None:
    inside, *degree = node.parts
    if degree or "-" not in inside.ops or letters(inside) or not complexity(reader.survey).is_present:
        return None
    if not isinstance(value := dimension(reader.value(inside)), Num) or value.value >= 0:
        return None
    if reader.context.follows_customs:
        reader.doubt("the root of a negative number is read as the principal one")
    return UNIT if value.value == -1 else mul(UNIT, power(num(-value.value), HALF.value))


@respelling(*PARTS)
def without_operand(tokens: list[Token]) -> list[Token]:
    r"""With nothing to act on, \Re is the real line and Re is Reynolds's number."""
    texts = ["", *(token.text for token in tokens), ""]

    def spelling(before: str, word: str, after: str) -> str:
        if word not in PARTS:
            return word
        if before in (r"\in", r"\to", ":") and word == PARTS[0]:
            return _LINE
        is_alone = after in STOPS - {"|"} or after in PLUS_MINUS or after == "_" or after.startswith(r"\text")
        return word.replace("mathrm", "mathit") if is_alone else word

    return [token._replace(text=spelling(*texts[k : k + 3])) for k, token in enumerate(tokens)]


@hooks.function("Re", "Im", "arg", "Arg")
def part(reader: Reader, node: Node, name: str, argument: Term) -> Term | None:
    found = complexity(reader.survey)
    if not found.is_present or found.is_vague(node.parts[2]):
        return None
    return fn("arg" if name == "Arg" else name, argument)


def _over_reals(space: Node) -> Node:
    line = scripts(space)[0]._replace(text=_LINE)
    return space._replace(parts=(line, *space.parts[1:])) if space.kind == "script" else line


@hooks.declaration(r"\in")
def note_complex_array(survey: Survey, subject: Node, relation: str, space: Node) -> None:
    if scripts(space)[0].text == PLANE and space.kind == "script":
        real = {kind: set(survey.marked[kind]) for kind in ("real", "real array")}
        note_member(survey, subject, relation, _over_reals(space))
        survey.marked |= real


@hooks.declaration("=", ":=")
def note_root_of_unity(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    """The N of W_N = exp(-2πj/N) is an index, so that W_{N/2} is of the same family."""
    order = scripts(subject)[1]
    if order.kind == "letter" and phase_units(value) and order.text in value_letters(value):
        survey.integers.add(order.text)
        survey.sizes.add(order.text)


@hooks.membership(PLANE, "")
def in_plane(reader: Reader, element: Term, space: Node) -> Term | None:
    """The shape is declared here, and the sort is given with those of all other letters."""
    if space.ops == (r"\setminus",) and space.parts[0].text == PLANE and space.parts[1].text == r"\{\}":
        left_out = space.parts[1].parts[0]
        points = left_out.parts if left_out.kind == "list" else (left_out,)
        return all_of(_scalar(element), *(Rel("!=", element, reader.value(point)) for point in points))
    if scripts(space)[0].text != PLANE:
        return None
    extent, mark = extent_and_mark(space)
    if mark:
        return all_of(_scalar(element), Rel("!=", element, ZERO)) if mark.text in ("*", r"\times") else None
    return in_array_space(reader, element, _over_reals(space)) if extent else _scalar(element)


def _scalar(element: Term) -> Term:
    return Member(element, drafts.space(ONE, ONE))


@hooks.relation(r"\in", precedence=PARTICULAR)
def on_real_axis(reader: Reader, left: Node, _op: str, space: Node) -> Term | None:
    """That something complex is real is a statement, and no declaration."""
    found = complexity(reader.survey)
    if space.text != _LINE or not found.is_present or not found.holds_complex(left):
        return None
    return Rel("=", fn("Im", reader.value(left)), ZERO)


@hooks.words("complex")
def complex_in_words(_: Reader, _subjects: Sequence[Node], _phrase: str) -> Term:
    return TRUE


@hooks.words("imaginary unit", "the imaginary unit")
def unit_in_words(_: Reader, _subjects: Sequence[Node], _phrase: str) -> Term:
    return TRUE


@hooks.clause(":", precedence=PARTICULAR)
def complex_valued(_: Reader, parts: list[Node], ops: list[str]) -> Taken | None:
    """f : ℝ → ℂ."""
    is_map = len(parts) > 1 and head(parts[0]) and ops[0] == ":" and parts[1].ops == (r"\to",)
    is_scalar = is_map and parts[1].parts[1].text == PLANE and parts[1].parts[0].kind != "script"
    return Taken(TRUE, 2) if is_scalar else None
