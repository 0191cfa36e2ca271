"""Bars, stars and daggers: conjugates, adjoints, and inner products that conjugate one side."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.complex_letters import complexity
from derivations.read.conventions.complex_marks import DAGGERS, LADDERS, STARS, unbarred
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import looks_like_array
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import Outline
from derivations.read.shapes.shaping import Shaper
from derivations.read.tex.syntax import EMPTY, Node, core, letters, scripts, walk
from derivations.read.usage import head, is_transposing
from derivations.terms.build import EULER, all_of, fn, is_fn, mul, neg
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.complex_numbers import adjoint, conjugate
from derivations.terms.nodes import Fn, Identity, Member, Rel, Shape, Sym, Term
from derivations.terms.shapes import shape_of


def dagger(draft: Term) -> Term:
    """The transpose is inside, where it shows a letter to be an array."""
    return conjugate(fn("transpose", draft))


def _star(reader: Reader, term: Term) -> Term:
    """On an array a star is the adjoint, unless the text has another way to write that."""
    nodes = [*reader.nodes()]
    marks = [scripts(node)[2] for node in nodes]
    has_bar = any(node.text.startswith(r"\bar") for node in nodes)
    is_plain = any(mark.text in DAGGERS or (is_transposing(mark) and not has_bar) for mark in marks)
    return conjugate(term) if is_plain else fn("star", term)


def _is_mark(reader: Reader, node: Node) -> bool:
    """Whether the superscript conjugates. It may also name an optimum, a horizon or a pseudo-inverse."""
    found, survey, (base, _, above) = complexity(reader.survey), reader.survey, scripts(node)
    if not found.is_present or above.text not in (*STARS, *DAGGERS) or base.text in (r"\mathbb{C}", "e"):
        return False
    plain = _without_mark(node)
    if above.text == "H":
        is_array = any(looks_like_array(reader, name) for name in letters(plain))
        is_number = "H" in survey.sizes | survey.integers | survey.dummies
        return not is_number and (is_array or found.holds_complex(plain))
    return found.holds_complex(plain) or not found.is_page


def _without_mark(node: Node) -> Node:
    base, below, _ = scripts(node)
    return node._replace(parts=(base, below, EMPTY)) if below or node.text else base


def _marked(reader: Reader, term: Term, mark: Node) -> Term:
    if mark.text in STARS:
        return _star(reader, term)
    found = complexity(reader.survey)
    if found.is_quantum and isinstance(term, Sym) and term.parts.letter in LADDERS:
        return dagger(fn("ladder", term))
    if mark.text in DAGGERS[:2] and not (found.declared or found.units or found.is_quantum):
        options = (
            Option("adjoint", "a dagger is the conjugate transpose"),
            Option("pseudo-inverse", "a dagger is the pseudo-inverse"),
        )
        if reader.choose("dagger", *options) != "adjoint":
            raise UnsupportedError("a pseudo-inverse is not handled")
    return dagger(term)


def _without_bar(reader: Reader, node: Node) -> Node | None:
    """The letter under a bar that conjugates it. Any other bar makes a name, such as that of a mean."""
    found, base = complexity(reader.survey), scripts(node)[0]
    if base.kind != "letter" or (letter := unbarred(base.text)) == base.text:
        return None
    plain = base._replace(text=letter)
    plain = node._replace(parts=(plain, *node.parts[1:])) if node is not base else plain
    is_named = head(node) in reader.survey.defined and not {letter, head(plain)} & found.declared
    is_conjugate = found.holds_complex(
        plain._replace(parts=(*plain.parts[:2], EMPTY)) if plain.parts else plain
    )
    return plain if (is_conjugate or not found.is_page) and not is_named else None


@hooks.letter(precedence=PARTICULAR)
def marked_letter(reader: Reader, node: Node) -> Term | None:
    if not complexity(reader.survey).is_present:
        return None
    if _is_mark(reader, node):
        return _marked(reader, reader.value(_without_mark(node)), node.parts[2])
    if not (plain := _without_bar(reader, node)):
        return None
    return conjugate(reader.value(plain))


@hooks.applied(precedence=PARTICULAR)
def marked_function(reader: Reader, letter: Node, rest: list[Node], gap: str) -> Term | None:
    """x*[n] is the conjugate of x[n]."""
    if not head(letter) or not complexity(reader.survey).is_present or rest[0].kind == "script":
        return None
    is_marked = _is_mark(reader, letter)
    if not (plain := _without_mark(letter) if is_marked else _without_bar(reader, letter)):
        return None
    if not (call := hooks.applied.first(scripts(plain)[0].text, reader, plain, rest, gap)):
        return None
    return _marked(reader, call, letter.parts[2]) if is_marked else conjugate(call)


@hooks.superscript(*STARS, *DAGGERS)
def marked_bracket(reader: Reader, node: Node, term: Term, above: Node) -> Term | None:
    is_own = term is not EULER and (_is_mark(reader, node) or _follows_complex(reader, above))
    return _marked(reader, term, above) if is_own else None


def _follows_complex(reader: Reader, above: Node) -> bool:
    """The star of f(t)* stands on a bracket that holds only the argument."""
    return above.text != "H" and complexity(reader.survey).is_present


@hooks.command(r"\bar", precedence=PARTICULAR)
def overlined(reader: Reader, node: Node) -> Term | None:
    found, (inside,) = complexity(reader.survey), node.parts
    is_conjugate = found.is_present and (found.holds_complex(inside) or not found.is_page)
    return conjugate(reader.value(inside)) if is_conjugate and letters(inside) else None


def _stated_side(reader: Reader) -> str | None:
    """The side that is conjugated in the text's own ⟨x, y⟩ = yᴴx."""
    for tree in reader.survey.trees[: None if reader.context.letters_are_reused else -1]:
        if tree.kind == "chain" and tree.parts[0].text == r"\langle\rangle":
            names = [core(name) for name in letters(tree.parts[0])]
            marked = {
                core(name)
                for part in walk(tree.parts[1])
                if part.text.startswith(r"\bar") or scripts(part)[2].text in (*STARS, *DAGGERS)
                for name in letters(part)
            }
            if len(names) == 2 and (names[0] in marked) != (names[1] in marked):
                return "first" if names[0] in marked else "second"
    return None


@hooks.group(r"\langle\rangle", precedence=PARTICULAR)
def sesquilinear(reader: Reader, node: Node) -> Term | None:
    """Physicists conjugate the first vector, and mathematicians the second."""
    found, (content,) = complexity(reader.survey), node.parts
    if content.ops != (",",) or not found.is_present or not found.holds_complex(content):
        return None
    if reader.survey.marked.get("inner product"):
        return None
    stated = _stated_side(reader)
    options = (
        Option(
            side,
            f"an inner product conjugates its {side} vector",
            Weight.STATED if side == stated else Weight.PLAUSIBLE,
        )
        for side in ("second", "first")
    )
    first, second = map(reader.value, content.parts)
    if reader.choose("conjugated side", *options) == "first":
        return drafts.inner(conjugate(first), second)
    return drafts.inner(conjugate(second), first)


@hooks.words("hermitian", "self adjoint", "skew hermitian", "anti hermitian", "unitary")
def of_complex_matrix(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    said: list[Term] = []
    for matrix in map(reader.value, subjects):
        size, mirror = reader.unknown_size(), dagger(matrix)
        said.append(Member(matrix, drafts.space(size, size)))
        if phrase == "unitary":
            said += [Rel("=", mul(*order), Identity(size)) for order in ((mirror, matrix), (matrix, mirror))]
        else:
            said.append(Rel("=", mirror, neg(matrix) if phrase.startswith(("skew", "anti")) else matrix))
    return all_of(*said)


@shape_hooks.outline("conjugate", "Re", "Im", "star")
def same_outline(kinds: Kinds, term: Fn) -> Outline:
    rows, columns = kinds.outline(term.args[0])
    return (columns, rows) if term.name == "star" else (rows, columns)


@shape_hooks.sizes("conjugate", "Re", "Im", "star")
def same_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    rows, columns = dimensions.shape(term.args[0])
    return (columns, rows) if term.name == "star" else (rows, columns)


@shape_hooks.finish("star", "conjugate")
def finish_conjugate(_: Shaper, term: Fn) -> Term:
    (inner,) = term.args
    if term.name == "conjugate" and not is_fn(inner, "transpose"):
        return term
    whole = inner.args[0] if term.name == "conjugate" and isinstance(inner, Fn) else inner
    return adjoint(whole) if shape_of(whole) else conjugate(whole)
