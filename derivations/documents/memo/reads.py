"""A context that notes what is read of it, and the same reads made again on another."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache, reduce
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet

from derivations.documents.context.context import Context
from derivations.documents.context.readings import Readings
from derivations.documents.memo.questions import Answers, Reader

Path = tuple[str, ...]
Read = tuple[Path, str, Hashable]
"""The attributes that lead from the context to a value, and what is asked of that, with which key."""

_PERSISTENT = (HashTrieMap, HashTrieSet)
_QUESTIONS: dict[str, Callable[[Any, Any], object]] = {
    "all": lambda value, _: value,
    "any": lambda table, _: bool(table),
    "has": lambda table, key: key in table,
    "get": lambda table, key: table.get(key),
}


class Log(NamedTuple):
    reads: dict[Read, None]
    answers: Answers


def answer(context: Context, read: Read) -> object:
    path, question, key = read
    return _QUESTIONS[question](reduce(getattr, path, context), key)


class _Table:
    """A map or a set. What is read of a changed copy counts as read of the original."""

    __slots__ = ("_log", "_path", "_table")

    def __init__(self, table: Any, path: Path, log: Log) -> None:
        self._table, self._path, self._log = table, path, log

    def get(self, key: Hashable, default: object = None) -> Any:
        self._log.reads[self._path, "get", key] = None
        return self._table.get(key, default)

    def __getitem__(self, key: Hashable) -> Any:
        self._log.reads[self._path, "get", key] = None
        return self._table[key]

    def __contains__(self, key: Hashable) -> bool:
        self._log.reads[self._path, "has", key] = None
        return key in self._table

    def __bool__(self) -> bool:
        self._log.reads[self._path, "any", None] = None
        return bool(self._table)

    def insert(self, *entry: object) -> "_Table":
        return _Table(self._table.insert(*entry), self._path, self._log)

    def update(self, entries: object) -> "_Table":
        return _Table(self._table.update(entries), self._path, self._log)

    def __len__(self) -> int:
        """Only a new fact asks, to come after all the others."""
        return len(self._table)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__getattr__("__iter__")())

    def __getattr__(self, name: str) -> Any:
        self._log.reads[self._path, "all", None] = None
        return getattr(self._table, name)


class _Readings(Reader):
    """Its tables are read like any others."""

    def __init__(self, readings: Readings, log: Log) -> None:
        super().__init__(readings, log.answers)
        self._log = log

    def __getattr__(self, name: str) -> Any:
        if callable(found := getattr(self._readings, name)):
            return super().__getattr__(name)
        return _watched(found, ("readings", name), self._log)


class _Record:
    """It passes for a dataclass that holds tables, also with `dataclasses.replace`, and runs its methods."""

    def __init__(self, record: Any, path: Path, log: Log) -> None:
        self._record, self._path, self._log = record, path, log

    def __getattr__(self, name: str) -> Any:
        if isinstance(method := getattr(type(self._record), name, None), FunctionType):
            found = MethodType(method, self)
        else:
            found = _watched(getattr(self._record, name), (*self._path, name), self._log)
        return self.__dict__.setdefault(name, found)


@cache
def _stand_in(kind: Any) -> type[_Record] | None:
    if not (is_dataclass(kind) and any(it.default_factory in _PERSISTENT for it in fields(kind))):
        return None
    return type("StandIn", (_Record,), {"__dataclass_fields__": kind.__dataclass_fields__, "__class__": kind})


def _watched(value: Any, path: Path, log: Log) -> Any:
    if isinstance(value, (*_PERSISTENT, dict)):
        return _Table(value, path, log)
    if isinstance(value, Readings):
        return _Readings(value, log)
    if stand_in := _stand_in(value.__class__):
        return stand_in(value, path, log)
    log.reads[path, "all", None] = None
    return value


def watching(context: Context) -> tuple[Any, Log]:
    """The context, and the log of what will be read of it, in order. Of a property only the result counts."""
    log = Log({}, [])
    return _watched(context, (), log), log
