"""Shapes for the letters of one claim and its premises."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from derivations.errors import DerivationsError, ShapeError, UnsupportedError
from derivations.read.context import Context
from derivations.read.shapes.capitals import with_capitals
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.entries import link_entries, with_array_numbers
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import COLUMN, MATRIX, Outline
from derivations.read.shapes.shaping import Shaper, size_names
from derivations.terms.claim import Choice
from derivations.terms.nodes import ELEMENTWISE, Call, Define, Derivative, Fn, Pow, Rel, Sym, Term
from derivations.terms.traverse import bound_by, family, free_symbols, fresh, substitute, subterms


class Fit(NamedTuple):
    """`clash` is set if the shapes that the premises state rule the claim out."""

    terms: list[Term]
    shaper: Shaper
    clash: ShapeError | None = None


def _may_be_meant_otherwise(drafts: list[Term], kinds: Kinds) -> bool:
    """Whether a clash may be due to a guess, to acting entry by entry, or to a premise such as m = n."""
    if kinds.outlines.keys() - kinds.declared.keys() - kinds.definitions.keys():
        return True
    sizes = {size for shape in kinds.declared.values() for size in shape or () if isinstance(size, Sym)}
    for part in (part for draft in drafts for part in subterms(draft)):
        match part:
            case Call() | Derivative(Derivative()):
                return True
            case Rel("=", Sym() as size) | Define(Sym() as size) if size in sizes and part is not drafts[0]:
                return True
            case Pow(inner) if kinds.is_column(inner):
                return True
            case Fn(name, (inner,)) if name in ELEMENTWISE and kinds.is_column(inner):
                return True
    return False


def _fit(
    drafts: list[Term], known: Sequence[Sym | Call], letters: set[str], context: Context, lower_case: Outline
) -> Fit:
    kinds = Kinds(context, lower_case)
    for name in known:
        kinds.declare(family(name), name.shape)
    choices: list[Choice] = []
    kinds = with_capitals(kinds.extended(drafts), drafts[:1], choices)
    kinds = kinds.extended(drafts) if choices else kinds
    conditions: list[str] = []
    drafts = [with_array_numbers(draft, kinds, conditions) for draft in drafts]
    kinds = kinds.extended(drafts) if conditions else kinds
    dimensions = Dimensions(kinds)
    for draft in (*drafts[1:], drafts[0]):
        dimensions.shape(draft)
    entries = link_entries(dimensions, drafts)
    shaper = Shaper(dimensions, entries, size_names(letters))
    shaper.conditions += conditions
    shaper.choices += choices
    try:
        shaper.check(drafts)
    except ShapeError as error:
        if shaper.invented or _may_be_meant_otherwise(drafts, kinds):
            raise UnsupportedError(f"{error}; declare the shapes that are meant") from error
        return Fit(shaper.finish(drafts), shaper, error)
    return Fit(shaper.finish(drafts), shaper)


def _with_own_parameters(draft: Term) -> Term:
    """The x of σ(x) := … need not have the shape of the claim's x."""
    if not isinstance(draft, Define) or not isinstance(draft.name, Call):
        return draft
    renamed = {var: fresh(var, free_symbols(draft.value) | set(bound_by(draft))) for var in bound_by(draft)}
    return Define(
        draft.name.but(args=tuple(renamed.values()), orders=(), shape=None), substitute(draft.value, renamed)
    )


def first_fit(drafts: list[Term], known: Sequence[Sym | Call], letters: set[str], context: Context) -> Fit:
    """`drafts` are the claim and then its premises. The `known` names have their shapes already."""
    try:
        return _fit(drafts, known, letters, context, COLUMN)
    except UnsupportedError:
        for attempt, lower_case in ((list(map(_with_own_parameters, drafts)), COLUMN), (drafts, MATRIX)):
            with suppress(DerivationsError):
                if not (fit := _fit(attempt, known, letters, context, lower_case)).clash:
                    return fit
        raise
