"""Fields in space, with grad, div, curl and the Laplacian, which are written out in Cartesian coordinates."""

from collections.abc import Callable

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.calculus.maps import dimensions_of, position
from derivations.read.notations.matrices.products import is_column, joined_by
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.kinds import Kinds
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    core,
    cut_at,
    is_bold,
    is_bracket,
    is_capital,
    letters,
    scripts,
)
from derivations.read.tex.tokens import Token
from derivations.read.usage import head, is_usual_function
from derivations.terms.build import HALF, ONE, add, fn, mul, num, power, sub
from derivations.terms.claim import Option
from derivations.terms.fields.calculus import Field
from derivations.terms.nodes import Blocks, Call, Derivative, Entry, Sym, Term
from derivations.terms.traverse import family, free_symbols, subterms

_WORDS = {
    r"\mathrm{div}": r"\cdot",
    r"\mathrm{curl}": r"\times",
    r"\mathrm{rot}": r"\times",
    r"\mathrm{grad}": "",
}
_MARKS = (r"\cdot", r"\times")
_AXES = ("x", "y", "z")
_SPATIAL, _OPERANDS, _INSIDE = "div or curl", "operands of nabla", "under nabla"
_APPLIED = "before a bracket"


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
        elif token.text == r"\nabla" and after and after[0] in _MARKS:
            spelling = [r"\nabla", "^", rest.pop(0).text]
        elif (
            token.text == r"\nabla"
            and after[:1] == [")"]
            and before[-1:] == [r"\cdot"]
            and "(" in (texts := [t.text for t in found])
        ):
            start = len(texts) - 1 - texts[::-1].index("(")
            spelling = [r"\nabla", "^", "*", "_", "{", *texts[start + 1 : -1], "}"]
            del found[start:], rest[0]
        found += [token._replace(text=text) for text in spelling]
    return found


@hooks.usage(r"\nabla")
def note_operator(survey: Survey, node: Node) -> None:
    if node.kind != "operator":
        return
    below, above, operand = node.parts
    if above.text in (*_MARKS, "*"):
        survey.marked[_SPATIAL].add(above.text)
    if not below or above.text == "*":
        survey.marked[_OPERANDS].add(operand.parts[0].text if operand.kind == "product" else operand.text)
        survey.marked[_INSIDE].update(letters(node))


@hooks.usage("")
def note_applied(survey: Survey, node: Node) -> None:
    if node.kind == "product" and survey.functions:
        pairs = zip(node.parts, node.parts[1:], strict=False)
        brackets = ((a, scripts(b)[0]) for a, b in pairs if scripts(b)[0].text == "()")
        survey.marked[_APPLIED].update(a.text for a, b in brackets if b.parts[0].text != r"\nabla")


def _is_spatial(survey: Survey) -> bool:
    return _SPATIAL in survey.marked


def _dimensions(survey: Survey, name: str) -> tuple[str, str] | None:
    """Those of a letter that stands for a field: one that is declared, or that div or curl show to be one."""
    if _INSIDE not in survey.marked or name in survey.called or name in survey.axes:
        return None
    if name in survey.marked[_APPLIED] and name not in survey.values:
        return None
    if found := dimensions_of(survey, name):
        return found if survey.context.premises_are_complete or _is_spatial(survey) else None
    is_own = name in (
        survey.defined | survey.declared if survey.context.premises_are_complete else survey.declared
    )
    is_named = is_usual_function(name) or core(name) in ("u", "v") or (is_bold(name) and is_capital(name))
    is_field = name in survey.marked[_OPERANDS] or (is_named and name in survey.marked[_INSIDE])
    if (
        not is_field
        or is_own
        or not _is_spatial(survey)
        or core(name) in ("r", *_AXES)
        or name in survey.marked["constant"]
    ):
        return None
    return "3", "3" if is_bold(name) else "1"


@hooks.declaration("constant", "is constant", "are constant")
def note_constant(survey: Survey, subject: Node, _words: str, _rest: Node) -> None:
    survey.marked["constant"].add(subject.text)


def _coordinates(survey: Survey) -> tuple[Sym, ...]:
    """x, y and z, or only the first two in the plane."""
    sizes = {found[0] for name in survey.functions if (found := dimensions_of(survey, name))}
    is_explicit = (
        {"x", "y"} <= survey.letters
        and "z" not in survey.letters
        and r"\times" not in survey.marked.get(_SPATIAL, ())
    )
    is_plane = sizes == {"2"} or (
        not sizes
        and is_explicit
        and not any(_dimensions(survey, name) or core(name) == "r" for name in survey.letters)
    )
    return tuple(map(Sym, _AXES[: 2 if is_plane else 3]))


def _column(entries: list[Term]) -> Term:
    return Blocks(tuple((entry,) for entry in entries))


@hooks.letter(precedence=PARTICULAR)
def field(reader: Reader, node: Node) -> Term | None:
    survey, (base, below, above) = reader.survey, scripts(node)
    if _INSIDE not in survey.marked or (node is not base and node.text):
        return None
    term = _position(reader, base.text) if not below else None
    if term is None and (sizes := _dimensions(survey, base.text)) and not below:
        term = _field(survey, base.text, *sizes)
    elif below.text in _AXES and (
        whole := next(
            (
                n
                for n in sorted(survey.letters)
                if is_bold(n) and core(n) == core(base.text) and _dimensions(survey, n) == ("3", "3")
            ),
            None,
        )
    ):
        term = Entry(_field(survey, whole, "3", "3"), num(_AXES.index(below.text) + 1), ONE)
    if term and above.text == "2" and isinstance(term, Blocks):
        return drafts.inner(term, term)
    return term and raised(reader, node, term, above)


@hooks.factors(precedence=PARTICULAR)
def as_factor(reader: Reader, first: Node, rest: list[Node], _gap: str) -> hooks.Taken | None:
    """A field before a bracket is not called."""
    is_field = first.kind == "letter" and is_bracket(rest[0]) and _dimensions(reader.survey, first.text)
    return hooks.Taken(reader.value(first), 1) if is_field else None


def _field(survey: Survey, name: str, domain: str, codomain: str) -> Term:
    time = (Sym("t"),) * ("t" in survey.differentiated_by)
    if domain not in ("2", "3") or codomain not in ("1", "2", "3"):
        return Call(name, (position(domain),))
    arguments = (*_coordinates(survey), *time)
    if codomain == "1":
        return Field(name, arguments)
    return _column([Field(f"{name}_{{{axis}}}", arguments) for axis in _AXES[: int(codomain)]])


def _position(reader: Reader, name: str) -> Term | None:
    """A bold r is the position, and r its length, in a text that takes div or curl or the Laplacian of r."""
    survey = reader.survey
    is_taken = any(
        name in own
        for own in (survey.defined, survey.declared, survey.called, survey.variables, survey.gradients_by)
    )
    if (
        name not in ("r", r"\mathbf{r}", r"\vec{r}")
        or is_taken
        or r"\theta" in survey.letters
        or survey.marked[_INSIDE].isdisjoint(("r", r"\mathbf{r}", r"\vec{r}"))
    ):
        return None
    if not _is_spatial(survey) and (not survey.context.premises_are_complete or survey.called):
        return None
    axes = _coordinates(survey)
    reader.conditions.append(
        f"${name}$ is the " + ("position in space" if is_bold(name) else "distance from the origin in space")
    )
    return _column([*axes]) if is_bold(name) else power(add(*(power(axis, 2) for axis in axes)), HALF.value)


@shape_hooks.evidence("Field")
def note_scalar(kinds: Kinds, term: Field) -> None:
    kinds.declare(family(term), None)
    for argument in term.args:
        kinds.declare(family(argument), None) if isinstance(argument, Sym) else None


@hooks.usage(r"\Delta")
def note_laplacian(survey: Survey, _: Node) -> None:
    if any((dimensions_of(survey, name) or "1")[0] != "1" for name in survey.functions):
        survey.marked[_INSIDE].add(r"\Delta")


@hooks.compound(r"\Delta", precedence=PARTICULAR)
def laplacian_sign(reader: Reader, part: Node, following: Node) -> Node | None:
    """Δ before a field, or before a letter that a claim defines in coordinates."""
    survey = reader.survey
    if part.kind != "letter" or not (following.kind == "letter" or is_bracket(following)):
        return None
    is_defined = (
        following.text in survey.defined and len(survey.values.intersection(_AXES) - survey.defined) > 1
    )
    if is_defined and reader.context.premises_are_complete:
        options = Option("Laplacian", r"$\Delta$ is the Laplacian"), Option("change", r"$\Delta$ is a change")
        if reader.choose(r"\Delta", *options) != "Laplacian":
            return None
    elif not any(dimensions_of(survey, name) and _dimensions(survey, name) for name in letters(following)):
        return None
    return Node(
        "operator", r"\nabla", (EMPTY, Node("sign", r"\Delta"), following), (), part.start, following.end
    )


def _variables(reader: Reader, node: Node, term: Term) -> list[Term] | None:
    """The coordinates, or the one vector, of which the operand is a function, if it is one in space."""
    survey, parts, is_plain = reader.survey, [*subterms(term)], node.parts[1].text in ("", "2")
    if any(isinstance(part, Field) for part in parts):
        return [*_coordinates(survey)]
    points = {
        p.args[0] for p in parts if isinstance(p, Call) and len(p.args) == 1 and isinstance(p.args[0], Sym)
    }
    vectors = {
        s
        for s in free_symbols(term)
        if (survey.axes.get(s.name) == 1 or is_bold(s.name)) and core(s.name) in ("x", "r")
    }
    vectors |= {
        point
        for point in points
        if any(
            isinstance(p, Call)
            and p.args == (point,)
            and (
                dimensions_of(survey, p.parts.letter)
                or dimensions_of(survey, p.name.partition("(")[0])
                or ("1",)
            )[0]
            != "1"
            for p in parts
        )
    }
    is_implicit = any(
        isinstance(part, Call) and part.is_implicit and part.args[-1:] and part.args[0] in vectors
        for part in parts
    )
    if len(vectors) == 1:
        return [*vectors] if is_implicit or not is_plain or (_is_spatial(survey) and node.parts[1]) else None
    moves = any(s.name in _AXES or s.name in survey.defined for s in free_symbols(term))
    has_axes = (
        len(survey.values.intersection(_AXES) - survey.axes.keys() - survey.defined) > 1
        or "r" in survey.marked[_INSIDE]
        or (not is_plain and moves)
    )
    is_called = len(points) == 1 and is_plain and not _is_spatial(survey)
    is_meant = _is_spatial(survey) or (
        survey.context.premises_are_complete and not survey.gradients_by - {""}
    )
    is_polar = not survey.values.isdisjoint({"r", r"\theta", r"\rho"} - survey.defined) and not _position(
        reader, "r"
    )
    return (
        [*_coordinates(survey)]
        if moves and has_axes and is_meant and not is_called and not is_polar and not vectors
        else None
    )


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
                or _is_spatial(reader.survey)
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
            _column([operator(component(term, k)) for k in range(len(axes))]) if is_vector else operator(term)
        )

    if mark == "" and not is_vector:
        return _column([Derivative(term, axis) for axis in axes])
    if mark == r"\cdot":
        return add(*(slope(k, k) for k in range(len(axes))))
    if mark == r"\times" and len(axes) == 3:
        return _column([sub(slope(j, i), slope(i, j)) for i, j in ((1, 2), (2, 0), (0, 1))])
    if mark in ("2", r"\Delta"):
        return each(lambda part: add(*(Derivative(Derivative(part, axis), axis) for axis in axes)))
    if mark != "*":
        raise not_understood(node)
    along = reader.value(node.parts[0])
    return each(
        lambda part: add(*(mul(component(along, k), Derivative(part, x)) for k, x in enumerate(axes)))
    )


def _end_of_operand(reader: Reader, operand: Node) -> int:
    """The operator takes one factor or call, with any coefficient before it."""
    for place, part in enumerate(operand.parts, 1):
        is_call = (
            part.text in reader.survey.called
            and operand.parts[place:]
            and is_bracket(scripts(operand.parts[place])[0])
        )
        if letters(part) and not is_call:
            is_factor = (
                head(part)
                and not is_bold(head(part))
                and operand.ops[place - 1 : place] == ("",)
                and operand.parts[place].kind == "letter"
            )
            if not is_factor:
                return place
    return len(operand.parts)


@hooks.operator(r"\nabla", precedence=PARTICULAR)
def nabla(reader: Reader, node: Node) -> Term | None:
    below, above, operand = node.parts
    is_own = above.text in (*_MARKS, "*", r"\Delta")
    if below and above.text != "*":
        return None
    end = _end_of_operand(reader, operand) if operand.kind == "product" else len(operand.parts)
    inside, sign, outside = cut_at(operand, end) if end < len(operand.parts) else (operand, "", EMPTY)
    trial = reader.aside()
    if not (variables := _variables(trial, node, trial.value(inside))):
        if is_own:
            raise not_understood(node)
        return None
    term = reader.value(inside)
    term = (
        _of_vector(reader, node, term, *variables)
        if len(variables) == 1
        else _in_coordinates(reader, node, term, variables)
    )
    if not outside:
        return term
    rest = reader.value(outside)
    if sign == r"\times" and is_column(reader, [term]) and is_column(reader, [rest]):
        return drafts.cross(term, rest)
    return joined_by(reader, node, term, sign, rest)
