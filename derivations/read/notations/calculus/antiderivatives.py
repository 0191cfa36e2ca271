"""∫ without bounds as an antiderivative, and equations that hold up to a constant."""

from collections.abc import Iterator

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.integrals import integrand_and_differentials
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, factors, is_bracket, letters, scripts, walk
from derivations.read.usage import drawn_letters, free_letters, head, is_simple
from derivations.terms.fields.calculus import Antiderivative, UpToConstant
from derivations.terms.nodes import Call, Derivative, Rel, Sym, Term
from derivations.terms.traverse import fresh, substitute

_CONSTANTS = ("C", "C_", "c", "c_", "K", r"\mathrm{const}")
_USUAL_VARIABLES = ("x", "t", r"\theta", "y", "z", "s", "u", "v", "w")
_MARK = "variables of antiderivatives"


def _variable(node: Node) -> str:
    """That of an integral without bounds."""
    if node.kind != "operator" or node.text != r"\int" or any(node.parts[:2]):
        return ""
    differentials = integrand_and_differentials(node)[1]
    return differentials[0].text if len(differentials) == 1 and differentials[0].kind == "letter" else ""


def _summands(node: Node) -> Iterator[Node]:
    """The parts that a side is a combination of."""
    if node.kind == "sum":
        yield from (summand for part in node.parts for summand in _summands(part))
    elif node.kind == "group" and (is_bracket(node) or node.text == "{}"):
        yield from _summands(node.parts[0])
    elif node.kind == "product" and (inner := [*_summands(node.parts[-1])]):
        outside = {name for part in node.parts[:-1] for name in letters(part)}
        is_call = bool(head(node.parts[-2])) and is_bracket(node.parts[-1]) and not any(map(_variable, inner))
        yield from [node] if is_call or "/" in node.ops[-1:] or outside & {*map(_variable, inner)} else inner
    else:
        yield node


def _has_constant(side: Node) -> bool:
    return (
        side.kind == "sum"
        and len(side.parts) > 1
        and head(side.parts[-1]) in _CONSTANTS
        and not scripts(side.parts[-1])[2]
    )


def _has_call(node: Node) -> bool:
    products = (part for part in walk(node) if part.kind == "product")
    return any(
        head(a) and not op.strip() and is_bracket(b) and (is_simple(b.parts[0]) or b.parts[0].kind == "list")
        for product in products
        for a, op, b in zip(product.parts, product.ops, product.parts[1:], strict=False)
    )


@hooks.usage(r"\int")
def note_variable(survey: Survey, node: Node) -> None:
    if name := _variable(node):
        survey.marked[_MARK].add(name)


def _sides(reader: Reader) -> list[Node]:
    return [
        side for tree in reader.trees for side in (tree.parts if tree.kind in ("chain", "list") else (tree,))
    ]


def _is_antiderivative(reader: Reader, node: Node) -> bool:
    """The integrals that the sides are combinations of are all read alike."""
    parts = [
        part for side in _sides(reader) for part in _summands(side) if _variable(part) == _variable(node)
    ]
    alike = parts if any(node is part for part in parts) else [node]
    return any(_looks_like_antiderivative(reader, part) for part in alike)


def _looks_like_antiderivative(reader: Reader, node: Node) -> bool:
    """The variable of an integral over all values does not stand outside it, nor does a constant follow."""
    name, sides = _variable(node), _sides(reader)
    is_summand = any(node is summand for side in sides for summand in _summands(side))
    outside = {letter for side in sides for letter in _outside_integrals(side)}
    if not name or not reader.context.letters_are_reused:
        return bool(name) and (name in outside or (is_summand and any(map(_has_constant, sides))))
    is_explicit = not _has_call(node.parts[2])
    return is_summand and (name in outside or is_explicit) and (is_explicit or any(map(_has_constant, sides)))


def _outside_integrals(node: Node) -> set[str]:
    if name := _variable(node):
        return set(letters(node)) - {name}
    return (
        free_letters(node)
        if (node.kind == "operator" and node.text != r"\frac") or not node.parts
        else set[str]().union(*map(_outside_integrals, node.parts)) - drawn_letters(node)
    )


@hooks.operator(r"\int", precedence=PARTICULAR)
def antiderivative(reader: Reader, node: Node) -> Term | None:
    if not _is_antiderivative(reader, node):
        return None
    name = _variable(node)
    return Antiderivative(reader.varying(integrand_and_differentials(node)[0], [name]), Sym(name))


def _is_name(side: Node) -> bool:
    first, *rest = factors(side)
    return (
        bool(head(first))
        and not scripts(first)[2]
        and (not rest or (len(rest) == 1 and is_bracket(rest[0]) and is_simple(rest[0].parts[0])))
    )


def _substituted(reader: Reader, names: set[str]) -> set[str]:
    """The variables that a page writes in terms of another, as in x = sin θ. An angle is no such one."""
    pairs = (tree.parts[:2] for tree in reader.survey.trees if tree.kind == "chain" and tree.ops[0] == "=")
    found = {
        name.text for name, value in pairs if name.text in names and (names - {name.text}) & {*letters(value)}
    }
    return found - {r"\theta"}


def _variables(reader: Reader, sides: list[Node]) -> list[str]:
    """Those of an equation up to a constant, first the one that the others may be functions of."""
    known = reader.survey.marked.get(_MARK)
    if not known or len(sides) != 2:
        return []
    own = {
        _variable(part)
        for side in sides
        for part in _summands(side)
        if _variable(part) and _is_antiderivative(reader, part)
    }
    if not own and not all(map(_has_constant, sides)):
        return []
    if not reader.context.premises_are_complete and any(map(_is_name, sides)):
        return []
    used = {name for side in sides for name in letters(side)}
    inside = {name for side in sides for part in _summands(side) if _variable(part) for name in letters(part)}
    found = own | (used & known - inside)
    if not all(found & set(letters(side)) for side in sides):
        found |= used.intersection(_USUAL_VARIABLES) - inside
    if len(found) > 1 and not own and not reader.context.premises_are_complete:
        return []  # a substitution is undone, which needs no constant
    defined = reader.survey.defined if reader.context.premises_are_complete else set()
    found |= known - defined if found and found <= defined else set()
    if len(found) > 1 and not reader.context.premises_are_complete:
        defined = _substituted(reader, found)
    return sorted(found, key=lambda name: (name in defined, (*_USUAL_VARIABLES, name).index(name), name))


def _up_to_constant(reader: Reader, side: Node, names: list[str]) -> Term:
    """In ∫ u dv = u v - ∫ v du, both are functions of some variable."""
    var, *others = map(Sym, names)
    term = reader.value(side)
    if (
        names == ["u", "v"]
        and reader.survey.defined.isdisjoint(names)
        and reader.context.premises_are_complete
    ):
        x = fresh(Sym("x"), set(map(Sym, reader.survey.letters)))
        return UpToConstant(Derivative(substitute(term, {Sym(name): Call(name, (x,)) for name in names}), x))
    return UpToConstant(Derivative(term, var), tuple(others))


@hooks.relation("=", precedence=PARTICULAR)
def between_antiderivatives(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    if not (names := _variables(reader, [left, right])):
        return None
    return Rel("=", *(_up_to_constant(reader, side, names) for side in (left, right)))


@hooks.side()
def side_of_link(reader: Reader, node: Node) -> Term | None:
    """The two sides of a link of a page are read together."""
    names = _variables(reader, reader.trees) if any(node is tree for tree in reader.trees) else []
    return _up_to_constant(reader, node, names) if names else None
