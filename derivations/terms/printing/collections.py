"""Matrices by their entries, cases and sets."""

from collections.abc import Iterable

from derivations.terms.build import (
    MINUS_ONE,
    ONE,
    TRUE,
)
from derivations.terms.nodes import (
    Blocks,
    Cases,
    Finite,
    Interval,
    Range,
    Table,
)
from derivations.terms.printing.levels import ATOM, POWER, SUM, Printed, by_class, fenced, latex, listed


def _environment(name: str, rows: Iterable[Iterable[str]]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(" & ".join(row) for row in rows) + rf" \end{{{name}}}"


@by_class.register(Table)
def _table(table: Table) -> Printed:
    axes = zip((table.row, table.column), table.shape, strict=True)
    ranges = ", ".join(rf"1 \le {latex(var)} \le {latex(size)}" for var, size in axes if size is not ONE)
    return fenced(latex(table.body), "[", "]") + f"_{{{ranges}}}", POWER


@by_class.register(Blocks)
def _blocks(term: Blocks) -> Printed:
    return _environment("pmatrix", (map(latex, row) for row in term.rows)), ATOM


@by_class.register(Cases)
def _cases(term: Cases) -> Printed:
    if [value for value, _ in term.branches] == [ONE, MINUS_ONE] and latex(term.branches[0][1]) == r"\pm > 0":
        return r"\pm 1", SUM
    otherwise = r"\text{otherwise}"
    lines = ((latex(value), otherwise if when is TRUE else latex(when)) for value, when in term.branches)
    return _environment("cases", lines), ATOM


@by_class.register(Range)
def _range(term: Range) -> Printed:
    return rf"\{{{latex(term.low)}, \ldots, {latex(term.high)}\}}", ATOM


@by_class.register(Interval)
def _interval(term: Interval) -> Printed:
    return f"[{latex(term.low)}, {latex(term.high)}]", ATOM


@by_class.register(Finite)
def _finite(term: Finite) -> Printed:
    return rf"\{{{listed(term.items)}\}}", ATOM
