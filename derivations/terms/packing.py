"""A claim as a short string, which can cross processes and lie in a JSON cache until someone needs it."""

import base64
import io
import pickle
import zlib
from dataclasses import is_dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from derivations.terms.claim import Claim


class _ValuesOnly(pickle.Unpickler):
    """It builds terms and other plain values of this package, and can call nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "fractions" or module.startswith("derivations."):
            found = super().find_class(module, name)
            if isinstance(found, type) and (
                is_dataclass(found) or issubclass(found, Fraction | Enum | tuple)
            ):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no plain value")


def values_from(data: bytes) -> Any:
    return _ValuesOnly(io.BytesIO(data)).load()


def packed(claim: Claim) -> str:
    """Its terms, or the empty string if they are nested too deeply."""
    try:
        data = pickle.dumps((claim.statement, claim.premises, claim.wordings))
        return base64.b64encode(zlib.compress(data, 1)).decode()
    except RecursionError:
        return ""


def unpacked(text: str) -> Claim:
    statement, premises, wordings = values_from(zlib.decompress(base64.b64decode(text)))
    return Claim(statement, premises, wordings=wordings)
