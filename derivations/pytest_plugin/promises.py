"""Code under `@implements` as tests."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pytest

from derivations.errors import DerivationsError
from derivations.formulas.decorator import Promise
from derivations.pytest_plugin.item import StepItem


def _failure(code: Any, promise: Promise) -> str:
    from derivations.formulas.assertion import compare_from

    try:
        comparison = compare_from(
            promise.path.absolute(), code, promise.formula, promise.assume, promise.options
        )
    except DerivationsError as error:
        return str(error)
    return "" if comparison.passed else str(comparison)


def promised(
    parent: pytest.Collector, name: str, code: Any, promises: Sequence[Promise]
) -> list[pytest.Item]:
    """The second decorator on one function makes the test `name#2`."""
    return [
        StepItem.from_parent(
            parent,
            name=f"{name}#{count}" if count > 1 else name,
            failure=partial(_failure, code, promise),
            source=promise.path,
            line=promise.line,
        )
        for count, promise in enumerate(promises, 1)
    ]
