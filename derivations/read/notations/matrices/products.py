"""The inner, cross, entrywise and Kronecker products. A dot between vectors is an inner product."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.complex_letters import complexity
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.products import ENTRYWISE, Factors, closed
from derivations.read.registry import GENERAL
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import COLUMN, Outline, takes_arrays
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
from derivations.read.templates import NoAtomError, not_understood, spelled
from derivations.read.tex.syntax import Node, is_bold, is_capital, letters, scripts, walk
from derivations.terms.build import ONE, ZERO, div, fn, is_fn, mul, num, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    Big,
    Blocks,
    Call,
    Derivative,
    Entry,
    Fn,
    Mul,
    Num,
    Pow,
    Shape,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import sides
from derivations.terms.traverse import families

takes_arrays("inner", "cross", "hadamard", "kron")
_SIGNS = ((r"\cdot",), (r"\times",))


def _is_on_space(reader: Reader, name: str) -> bool:
    return reader.survey.marked.get("domain of " + name.partition("(")[0], {"1"}) != {"1"}


def _is_vector(reader: Reader, term: Term | None) -> bool:
    match term:
        case Sym(name, indices):
            axes = reader.survey.axes
            if indices and axes.get(name) == 1:
                return False
            head = name.partition("_")[0] + "_" * bool(indices or "_" in name)
            is_normed = head in reader.survey.normed - reader.survey.declared
            return axes.get(head) == 1 or is_normed or (is_bold(name) and not is_capital(name))
        case Blocks(rows):
            return len(rows) > 1 == len(rows[0])
        case Call(name) if codomain := reader.survey.marked.get("codomain of " + name.partition("(")[0]):
            return codomain != {"1"} or (
                any(term.orders) and len(term.args) == 1 and _is_on_space(reader, name)
            )
        case Call(name, args, orders):
            return (any(orders) and _is_vector(reader, args[-1])) or (
                is_bold(name.partition("(")[0]) and not is_capital(name)
            )
        case Add(args):
            return any(_is_vector(reader, arg) for arg in args)
        case Mul(args):
            return is_column(reader, args)
        case Fn("cross"):
            return True
        case Derivative(Call(name, (point,)), by) if point is by and _is_on_space(reader, name):
            return True
        case Derivative(body, by):
            is_motion = isinstance(body, Blocks) or by is Sym("t")
            return _is_vector(reader, by) or (is_motion and _is_vector(reader, body))
        case Big("sum", body=body):
            return _is_vector(reader, body)
    return False


def is_column(reader: Reader, factors: Sequence[Term | None]) -> bool:
    """Whether the product is plainly a column, so that a dot after or before it is an inner product."""
    has_transpose = any(isinstance(factor, Fn) and factor.name == "transpose" for factor in factors)
    return not has_transpose and any(_is_vector(reader, factor) for factor in factors)


def joined_by(reader: Reader, node: Node, left: Term, sign: str, right: Term) -> Term:
    """An operator with its operand, and the factors that follow it."""
    is_between_columns = is_column(reader, [left]) and is_column(reader, [right])
    if is_between_columns and sign == r"\cdot":
        return drafts.inner(left, right)
    if sign not in ("", " ", r"\cdot", r"\times", "*", "/") or (is_between_columns and sign == r"\times"):
        raise not_understood(node)
    return div(left, right) if sign == "/" else mul(left, right)


def _may_be_vectors(reader: Reader, node: Node) -> bool:
    """Plain lower-case letters that nothing declares, or sums of them."""
    survey = reader.survey
    if node.kind == "letter":
        is_known = node.text in survey.declared | survey.defined | survey.sizes | survey.dummies
        return node.text in "abcdpqruvwxyz" and not is_known
    is_plain = node.kind == "sum" or node.text == "()" or node.ops in _SIGNS
    return is_plain and all(_may_be_vectors(reader, part) for part in node.parts)


def _are_vectors(reader: Reader, node: Node) -> bool:
    """Whether u · v or u × v is of vectors. No one writes u · u for the square of a number."""
    dots = (part.parts for part in reader.nodes() if part.ops in _SIGNS)
    is_likely = any(
        first.text == second.text != "()" or {first.text, second.text} < {*"uvw"} for first, second in dots
    )
    weight = Weight.PLAUSIBLE if is_likely else Weight.NONE
    scalars = Option("scalars", f"${spelled(node)}$ is a product of numbers")
    vectors = Option("vectors", f"${spelled(node)}$ is a product of vectors", weight, is_wider=True)
    return reader.choose("plain letters", scalars, vectors) == "vectors"


def _is_row(term: Term | None) -> bool:
    """A tuple of numbers. Two of them are never multiplied as matrices."""
    if not isinstance(term, Blocks) or len(term.rows) > 1 or len(term.rows[0]) < 2:
        return False
    return not any(is_capital(name) or is_bold(name) for name, _ in families(term))


@hooks.superscript("2", precedence=GENERAL)
def squared_length(reader: Reader, node: Node, term: Term, _above: Node) -> Term | None:
    """Only a vector has an arrow, and physicists square it."""
    has_arrow = any(name.startswith(r"\vec{") for name in letters(scripts(node)[0]))
    is_vector = has_arrow and (is_column(reader, [term]) or isinstance(term, Sym))
    is_operator = any(map(is_capital, letters(node))) and complexity(reader.survey).is_quantum
    return drafts.inner(term, term) if is_vector and not is_operator else None


@hooks.times(r"\cdot", r"\times", "*")
def between_columns(reader: Reader, node: Node, left: Factors, sign: str, right: Factors) -> Factors | None:
    if sign != "*" and _is_row(left[-1]) and _is_row(right[-1]):
        columns = (fn("transpose", mul(*closed(side))) for side in (left, right))
        return [drafts.inner(*columns) if sign == r"\cdot" else fn("transpose", drafts.cross(*columns))]
    is_plain = sign != "*" and len(node.parts) == 2 and _may_be_vectors(reader, node)
    if not (is_column(reader, left) and is_column(reader, right)) and not (
        is_plain and _are_vectors(reader, node)
    ):
        return None
    if sign == "*":
        raise not_understood(node)
    return [(drafts.inner if sign == r"\cdot" else drafts.cross)(mul(*closed(left)), mul(*closed(right)))]


@hooks.times(*ENTRYWISE)
def entrywise(reader: Reader, node: Node, left: Factors, sign: str, right: Factors) -> Factors:
    if sign == r"\circ" and not any(map(is_bold, letters(node))) and not reader.survey.axes:
        raise not_understood(node)
    return [fn(ENTRYWISE[sign], mul(*closed(left)), mul(*closed(right)))]


@hooks.group(r"\langle\rangle")
def inner_product(reader: Reader, node: Node) -> Term | None:
    (content,) = node.parts
    if content.kind != "list" or not (content.ops == ("|",) or set(content.ops) == {","}):
        return None
    terms = list(map(reader.value, content.parts))
    own = reader.survey.marked.get("inner product", ())
    if "integral" in own and not any(_is_vector(reader, term) for term in terms):
        raise NoAtomError("an inner product of functions is not understood")
    if "weighted" in own:
        reader.doubt("the inner product is the one that the text defines")
        return Call(
            rf"\langle{','.join(f'#{place + 1}' for place in range(len(terms)))}\rangle", tuple(terms)
        )
    if content.ops != ("|",) and _is_tuple(reader, content, terms):
        return Blocks(tuple((term,) for term in terms))
    return drafts.inner(*terms)


@hooks.usage(r"\langle\rangle")
def note_plain_tuple(survey: Survey, node: Node) -> None:
    content = node.parts[0]
    if content.ops == (",",) and not letters(content) and all(part.kind != "sign" for part in content.parts):
        survey.marked["in angles"].add("numbers")


def _is_tuple(reader: Reader, content: Node, terms: list[Term]) -> bool:
    """⟨2, 3⟩ and ⟨cos t, sin t⟩ are vectors, as calculus books write them."""
    if len(terms) > 2:
        return True
    if any(_is_vector(reader, term) for term in terms) or any(map(is_capital, letters(content))):
        return False
    is_number = [
        isinstance(term, Num | Pow) or is_fn(term, *ELEMENTWISE) for term in terms if term is not ZERO
    ]
    weights = (
        (Weight.NONE, Weight.PLAUSIBLE)
        if any(is_number) or not letters(content) or "numbers" in reader.survey.marked.get("in angles", ())
        else (Weight.PLAUSIBLE, Weight.FAINT)
    )
    inner = Option("inner product", "angle brackets are an inner product", weights[0])
    return (
        reader.choose("angle brackets", inner, Option("tuple", "angle brackets are a vector", weights[1]))
        == "tuple"
    )


@hooks.declaration("=", ":=")
def note_own_inner_product(survey: Survey, subject: Node, relation: str, value: Node) -> None:
    """⟨x, y⟩ := xᵀAy, or ⟨f, g⟩ = ∫ f g."""
    if subject.text == r"\langle\rangle" and len(names := set(letters(subject))) == 2:
        is_integral = any(part.text == r"\int" for part in walk(value))
        is_weighted = names < set(letters(value)) and any(
            map(is_capital, set(letters(value)) - names - {"T"})
        )
        if is_integral or (relation == ":=" and is_weighted):
            survey.marked["inner product"].add("integral" if is_integral else "weighted")


@shape_hooks.outline("cross", "hadamard", "kron")
def product_outline(kinds: Kinds, term: Fn) -> Outline:
    outlines = [kinds.as_array(arg) for arg in term.args]
    first, last = outlines[0], outlines[-1]
    return {"cross": COLUMN, "hadamard": first, "kron": (first[0] or last[0], first[1] or last[1])}[term.name]


@shape_hooks.sizes("inner")
def inner_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    dimensions.same(*map(dimensions.shape, term.args))
    return ONE_BY_ONE


@shape_hooks.sizes("cross")
def cross_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    return dimensions.same(dimensions.same(*map(dimensions.shape, term.args)), (num(3), ONE))


@shape_hooks.sizes("kron")
def kronecker_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    first, last = map(dimensions.shape, term.args)
    return mul(first[0], last[0]), mul(first[1], last[1])


@shape_hooks.finish("inner")
def finish_inner(shaper: Shaper, term: Fn) -> Term:
    left, right = term.args
    if sides(left) == sides(right) == (ONE, ONE) and ZERO not in term.args:
        picks, hints = shaper.context.picks, shaper.context.hints
        if picks.get("plain letters") == "vectors" or ("plain letters", "vectors") in hints:
            raise UnsupportedError(f"${latex(left)}$ is used as a number too")
        shaper.conditions.append(f"${latex(left)}$ is a scalar")
    product = mul(fn("transpose", left), right)
    return product if sides(left)[1] is ONE else fn("tr", product)


@shape_hooks.finish("cross")
def finish_cross(_: Shaper, term: Fn) -> Term:
    left, right = term.args

    def pair(first: int, second: int) -> Term:
        return mul(Entry(left, num(first), ONE), Entry(right, num(second), ONE))

    return Blocks(tuple((sub(pair(i, j), pair(j, i)),) for i, j in ((2, 3), (3, 1), (1, 2))))
