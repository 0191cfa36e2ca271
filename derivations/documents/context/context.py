"""All that the finding on a step may depend on, besides the step."""

from dataclasses import dataclass, field

from rpds import HashTrieSet

from derivations.documents.context.customs import Customs
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.finding import Judged
from derivations.documents.context.readings import Readings
from derivations.documents.context.scopes import Scopes
from derivations.documents.structure.chains import Chain
from derivations.terms.nodes import Term

_FEW_STEPS = 10


@dataclass(frozen=True)
class Context:
    """A value: it stays true of its step however far the check of the page has gone on."""

    readings: Readings
    facts: Facts = field(default_factory=Facts)
    scopes: Scopes = field(default_factory=Scopes)
    customs: Customs = field(default_factory=Customs)
    taken_ahead: "HashTrieSet[Chain]" = field(default_factory=HashTrieSet)
    """The conditions, and the explanations with their first link, that became facts before their turn."""
    spoiled: "HashTrieSet[Term]" = field(default_factory=HashTrieSet)
    """The left sides of refuted chains. What goes on from one raises no second alarm."""
    slips: Facts = field(default_factory=Facts)
    """What refuted chains say. It proves nothing, and what follows from it raises no second alarm."""
    framed: tuple[Fact, ...] = ()
    """What was said in the sentence of the last frame. Another frame ends it."""
    cases: tuple[Fact, ...] = ()
    """The values of letters that have had another in the same sentence. They end with it."""
    above: Fact | None = None
    """The equation of the last display, unless it is refuted."""
    rearranged: Judged | None = None
    """The last link that rearranged the equation above it."""
    is_rearranging: bool = False
    """Whether that link is in this display, and proved."""
    is_after_slip: bool = False
    """Whether that link is in this display, and refuted."""
    earlier: tuple[Judged, ...] = ()
    """The last few links before the step in its own chain."""
    record: tuple[int, int] = (0, 0)
    """How many displayed steps of the page so far are proved, and how many are open."""

    @property
    def is_hard_page(self) -> bool:
        """Whether little of the page has been understood so far."""
        proved, undecided = self.record
        return undecided > max(_FEW_STEPS, 2 * proved)
