"""What a step has asked of the reader, and whether the answers are still the same.

The formulas of a stretch are read in the light of each other, so an edit to one may change them all. It
seldom does, and to read a step again costs far less than to check it.
"""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from derivations.documents.context.readings import Readings
from derivations.documents.memo.trail import Entity, Met, Summaries, Trail, UntraceableError
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.errors import DerivationsError
from derivations.terms.packing import values_from


class Question(NamedTuple):
    """A call of the `Readings`, or of the `Scope` of a chain. An attribute has no `arguments`."""

    of_scope: Chain | None
    name: str
    arguments: tuple[Any, ...] | None
    keywords: Mapping[str, Any]

    @property
    def chains(self) -> list[Chain]:
        parts = self.of_scope, *(self.arguments or ()), *self.keywords.values()
        return [part for part in parts if isinstance(part, Chain)]

    def asked_of(self, readings: Readings) -> Any:
        found = getattr(readings.scope(self.of_scope) if self.of_scope else readings, self.name)
        return found if self.arguments is None else found(*self.arguments, **self.keywords)


Answers = list[tuple[Question, object]]


def _told(error: DerivationsError) -> tuple[str, str]:
    return type(error).__name__, str(error)


class Reader:
    """It passes for `readings`, or for the scope of a chain, and keeps the `answers`."""

    def __init__(self, readings: Readings, answers: Answers, of_scope: Chain | None = None) -> None:
        self._readings, self._answers, self._of_scope = readings, answers, of_scope

    def scope(self, chain: Chain) -> "Reader":
        return Reader(self._readings, self._answers, chain)

    def _answer(self, question: Question) -> Any:
        try:
            found = question.asked_of(self._readings)
        except DerivationsError as error:
            self._answers.append((question, _told(error)))
            raise
        self._answers.append((question, found))
        return found

    def _call(self, name: str, *arguments: object, **keywords: object) -> Any:
        return self._answer(Question(self._of_scope, name, arguments, keywords))

    def __getattr__(self, name: str) -> Any:
        attribute = Question(self._of_scope, name, None, {})
        is_method = callable(attribute.asked_of(self._readings))
        return partial(self._call, name) if is_method else self._answer(attribute)


def _mapped(question: Question, change: Callable[[Any], Any]) -> Question:
    arguments = question.arguments and tuple(map(change, question.arguments))
    keywords = {name: change(value) for name, value in question.keywords.items()}
    return Question(change(question.of_scope), question.name, arguments, keywords)


def packed_answers(answers: Answers, numbers: Mapping[Entity, int]) -> bytes:
    def stored(value: Any) -> Any:
        if isinstance(value, Chain):
            return Met(numbers[value])
        if isinstance(value, Link):
            return replace(value, left=stored(value.left), right=stored(value.right))
        return Formula(value.tokens, value.text) if isinstance(value, Formula) else value

    distinct = {
        (it.of_scope, it.name, *map(id, (*(it.arguments or ()), *it.keywords.values()))): (it, answer)
        for it, answer in answers
    }
    try:
        return pickle.dumps([(_mapped(question, stored), answer) for question, answer in distinct.values()])
    except (KeyError, pickle.PicklingError, AttributeError, TypeError) as error:
        raise UntraceableError(str(error)) from None


def are_unchanged(answers: bytes, readings: Readings, entities: Sequence[Entity]) -> bool:
    summaries = Summaries()
    for question, answer in values_from(answers):
        question = _mapped(question, lambda it: entities[it.number] if type(it) is Met else it)
        try:
            found = question.asked_of(readings)
        except DerivationsError as error:
            found = _told(error)
        if Trail(summaries, found).digest() != Trail(summaries, answer).digest():
            return False
    return True
