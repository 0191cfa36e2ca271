"""The numbers that a function's own code holds. A branch at one of them hides from random inputs."""

import dis
import inspect
import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

_MOST_OBJECTS, _MOST_NUMBERS = 300, 24
_LOADS = ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_GLOBAL")


def _package(thing: Any) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name).partition(".")[0]


def _is_installed(thing: Any) -> bool:
    """Whether it is another project's, whose helpers hold numbers for all manner of things."""
    path = getattr(inspect.getmodule(thing), "__file__", None)
    return (
        _package(thing) != "__main__"
        and inspect.getmodule(thing) is not None
        and (not path or "-packages" in path or path.startswith(_STANDARD))
    )


_STANDARD = inspect.__file__.removesuffix("inspect.py")


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    yield from (name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner))


def _parts(thing: Any, is_root: bool) -> list[Any]:
    """What `thing` holds or refers to."""
    if isinstance(thing, CodeType):
        return list(thing.co_consts)
    if isinstance(thing, tuple | list | frozenset):
        return list(thing) if len(thing) <= 8 and not isinstance(thing, frozenset) else []
    if isinstance(thing, partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if isinstance(thing, staticmethod | classmethod) or inspect.ismethod(thing):
        return [thing.__func__, getattr(thing, "__self__", None)]
    if (inner := inspect.getattr_static(thing, "__wrapped__", None)) and not isinstance(thing, FunctionType):
        return [inner]
    if isinstance(thing, FunctionType):
        if _is_installed(thing) and not is_root:
            return []
        names = list(_names(thing.__code__))
        scopes = [
            thing.__globals__,
            *(
                vars(it)
                for it in map(thing.__globals__.get, names)
                if isinstance(it, ModuleType) and not _is_installed(it)
            ),
        ]
        named = [scope[name] for scope in scopes for name in names if name in scope]
        closed = list(inspect.getclosurevars(thing).nonlocals.values()) if thing.__closure__ else []
        return [
            thing.__code__,
            *(thing.__defaults__ or ()),
            *(thing.__kwdefaults__ or {}).values(),
            *closed,
            *named,
        ]
    if isinstance(thing, ModuleType) or _is_installed(thing if isinstance(thing, type) else type(thing)):
        return []
    held = [it for name, it in getattr(thing, "__dict__", {}).items() if not name.endswith("lineno__")]
    return [*held, *(thing.__bases__ if isinstance(thing, type) else [type(thing)])]


def _compared(code: CodeType, scope: dict[str, Any]) -> Iterator[float]:
    """The numbers, written out or named, that stand on either side of a comparison."""
    steps = [it for it in dis.get_instructions(code) if it.opname not in ("SWAP", "COPY")]
    for at in (at for at, it in enumerate(steps) if it.opname == "COMPARE_OP"):
        for step in reversed(steps[max(at - 2, 0) : at]):
            value = scope.get(step.argval) if step.opname == "LOAD_GLOBAL" else step.argval
            if step.opname in _LOADS and isinstance(value, int | float) and abs(value) < 1e300:
                yield float(value)
                break
    yield from (
        it for inner in code.co_consts if isinstance(inner, CodeType) for it in _compared(inner, scope)
    )


class Constants(NamedTuple):
    """`thresholds` holds one of the numbers for each comparison, in the order of the code."""

    numbers: list[float]
    thresholds: list[float]


def constants_of(function: Any) -> Constants:
    """From its code, defaults and attributes, and from the project's own functions that it calls."""
    found: dict[float, None] = {}
    thresholds: list[float] = []
    queue, seen = [function], set[int]()
    for thing in queue:
        if isinstance(thing, int | float):
            if 0 < abs(thing) < 1e300:
                found[float(thing)] = None
        elif id(thing) not in seen and len(seen) < _MOST_OBJECTS and not isinstance(thing, str):
            seen.add(id(thing))
            if isinstance(thing, FunctionType) and not _is_installed(thing):
                thresholds += _compared(thing.__code__, thing.__globals__)
            try:
                queue += _parts(thing, thing is function)
            except ValueError:  # a cell that is still empty
                continue
    return Constants(list(found)[:_MOST_NUMBERS], thresholds)


def neighbours(constants: list[float]) -> list[float]:
    """The constants, values just beside and between them, and those whose square or exponential they are."""
    ordered = sorted(constants)
    between = [(low + high) / 2 for low, high in pairwise(ordered)]
    unusual = [value for value in constants if abs(value) not in (0.5, 1, 2)]
    beside = [value * factor for value in unusual for factor in (1.0078125, 0.9921875, 3, 0.125, -1, -1.5)]
    beside += [1 - value / 4 for value in unusual if 0 < value < 0.1]
    roots = [factor * math.sqrt(abs(value)) for value in unusual for factor in (0.5, 2)]
    logarithms = [
        sign * (abs(math.log(abs(value))) + 1) for value in unusual if abs(value) < 0.1 for sign in (1, -1)
    ]
    return list(dict.fromkeys([*constants, *between, *beside, *roots, *logarithms]))
