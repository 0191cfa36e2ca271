"""The pytest plugin: one test for each step of a `Derivation`, and of a document under `--derivations`.

pytest loads this module in every project of the environment, so it imports nothing until there is work.
"""

import inspect
import sys
from collections.abc import Generator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    group.addoption(
        "--derivations", action="store_true", help="also collect documents, with one test for each step"
    )
    group.addoption(
        "--derivations-strict",
        action="store_true",
        help="like --derivations, but a step passes only if it is proved outright",
    )
    group.addoption(
        "--derivations-baseline",
        type=Path,
        metavar="FILE",
        help="like --derivations, but a step fails only if it is worse than FILE records",
    )
    parser.addini("derivations_xfail", "patterns for the ids of steps that are known to fail", "linelist")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "derivations: a step of a derivation or a document")


def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> pytest.Collector | list[pytest.Item] | None:
    if decorator := sys.modules.get("derivations.formulas.decorator"):
        # A subclass has made no promise by inheriting one.
        own = inspect.getattr_static(obj, decorator.MARK, None)
        if own and decorator.MARK in vars(obj):
            from derivations.pytest_plugin.promises import promised

            return promised(collector, name, obj, own)
    # Whoever has made a Derivation has imported its module. `isinstance` would wake lazy proxies.
    module = sys.modules.get("derivations.scripts.derivation")
    if module is None or not issubclass(type(obj), module.Derivation):
        return None
    from derivations.pytest_plugin.scripts import DerivationCollector

    return DerivationCollector.from_parent(collector, name=name, derivation=obj)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if not _wants_documents(parent.config):
        return others
    from derivations.pytest_plugin.documents import with_document

    return with_document(others, file_path, parent)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if _wants_documents(session.config):
        from derivations.pytest_plugin.documents import demand_a_step, unvisited_steps

        items += unvisited_steps(session)
        if session.config.option.derivations_strict:
            items += demand_a_step(session, items)


def _wants_documents(config: pytest.Config) -> bool:
    option = config.option
    return bool(option.derivations or option.derivations_strict or option.derivations_baseline)


def pytest_itemcollected(item: pytest.Item) -> None:
    patterns = item.config.getini("derivations_xfail")
    is_listed = any(fnmatchcase(item.nodeid, pattern) for pattern in patterns)
    if is_listed and item.get_closest_marker("derivations"):
        item.add_marker(pytest.mark.xfail(reason="listed in derivations_xfail", strict=True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    try:
        yield
    except AssertionError as error:
        if "derivations.result" in sys.modules:
            from derivations.pytest_plugin.asserts import add_explanations

            add_explanations(error)
        raise


def pytest_terminal_summary(terminalreporter: "TerminalReporter") -> None:
    """A pass does not show that a proof has conditions, so they are listed."""
    passed = [
        (it, dict(getattr(it, "user_properties", ()))) for it in terminalreporter.stats.get("passed", [])
    ]
    proofs = [(report, it) for report, it in passed if it.get("verdict") == "proved" and "outright" in it]
    if any("conditions" in it for _, it in proofs):
        outright = sum(bool(it["outright"]) for _, it in proofs)
        terminalreporter.section(f"proved: {outright} outright, {len(proofs) - outright} conditional")
        for report, it in proofs:
            if "conditions" in it:
                terminalreporter.line(f"{report.nodeid}: {it['conditions']}")
