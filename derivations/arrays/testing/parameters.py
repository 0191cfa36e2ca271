"""Which symbol of a formula each parameter of a function stands for."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from derivations.arrays.layout.quantities import Layout, Quantity
from derivations.errors import DerivationsError
from derivations.terms.identifiers import python_name


@dataclass(frozen=True)
class Parameter:
    name: str
    quantity: Quantity
    by_position: bool


def name_of(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "function"


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


def _resembles(parameter: str, symbol: str) -> bool:
    """`X` for x, `xbar` for x_bar, `lam` for lambda."""
    short, full = _loosely(parameter), _loosely(symbol)
    return short == full or (len(short) >= 3 and full.startswith(short))


def match_parameters(
    function: Callable[..., Any], layout: Layout, inputs: Mapping[str, str]
) -> list[Parameter]:
    """By `inputs`, then by name, then by a like name. One parameter and one symbol left over are a pair."""
    symbols = {quantity.name: quantity for quantity in layout.quantities.values()}
    data = [quantity for quantity in layout.inputs if not layout.is_integer(quantity.symbol)]
    try:
        declared = [p for p in inspect.signature(function).parameters.values() if "VAR" not in p.kind.name]
    except ValueError:
        declared = []
    if not declared and not inspect.isfunction(function):
        return [Parameter(quantity.name, quantity, by_position=True) for quantity in data]
    known = f"the formula's symbols are {', '.join(symbols) or 'none'}"
    found: dict[str, Quantity] = {}
    for name, symbol in inputs.items():
        if python_name(symbol) not in symbols or name not in [parameter.name for parameter in declared]:
            raise DerivationsError(
                f"inputs pairs {name} with {symbol}, but one of them does not exist: {known}"
            )
        found[name] = symbols[python_name(symbol)]
    for fits in (str.__eq__, _resembles):
        for parameter in (parameter for parameter in declared if parameter.name not in found):
            # An option that shares its name with a size, like the n of np.diff, means something else.
            offered = symbols.values() if parameter.default is parameter.empty else data
            candidates = [q for q in offered if q not in found.values() and fits(parameter.name, q.name)]
            if len(candidates) == 1:
                found[parameter.name] = candidates[0]
    unknown = [p.name for p in declared if p.name not in found and p.default is p.empty]
    spare = [quantity for quantity in data if quantity not in found.values()]
    if len(unknown) == len(spare) == 1:
        found[unknown.pop()] = spare[0]
    if unknown:
        raise DerivationsError(
            f"cannot tell what {name_of(function)} expects for {', '.join(unknown)}: {known}. "
            f"Name the parameters after them, or pass inputs={{{unknown[0]!r}: ...}}"
        )
    return [
        Parameter(p.name, found[p.name], p.kind is p.POSITIONAL_ONLY) for p in declared if p.name in found
    ]
