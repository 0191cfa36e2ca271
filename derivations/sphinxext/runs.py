"""A run of a function against its formula: the inputs, and the two results side by side."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from docutils import nodes

from derivations.arrays.comparison import Comparison
from derivations.sphinxext.elements import Content, box, code, fold, paragraph, table

MOST_ENTRIES = 12
_DIGITS = 6
_WIDTH = 44
_TOKEN = re.compile(r"[\[\]]|[^\[\],\s]+")

Entries = dict[tuple[int, ...], complex]


def render_run(run: Comparison) -> list[nodes.Node]:
    if not run.call:
        return []
    inputs = [code(text) for text in [_inputs(run.call)] if text]
    exact = fold("aside", ["the call, with all its digits"], [box("copyable", code(run.call, "python"))])
    return [*inputs, *_results(run), exact]


def _inputs(call: str) -> str:
    """Each argument from a new line, rounded, with the rows of a matrix under one another."""
    try:
        parsed = ast.parse("f" + call[call.index("(") :], mode="eval").body
    except (SyntaxError, ValueError):
        return ""
    if not isinstance(parsed, ast.Call):
        return ""
    named = [*(("", it) for it in parsed.args), *((f"{it.arg} = ", it.value) for it in parsed.keywords)]
    return "\n".join(name + _rounded(value, name) for name, value in named)


def _rounded(argument: ast.expr, name: str) -> str:
    with suppress(ValueError, IndexError):
        array = np.array(ast.literal_eval(argument.args[0] if isinstance(argument, ast.Call) else argument))
        return np.array2string(array, _WIDTH, precision=3, threshold=60, prefix=name)
    return ast.unparse(argument)


def _entries(text: str) -> Entries:
    """The numbers of nested lists by their indices, and nothing if the text is anything else."""
    entries: Entries = {}
    index: list[int] = []
    try:
        for token in _TOKEN.findall(text):
            if token == "[":
                index.append(0)
                continue
            if token == "]":
                index.pop()
            else:
                entries[tuple(index)] = complex(token)
            index[-1:] = [last + 1 for last in index[-1:]]
    except (ValueError, IndexError):
        return {}
    return entries


def _results(run: Comparison) -> list[nodes.Node]:
    got, expected = _entries(run.got), _entries(run.expected)
    if not got or got.keys() != expected.keys():
        return [box("copyable", code(f"the code gives    {run.got}\nthe formula gives {run.expected}"))]
    gaps = {index: 0 if got[index] == expected[index] else abs(got[index] - expected[index]) for index in got}
    # A failure is shown where it is largest, and `nan` is larger than anything.
    worst = (
        list(got) if run.passed else sorted(got, key=lambda index: -np.nan_to_num(gaps[index], nan=np.inf))
    )
    shown = sorted(worst[:MOST_ENTRIES])
    texts = _aligned([values[index] for index in shown for values in (got, expected)])
    rows: list[list[list[Content]]] = [
        [[str(list(index))], [ours], [theirs], [f"{gaps[index]:.1e}" if gaps[index] else "0"]]
        for index, ours, theirs in zip(shown, texts[::2], texts[1::2], strict=True)
    ]
    first = 1 if shown == [()] else 0
    head: list[list[Content]] = [["entry"], ["code"], ["formula"], ["difference"]]
    more = [paragraph("why", f"{len(shown)} of {len(got)} entries")] if len(got) > len(shown) else []
    return [table("values", head[first:], [row[first:] for row in rows]), *more]


def _aligned(values: Sequence[complex]) -> list[str]:
    """With the same number of decimals, so that the points line up in a column that is flush right."""
    numbers = [value if any(each.imag for each in values) else value.real for value in values]
    sizes = [abs(value) for value in values if value and np.isfinite(value)] or [1.0]
    if max(sizes) >= 10**_DIGITS or max(sizes) < 1e-3:
        return [f"{number:.{_DIGITS - 2}e}" for number in numbers]
    whole = all(isinstance(number, float) and number.is_integer() for number in numbers)
    decimals = 0 if whole else _DIGITS - len(str(int(max(sizes))))
    return [f"{number:z.{decimals}f}" for number in numbers]
