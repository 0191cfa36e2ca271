"""Fills `rules.md` from the kernel's registers and docstrings, so that the page cannot fall behind."""

from collections.abc import Callable, Hashable, Iterator
from importlib import import_module

from sphinx.application import Sphinx

from derivations.kernel.core.axioms import AXIOMS
from derivations.kernel.core.extensions import always_positive
from derivations.kernel.core.hooks import TrustedHook
from derivations.kernel.core.record import REWRITES
from derivations.kernel.core.scope import lowers
from derivations.kernel.proof.goals import RULES
from derivations.kernel.proof.lemmas import LEMMAS


def _kinds(kinds: tuple[Hashable, ...]) -> str:
    names = (kind[-1] if isinstance(kind, tuple) else getattr(kind, "__name__", kind) for kind in kinds)
    return ", ".join(str(name) for name in names if name)


def entries() -> Iterator[tuple[str, str, Callable[..., object]]]:
    """The sort, the name and the function of everything that is registered."""
    for sort, register in (("Rule", RULES), ("Lemma", LEMMAS), ("Rewrite", REWRITES), ("Axiom", AXIOMS)):
        yield from ((sort, name, function) for name, function in register.items())
    rewrites = set(REWRITES.values())
    for hook in TrustedHook.all:
        for handler, kinds in hook:
            if hook is lowers or getattr(handler, "__wrapped__", None) not in rewrites:
                yield hook.title, _kinds(kinds), handler


def _theory(function: Callable[..., object]) -> str:
    parts = function.__module__.split(".")
    return ".".join(parts[: 4 if parts[2] == "theories" else 3])


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|").replace("_", r"\_").replace("[", r"\[")


def _section(theory: str) -> str:
    own = [entry for entry in entries() if _theory(entry[2]) == theory]
    lowered = ", ".join(f"`{name}`" for sort, name, _ in own if sort == lowers.title)
    rows = [
        f"| {sort} | {_cell(name)} | {_cell(function.__doc__ or '')} |"
        for sort, name, function in own
        if sort != lowers.title
    ]
    summary = (import_module(theory).__doc__ or "").partition("\n")[0]
    heading = f"## {theory.rpartition('.')[2].capitalize()}\n\n{summary}"
    table = ["| Sort | Name | Statement and side conditions |", "|---|---|---|", *rows]
    return "\n".join([heading + (f" It gives the normal forms of {lowered}." if lowered else ""), "", *table])


def _fill(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "rules":
        theories = sorted({_theory(function) for _, _, function in entries()})
        text = source[0].replace("<!-- positive -->", _kinds(tuple(sorted(always_positive.kinds, key=str))))
        source[0] = text.replace("<!-- theories -->", "\n\n".join(map(_section, theories)))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _fill)
    return {"parallel_read_safe": True}
