"""The exponential of a square matrix."""

from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import MATRIX, Outline
from derivations.read.shapes.shaping import Shaper
from derivations.terms.build import ONE, fn, is_fn
from derivations.terms.claim import Option, Weight
from derivations.terms.fields import calculus  # noqa: F401
from derivations.terms.nodes import Blocks, Fn, Identity, Term
from derivations.terms.shapes import sides
from derivations.terms.traverse import families, size, subterms

_TIMES = ("t", "s", r"\tau", "T", "h", r"\theta", r"\Delta t", "t_{0}")


@shape_hooks.outline("exp")
def of_explicit_matrix(kinds: Kinds, term: Fn) -> Outline | None:
    is_explicit = any(isinstance(part, Blocks | Identity) for part in subterms(term))
    is_defined = (
        not kinds.definitions.keys().isdisjoint(families(term)) and not kinds.context.letters_are_reused
    )
    return MATRIX if (is_explicit or is_defined) and kinds.outline(term.args[0]) == MATRIX else None


@shape_hooks.finish("exp", precedence=PARTICULAR)
def of_square_matrix(shaper: Shaper, term: Fn) -> Term | None:
    rows, columns = sides(term.args[0])
    if rows is not columns or rows is ONE:
        return None
    if shaper.context.follows_customs:
        entrywise = Option("entries", "$\\exp$ is taken entry by entry", Weight.REMOTE)
        if (
            shaper.choose("exp", Option("series", "$\\exp$ is the matrix exponential"), entrywise)
            == "entries"
        ):
            return None
    return fn("expm", *term.args)


@shape_hooks.evidence("exp")
def note_times(kinds: Kinds, term: Fn) -> None:
    """The t of e^{At} is no vector. That of exp(tᵀAx) is."""
    if any(kinds.outlines.get(key) == MATRIX for key in families(term)):
        turned = (families(part) for part in subterms(term) if is_fn(part, "transpose") and size(part) == 2)
        others = families(term).difference(*turned)
        kinds.scalars.update(key for key in others if key[0] in _TIMES and key not in kinds.outlines)
