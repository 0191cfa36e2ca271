"""`@implements`: it notes the formula on the code, for pytest to find. It costs a program nothing else."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Code = TypeVar("Code")
MARK = "__derivations_implements__"


class Promise(NamedTuple):
    """The arguments for `assert_implements`, and the place of the decorator."""

    formula: Any
    assume: Any
    options: Mapping[str, Any]
    path: Path
    line: int


def implements(formula: Any = None, assume: Any = (), **options: Any) -> Any:
    """Make a function or a class a test of pytest's, in any test module that defines or imports it.

    The arguments are those of `assert_implements`. With none, the formula is the docstring's.
    """
    frame = sys._getframe(1)
    is_bare = callable(formula) and hasattr(formula, "__qualname__")
    promise = Promise(
        None if is_bare else formula, assume, options, Path(frame.f_code.co_filename), frame.f_lineno
    )

    def mark(code: Code) -> Code:
        if getattr(getattr(code, "__code__", None), "co_varnames", ())[:1] == ("self",):
            raise TypeError("pytest would not find @implements on a method: put it on the class")
        setattr(code, MARK, (promise, *vars(code).get(MARK, ())))
        return code

    return mark(formula) if is_bare else mark
