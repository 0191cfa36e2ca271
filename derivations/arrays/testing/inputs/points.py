"""Inputs that satisfy the premises: drawn from a recipe, or made from others."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from derivations.arrays.layout.bounds import coefficients, length
from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.reference.inexact import Arithmetic, Inexact, is_short
from derivations.arrays.reference.interpreter import MOST_ENTRIES, Interpreter, Program, TooLargeError
from derivations.arrays.testing.inputs import domains
from derivations.arrays.testing.inputs.plan import STEPS, Recipe
from derivations.arrays.testing.inputs.premises import Premises
from derivations.arrays.testing.question.precision import Precision
from derivations.arrays.testing.question.wiring import Wiring
from derivations.errors import DerivationsError
from derivations.terms.build import ONE, ZERO, add
from derivations.terms.identifiers import python_name
from derivations.terms.nodes import Num, Range, Term
from derivations.terms.traverse import free_symbols


@dataclass(frozen=True)
class Point:
    """Each array has the axes of the batch and of the steps, of length 1 if it does not vary, and its own."""

    sizes: Mapping[str, int]
    values: Mapping[str, np.ndarray]
    is_extreme: bool = False
    known: Sequence[np.ndarray] = field(default=())
    """The outputs, if the evaluator has computed them."""


_length = cache(lambda axis: coefficients(length(axis)))


class Points:
    """`leading` names the axes of the batch and of the steps. `axes` adds the sizes, with any values set."""

    def __init__(
        self,
        wiring: Wiring,
        program: Program,
        precision: Precision,
        batched: Collection[Quantity],
        integers: Collection[str],
    ) -> None:
        specification, options = wiring.specification, wiring.options
        self.wiring, self.program, self.precision, self.layout = (
            wiring,
            program,
            precision,
            specification.layout,
        )
        layout, taken = self.layout, {quantity.symbol for quantity in wiring.given}
        self.open = {index: span for index, span in layout.indices.items() if index not in taken}
        self.premises = Premises(layout, self.open)
        self._integers = integers
        for name in integers:
            self.premises.domains[name].is_integer = True
            self.premises.domains[name].lows += [] if self.premises.domains[name].lows else [(ZERO, False)]
        counter = specification.recurrence and specification.recurrence.counter
        inputs = [it for it in layout.inputs if it.symbol not in self.open and it.symbol is not counter]
        spans = [*layout.indices.values(), *(axis for it in layout.quantities.values() for axis in it.axes)]
        spans += [part for part in specification.parts if isinstance(part, Range)]
        self.sizes = [
            it for it in inputs if it.symbol in layout.sizes and it.symbol in free_symbols(add(*spans))
        ]
        self.data = [quantity for quantity in inputs if quantity not in self.sizes]
        self.batch = [f"batch{k or ''}" for k in range(options.batch_axes if batched else 0)]
        self.leading = [*self.batch, *([STEPS] if specification.recurrence else [])]
        self._batched = self._with_ingredients(batched)
        set_to = {
            python_name(name): [it] if isinstance(it, int) else list(it) for name, it in options.sizes.items()
        }
        names = [*(it.name for it in self.sizes), *self.leading]
        if unknown := set_to.keys() - set(names):
            raise DerivationsError(
                f"sizes names {min(unknown)}, but the sizes are {', '.join(names) or 'none'}"
            )
        set_to = dict(self._measured()) | set_to
        self.axes = {name: set_to.get(name, []) for name in names}
        self._rng = np.random.default_rng(options.seed)

    def with_batch(self, batched: Collection[Quantity]) -> "Points":
        return Points(self.wiring, self.program, self.precision, batched, self._integers)

    def _with_ingredients(self, batched: Collection[Quantity]) -> set[str]:
        """A defined symbol varies along the batch through the inputs that the code is not given."""
        hidden = [it for it in self.data if it not in self.wiring.given and it.name not in self.wiring.fixed]
        return {it.name for it in (*batched, *(hidden if any(it.is_defined for it in batched) else ()))}

    def _measured(self) -> Iterator[tuple[str, list[int]]]:
        """The sizes that the object under test has settled."""
        wiring = self.wiring
        made = {it.name for parameter in wiring.making for it in parameter.quantities}
        for name, shape in (wiring.shapes | {name: it.shape for name, it in wiring.fixed.items()}).items():
            quantity = wiring.specification.symbols[name]
            if quantity in self.sizes:
                yield name, [int(wiring.fixed[name])]
            shape = shape if len(shape) == len(quantity.axes) else tuple(n for n in shape if n != 1)
            if len(shape) != len(quantity.axes):
                raise DerivationsError(
                    f"the code's {name} has the shape {shape}, but {self.layout.described(quantity)}"
                )
            for axis, found in zip(quantity.axes, shape, strict=True):
                parts = _length(axis)
                sizes = [it for it in self.sizes if it.symbol in parts and it.name not in made]
                if len(sizes) == len(parts.keys() - {ONE}) == 1:
                    yield sizes[0].name, [int((found - parts.get(ONE, 0)) / parts[sizes[0].symbol])]

    def varies(self, quantity: Quantity) -> list[bool]:
        """Along each of the leading axes."""
        is_sequence = self.wiring.specification.is_sequence(quantity)
        return [is_sequence if name == STEPS else quantity.name in self._batched for name in self.leading]

    def arithmetic(self) -> Arithmetic:
        return Arithmetic(self.precision.unit, self.precision.largest, not self.wiring.options.stable)

    def inexact(self, quantity: Quantity, value: np.ndarray) -> Inexact:
        """What an equation ties to others is right only up to rounding, as is what the code must round."""
        domain = self.premises.domains[quantity.name]
        if (domain.is_discrete or not self.precision.is_half) and is_short(value):
            return Inexact(value, exact=True)
        is_rounded = domain.is_tied or quantity.name in self.wiring.fixed
        return Inexact(value, self.precision.eps * abs(value) if is_rounded else 0.0)

    def interpreter(self, sizes: Mapping[str, int], values: Mapping[str, np.ndarray]) -> Interpreter:
        at = Interpreter(self.program, self.arithmetic(), [sizes[name] for name in self.leading])
        for quantity in self.sizes:
            at.give(
                quantity, Inexact(np.full([1] * len(self.leading), float(sizes[quantity.name])), exact=True)
            )
        for quantity in (it for it in self.data if it.name in values):
            at.give(quantity, self.inexact(quantity, values[quantity.name]))
        return at

    def _count(self, axis: Range, sizes: Mapping[str, int]) -> int:
        known: dict[Term, int] = {ONE: 1, **{it.symbol: sizes[it.name] for it in self.sizes}}
        if (parts := _length(axis)).keys() <= known.keys():
            return int(sum(count * known[atom] for atom, count in parts.items()))
        return self.interpreter(sizes, {}).count(length(axis))

    def shape(self, quantity: Quantity, sizes: Mapping[str, int]) -> tuple[int, ...]:
        leading = [
            sizes[name] if varies else 1
            for name, varies in zip(self.leading, self.varies(quantity), strict=True)
        ]
        return (*leading, *(max(self._count(axis, sizes), 0) for axis in quantity.axes))

    def _bound(
        self,
        bounds: Sequence[tuple[Term, bool]],
        is_low: bool,
        sizes: Mapping[str, int],
        values: Mapping[str, np.ndarray],
    ) -> domains.Bound:
        """The tightest of the bounds. One that varies along the batch counts where it is tightest."""
        found = [(-np.inf if is_low else np.inf, False)]
        for term, is_out in bounds:
            value = (
                np.asarray(float(term.value))
                if isinstance(term, Num)
                else self.interpreter(sizes, values).array(term).value
            )
            found.append((float(value.max() if is_low else value.min()), is_out))
        return max(found, key=lambda bound: (bound[0] if is_low else -bound[0], bound[1]))

    def _fitted(
        self, quantity: Quantity, sizes: Mapping[str, int], values: Mapping[str, np.ndarray]
    ) -> np.ndarray:
        domain, raw = self.premises.domains[quantity.name], values[quantity.name]
        low, high = (
            self._bound(domain.lows, True, sizes, values),
            self._bound(domain.highs, False, sizes, values),
        )
        if domain.choices:
            raw = domains.among(raw, domain.choices)
        elif domain.is_integer:
            raw = domains.integers_within(raw, low, high)
        else:
            raw = domains.reals_within(self.precision.rounded(raw), low, high, self.precision)
        if domain.structure and raw.size:
            raw = domains.with_structure(raw, domain.structure)
        for repair in self.premises.repairs[quantity.name]:
            raw = repair(raw, partial(self.interpreter, sizes, values))
        return np.asarray(raw if domain.is_discrete else self.precision.rounded(raw))

    def _admits(self, quantity: Quantity, value: np.ndarray) -> bool:
        """As far as numbers bound it. The other bounds are checked with the premises."""
        domain = self.premises.domains[quantity.name]
        for sign, bounds in ((1, domain.lows), (-1, domain.highs)):
            gaps = [
                (sign * (value - float(term.value)), is_out)
                for term, is_out in bounds
                if isinstance(term, Num)
            ]
            if not all((gap > 0 if is_out else gap >= 0).all() for gap, is_out in gaps):
                return False
        if domain.choices and not np.isin(value, domain.choices).all():
            return False
        is_structured = not domain.structure or domains.has_structure(value, domain.structure)
        return is_structured and bool(
            (abs(value) < (2**53 if domain.is_integer else self.precision.largest)).all()
        )

    def _clipped(self, sizes: Mapping[str, int]) -> dict[str, int]:
        sizes = dict(sizes)
        for quantity in (it for it in self.sizes if not self.axes[it.name]):
            domain = self.premises.domains[quantity.name]
            (low, is_low_out), (high, is_high_out) = (
                self._bound(it, it is domain.lows, sizes, {}) for it in (domain.lows, domain.highs)
            )
            size: float = sizes[quantity.name]
            size = (
                size
                if not domain.choices or size in domain.choices
                else domain.choices[int(size) % len(domain.choices)]
            )
            sizes[quantity.name] = int(min(max(size, low + is_low_out), high - is_high_out))
        return sizes

    def conformed(
        self, sizes: Mapping[str, int], raw: Mapping[str, np.ndarray], is_extreme: bool
    ) -> Point | None:
        """A point near the `raw` values that satisfies the premises."""
        values = dict(raw)
        # A repair may use a quantity that comes later, as in m = v beside v = 0.
        for quantity in (*self.data, *(it for it in self.data if self.premises.repairs[it.name])):
            if quantity.name not in self.wiring.fixed:
                values[quantity.name] = self._fitted(quantity, sizes, values)
        if any(values[it.name].shape != raw[it.name].shape for it in self.data):
            return None
        every = {it.name: np.asarray(float(sizes[it.name])) for it in self.sizes} | values
        if not all(self._admits(it, every[it.name]) for it in (*self.sizes, *self.data)):
            return None
        return (
            Point(sizes, values, is_extreme) if self.premises.hold(self.interpreter(sizes, values)) else None
        )

    def drawn(self, recipe: Recipe, is_positive: bool = False) -> Point | None:
        if not all(recipe.sizes[name] for name in self.leading):
            return None
        sizes, raw = self._clipped(recipe.sizes), {}
        if not all(recipe.sizes.values()) and all(sizes.values()):
            return None
        for quantity in self.data:
            if np.prod(shape := self.shape(quantity, sizes)) > MOST_ENTRIES:
                raise TooLargeError
            if (value := self.wiring.fixed.get(quantity.name)) is not None:
                raw[quantity.name] = np.broadcast_to(value.reshape(shape[len(self.leading) :]), shape)
            else:
                value = np.asarray(recipe.pools.get(quantity.name, recipe.usual)(self._rng, shape))
                raw[quantity.name] = np.asarray(abs(value)) if is_positive else value
        return self.conformed(sizes, raw, recipe.is_extreme)
