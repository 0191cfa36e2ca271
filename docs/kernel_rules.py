"""Fills the tables of `rules.md` from the kernel's docstrings, so that the page cannot fall behind."""

from collections.abc import Callable, Mapping

from sphinx.application import Sphinx

import derivations.tactics.search  # noqa: F401  # loads every rule
from derivations.kernel.core.record import REWRITES
from derivations.kernel.proof.goals import RULES
from derivations.kernel.proof.lemmas import LEMMAS


def _table(entries: Mapping[str, Callable[..., object]]) -> str:
    def cell(text: str) -> str:
        return " ".join(text.split()).replace("|", r"\|").replace("_", r"\_").replace("[", r"\[")

    rows = (f"| {cell(name)} | {cell(function.__doc__ or '')} |" for name, function in entries.items())
    return "\n".join(["| Name | Statement and side conditions |", "|---|---|", *rows])


def _fill(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "rules":
        for name, entries in (("rules", RULES), ("rewrites", REWRITES), ("lemmas", LEMMAS)):
            source[0] = source[0].replace(f"<!-- {name} -->", _table(entries))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _fill)
    return {"parallel_read_safe": True}
