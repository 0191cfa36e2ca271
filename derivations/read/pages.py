"""Reading the formulas of a page, each in the light of all the others."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count, pairwise

from derivations.errors import DerivationsError, ShapeError, UnsupportedError
from derivations.read import angles, notations
from derivations.read.complex_letters import choose_branch, complexity
from derivations.read.context import PAGE, Context, Hints
from derivations.read.conventions.completion import complete
from derivations.read.conventions.dependence import Dependence, has_derivative, through_definitions
from derivations.read.conventions.filtrations import with_filtrations
from derivations.read.conventions.measures import at_one_parameter, under_one_law
from derivations.read.conventions.priors import with_one_joint_law
from derivations.read.conventions.randomness import Chance, has_moment, statistics
from derivations.read.conventions.ranges import Ranges, has_unranged
from derivations.read.conventions.sorting import consistently_sorted
from derivations.read.conventions.subscripts import Subscripts
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.outcomes import by_outcomes
from derivations.read.shapes.capitals import with_capitals
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.entries import Link, link_entries, with_array_numbers
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.layouts import LAYOUTS, Layout
from derivations.read.shapes.outlines import COLUMN, MATRIX, has_array_notation
from derivations.read.shapes.shaping import Shaper, size_names
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, is_capital
from derivations.read.tex.tokens import MAX_DEPTH, within_stack
from derivations.read.unknowns import spread
from derivations.terms.build import conjuncts
from derivations.terms.claim import Choice, Claim, Picks, Premise, Weight
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Call, Expect, Fn, Member, Property, Rel, Shape, Sym, Term
from derivations.terms.traverse import Family, children, families, family, per_term, subterms

notations.load()

_SAME_SHAPE = ("=", r"\approx", r"\propto", r"\leftarrow", r"\equiv", ":=", "<", ">", r"\le", r"\ge")


@dataclass(frozen=True)
class Reading:
    """`mismatch` says how the formula goes against declared shapes. See `Claim` for the rest."""

    terms: tuple[Term, ...]
    conditions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    mismatch: str = ""
    choices: tuple[Choice, ...] = field(default=(), compare=False)


def _compared(drafts: Sequence[Term]) -> list[Term]:
    return [Rel("=", left, right) for left, right in pairwise(drafts)] or list(drafts)


def _is_shallow(draft: Term) -> bool:
    layer = {draft}
    for _ in range(2 * MAX_DEPTH):
        if not (layer := {child for term in layer for child in children(term)}):
            return True
    return False


@per_term
def _shapes(term: Term) -> dict[Family, Shape | None]:
    named = (part for part in subterms(term) if isinstance(part, Sym | Call))
    return {family(part): part.shape for part in named if not getattr(part, "orders", ())}


def _sample_size(survey: Survey) -> str:
    """The n of a page that has means such as x̄, and runs over one index alone."""
    has_mean = any(rf"\bar{{{name}}}" in survey.letters for name in (*"xyXY", *dict(survey.indexed)))
    sizes = {"n", "N"} & survey.values - survey.dummies
    indices = {letter for letter in survey.marked["subscript"] - sizes if survey.is_index(letter)} - {"t"}
    return min(sizes) if has_mean and len(sizes) == 1 and len(indices) <= 1 else ""


class Scope:
    """What a page shows of its letters. A formula that does not fit is read alone, and spoils no other."""

    def __init__(self, trees: Iterable[Node], assumed: Iterable[Node] = (), context: Context = PAGE) -> None:
        self._context = context
        trees = [*assumed, *trees]
        self.source = trees, context
        self._survey = Survey(trees, context)
        self._unknown_sizes = count()
        drafts = [spread(draft) for tree in trees for draft in self._shown_by(tree) if _is_shallow(draft)]
        self._first_free_size = next(self._unknown_sizes)
        self._subscripts = Subscripts(drafts)
        self._dependence = Dependence(drafts, context, self._survey.declared | self._survey.defined)
        self._drafts = list(dict.fromkeys(self._dependence.apply(draft, []) for draft in drafts))
        self._kinds = Kinds(context).extended(self._drafts)
        layouts = LAYOUTS if self._kinds.outlines and any(map(has_derivative, self._drafts)) else LAYOUTS[:1]
        self._layout, self._dimensions, _ = min(map(self._fit_page, layouts), key=lambda fit: fit[2])
        self._entries = link_entries(self._dimensions, self._drafts)
        shaper = Shaper(self._dimensions, self._entries, size_names(self._survey.letters))
        for size in (size for key in self._kinds.outlines for size in self._dimensions.of_family(key)):
            with suppress(UnsupportedError):
                shaper.size(size)
        sizes = (part for size in self._dimensions.bindings.values() for part in subterms(size))
        self._taken = self._survey.letters | {size.name for size in sizes if isinstance(size, Sym)}
        self._sample = _sample_size(self._survey)
        self._taken_for_ranges, self._is_settled = set(self._taken), False

    def settle(self) -> None:
        """Formulas share the ranges that are made up for their sums. No later reading adds to those."""
        self._is_settled = True

    def _new_size(self, taken: set[str]) -> Sym:
        size = Sym(self._sample) if self._sample else size_names(taken, "NMKL")()
        taken.add(size.name)
        return size

    def _fit_page(self, layout: Layout) -> tuple[Layout, Dimensions, int]:
        """The sizes that follow from the formulas that fit, and how many do not."""
        dimensions, misfits = Dimensions(self._kinds), 0
        for draft in self._drafts if self._kinds.outlines else ():
            fitted = self._fitted(dimensions, self._kinds, [layout.apply(draft, self._kinds, [])])
            dimensions, misfits = fitted or dimensions, misfits + (not fitted)
        return layout, dimensions, misfits

    def _shown_by(self, tree: Node) -> list[Term]:
        """What a formula shows of its letters: as a statement if it is one, or else side by side."""
        reader = Reader(self._survey, [tree], self._context, self._unknown_sizes)
        with suppress(DerivationsError), within_stack():
            if tree.kind not in ("list", "chain"):
                return [reader.value(tree)]
            return conjuncts(reader.statement(tree))
        if tree.kind == "list":
            return [draft for part in tree.parts if part for draft in self._shown_by(part)]
        with suppress(DerivationsError), within_stack():
            sides = [reader.side(side) for side in tree.parts]
            pairs = zip(tree.ops, sides, sides[1:], strict=False)
            return sides + [Rel("=", left, right) for op, left, right in pairs if op in _SAME_SHAPE]
        return []

    @staticmethod
    def _fitted(known: Dimensions | None, kinds: Kinds, drafts: Sequence[Term]) -> Dimensions | None:
        dimensions = Dimensions(kinds, known.bindings if known else None)
        for draft in drafts:
            dimensions.shape(draft)
        return dimensions if dimensions.fits and not dimensions.has_collapsed() else None

    def _finished(
        self, dimensions: Dimensions, entries: dict[Family, Link], drafts: Sequence[Term]
    ) -> Reading:
        shaper = Shaper(dimensions, entries, size_names(self._taken))
        shaper.check(_compared(drafts))
        terms = tuple(shaper.finish(drafts))
        return Reading(terms, tuple(shaper.conditions), tuple(shaper.notes), "", tuple(shaper.choices))

    def _in_context(self, drafts: Sequence[Term], context: Context) -> Reading:
        joint = _compared(drafts)
        choices: list[Choice] = []
        kinds = with_capitals(self._kinds.extended(joint, context), joint, choices)
        dimensions = Dimensions(kinds, self._dimensions.bindings)
        for draft in joint:
            dimensions.shape(draft)
        names = frozenset[Family]().union(*map(families, drafts))
        entries = {key: link for key, link in self._entries.items() if link.applies_to(names)}
        reading = self._finished(dimensions, entries, drafts)
        return replace(reading, choices=(*reading.choices, *choices))

    def _alone(self, drafts: Sequence[Term], context: Context) -> Reading | None:
        """The reading with shapes of its own. What the page has for a matrix still may be one."""
        joint, used = _compared(drafts), frozenset[Family]().union(*map(families, drafts))
        matrices = [key for key in self._kinds.outlines if key in used and is_capital(key[0])]
        certain = [key for key in matrices if key in self._kinds.certain]
        is_entrywise = not any(map(has_array_notation, drafts)) and not matrices
        attempts = [(matrices, COLUMN), (certain, COLUMN), (matrices, MATRIX)]
        for kept, lower_case in attempts[:1] if is_entrywise else attempts:
            kinds = Kinds(context, lower_case=lower_case)
            kinds.outlines |= dict.fromkeys(kept, MATRIX)
            if dimensions := self._fitted(None, kinds.extended(joint), joint):
                with suppress(DerivationsError):
                    reading = self._finished(dimensions, {}, drafts)
                    scalars = [
                        f"${key[0]}$ is a scalar" for key in matrices if key not in dimensions.kinds.outlines
                    ]
                    return replace(reading, conditions=(*reading.conditions, *scalars))
        if any(map(has_array_notation, drafts)) or certain:
            return None
        reading = self._finished(Dimensions(Kinds(context)), {}, drafts)
        return replace(reading, conditions=("the formula is meant entry by entry",))

    def _shaped(self, drafts: Sequence[Term], context: Context) -> Reading:
        try:
            return self._in_context(drafts, context)
        except DerivationsError as error:
            is_declaration = any(
                isinstance(part, Member) and not isinstance(part.element, Sym)
                for part in conjuncts(drafts[0])
            )
            is_declaration = is_declaration and not any(
                isinstance(part, Call) for part in subterms(drafts[0])
            )
            reading = None if is_declaration else self._alone(drafts, context)
            if not reading:
                raise
            arrays = [key for draft in drafts for key in families(draft) if key in self._kinds.outlines]
            is_declared = isinstance(error, ShapeError) and all(key in self._kinds.declared for key in arrays)
            note = "the shapes of the letters here are not those that they have elsewhere on the page"
            return replace(reading, notes=(*reading.notes, note), mismatch=str(error) if is_declared else "")

    @cached_property
    def _ranges(self) -> Ranges:
        terms: list[Term] = []
        for draft in self._drafts:
            with suppress(DerivationsError):
                terms += self._in_context([draft], self._context).terms
        ranges = Ranges(terms)
        for term in terms:
            with suppress(DerivationsError):
                ranges.fill(term, {}, partial(self._new_size, self._taken_for_ranges))
        return ranges

    @within_stack()
    def _read(self, trees: Sequence[Node], read: Callable[[Reader, Node], Term], context: Context) -> Reading:
        reader = Reader(self._survey, trees, context, count(self._first_free_size))
        written = [spread(read(reader, tree)) for tree in trees]
        written = self._subscripts.apply(written, context, reader.choices, reader.notes)
        drafts = [self._dependence.apply(draft, reader.notes) for draft in written]
        kinds = self._kinds.extended((), context) if any(map(has_derivative, drafts)) else self._kinds
        drafts = [self._layout.apply(draft, kinds, reader.choices) for draft in drafts]
        drafts = [with_array_numbers(draft, self._kinds, reader.conditions) for draft in drafts]
        reading = self._shaped(drafts, context)
        terms = reading.terms
        if any(map(has_unranged, terms)):
            ranges, taken = self._ranges, self._taken_for_ranges
            if self._is_settled:
                ranges, taken = ranges.copy(), set(taken)
            terms = tuple(
                ranges.fill(term, {}, partial(self._new_size, taken), reader.notes) for term in terms
            )
            is_written = any((self._sample, 0) in families(term) for term in written)
            if self._sample and (is_written or self._sample in self._survey.defined):
                reader.conditions.append(f"a sum without bounds has ${self._sample}$ terms")
        field = complexity(self._survey)
        terms = tuple(field.sorted(term, context) for term in terms)
        choose_branch(terms, context, reader.choices)
        held = self._dependence.constants(written, reader.total_derivatives)
        conditions = dict.fromkeys([*reader.conditions, *reading.conditions, *held])
        notes = dict.fromkeys([*reader.notes, *reading.notes, *field.doubts(terms)])
        choices = dict.fromkeys([*reader.choices, *reading.choices])
        return Reading(terms, tuple(conditions), tuple(notes), reading.mismatch, tuple(choices))

    def _hinted(
        self,
        trees: Sequence[Node],
        read: Callable[[Reader, Node], Term],
        picks: Picks | None,
        hints: Hints | None,
    ) -> Reading:
        """What the words only suggest gives way if the formula cannot be read so."""
        stated = {option: weight for option, weight in (hints or {}).items() if weight is Weight.STATED}
        if hints and hints != stated:
            with suppress(DerivationsError):
                return self._read(trees, read, self._context.hinted(hints).taking(picks))
        return self._read(trees, read, self._context.hinted(stated).taking(picks))

    def sides(self, *trees: Node, picks: Picks | None = None, hints: Hints | None = None) -> Reading:
        """Expressions that are compared with each other, and so have one shape."""
        return self._hinted(trees, Reader.side, picks, hints)

    def statement(self, tree: Node, picks: Picks | None = None, hints: Hints | None = None) -> Reading:
        return self._hinted([tree], Reader.statement, picks, hints)

    @property
    def declared(self) -> set[str]:
        """The letters that a formula gives a space or a range."""
        return self._survey.declared

    @property
    def letters(self) -> set[str]:
        """All that the page has, each with its accents."""
        return self._survey.letters

    @property
    def subscripts(self) -> set[str]:
        """The letters that stand in a subscript."""
        return self._survey.marked["subscript"]

    def premises(self, tree: Node, label: str) -> list[Premise]:
        return [Premise(part, label) for part in conjuncts(self.statement(tree).terms[0])]

    @cached_property
    def _random(self) -> list[Sym]:
        """The letters that the page gives a law, takes a moment of, or defines from such letters."""
        found = []
        for part in (part for draft in self._drafts for part in subterms(draft)):
            match part:
                case (
                    Property("random", (Sym() as symbol,))
                    | Fn("Var", (Sym() as symbol,))
                    | Expect(Sym() as symbol)
                    | Conditional("E" | "Var", (Sym() as symbol,))
                ):
                    found.append(symbol)
        return found + statistics(self._drafts, found)

    def claim(self, statement: Term, premises: Sequence[Premise], *readings: Reading) -> Claim:
        """The claim with its conventions, and with the conditions and doubts of `readings`.

        A premise is left out if it gives a letter another shape than the statement or an earlier premise.
        """
        shapes, kept = _shapes(statement), []
        for premise in premises:
            own = _shapes(premise.statement)
            if all(shapes.get(key, shape) == shape for key, shape in own.items()):
                shapes = own | shapes
                kept.append(premise)
        acute = angles.acute_angle(statement, self._survey)
        kept += angles.whole_frequencies(statement, self._survey) + acute
        statement = through_definitions(statement, [premise.statement for premise in kept])
        meant = by_outcomes(Claim(statement, tuple(kept)), self._survey, self._random)
        meant = with_one_joint_law(at_one_parameter(meant))
        meant = with_filtrations(under_one_law(meant, self._drafts, self._random))
        chance = Chance(False, self._random if has_moment(meant.statement) else (), self._survey.parameters)
        claim = complete(*consistently_sorted(meant.statement, meant.premises), self._context, chance=chance)
        sources: tuple[Reading | Claim, ...] = (*readings, meant, claim)
        conditions = [text for source in sources for text in source.conditions] + [angles.ACUTE] * len(acute)
        notes = [text for source in sources for text in source.notes]
        return replace(claim, conditions=tuple(dict.fromkeys(conditions)), notes=tuple(dict.fromkeys(notes)))
