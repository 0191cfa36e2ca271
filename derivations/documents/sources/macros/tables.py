"""Macros as MathJax and KaTeX take them: a table of names and bodies."""

import re
from collections.abc import Iterator

from derivations.read.tex.macro_syntax import definitions_in, newcommand

_NAME = re.compile(r"\\?[A-Za-z]+")


def entry(name: object, value: object) -> Iterator[str]:
    """`value` is a body, a list of body, arity and default, or MyST's table with the body under `macro`."""
    value = value.get("macro") if isinstance(value, dict) else value
    parts: list[object] = value if isinstance(value, list) else [value]
    body, arity, default = [*parts, None, None, None][:3]
    if isinstance(name, str) and _NAME.fullmatch(name) and isinstance(body, str):
        source, command = newcommand(name, body), "\\" + name.lstrip("\\")
        if isinstance(arity, int | str) and re.fullmatch("[1-9]", str(arity)):
            option = f"[{default}]" if isinstance(default, str) else ""
            source = rf"\newcommand{{{command}}}[{arity}]{option}{{{body}}}"
        # A stray brace would swallow the definitions that follow.
        yield from (found.source for found in definitions_in(source) if found.source == source)
