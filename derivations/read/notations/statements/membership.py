"""x ∈ an interval, a number system, a space of arrays, or any other set."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.descriptions import generic
from derivations.read.notations.statements.sets import collection
from derivations.read.registry import GENERAL
from derivations.read.survey import Survey
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import EMPTY, Node, items, letters, scripts
from derivations.read.tex.tokens import Token
from derivations.read.usage import REAL_SPACES, head
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    all_of,
    inside,
    is_integer,
    negation,
)
from derivations.terms.nodes import Entry, Member, Rel, Sym, Term

_WHOLE_NUMBERS = {r"\mathbb{N}", r"\mathbb{Z}"}
_NO_SIZES = frozenset(("_", "^", "{", "+", "-", "|", r"\times", r"\cdot"))


@respelling(*REAL_SPACES)
def typed_times(tokens: list[Token]) -> list[Token]:
    """The x of ℝ^{m x n} is a cross."""
    texts, kept = [token.text for token in tokens], list(tokens)
    for start, text in enumerate(texts):
        if text in REAL_SPACES and texts[start + 1 : start + 3] == ["^", "{"] and "}" in texts[start:]:
            for place in range(start + 4, texts.index("}", start) - 1):
                if texts[place] == "x" and _NO_SIZES.isdisjoint((texts[place - 1], texts[place + 1])):
                    kept[place] = tokens[place]._replace(text=r"\times")
    return kept


@hooks.relation(r"\in")
def element_of(reader: Reader, left: Node, _op: str, right: Node) -> Term:
    *others, last = items(left)
    return all_of(*(member_of(reader, reader.side(node), right) for node in generic(others, last)))


@hooks.relation(r"\notin")
def no_element_of(reader: Reader, left: Node, _op: str, right: Node) -> Term:
    return negation(member_of(reader, reader.value(left), right))


def member_of(reader: Reader, element: Term, space: Node) -> Term:
    if term := hooks.membership.first(scripts(space)[0].text, reader, element, space):
        return term
    domain = collection(reader, space)
    return is_integer(element) if domain is INTEGERS else inside(element, domain)


@hooks.membership("()", "(]", "[)", "[]")
def in_interval(reader: Reader, element: Term, node: Node) -> Term | None:
    if node.kind != "group" or node.parts[0].ops != (",",):
        return None
    low, high = map(reader.value, node.parts[0].parts)
    above = TRUE if low is MINUS_INFINITY else Rel("<=" if node.text[0] == "[" else "<", low, element)
    below = TRUE if high is INFINITY else Rel("<=" if node.text[1] == "]" else "<", element, high)
    return all_of(above, below)


def _marked_sign(reader: Reader, element: Term, name: str, mark: Node) -> Term:
    """What the mark of ℝ₊ or ℤ_{≥0} says."""
    text = spelled(mark)
    if text == "+" and name != r"\mathbb{R}":
        return Rel(">=", element, ONE)
    if text == "+":
        reader.doubt(r"$\mathbb{R}_+$ is read as including 0")
    signs = {"+": ">=", "0": ">=", r"\ge0": ">=", "++": ">", ">0": ">", "*": "!="}
    if text not in signs:
        raise not_understood(mark)
    return Rel(signs[text], element, ZERO)


def extent_and_mark(space: Node) -> tuple[Node, Node]:
    """The n and the + of ℝ₊ⁿ."""
    _, below, above = scripts(space)
    extent = above if above.kind != "sign" else EMPTY
    return extent, below or (above if not extent else EMPTY)


@hooks.membership(precedence=GENERAL)
def in_array_space(reader: Reader, element: Term, node: Node) -> Term | None:
    base, (extent, mark) = scripts(node)[0], extent_and_mark(node)
    if not extent or not (base.text in REAL_SPACES or base.kind == "group"):
        return None
    sizes = [reader.index(size) for size in (extent.parts if r"\times" in extent.ops else (extent,))]
    if len(sizes) > 2 or (r"\times" in extent.ops and len(extent.ops) > 1):
        raise not_understood(node)
    entry = Entry(element, Sym("i"), Sym("j") if sizes[1:] else ONE)
    stated = member_of(reader, entry, base) if base.kind == "group" else TRUE
    stated = _marked_sign(reader, entry, r"\mathbb{R}", mark) if mark else stated
    return all_of(Member(element, drafts.space(sizes[0], sizes[1] if sizes[1:] else ONE)), stated)


@hooks.membership(r"\mathbb{R}", *_WHOLE_NUMBERS)
def in_number_system(reader: Reader, element: Term, node: Node) -> Term | None:
    base, (extent, mark) = scripts(node)[0], extent_and_mark(node)
    if extent:
        return None
    sign = _marked_sign(reader, element, base.text, mark) if mark else TRUE
    if base.text == r"\mathbb{R}":
        return all_of(Member(element, drafts.space(ONE, ONE)), sign)
    return all_of(inside(element, collection(reader, base)), sign)


@hooks.declaration(r"\in")
def note_member(survey: Survey, subject: Node, _relation: str, other: Node) -> None:
    survey.declared |= {head(subject), head(other)}
    if not head(subject):
        return
    space, _, extent = scripts(other)
    name = head(subject) if not scripts(subject)[2] else head(subject) + "^"
    if space.text in REAL_SPACES:
        survey.marked["real" if not extent or extent.kind == "sign" else "real array"].add(
            scripts(subject)[0].text
        )
    members = items(space.parts[0]) if space.text == r"\{\}" and not extent else ()
    if space.text in _WHOLE_NUMBERS or (members and members[0].text == "1" and name not in "XYZ"):
        survey.integers.add(subject.text)
    elif space.text in REAL_SPACES and extent and extent.kind != "sign":
        survey.axes.setdefault(name, 1 + (r"\times" in extent.ops and extent.parts[-1].text != "1"))
        survey.sizes.update(letters(extent))
