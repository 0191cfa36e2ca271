"""A derivation as a script that reads like the page that it checks."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict, Unpack

from derivations.errors import DerivationsError
from derivations.lemmas.lemma import Citable, Lemma
from derivations.read import inputs
from derivations.scripts.chains import whole_chains
from derivations.scripts.line import RELATIONS, Citation, Line

Code = Callable[..., Any] | None


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Figure:
    """`draw` is handed Matplotlib's axes."""

    draw: Callable[[Any], None]
    caption: str


class Marks(TypedDict, total=False):
    """What a step or a claim may carry."""

    label: str | None
    code: Code
    """A function on arrays that must compute the right side."""
    assume: Any
    """Premises and lemmas for this line alone."""
    test_only: bool
    """Agreement at every point tried is enough."""
    erratum: bool
    """The line is wrong, and must be refuted."""


class Derivation:
    r"""Premises, chains of steps and single claims, in SymPy or LaTeX. Nothing is checked until asked for.

    >>> square = Derivation("A square is not negative")
    >>> _ = square.start("a^2 + b^2")
    >>> _ = square.equals("(a - b)^2 + 2ab", "complete the square")
    >>> str(square.at_least("2ab").result.verdict)
    'proved'
    """

    def __init__(self, title: str, about: str = "") -> None:
        self.title, self.about = title, about
        self.path, self.lineno = _caller()
        self.entries: list[Line | Note | Figure] = []
        self._last: Line | None = None

    def __repr__(self) -> str:
        return f"<Derivation {self.title!r} of {len(self.steps)} steps>"

    def assume(self, *premises: Any, label: str | None = None, why: str = "") -> None:
        """State premises for all lines that follow. A proved result, step or derivation is a lemma."""
        for premise in premises:
            if isinstance(premise, Citable):
                self._add("lemma", self._citation(premise, label), why, label=label)
            else:
                self._add("premise", premise, why, label=label)

    def define(
        self, name: Any, value: Any, why: str = "", *, label: str | None = None, code: Code = None
    ) -> Line:
        """Let a symbol, an entry `p[i]` or a call `f(x)` stand for `value` in all lines that follow."""
        return self._add("definition", inputs.definition(name, value), why, label=label, code=code)

    def start(self, side: Any, why: str = "", *, label: str | None = None, code: Code = None) -> Line:
        """Begin a chain."""
        self._last = self._add("start", side, why, label=label, code=code)
        return self._last

    def step(self, relation: str, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        """Claim that the chain's last side stands in `relation` to `side`."""
        if relation not in RELATIONS:
            raise ValueError(f"the relation must be one of {', '.join(RELATIONS)}, not {relation!r}")
        if self._last is None:
            raise ValueError("a step needs a side before it: call start() first")
        line = self._add(
            "step", side, why, previous=self._last.formula, op=relation, before=self._last, **marks
        )
        if not line.erratum:
            self._last = line
        return line

    def equals(self, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        return self.step("=", side, why, **marks)

    def at_most(self, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        return self.step("<=", side, why, **marks)

    def at_least(self, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        return self.step(">=", side, why, **marks)

    def less_than(self, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        return self.step("<", side, why, **marks)

    def greater_than(self, side: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        return self.step(">", side, why, **marks)

    def claim(self, statement: Any, why: str = "", **marks: Unpack[Marks]) -> Line:
        """Claim a statement that is no part of a chain."""
        return self._add("claim", statement, why, **marks)

    def note(self, text: str) -> None:
        self.entries.append(Note(text))

    def figure(self, draw: Callable[[Any], None], caption: str) -> None:
        self.entries.append(Figure(draw, caption))

    def _add(self, kind: str, formula: Any, why: str, *, assume: Any = (), **fields: Any) -> Line:
        if not isinstance(why, str):
            raise TypeError(f"the justification must be text, not {why!r}")
        if fields.get("erratum") and fields.get("test_only"):
            raise ValueError("a line cannot be both an erratum and test-only")
        label = None if fields.get("label") is None else str(fields["label"])
        given = inputs.as_premises(assume)
        cites = [line.formula for line in self.lines if line.kind == "lemma"]
        cites += [self._citation(each) for each in given if isinstance(each, Citable)]
        local = tuple(each for each in given if not isinstance(each, Citable))
        fields |= {"label": label, "local": local, "cites": tuple(cites)}
        line = Line(kind, self._new_id(kind, label), formula, *_caller(), tuple(self.premises), why, **fields)
        self.entries.append(line)
        return line

    def _citation(self, source: Citable, label: str | None = None) -> Citation:
        """A derivation is cited as far as it has been written, so that no step can rest on itself."""
        if isinstance(source, Derivation):
            return Citation(str(label or source.title), source, source._citable)
        citation = Citation("", source, (source,))
        own = source.label if isinstance(source, Line) else None
        if own and source not in self.lines and any(line.label == own for line in self.lines):
            own = None  # the label means another line here
        return replace(citation, name=str(label or own or citation.statement))

    @property
    def _citable(self) -> tuple[Citable, ...]:
        """An erratum is off the chain, and no part of what a derivation shows."""
        steps = [line for line in self.steps if not line.erratum]
        return *steps, *whole_chains(steps)

    def as_lemmas(self) -> tuple[Lemma, ...]:
        """Each step, and each chain from its first side to its last, under the title."""
        return self._citation(self).as_lemmas()

    def _new_id(self, kind: str, label: str | None) -> str:
        lines = self.lines
        stem = label or f"{kind}-{sum(line.kind == kind for line in lines) + 1}"
        candidates = (stem, *(f"{stem}-{number}" for number in range(2, len(lines) + 2)))
        taken = {line.id for line in lines}
        return next(candidate for candidate in candidates if candidate not in taken)

    def __getitem__(self, id: str) -> Line:
        return {line.id: line for line in self.lines}[id]

    @property
    def lines(self) -> list[Line]:
        return [entry for entry in self.entries if isinstance(entry, Line)]

    @property
    def premises(self) -> list[Line]:
        return [line for line in self.lines if line.kind in ("premise", "definition")]

    @property
    def steps(self) -> list[Line]:
        return [line for line in self.lines if line.is_checked]

    @property
    def checks(self) -> list[Line]:
        """The lines that can fail: steps, claims, and any line with code."""
        return [line for line in self.lines if line.is_checked or line.code]

    @property
    def passed(self) -> bool:
        return all(line.passed for line in self.checks)

    def check(self) -> None:
        """Raise an `AssertionError` that explains each line that fails."""
        __tracebackhide__ = True
        if failures := [line.failure for line in self.checks if line.failure]:
            raise AssertionError("\n\n".join([self.title, *failures]))


def _caller() -> tuple[str, int]:
    """The file and line that called into this module."""
    frames = traceback.walk_stack(sys._getframe())
    return next(
        (frame.f_code.co_filename, line) for frame, line in frames if frame.f_globals is not globals()
    )


def derivations_in(namespace: Mapping[str, object]) -> dict[str, Derivation]:
    """By the first name that each has."""
    names: dict[Derivation, str] = {}
    for name, value in namespace.items():
        if isinstance(value, Derivation):
            names.setdefault(value, name)
    return {name: derivation for derivation, name in names.items()}


def load(path: str | os.PathLike[str]) -> dict[str, Derivation]:
    """Run a script, which may import its neighbours, and give its derivations by name."""
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
    try:
        found = derivations_in(runpy.run_path(os.fspath(path)))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == os.fspath(path)
        ]
        place = f"{path}:{lines[-1]}" if lines else path
        raise DerivationsError(
            f"{place}: the script does not run: {type(error).__name__}: {error}"
        ) from error
    finally:
        sys.path.remove(folder)
    if not found:
        raise DerivationsError(f"{path}: the script has no Derivation at its top level")
    return found
