"""The ways in which a function may want its arguments, likeliest first. A test takes the first that works."""

from collections.abc import Iterator, Sequence
from itertools import product

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.reference.interpreter import Program
from derivations.arrays.testing.caller import Caller
from derivations.arrays.testing.inputs.points import Points
from derivations.arrays.testing.question.libraries import NUMPY, Library, library, likely_libraries
from derivations.arrays.testing.question.precision import Precision, coarsest, precision_of
from derivations.arrays.testing.question.wiring import Wiring, is_module, is_optimiser
from derivations.errors import DerivationsError
from derivations.terms.build import is_fn
from derivations.terms.traverse import free_symbols

_ANNOTATED = {"int": int, "bool": bool, "BoolTensor": bool, "LongTensor": int}


class Styles:
    def __init__(self, wiring: Wiring, program: Program) -> None:
        self._wiring, self._program, self._options = wiring, program, wiring.options
        self._dtype = None if self._options.dtype is None else precision_of(self._options.dtype)
        if self._options.dtype is not None and self._dtype is None:
            raise ValueError(f"dtype must be a floating-point type, not {self._options.dtype}")
        parameters = [*wiring.making, *wiring.parameters]
        self._stated = {
            it.name: _ANNOTATED[p.annotated]
            for p in parameters
            if p.annotated in _ANNOTATED
            for it in p.quantities
        }
        for name, kind in self._options.types.items():
            self._stated |= dict.fromkeys((it.name for it in wiring.named(name, iter(()))), kind)
        self._masks = {it.name for p in parameters if "mask" in p.name for it in p.quantities}

    def libraries(self) -> list[Library]:
        wiring, options = self._wiring, self._options
        if options.arrays is not None:
            return [library(options.arrays)]
        if is_module(wiring.owner) or is_optimiser(wiring.function):
            return [library("torch")]
        annotations = [parameter.annotation for parameter in wiring.parameters]
        found = likely_libraries([wiring.function, wiring.owner, options.dtype, *annotations])
        if options.gradient and not (found := [it for it in found if it.name in ("torch", "jax")]):
            raise DerivationsError(
                "gradient needs a function of PyTorch or JAX. For others, test the formula of the derivative"
            )
        return [
            it
            for it in found
            if it.name in ("torch", "jax") or str(self._dtype and self._dtype.name) != "bfloat16"
        ] or found

    def _batches(self, kind: Library) -> list[list[Quantity]]:
        """A formula of numbers is meant entry by entry where the code is written for tensors."""
        wiring, options = self._wiring, self._options
        if options.batch is not None or options.reduction:
            return [wiring.batched(True if options.batch is None else options.batch)]
        is_of_numbers = not any(it.axes for it in wiring.specification.layout.inputs)
        return [wiring.batched(True), []] if is_of_numbers and kind is not NUMPY else [[]]

    def _counts(self) -> list[set[str]]:
        """The undeclared numbers that the code may take for integers: those of n!, and then n, k and m."""
        specification = self._wiring.specification
        plain = {
            it.symbol: it.name
            for it in self._wiring.given
            if not it.axes and not it.is_defined and not specification.layout.is_integer(it.symbol)
        }
        counted = {
            s for part in specification.parts if is_fn(part, "factorial", "binom") for s in free_symbols(part)
        }
        found = [{name for symbol, name in plain.items() if symbol in counted}]
        found.append(found[0] | {name for name in plain.values() if name in ("n", "k", "m", "N", "K")})
        return [set(), *(names for at, names in enumerate(found) if names and names not in found[:at])]

    def _types(self, points: Points) -> Iterator[dict[str, type]]:
        domains, given = points.premises.domains, self._wiring.given
        recurrence = self._wiring.specification.recurrence
        whole = [
            it
            for it in given
            if domains[it.name].is_integer or (recurrence and it.symbol is recurrence.counter)
        ]
        listed = [
            it.name
            for it in given
            if domains[it.name].choices and all(c.is_integer() for c in domains[it.name].choices)
        ]
        binary = [name for name in listed if set(domains[name].choices) == {0, 1}]
        usual: dict[str, type] = {it.name: int for it in whole} | {
            name: bool for name in binary if name in self._masks
        }
        arrays = [it.name for it in whole if it.axes or any(points.varies(it))]
        others: tuple[dict[str, type], ...] = (
            {},
            dict.fromkeys(listed, int),
            dict.fromkeys(binary, bool),
            dict.fromkeys([*arrays, *binary], float),
            {name: int for name in listed if name not in self._masks},
        )
        seen: list[dict[str, type]] = []
        for other in others:
            types = {name: kind for name, kind in (usual | other | self._stated).items() if kind is not float}
            if types not in seen:
                seen.append(types)
                yield types

    def _numbers(self, points: Points, kind: Library, types: dict[str, type]) -> list[set[str]]:
        """Beside tensors, a lone number is most likely one of Python's."""
        wiring = self._wiring
        single = {
            it.name
            for it in wiring.given
            if not it.axes
            and it not in wiring.attributes.values()
            and not any(points.varies(it)[: len(points.batch)])
        }
        always = {name for name in single if name in types}
        if kind is NUMPY:
            return [always]
        single -= {it.name for it in wiring.named(wiring.options.gradient, iter(()))}
        single -= {
            it.name
            for it in wiring.given
            if it.name in wiring.specification.states or wiring.specification.is_sequence(it)
        }
        options = [it for it in wiring.parameters if it.wants_number] + wiring.making
        always |= single & {it.name for parameter in options for it in parameter.quantities}
        has_arrays = len(single) < len(wiring.given)
        return [single, always] if has_arrays and single != always else [always]

    def callers(self, libraries: Sequence[Library], coarser: Precision | None = None) -> Iterator[Caller]:
        """`coarser` is a precision that the code has been seen to compute in."""
        wiring = self._wiring
        stated = {name for name, kind in self._stated.items() if kind is int}
        for kind in libraries:
            precisions = [self._dtype] if self._dtype else kind.precisions
            for dtype, counts, batched in product(precisions, self._counts(), self._batches(kind)):
                points = Points(wiring, self._program, coarsest(dtype, coarser), batched, counts | stated)
                for types in self._types(points):
                    for numbers in self._numbers(points, kind, types):
                        yield Caller(
                            points, kind, dtype, types, numbers, self._differentiated(points, types, numbers)
                        )

    def _differentiated(self, points: Points, types: dict[str, type], numbers: set[str]) -> list[Quantity]:
        """Off the surface that an equation ties it to, the code may rightly differ from the formula."""
        wiring, domains = self._wiring, points.premises.domains
        if not self._options.gradient or (wiring.builds and wiring.owner is None):
            return []
        if wiring.specification.recurrence:
            raise DerivationsError("gradient does not apply to a recurrence")
        made = [it for parameter in wiring.making for it in parameter.quantities]
        free = (
            it
            for it in wiring.given
            if it.name not in {*types, *numbers, *wiring.fixed} and it not in made and not it.is_defined
            if not (domains[it.name].is_discrete or domains[it.name].is_tied or domains[it.name].structure)
            if it not in wiring.attributes.values() or _is_trained(wiring, it)
        )
        if not (found := wiring.named(self._options.gradient, free)):
            raise DerivationsError("no argument is free to vary: name those that gradient is to be taken by")
        if absent := [it.name for it in found if it not in wiring.given]:
            raise DerivationsError(f"gradient names {absent[0]}, which the function does not take")
        return found


def _is_trained(wiring: Wiring, quantity: Quantity) -> bool:
    trained = dict(wiring.owner.named_parameters()) if is_module(wiring.owner) else {}
    return any(it is quantity and name in trained for name, it in wiring.attributes.items())
