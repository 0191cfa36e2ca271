"""What each document's steps came to. It is kept per document, so incremental and parallel builds agree."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any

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


@dataclass
class Tally:
    """`counts` is by status, except that a marked erratum that is duly refuted counts as `erratum`."""

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    has_overview: bool = False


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
