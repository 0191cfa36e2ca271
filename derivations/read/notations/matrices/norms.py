"""Double bars: the norms of vectors and matrices."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import with_superscript
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.outlines import takes_arrays
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node
from derivations.read.usage import small_head
from derivations.terms.build import ONE, TRUE, fn, mul, num, summed
from derivations.terms.fields.bounds import SPECTRAL_NORM
from derivations.terms.nodes import Big, Call, Entry, Fn, Num, Range, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, sides
from derivations.terms.traverse import free_symbols, fresh, substitute

_NORMS = {"": "", "1": "1", "2": "2", r"\infty": "max", "F": "F", r"\mathrm{F}": "F"}
_NORMS |= {"op": "2", r"\mathrm{op}": "2"}
_NORMS |= {rf"\ell{mark}{{{name}}}": _NORMS[name] for mark in "_^" for name in ("1", "2", r"\infty")}
_NORMS |= {"L_{2}": "2", "L^{2}": "2"}
_DRAFTS = [drafts.norm(ONE, kind).name for kind in dict.fromkeys(_NORMS.values())]
_FEW = 6
takes_arrays("norm", *_DRAFTS)


@hooks.usage(r"\lVert\rVert")
def note_normed(survey: Survey, node: Node) -> None:
    (inside,) = node.parts
    survey.normed.update(filter(None, map(small_head, inside.parts if inside.kind == "sum" else [inside])))


@hooks.group(r"\lVert\rVert")
def plain_norm(reader: Reader, node: Node) -> Term:
    """The words of a page may say which norm it is, or that it is any."""
    inside = reader.value(node.parts[0])
    kind = next((kind for topic, kind in reader.context.hints if topic == "norm"), "2")
    if kind == "any":
        reader.doubt("nothing is known of the norm")
        return fn("abs", Call(r"\lVert#1\rVert", (inside,)))
    return drafts.norm(inside, "" if kind == "2" else kind)


@hooks.scripted(r"\lVert\rVert")
def named_norm(reader: Reader, node: Node) -> Term | None:
    base, below, _ = node.parts
    if (kind := _NORMS.get(spelled(below))) is None:
        return None
    norm = drafts.norm(reader.value(base.parts[0]), kind) if below else reader.value(base)
    return with_superscript(reader, node, norm)


def _greatest(index: Sym, size: Term, term: Term) -> Term:
    """A few candidates are listed."""
    if isinstance(count := dimension(size), Num) and 1 < count.value <= _FEW:
        return fn("max", *(substitute(term, {index: num(k + 1)}) for k in range(int(count.value))))
    return Big("max", index, Range(ONE, size), TRUE, term)


def _greatest_sum(matrix: Term, *, of_columns: bool) -> Term:
    """The operator norms that belong to the 1-norm and to the ∞-norm."""
    taken = free_symbols(matrix) | free_symbols(mul(*sides(matrix)))
    row, column = (fresh(Sym(letter), taken) for letter in "kl")
    axes = list(zip((row, column), sides(matrix), strict=True))
    (inner, count), (outer, size) = axes if of_columns else axes[::-1]
    return _greatest(outer, size, summed(inner, ONE, count, fn("abs", Entry(matrix, row, column))))


@shape_hooks.finish(*_DRAFTS)
def finish_norm(shaper: Shaper, term: Fn) -> Term:
    kind, (inside,) = term.name.removeprefix("norm "), term.args
    rows, columns = sides(inside)
    is_matrix = ONE not in (rows, columns)
    if is_matrix and kind not in ("", "F"):
        if shaper.context.unknown_becomes_atom:
            shaper.notes.append(f"the norm of ${latex(inside)}$ is read as that of an operator")
        return fn(SPECTRAL_NORM, inside) if kind == "2" else _greatest_sum(inside, of_columns=kind == "1")
    if is_matrix and not kind:
        shaper.notes.append(f"the norm of ${latex(inside)}$ is read as Frobenius's")
    if rows is columns is ONE:
        shaper.conditions.append(f"${latex(inside)}$ is a scalar")
        return fn("abs", inside)
    if kind in ("", "2", "F"):
        return fn("norm", inside)
    index = fresh(Sym("k"), free_symbols(inside) | free_symbols(mul(rows, columns)))
    entry = Entry(inside, index, ONE) if columns is ONE else Entry(inside, ONE, index)
    size, term = mul(rows, columns), fn("abs", entry)
    return summed(index, ONE, size, term) if kind == "1" else _greatest(index, size, term)
