"""What each document's steps came to. It is kept per document, so incremental and parallel builds agree."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sphinx.application import Sphinx
from sphinx.domains import Domain
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from derivations.decision import CONDITIONAL, Verdict
from derivations.wording import printable_lines

ERRATUM = "erratum"
STATUSES = (
    Verdict.PROVED,
    CONDITIONAL,
    Verdict.REFUTED,
    Verdict.TESTED,
    Verdict.OPEN,
    Verdict.GIVEN,
    ERRATUM,
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    message: str
    line: int | None = None


class Place(NamedTuple):
    """Where a link leads within a document, and what it says."""

    anchor: str
    text: str


@dataclass(frozen=True)
class Refutation:
    """`place` is for people, such as `line 12`. `hint` is text with mathematics between dollar signs."""

    anchor: str
    place: str
    latex: str
    hint: str = ""


@dataclass
class Tally:
    """`counts` is by status, except that a marked erratum that is duly refuted counts as `erratum`.

    `places` has the labels and lines of the file `path`, which the document shows.
    """

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    refuted: list[Refutation] = field(default_factory=list)
    path: Path = Path()
    places: dict[str, Place] = field(default_factory=dict)
    has_overview: bool = False
    shows_other_pages: bool = False


class Ledger(Domain):
    name = "derivations"
    label = "Derivations"

    @property
    def tallies(self) -> dict[str, Tally]:
        return self.data.setdefault("tallies", {})

    def clear_doc(self, docname: str) -> None:
        self.tallies.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        theirs = otherdata.get("tallies", {})
        self.tallies.update({name: theirs[name] for name in docnames if name in theirs})

    def resolve_any_xref(self, *arguments: Any, **keywords: Any) -> list[Any]:
        """Steps are labels of the standard domain, so there is nothing to find here."""
        return []


def tallies(env: BuildEnvironment) -> dict[str, Tally]:
    ledger = env.get_domain(Ledger.name)
    assert isinstance(ledger, Ledger)
    return ledger.tallies


def in_reading_order(env: BuildEnvironment) -> list[str]:
    order = {docname: place for place, docname in enumerate(env.collect_relations())}
    return sorted(tallies(env), key=lambda name: (order.get(name, len(order)), name))


def page_titles(env: BuildEnvironment) -> dict[str, str]:
    """Pages with the same title are told apart by the names of their files."""
    titles = {name: env.titles[name].astext() for name in tallies(env)}
    counts = Counter(titles.values())
    return {
        name: title if counts[title] == 1 else f"{title} ({tallies(env)[name].path.stem or name})"
        for name, title in titles.items()
    }


def interdependent_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """They are written on every build, since they show or link to the results of other pages."""
    return [name for name, tally in tallies(env).items() if tally.has_overview or tally.shows_other_pages]


def warn_of_failures(app: Sphinx, env: BuildEnvironment) -> None:
    """Warn for the documents that were not read again too, or `-W` would pass on the second build."""
    if app.config.derivations_strict and not any(tally.counts for tally in tallies(env).values()):
        logger.warning("nothing was checked: no steps were found", type="derivations", subtype="failed")
    for docname, tally in sorted(tallies(env).items()):
        for failure in tally.failures:
            # Sphinx names the place in the document itself.
            message = failure.message.removeprefix(f"{env.doc2path(docname)}:{failure.line}: ")
            logger.warning(
                "%s",
                printable_lines(message),
                location=(docname, failure.line),
                type="derivations",
                subtype="failed",
            )
