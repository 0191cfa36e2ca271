"""Letters that stand for fields in space, written without their arguments, and for the position."""

from itertools import pairwise

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.calculus.maps import dimensions_of, is_on_space, position
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.kinds import Kinds
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, core, is_bold, is_bracket, is_capital, letters, scripts
from derivations.read.usage import is_usual_function
from derivations.terms.build import HALF, add, power
from derivations.terms.fields.calculus import Field
from derivations.terms.nodes import Blocks, Call, Sym, Term
from derivations.terms.traverse import families

AXES = ("x", "y", "z")
DIV, CURL, ALONG = r"\cdot", r"\times", "*"
"""The superscripts with which these operators are spelled as a ∇."""

UNDER_NABLA = "under nabla"
_SPATIAL, _OPERANDS, _APPLIED = "div or curl", "operands of nabla", "before a bracket"
_POSITIONS = ("r", r"\mathbf{r}", r"\vec{r}")


@hooks.usage(r"\nabla")
def note_operator(survey: Survey, node: Node) -> None:
    if node.kind != "operator":
        return
    below, above, operand = node.parts
    if above.text in (DIV, CURL, ALONG):
        survey.marked[_SPATIAL].add(above.text)
    if not below or above.text == ALONG:
        survey.marked[_OPERANDS].add(operand.parts[0].text if operand.kind == "product" else operand.text)
        survey.marked[UNDER_NABLA].update(letters(node))


@hooks.usage(r"\Delta")
def note_laplacian(survey: Survey, _: Node) -> None:
    if any(is_on_space(survey, name) for name in survey.functions):
        survey.marked[UNDER_NABLA].add(r"\Delta")


@hooks.usage("")
def note_applied(survey: Survey, node: Node) -> None:
    if node.kind == "product" and survey.functions:
        brackets = ((a, scripts(b)[0]) for a, b in pairwise(node.parts) if scripts(b)[0].text == "()")
        survey.marked[_APPLIED].update(a.text for a, b in brackets if b.parts[0].text != r"\nabla")


@hooks.declaration("constant", "is constant", "are constant")
def note_constant(survey: Survey, subject: Node, _words: str, _rest: Node) -> None:
    survey.marked["constant"].add(subject.text)


def is_spatial(survey: Survey) -> bool:
    """Whether the text takes a div or a curl."""
    return _SPATIAL in survey.marked


def has_own_meaning(survey: Survey, name: str) -> bool:
    """A page has equations for its fields, so there a letter on the left of one is still a field."""
    is_defined = survey.context.premises_are_complete and name in survey.defined
    return is_defined or name in survey.declared or name in survey.marked["constant"]


def field_dimensions(survey: Survey, name: str) -> tuple[str, str] | None:
    """Those of a letter that stands for a field: one that is declared, or that div or curl show to be one."""
    if UNDER_NABLA not in survey.marked or name in survey.called or name in survey.axes:
        return None
    if name in survey.marked[_APPLIED] and name not in survey.values:
        return None
    if found := dimensions_of(survey, name):
        return found if survey.context.premises_are_complete or is_spatial(survey) else None
    if not is_spatial(survey) or has_own_meaning(survey, name) or core(name) in ("r", *AXES):
        return None
    is_named = is_usual_function(name) or core(name) in ("u", "v") or (is_bold(name) and is_capital(name))
    is_field = name in survey.marked[_OPERANDS] or (is_named and name in survey.marked[UNDER_NABLA])
    return ("3", "3" if is_bold(name) else "1") if is_field else None


def _is_in_the_plane(survey: Survey) -> bool:
    if sizes := {found[0] for name in survey.functions if (found := dimensions_of(survey, name))}:
        return sizes == {"2"}
    if survey.letters.intersection(AXES) != {"x", "y"} or CURL in survey.marked.get(_SPATIAL, ()):
        return False
    return not any(field_dimensions(survey, name) or core(name) == "r" for name in survey.letters)


def coordinates(survey: Survey) -> list[Term]:
    return [Sym(axis) for axis in AXES[: 2 if _is_in_the_plane(survey) else 3]]


def column(entries: list[Term]) -> Term:
    return Blocks(tuple((entry,) for entry in entries))


def _scalar_field(survey: Survey, name: str) -> Field:
    return Field(name, (*coordinates(survey), *[Sym("t")] * ("t" in survey.differentiated_by)))


def _field(survey: Survey, name: str) -> Term | None:
    match field_dimensions(survey, name):
        case ("2" | "3", "1"):
            return _scalar_field(survey, name)
        case ("2" | "3", "2" | "3" as count):
            return column([_scalar_field(survey, f"{name}_{{{axis}}}") for axis in AXES[: int(count)]])
        case (domain, _):
            return Call(name, (position(domain),))
    return None


def _component(survey: Survey, name: str, axis: str) -> Term | None:
    """The F_x of a bold F."""
    wholes = (own for own in sorted(survey.letters) if is_bold(own) and core(own) == core(name))
    whole = next((own for own in wholes if field_dimensions(survey, own) == ("3", "3")), None)
    return _scalar_field(survey, f"{whole}_{{{axis}}}") if whole and axis in AXES else None


def is_position(survey: Survey, name: str) -> bool:
    """A bold r is the position, and r its length, if ∇ acts on one and the text has no other use for it."""
    if name not in _POSITIONS or survey.marked.get(UNDER_NABLA, set()).isdisjoint(_POSITIONS):
        return False
    uses = survey.defined, survey.declared, survey.called, survey.variables, survey.gradients_by
    is_meant = is_spatial(survey) or (survey.context.premises_are_complete and not survey.called)
    return is_meant and r"\theta" not in survey.letters and not any(name in own for own in uses)


def _position(reader: Reader, name: str) -> Term:
    axes, meaning = coordinates(reader.survey), "position" if is_bold(name) else "distance from the origin"
    reader.conditions.append(f"${name}$ is the {meaning} in space")
    return column(axes) if is_bold(name) else power(add(*(power(axis, 2) for axis in axes)), HALF.value)


@hooks.letter(precedence=PARTICULAR)
def field(reader: Reader, node: Node) -> Term | None:
    survey, (base, below, above) = reader.survey, scripts(node)
    if UNDER_NABLA not in survey.marked or (node is not base and node.text):
        return None
    if below:
        term = _component(survey, base.text, below.text)
    else:
        term = _position(reader, base.text) if is_position(survey, base.text) else _field(survey, base.text)
    if isinstance(term, Blocks) and above.text == "2":
        return drafts.inner(term, term)
    return term and raised(reader, node, term, above)


@hooks.factors(precedence=PARTICULAR)
def as_factor(reader: Reader, first: Node, rest: list[Node], _gap: str) -> hooks.Taken | None:
    """A field before a bracket is not called."""
    is_field = first.kind == "letter" and is_bracket(rest[0]) and field_dimensions(reader.survey, first.text)
    return hooks.Taken(reader.value(first), 1) if is_field else None


@shape_hooks.evidence("Field")
def note_scalar(kinds: Kinds, term: Field) -> None:
    for key in families(term):
        kinds.declare(key, None)
