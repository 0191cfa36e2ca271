"""Which symbol of a formula each parameter of a function, and each attribute of an object, stands for."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.testing.question.options import MisuseError
from derivations.arrays.testing.question.specification import Specification
from derivations.terms.identifiers import python_name
from derivations.terms.traverse import free_symbols

EMPTY = inspect.Parameter.empty
Bundle = Quantity | tuple[Quantity, ...] | dict[str, Quantity]
"""What one parameter takes, such as the pair `betas`."""
# The words of the field, with the letters that papers use for them, likeliest first.
_CUSTOMS = {
    ("input", "inputs", "data"): "x X z",
    ("logits", "scores"): "z x s",
    ("target", "targets", "label", "labels", "y_true"): "y t",
    ("y_pred", "pred", "prediction", "y_prob", "y_proba", "y_score"): "y_hat p",
    ("weight", "weights", "sample_weight"): "W w gamma A",
    ("bias",): "b beta",
    ("mask",): "m M",
    ("lr", "learning_rate"): "eta alpha gamma",
    ("param", "params"): "theta w",
    ("grad", "grads", "gradient"): "g",
    ("query",): "Q q",
    ("key",): "K k",
    ("value",): "V v",
    ("temperature",): "tau T",
    ("weight_decay",): "lambda_",
}
_LETTERS = {word: letters.split() for words, letters in _CUSTOMS.items() for word in words}


@dataclass(frozen=True)
class Parameter:
    """`bundle` is None for an unknown function of the formula, which is then the `default`."""

    name: str
    bundle: Bundle | None
    by_position: bool = False
    default: Any = EMPTY
    annotation: Any = EMPTY

    @property
    def quantities(self) -> list[Quantity]:
        return members(self.bundle)

    @property
    def annotated(self) -> str:
        """The annotation's own name, whether or not it was evaluated."""
        return (
            self.annotation if isinstance(self.annotation, str) else getattr(self.annotation, "__name__", "")
        )

    @property
    def wants_number(self) -> bool:
        return self.annotated in ("float", "int") or isinstance(self.default, float | int | tuple)

    def filled(self, value_of: Callable[[Quantity], Any]) -> Any:
        match self.bundle:
            case tuple(quantities):
                return tuple(map(value_of, quantities))
            case dict(quantities):
                return {key: value_of(quantity) for key, quantity in quantities.items()}
            case Quantity() as quantity:
                return value_of(quantity)
        return self.default


def members(bundle: Bundle | None) -> list[Quantity]:
    if isinstance(bundle, Quantity):
        return [bundle]
    return list(bundle.values() if isinstance(bundle, dict) else bundle or ())


def name_of(function: Any) -> str:
    function = function.func if isinstance(function, partial) else function
    name = getattr(function, "__name__", type(function).__name__)
    if isinstance(owner := getattr(function, "__self__", None), type):
        return f"{owner.__name__}.{name}"
    return name if name.isidentifier() else "function"


def declared(function: Any) -> list[inspect.Parameter] | None:
    """None if it does not tell its parameters, as a function written in C may not."""
    function = getattr(function, "forward", function) if not isinstance(function, type) else function
    try:
        listed = list(inspect.signature(function).parameters.values())
    except ValueError:
        return None
    named = [parameter for parameter in listed if "VAR" not in parameter.kind.name]
    is_open = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in listed)
    return (
        None
        if is_open and all(it.default is not EMPTY for it in named) and not isinstance(function, type)
        else named
    )


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


def _resembles(parameter: str, symbol: str) -> bool:
    """`X` for x, `xbar` for x_bar, `lam` for lambda."""
    short, full = _loosely(parameter), _loosely(symbol)
    return short == full or (len(short) >= 3 and full.startswith(short))


class Matcher:
    """Hands out the symbols, each once: by `inputs`, by name, by a like name, and by custom."""

    def __init__(
        self,
        specification: Specification,
        inputs: Mapping[str, Any] | Sequence[str],
        functions: Mapping[str, Any],
    ) -> None:
        self._specification, self._symbols = specification, specification.symbols
        self._known = f"the formula's symbols are {', '.join(self._symbols) or 'none'}"
        self._listed = (
            [] if isinstance(inputs, Mapping) else [inputs] if isinstance(inputs, str) else list(inputs)
        )
        self.inputs = dict(inputs) if isinstance(inputs, Mapping) else {}
        self._functions = {python_name(name): function for name, function in functions.items()}
        self._taken = {it.name for symbol in self.inputs.values() for it in members(self._bundle(symbol))}
        self._unused = set(self.inputs)
        layout = specification.layout
        measured = {size for it in layout.inputs for axis in it.axes for size in free_symbols(axis)}
        self._data = [it for it in layout.inputs if not layout.is_integer(it.symbol)]
        # An option that shares its name with a size, like the n of np.diff, means something else.
        self._optional = [it for it in layout.inputs if it.symbol not in measured.union(layout.indices)]

    def quantity(self, symbol: str) -> Quantity:
        """`x_t` and `x_0` will do for the x of a recurrence."""
        name = symbol if symbol in self._symbols else python_name(symbol)
        for each in (name, name.rpartition("_")[0]):
            if each in self._symbols:
                return self._symbols[each]
        raise MisuseError(f"{symbol} does not exist: {self._known}")

    def _bundle(self, symbols: Any) -> Bundle:
        if isinstance(symbols, Mapping):
            return {key: self.quantity(symbol) for key, symbol in symbols.items()}
        return self.quantity(symbols) if isinstance(symbols, str) else tuple(map(self.quantity, symbols))

    def _spare(self, quantities: Iterable[Quantity]) -> list[Quantity]:
        return [quantity for quantity in quantities if quantity.name not in self._taken]

    def _candidates(self, name: str, offered: Sequence[Quantity]) -> Iterator[list[Quantity]]:
        """Ever looser matches."""
        yield [it for it in offered if it.name == name]
        yield [it for it in offered if _resembles(name, it.name)]
        suffixes = ("0", "t", "prev", "init") if self._specification.recurrence else ()
        yield [it for it in offered if _loosely(name) in (_loosely(it.name) + suffix for suffix in suffixes)]
        yield [
            it
            for letter in _LETTERS.get(name, ())
            for it in offered
            if it.name == letter and not it.is_defined
        ][:1]

    def match(self, defaults: Mapping[str, Any]) -> dict[str, Bundle]:
        """For the names that have a symbol. A name without a default may take a size or a defined symbol."""
        found = {name: self._bundle(self.inputs[name]) for name in defaults if name in self.inputs}
        self._unused -= found.keys()
        names = [name for name, default in defaults.items() if not isinstance(default, bool | str)]
        for looseness in range(4):
            for name in (name for name in names if name not in found):
                offered = self._spare(self._symbols.values() if defaults[name] is EMPTY else self._optional)
                if isinstance(defaults[name], tuple):
                    numbered = [_loosely(f"{name[:-1]}{k + 1}") for k in range(len(defaults[name]))]
                    parts = tuple(it for each in numbered for it in offered if _loosely(it.name) == each)
                    found |= {name: parts} if parts and len(parts) == len(numbered) else {}
                elif len(candidates := list(self._candidates(name, offered))[looseness]) == 1:
                    found[name] = candidates[0]
                self._taken.update(quantity.name for quantity in members(found.get(name)))
        return found

    def parameters(
        self, function: Any, others: Mapping[str, Any] = {}, builds: bool = False
    ) -> tuple[list[Parameter], dict[str, Bundle]]:
        """Those of `function`, and matches for the `others`. The last parameter takes the last symbol."""
        listed = declared(function)
        if self._listed and not builds:
            given = [self.quantity(symbol) for symbol in self._listed]
            self._taken.update(quantity.name for quantity in given)
            return [Parameter(it.name, it, by_position=True) for it in given], self.match(others)
        found = self.match({**others, **{it.name: it.default for it in listed or ()}})
        if listed is None:
            return [Parameter(it.name, it, by_position=True) for it in self._spare(self._data)], found
        unknown = [it.name for it in listed if it.name not in found | self._functions and it.default is EMPTY]
        sizes = [it for it in self._symbols.values() if it.symbol in self._specification.layout.sizes]
        spare = self._spare(sizes if builds else self._data)
        spare = [it for it in spare if it.name not in self._specification.states] or spare
        if len(unknown) == len(spare) == 1:
            found[unknown.pop()] = spare[0]
            self._taken.add(spare[0].name)
        if unknown and not builds:
            self.require_all_used(function)
        if unknown:
            raise MisuseError(
                f"cannot tell what {name_of(function)} expects for {', '.join(unknown)}: {self._known}. "
                f"Name the parameters after them, or pass inputs={{{unknown[0]!r}: ...}}"
            )
        parameters = [
            Parameter(
                it.name,
                found.pop(it.name, None),
                it.kind is it.POSITIONAL_ONLY,
                self._functions.get(it.name, it.default),
                it.annotation,
            )
            for it in listed
            if it.name in found | self._functions
        ]
        return parameters, found

    def last_pair(self, names: Sequence[str]) -> dict[str, Bundle]:
        spare = self._spare(self._data)
        return {names[0]: spare[0]} if len(names) == len(spare) == 1 else {}

    def require_all_used(self, function: Any) -> None:
        if self._unused:
            raise MisuseError(
                f"inputs names {min(self._unused)}, which does not exist in {name_of(function)}"
            )
