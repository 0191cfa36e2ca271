"""Prove each step of a derivation for every size, or show the smallest counterexample."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from derivations.api import verify
    from derivations.arrays.vectorise import to_numpy
    from derivations.decision import Verdict
    from derivations.errors import DerivationsError, LatexError
    from derivations.formulas.assertion import assert_implements
    from derivations.formulas.decorator import implements
    from derivations.read.sympy.notation import Definition, SumExcept
    from derivations.result import Result
    from derivations.scripts.derivation import Derivation

__all__ = [
    "Definition",
    "Derivation",
    "DerivationsError",
    "LatexError",
    "Result",
    "SumExcept",
    "Verdict",
    "assert_implements",
    "implements",
    "to_numpy",
    "verify",
]

# Loaded on first use, so that the command and the pytest plugin start without SymPy and NumPy.
_HOMES = {
    "Definition": "read.sympy.notation",
    "Derivation": "scripts.derivation",
    "DerivationsError": "errors",
    "LatexError": "errors",
    "Result": "result",
    "SumExcept": "read.sympy.notation",
    "Verdict": "decision",
    "assert_implements": "formulas.assertion",
    "implements": "formulas.decorator",
    "to_numpy": "arrays.vectorise",
    "verify": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
