"""Bras, kets and commutators. A ket is a complex column, and an operator a square matrix."""

from derivations.read import drafts, hooks
from derivations.read.complex_letters import complexity, is_commutator
from derivations.read.conventions.complex_marks import BRA, BRACKET, KET, UNITS, is_operator
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.complex_numbers.conjugates import dagger
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import MATRIX, Outline
from derivations.read.shapes.shaping import Shaper
from derivations.read.templates import Template, spelled
from derivations.read.tex.kets import ANGLES, ARROWS, labels, next_mark
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, is_bold, letters, scripts, unbraced, walk
from derivations.read.tex.tokens import Token
from derivations.read.usage import head, value_letters
from derivations.terms.build import ONE, add, fn, mul, sub
from derivations.terms.fields.complex_numbers import conjugate
from derivations.terms.nodes import Call, Fn, Identity, Rel, Shape, Sort, Sym, Term
from derivations.terms.traverse import children, family


@respelling(*ANGLES)
def as_commands(tokens: list[Token]) -> list[Token] | None:
    r"""⟨a|A|b⟩ becomes \bracket{\bra{a} A \ket{b}}, in braces that keep each command from what follows it."""
    texts = [token.text for token in tokens]
    if not (bars := labels(texts)):
        return None
    words = [[ARROWS.get(text, text)] for text in texts]
    for bar in bars.values():
        words[bar] = []
    for angle, bar in sorted(bars.items()):
        if angle < bar:
            words[angle], words[bar] = ["{", BRA, "{"], ["}", "}"]
        else:
            words[angle], words[bar] = ["}", "}"], [*words[bar], "{", KET, "{"]
    for angle, bar in bars.items():
        after = bar if bar in (bars[other] for other in bars if other > bar) else next_mark(texts, bar, 1)
        end = next((other for other in bars if bars[other] == after and other > bars[other]), None)
        # In |a⟩⟨a| - |b⟩⟨b| the sign stands between two products, and not in a bracket.
        is_outer = texts[angle - 1 : angle] == [ANGLES[1]] and texts[bar + 1 : bar + 2] in (["+"], ["-"])
        if (
            angle < bar
            and after is not None
            and end is not None
            and not is_outer
            and texts[after - 1] not in "+-"
        ):
            words[angle], words[end] = ["{", BRACKET, "{", *words[angle]], [*words[end], "}", "}"]
            if after > bar + 1:
                words[bar], words[after] = [*words[bar], "{"], ["}", *words[after]]
    return [token._replace(text=word) for token, own in zip(tokens, words, strict=True) for word in own]


def _is_vector(reader: Reader, label: Node) -> bool:
    """Whether a label is a vector in its own right, as in ⟨u|v⟩ for u and v in ℝⁿ."""
    survey = reader.survey
    is_known = any(survey.axes.get(name) == 1 or is_bold(name) for name in letters(label))
    return not complexity(survey).has_kets or (is_known and not reader.context.letters_are_reused)


def _ket(reader: Reader, label: Node) -> Term:
    if _is_vector(reader, label):
        return reader.value(label)
    survey, moving = reader.survey, reader.moving(label)
    is_counted = all(survey.is_index(name) and len(name) == 1 for name in letters(label))

    def varying(part: Node) -> Term | None:
        if part is label and is_counted and part.kind in ("letter", "number", "sum"):
            return reader.index(part)
        is_index = part.kind == "letter" and len(part.text) == 1 and survey.is_index(part.text)
        is_argument = any(part in inner.parts for inner in walk(label) if inner.text == "()")
        is_subscript = any(part is scripts(inner)[1] and part.kind == "number" for inner in walk(label))
        return reader.index(part) if is_index or is_argument or is_subscript or part.text in moving else None

    template = Template(varying)
    name = rf"\lvert {template.part(label)}\rangle"
    if not (head(label) and not is_counted and not template.args) or reader.context.letters_are_reused:
        reader.doubt(rf"nothing is known of the state $\lvert {spelled(label)}\rangle$ but what is stated")
    is_function = "(" in name or any(letter not in reader.bound for letter in moving)
    args = tuple(template.args)
    return Call(name, args, (), None, Sort.COMPLEX) if is_function else Sym(name, args, None, Sort.COMPLEX)


@hooks.command(KET, BRA)
def state(reader: Reader, node: Node) -> Term:
    ket = _ket(reader, node.parts[0])
    return ket if node.text == KET else dagger(ket)


@hooks.scripted("{}", precedence=PARTICULAR)
def of_a_system(reader: Reader, node: Node) -> Term | None:
    """The A of |0⟩_A names the system that the state is of."""
    (base, below, above), own = node.parts, unbraced(node.parts[0])
    if own.text not in (KET, BRA) or not below or above or base is own:
        return None
    label = Node("script", "", (Node("group", "{}", own.parts), below, above), (), own.start, node.end)
    return state(reader, own._replace(parts=(label,)))


@hooks.command(BRACKET)
def bracket(reader: Reader, node: Node) -> Term:
    parts = [unbraced(part) for part in node.parts[0].parts]
    if len(parts) == 2 and not complexity(reader.survey).has_kets:
        left, right = (reader.value(part.parts[0]) for part in parts)
        return drafts.inner(conjugate(left) if complexity(reader.survey).is_present else left, right)
    left, *middle, right = map(reader.value, parts)
    return mul(left, *(Fn("operator", (operator,)) for operator in middle), right)


@shape_hooks.evidence("Sym", "Call")
def note_state(kinds: Kinds, term: Sym | Call) -> None:
    if term.sort is Sort.COMPLEX and term.name.endswith(r"\rangle"):
        kinds.declare(family(term), (drafts.unknown_size(str(family(term))), ONE))
    elif term.name == r"\hbar":
        kinds.declare(family(term), None)


@hooks.group("[]", r"\{\}", precedence=PARTICULAR)
def commutator(reader: Reader, node: Node) -> Term | None:
    if not is_commutator(complexity(reader.survey), node):
        return None
    a, b = (Fn("operator", (reader.value(side),)) for side in node.parts[0].parts)
    return (sub if node.text == "[]" else add)(mul(a, b), mul(b, a))


@hooks.letter("I", precedence=PARTICULAR)
def identity_operator(reader: Reader, node: Node) -> Term | None:
    found, survey = complexity(reader.survey), reader.survey
    if node.kind != "letter" or "I" in survey.defined | survey.declared:
        return None
    has_operators = any(part.text == KET or is_commutator(found, part) for part in reader.nodes())
    return Identity(reader.unknown_size()) if has_operators else None


@hooks.relation("=", precedence=PARTICULAR)
def multiple_of_identity(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    """[x, p] = iħ."""
    found = complexity(reader.survey)
    if not is_commutator(found, left) or right.text == "0" or found.survey.axes.keys() & set(letters(right)):
        return None
    if not {*UNITS, r"\hbar", r"\delta"}.issuperset(value_letters(right)) or right.kind == "table":
        return None
    return Rel("=", reader.side(left), mul(reader.side(right), Identity(reader.unknown_size())))


@hooks.operator(r"\mathrm{tr}", precedence=PARTICULAR)
def trace_of_commutator(reader: Reader, node: Node) -> Term | None:
    below, above, operand = node.parts
    is_own = not below and not above and is_commutator(complexity(reader.survey), operand)
    return fn("tr", reader.value(operand)) if is_own else None


@hooks.factors(precedence=PARTICULAR)
def before_commutator(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """The A of A[B, C] is no function."""
    following = scripts(rest[0])[0]
    if following.text not in ("[]", r"\{\}") or not is_commutator(complexity(reader.survey), following):
        return None
    return Taken(reader.value(first), 1)


@shape_hooks.evidence("operator")
def note_operators(kinds: Kinds, term: Term) -> None:
    if isinstance(term, Sym | Call):
        if is_operator(term.name) or term.parts.letter == r"\sigma":
            kinds.insist(term, MATRIX)
    else:
        for child in children(term):
            note_operators(kinds, child)


@shape_hooks.evidence("ladder")
def note_ladder(kinds: Kinds, term: Fn) -> None:
    if isinstance(letter := term.args[0], Sym):
        kinds.insist(letter, MATRIX)


@shape_hooks.outline("operator", "ladder")
def operator_outline(kinds: Kinds, term: Fn) -> Outline:
    return kinds.outline(term.args[0])


@shape_hooks.sizes("operator", "ladder")
def operator_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    return dimensions.square(term.args[0])


@shape_hooks.finish("operator", "ladder")
def finish_operator(_: Shaper, term: Fn) -> Term:
    return term.args[0]
