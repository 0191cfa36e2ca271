"""Running the code under test on one case, in one library and precision."""

import copy
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.testing.inputs.expectation import Case, Key, weights
from derivations.arrays.testing.inputs.plan import STEPS
from derivations.arrays.testing.inputs.points import Points
from derivations.arrays.testing.question.libraries import NUMPY, Library, package_of, to_numpy_array
from derivations.arrays.testing.question.options import MisuseError
from derivations.arrays.testing.question.parameters import Parameter, name_of
from derivations.arrays.testing.question.precision import Precision
from derivations.arrays.testing.question.specification import Output
from derivations.arrays.testing.question.wiring import is_module, is_optimiser

_DTYPES = {bool: "bool", int: "int64"}


class BuildsError(Exception):
    """The function returns what is to be tested, as a class does."""


class Manner(NamedTuple):
    """The outcome is that of the last of `repeats` equal calls of one object.

    The gradient that flows in is `gain` times the usual one, and the one that comes out is scaled back.
    """

    repeats: int = 1
    gain: float = 1


PLAINLY = Manner()


@dataclass
class Outcome:
    """`changed` is a parameter whose argument the call wrote into. `package` made the first output."""

    results: dict[Key, np.ndarray] = field(default_factory=dict)
    error: Exception | None = None
    changed: str = ""
    precisions: set[Precision] = field(default_factory=set)
    package: str = ""

    def record(self, key: Key, value: Any) -> None:
        self.results[key], precision = to_numpy_array(value)
        self.precisions.update(filter(None, [precision]))
        self.package = self.package or package_of(value)


@dataclass(frozen=True)
class Caller:
    """`types` says which quantities are not floating-point, and `numbers` which are Python's own."""

    points: Points
    library: Library
    dtype: Precision
    types: Mapping[str, type]
    numbers: Collection[str]
    differentiated: Sequence[Quantity]
    _copies: list[Any] = field(default_factory=list)

    def raw(self, case: Case, quantity: Quantity, step: int | None = None) -> np.ndarray:
        """With only the leading axes along which it varies."""
        points, recurrence = self.points, self.points.wiring.specification.recurrence
        if recurrence and quantity.symbol is recurrence.counter:
            return np.asarray(float(recurrence.first + (step or 0)))
        pairs = zip(points.leading, points.varies(quantity), strict=True)
        at = [
            0 if not varies else step if name == STEPS and step is not None else slice(None)
            for name, varies in pairs
        ]
        return np.asarray(case.arguments[quantity.name][(*at, ...)])

    def _dtype(self, quantity: Quantity) -> str:
        return _DTYPES.get(self.types.get(quantity.name, float), self.dtype.name)

    def _argument(self, quantity: Quantity, raw: np.ndarray) -> Any:
        if quantity.name in self.numbers and not raw.ndim:
            return self.types.get(quantity.name, float)(raw)
        array = self.library.array(raw, self._dtype(quantity))
        is_state = quantity.name in self.points.wiring.specification.states
        return array[()] if self.library is NUMPY and not (raw.ndim or is_state) else array

    def literal(self, quantity: Quantity, raw: np.ndarray) -> str:
        dtype = self._dtype(quantity)
        if raw.ndim or not (quantity.name in self.numbers or self.library is NUMPY):
            return self.library.literal(raw, dtype)
        number = repr(self.types.get(quantity.name, float)(raw))
        return (
            number
            if quantity.name in self.numbers or dtype in ("float64", *_DTYPES.values())
            else f"np.{dtype}({number})"
        )

    def _called(
        self, target: Callable[..., Any], parameters: Sequence[Parameter], held: dict[str, Any]
    ) -> Any:
        filled = [(it, it.filled(lambda quantity: held[quantity.name])) for it in parameters]
        result = target(
            *[v for it, v in filled if it.by_position],
            **{it.name: v for it, v in filled if not it.by_position},
        )
        for parameter, value in filled:
            if isinstance(parameter.bundle, dict):
                held |= {quantity.name: value[key] for key, quantity in parameter.bundle.items()}
        return result

    def _held(self, case: Case, step: int | None) -> dict[str, Any]:
        return {it.name: self._argument(it, self.raw(case, it, step)) for it in self.points.wiring.given}

    def built(self, case: Case) -> Any:
        with self.library.running(self.dtype):
            return self._built(self._held(case, None))

    def _built(self, held: dict[str, Any]) -> Any:
        wiring, given = self.points.wiring, dict(held)
        for quantity in (it for each in wiring.making if each.name == "params" for it in each.quantities):
            if self.library.name == "torch":
                given[quantity.name] = [held[quantity.name].requires_grad_()]
        return self._called(wiring.function, wiring.making, given)

    def _owner(self, held: dict[str, Any]) -> Any:
        """The test's own object is never changed. One copy serves all cases, so that a stale cache shows."""
        wiring = self.points.wiring
        if wiring.builds:
            owner = self._built(held)
        elif wiring.is_stepped:
            owner = copy.deepcopy(wiring.owner)
        elif is_module(wiring.owner):
            self._copies[:] = self._copies or [copy.deepcopy(wiring.owner)]
            owner = self._copies[0]
        else:
            return wiring.owner
        if is_module(owner):
            owner.to(getattr(self.library.xp, self.dtype.name))
        for path, quantity in wiring.attributes.items():
            old = attrgetter(path)(owner)
            new = held[quantity.name].reshape(old.shape)
            if hasattr(old, "detach"):
                old.detach().copy_(new)
                new = old
            else:
                parent, _, name = path.rpartition(".")
                object.__setattr__(attrgetter(parent)(owner) if parent else owner, name, new)
            held[quantity.name] = new
        return owner

    def _picked(self, output: Output, result: Any, owner: Any, held: Mapping[str, Any]) -> Any:
        """From what is returned, or else from the state or the argument that the call has updated."""
        wiring, key = self.points.wiring, output.key
        if is_optimiser(owner):
            return (
                owner.state[held[self._trained]][key]
                if key in owner.state[held[self._trained]]
                else held[output.state]
            )
        if result is not None and result is not owner:
            if not isinstance(key, str):
                return result if key is None else result[key]
            if isinstance(result, Mapping):
                return result[key]
            if hasattr(result, key) and not hasattr(result, "dtype"):
                return getattr(result, key)
        arguments = {it.name: it.bundle.name for it in wiring.parameters if isinstance(it.bundle, Quantity)}
        written = [it.name for it in wiring.named(wiring.options.in_place, iter(wiring.given))]
        if key in arguments or (not isinstance(key, str) and output.state in arguments.values()):
            return held[arguments.get(key, output.state)]
        if isinstance(key, str) or output.state:
            found = attrgetter(key if isinstance(key, str) else output.state)(owner)
            return found() if callable(found) else found
        return held[written[key or 0]] if written else result

    @property
    def _trained(self) -> str:
        return next(each for each in self.points.wiring.making if each.name == "params").quantities[0].name

    @property
    def _gradient(self) -> Quantity:
        wiring = self.points.wiring
        if len(sequences := list(filter(wiring.specification.is_sequence, wiring.given))) != 1:
            raise MisuseError("the formula of an optimiser must take in one sequence, the gradient g_t")
        return sequences[0]

    def _outputs(self, owner: Any, held: dict[str, Any]) -> list[Any]:
        wiring = self.points.wiring
        if is_optimiser(owner):
            held[self._trained].grad = held[self._gradient.name]
        result = self._called(wiring.target(owner), wiring.parameters, held)
        if callable(result) and result is not owner and not wiring.builds and not hasattr(result, "dtype"):
            raise BuildsError
        return [self._picked(output, result, owner, held) for output in wiring.specification.outputs]

    def _changed(self, case: Case, held: Mapping[str, Any], step: int | None) -> Iterator[str]:
        wiring = self.points.wiring
        if name_of(wiring.function).endswith("_") and not name_of(wiring.function).endswith("__"):
            return
        allowed = {it.name for it in wiring.named(wiring.options.in_place, iter(wiring.given))}
        allowed.update(wiring.specification.states if wiring.is_stepped else ())
        for parameter in wiring.parameters:
            for quantity in (it for it in parameter.quantities if it.name not in allowed):
                if getattr(now := held[quantity.name], "ndim", 0) or hasattr(now, "detach"):
                    before = self._argument(quantity, self.raw(case, quantity, step))
                    if not np.array_equal(to_numpy_array(now)[0], to_numpy_array(before)[0]):
                        yield parameter.name

    def _once(self, case: Case, outcome: Outcome, manner: Manner) -> None:
        held = self._held(case, None)
        owner = self._owner(held)
        for _ in range(manner.repeats - 1):
            self._outputs(owner, self._held(case, None))
        by = {it.name: held[it.name] for it in self.differentiated if (0, it.name) in case.expected}
        if by:

            def weighted(place: int, output: Any) -> Any:
                return self.library.array(manner.gain * weights(place, tuple(output.shape)), self.dtype.name)

            outputs, gradients = self.library.gradients(
                lambda at: self._outputs(owner, {**held, **at}), by, weighted
            )
        else:
            outputs, gradients = self._outputs(owner, held), {}
        results: dict[Any, Any] = dict(enumerate(outputs))
        for place, value in (results | gradients).items():
            outcome.record((0, place), value)
        outcome.results |= {(0, name): outcome.results[0, name] / manner.gain for name in gradients}
        outcome.changed = next(self._changed(case, held, None), "")
        if STEPS in self.points.leading:
            whole, axis = outcome.results.copy(), len(self.points.batch)
            for (_, place), value in whole.items():
                if value.ndim > axis and value.shape[axis] == case.point.sizes[STEPS]:
                    outcome.results |= {
                        (step, place): it for step, it in enumerate(np.moveaxis(value, axis, 0))
                    }

    def _stepwise(self, case: Case, outcome: Outcome) -> None:
        wiring, held = self.points.wiring, self._held(case, 0)
        owner, specification = self._owner(held), wiring.specification
        fresh = [it for it in wiring.given if it.name not in specification.states]
        for step in range(case.point.sizes[STEPS]):
            held |= {it.name: self._argument(it, self.raw(case, it, step)) for it in fresh}
            outputs = self._outputs(owner, held)
            outcome.changed = outcome.changed or next(self._changed(case, held, step), "")
            for place, (output, value) in enumerate(zip(specification.outputs, outputs, strict=True)):
                outcome.record((step, place), value)
                if output.state in held and not is_optimiser(owner):
                    held[output.state] = value

    def run(self, case: Case, manner: Manner = PLAINLY) -> Outcome:
        outcome = Outcome()
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            self.library.running(self.dtype),
        ):
            try:
                if self.points.wiring.is_stepped:
                    self._stepwise(case, outcome)
                else:
                    self._once(case, outcome, manner)
            except (BuildsError, MisuseError):
                raise
            except Exception as error:
                outcome.error = error
        return outcome

    def call(self, case: Case) -> str:
        """As Python. In steps, each sequence is shown whole."""
        wiring = self.points.wiring

        def text(quantity: Quantity) -> _Code:
            return _Code(self.literal(quantity, self.raw(case, quantity)))

        def listed(parameters: Sequence[Parameter]) -> str:
            shown = [(it, it.filled(text) if it.bundle else _Code(name_of(it.default))) for it in parameters]
            return f"({', '.join(f'{v!r}' if it.by_position else f'{it.name}={v!r}' for it, v in shown)})"

        made = listed(wiring.making) if wiring.builds else ""
        method = (
            f".{wiring.method}"
            if wiring.method and wiring.function is not wiring.owner and wiring.builds
            else ""
        )
        held = {**wiring.attributes, **({"grad": self._gradient} if is_optimiser(wiring.owner) else {})}
        settings = "".join(f"\n    with {name} = {text(quantity)!r}" for name, quantity in held.items())
        return f"{name_of(wiring.function)}{made}{method}{listed(wiring.parameters)}{settings}"


class _Code(str):
    __repr__ = str.__str__
