"""The pytest plugin: one test for each step of a `Derivation`, and of a document under `--derivations`.

pytest loads this module in every project of the environment, so it imports nothing until there is work.
"""

import sys
from collections.abc import Generator
from fnmatch import fnmatchcase
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    group.addoption(
        "--derivations", action="store_true", help="also collect documents, with one test for each step"
    )
    group.addoption(
        "--derivations-strict",
        action="store_true",
        help="like --derivations, but an undecided step or an unstated sign condition fails",
    )
    parser.addini("derivations_xfail", "patterns for the ids of steps that are known to fail", "linelist")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "derivations: a step of a derivation or a document")


def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> pytest.Collector | None:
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
    if not (parent.config.option.derivations or parent.config.option.derivations_strict):
        return others
    from derivations.pytest_plugin.documents import with_document

    return with_document(others, file_path, parent)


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
