"""The answers of the prover and the evaluator, kept while a page is checked, for a claim that recurs."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Answers = dict[Hashable, Any]
_P = ParamSpec("_P")
_Answer = TypeVar("_Answer")
_kept: ContextVar[Answers | None] = ContextVar("answers", default=None)


@contextmanager
def recalling(answers: Answers) -> Iterator[None]:
    token = _kept.set(answers)
    try:
        yield
    finally:
        _kept.reset(token)


def recalled(function: Callable[_P, _Answer]) -> Callable[_P, _Answer]:
    """For a pure function of values that can be hashed and pickled."""

    @wraps(function)
    def recalling_first(*arguments: _P.args, **keywords: _P.kwargs) -> _Answer:
        if (answers := _kept.get()) is None:
            return function(*arguments, **keywords)
        if (answer := answers.get(key := (function.__name__, arguments, *keywords.items()))) is None:
            answer = answers[key] = function(*arguments, **keywords)
        return answer

    return recalling_first
