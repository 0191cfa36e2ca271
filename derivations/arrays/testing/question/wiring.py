"""How the quantities of a formula reach the code: through a constructor, attributes and a call."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.testing.question.libraries import to_numpy_array
from derivations.arrays.testing.question.options import MisuseError, Names, Options
from derivations.arrays.testing.question.parameters import EMPTY, Matcher, Parameter, members
from derivations.arrays.testing.question.specification import Specification
from derivations.terms.nodes import Rel
from derivations.terms.traverse import children


def is_module(thing: Any) -> bool:
    return hasattr(thing, "named_parameters") and not isinstance(thing, type)


def is_optimiser(thing: Any) -> bool:
    return hasattr(thing, "zero_grad") and hasattr(thing, "step")


def _is_numeric(value: Any) -> bool:
    return (isinstance(value, int | float) and not isinstance(value, bool)) or hasattr(value, "dtype")


def _attributes(owner: Any, named: Any) -> dict[str, Any]:
    """The numbers and arrays that an object holds. Those that are `named` may lie deeper, or be private."""
    found = {name: it for name, it in getattr(owner, "__dict__", {}).items() if not name.startswith("_")}
    if is_module(owner):
        found |= dict(owner.named_parameters()) | dict(owner.named_buffers())
    for name in named:
        with suppress(AttributeError):
            found[name] = attrgetter(name)(owner)
    return {name: value for name, value in found.items() if _is_numeric(value)}


class Wiring:
    """Code that `builds` is a class or a factory, and is called with `making` for each point.

    `owner` is the object that is called, or whose `method` is. The test writes its `attributes`. What it
    holds beyond those is `fixed`, and so are the `shapes` of arrays that no size is given for.
    """

    def __init__(self, function: Any, specification: Specification, options: Options, builds: bool) -> None:
        self.function, self.specification, self.options, self.builds = (
            function,
            specification,
            options,
            builds,
        )
        self._matcher = Matcher(specification, options.inputs, options.functions)
        self.making: list[Parameter] = []
        self.parameters: list[Parameter] = []
        self.attributes: dict[str, Quantity] = {}
        self.fixed: dict[str, np.ndarray] = {}
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.owner: Any = None
        self.method = options.step if isinstance(options.step, str) else ""
        if builds:
            self.making = self._matcher.parameters(function, builds=True)[0]
        elif inspect.ismethod(function) and not isinstance(function.__self__, type):
            self.method = function.__name__
            self.connect(function.__self__)
        else:
            self.connect(function)
        bound = function.keywords if isinstance(function, partial) else {}
        for parameter in (it for it in (*self.making, *self.parameters) if _is_numeric(bound.get(it.name))):
            self.fixed |= {it.name: to_numpy_array(bound[parameter.name])[0] for it in parameter.quantities}

    def target(self, owner: Any) -> Callable[..., Any]:
        if self.method and not hasattr(owner, self.method):
            raise MisuseError(f"{type(owner).__name__} has no method {self.method}")
        return getattr(owner, self.method) if self.method else owner

    def connect(self, owner: Any) -> None:
        self.owner = owner
        if is_optimiser(owner):
            self.method = "step"
        elif not callable(self.target(owner)):
            raise MisuseError(
                f'{type(owner).__name__} cannot be called: name its method, as in step="update"'
            )
        else:
            self._connect_attributes(owner)
        self._matcher.require_all_used(owner)

    def _connect_attributes(self, owner: Any) -> None:
        held = {} if inspect.isroutine(owner) else _attributes(owner, self._matcher.inputs)
        self.parameters, found = self._matcher.parameters(self.target(owner), dict.fromkeys(held))
        trained = [name for name, _ in owner.named_parameters()] if is_module(owner) else []
        found |= self._matcher.last_pair([name for name in trained if name not in found])
        made = [it for parameter in self.making for it in parameter.quantities]
        for name, quantity in ((name, it) for name, bundle in found.items() for it in members(bundle)):
            # To write over what the constructor was given would hide what it does with that.
            if quantity in made or self._has_stated_start(quantity):
                continue
            value = to_numpy_array(held[name])[0]
            # What an object of the test's own has derived from an array would not follow a new one.
            if hasattr(held[name], "dtype") and (self.builds or is_module(owner)):
                self.attributes[name], self.shapes[quantity.name] = quantity, value.shape
            else:
                self.fixed[quantity.name] = value

    def _has_stated_start(self, quantity: Quantity) -> bool:
        """An object must find such a state by itself."""
        facts = [premise.statement for premise in self.specification.layout.claim.premises]
        is_stated = any(
            isinstance(it, Rel) and it.op == "=" and quantity.symbol in children(it) for it in facts
        )
        return is_stated and quantity.name in self.specification.states

    @property
    def is_stepped(self) -> bool:
        """Unless the test says, code that takes x does one step, and code that takes x0 does them all."""
        if is_optimiser(self.function) or is_optimiser(self.owner):
            return True
        if self.options.step is not None:
            return bool(self.options.step)
        taken = [(it.name, quantity.name) for it in self.parameters for quantity in it.quantities]
        states = self.specification.states
        return any(symbol in states and not name.endswith(("0", "init")) for name, symbol in taken)

    @property
    def given(self) -> list[Quantity]:
        """All that the code is handed."""
        passed = [it for parameter in (*self.making, *self.parameters) for it in parameter.quantities]
        layout = self.specification.layout
        gradients = filter(self.specification.is_sequence, layout.inputs) if is_optimiser(self.owner) else ()
        return list(dict.fromkeys([*passed, *self.attributes.values(), *gradients]))

    def named(self, names: Names | None, otherwise: Iterator[Quantity]) -> list[Quantity]:
        """The quantities of these parameters, attributes or symbols. True stands for the `otherwise`."""
        if isinstance(names, bool | None):
            return list(otherwise) if names else []
        known = {it.name: it.quantities for it in (*self.making, *self.parameters)}
        known |= {name: [quantity] for name, quantity in self.attributes.items()}
        listed = [names] if isinstance(names, str) else names
        return [it for name in listed for it in known.get(name) or [self._matcher.quantity(name)]]

    def batched(self, names: Names | None) -> list[Quantity]:
        """By default the required arguments of the call, and whatever a step carries or takes in."""
        specification, layout = self.specification, self.specification.layout
        required = [it for it in self.parameters if it.default is EMPTY and not it.wants_number]
        usual = [it for parameter in required for it in parameter.quantities if it.symbol not in layout.sizes]
        if specification.recurrence:
            usual = [
                it for it in layout.inputs if specification.is_sequence(it) or it.name in specification.states
            ]
        elif any(it.axes for it in usual):
            usual = [it for it in usual if it.axes or it.symbol in layout.indices]
        return self.named(names, iter(usual))
