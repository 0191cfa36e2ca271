"""Why a claim holds or fails: the premises that it needs or lacks, and the edits that would mend it."""

from derivations.explain.missing import MissingPremise, missing_premises
from derivations.explain.needs import with_fewest_premises, without
from derivations.explain.repair import Repair, in_source, repairs
from derivations.explain.rewording import Rewording

__all__ = [
    "MissingPremise",
    "Repair",
    "Rewording",
    "in_source",
    "missing_premises",
    "repairs",
    "with_fewest_premises",
    "without",
]
