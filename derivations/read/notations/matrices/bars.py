"""Single bars: an absolute value, a determinant, a length, or the size of a set."""

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import MATRIX
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, core, is_capital, scripts
from derivations.read.usage import head
from derivations.terms.build import ONE, fn
from derivations.terms.nodes import Fn, Shape, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import sides
from derivations.terms.traverse import Family, families, family


@hooks.usage(r"\lvert\rvert")
def note_counted(survey: Survey, node: Node) -> None:
    """Beside |A ∪ B|, |A| is no determinant."""
    if node.parts[0].kind == "infix" and {r"\cup", r"\cap", r"\setminus"}.issuperset(node.parts[0].ops):
        survey.marked["counted"].update(filter(None, map(head, node.parts[0].parts)))


@hooks.group(r"\lvert\rvert")
def between_bars(reader: Reader, node: Node) -> Term:
    content = node.parts[0]
    base = scripts(content)[0]
    is_set = base.text in reader.survey.sets or head(content) in reader.survey.marked.get("counted", ())
    if base.kind == "letter" and (r"\mathcal" in base.text or is_set):
        return fn("size", reader.value(content))
    return drafts.bars(reader.value(content))


def _likely_matrices(inside: Term) -> list[Family]:
    """Between bars: a covariance, or several capitals that are not the usual random variables."""
    capitals = [
        key
        for key in families(inside)
        if is_capital(key[0]) and core(key[0]) not in "XYZ" and "#" not in key[0]
    ]
    return (
        capitals
        if len(capitals) > 1
        else [key for key in capitals if core(key[0]) in (r"\Sigma", r"\Lambda")]
    )


@shape_hooks.evidence("log")
def note_log_determinant(kinds: Kinds, term: Fn) -> None:
    match term.args:
        case (Fn("bars", (Sym(name) as symbol,)),) if kinds.context.follows_customs and is_capital(name):
            kinds.outlines.setdefault(family(symbol), MATRIX)


@shape_hooks.evidence("bars")
def note_determinant(kinds: Kinds, term: Fn) -> None:
    if kinds.context.follows_customs:
        for key in sorted(_likely_matrices(term.args[0])):
            if key not in kinds.scalars:
                kinds.outlines.setdefault(key, MATRIX)


@shape_hooks.sizes("bars")
def bars_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    if not any(map(dimensions.is_one, shape := dimensions.shape(term.args[0]))):
        dimensions.unify(*shape)
    return ONE_BY_ONE


@shape_hooks.finish("bars")
def finish_bars(shaper: Shaper, term: Fn) -> Term:
    (inside,) = term.args
    rows, columns = sides(inside)
    if rows is columns is not ONE:
        return fn("det", inside)
    if ONE not in (rows, columns):
        raise UnsupportedError(f"${latex(inside)}$ between bars is not square")
    if rows is not columns:
        shaper.notes.append(rf"$|{latex(inside)}|$ is read as a length")
        return fn("norm", inside)
    has_capital = any(is_capital(name) for name, _ in families(inside) if "(" not in name)
    if shaper.context.follows_customs and has_capital and not families(inside) <= shaper.kinds.scalars:
        shaper.notes.append(rf"$|{latex(inside)}|$ is read as an absolute value")
    return fn("abs", inside)
