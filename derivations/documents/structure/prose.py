"""What the words around a formula say about it.

Words never prove a step. They decide which equations may serve as facts, and how readily an alarm is raised.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from derivations.documents.structure.languages import DISPLAY, INLINE, PHRASES, whole
from derivations.documents.structure.outline import Kind, Place


class Cue(Enum):
    """How the sentence introduces a formula."""

    NONE = auto()
    PREMISE = auto()
    CONSEQUENCE = auto()
    GOAL = auto()


class Status(Enum):
    """Whether the author stands behind a formula."""

    STATED = auto()
    POSED = auto()
    """It is to be solved."""
    CONDITION = auto()
    """It says which case is meant."""
    SUPPOSED = auto()
    """It is part of a proof by contradiction."""
    DISCUSSED = auto()
    """It is the subject of words that limit it, as in "... has no real solution"."""
    ABSURD = auto()
    """It is the contradiction."""
    DENIED = auto()
    """It is called false, or quoted as a mistake."""
    GUESSED = auto()
    OFFERED = auto()
    """It is one of the answers of a quiz."""
    FIGURATIVE = auto()
    """Words give it another sense than its signs have, as "equal in law" does."""
    ASKED = auto()
    """The page asks whether it holds, or says only when it would, or that it or another does."""

    @property
    def gives_facts(self) -> bool:
        return self in (Status.STATED, Status.POSED, Status.CONDITION, Status.SUPPOSED, Status.DISCUSSED)


class Zone(Enum):
    TEXT = auto()
    THEOREM = auto()
    PROOF = auto()


def zone_of(place: Place) -> Zone:
    holder = place.nearest(Kind.THEOREM, Kind.PROOF, Kind.EXAMPLE) or place
    return {Kind.THEOREM: Zone.THEOREM, Kind.PROOF: Zone.PROOF}.get(holder.kind, Zone.TEXT)


class Quantifier(Enum):
    """What the words say of the letter with which a formula begins."""

    NONE = auto()
    ONE = auto()
    """It is one value: "for some k", "let c be the fixed point"."""
    EVERY = auto()


class Gist(Enum):
    """As much as is known of what a remark says."""

    PLAIN = auto()
    """It names the part that a real quantity plays, as "the mass" does."""
    UNREAD = auto()
    """It says something of the letter, which may restrict it."""
    UNKNOWN_KIND = auto()
    """It calls the letter a kind of thing that may be no number."""
    LIMITING = auto()
    VARYING = auto()
    RECURRING = auto()
    """The letter is set again and again, so it may differ from one term of a sum to the next."""
    STRUCTURE = auto()
    """The letter is no number, or the sign is not that of real arithmetic."""
    GROUP = auto()
    """The words are about groups, so letters that are only multiplied may be their elements."""
    NO_RING = auto()
    """Not even sums of the letter are the usual ones."""
    SET = auto()
    """The bare letter is defined by braces. With a subscript it may be a member."""
    CONTRARY = auto()
    """The words deny the conditions that match the subject."""
    CONTRARY_HERE = auto()
    """Likewise, in their own sentence alone."""
    CONVENTION = auto()
    """It says how formulas are to be read."""
    LOOSE = auto()
    """An equation says less than it seems to."""
    REASON = auto()
    """The sentence gives a reason in words alone."""


FAR = 4
"""The check of a step may tell sentences that are fewer apart than this, and else only which comes first."""


class Remark(NamedTuple):
    """Words on a letter, a sign or the name of a law. Without a `subject` they are on every formula."""

    subject: str
    gist: Gist
    words: str
    sentence: int = 0
    is_on_sign: bool = False
    partner: str = ""
    """Another letter, to which the words tie the subject."""
    renames: bool = False
    """The subject is the letter of a constant, and the words give it another meaning."""
    owner: str = ""
    """The variable whose density the subject is."""


@dataclass(frozen=True)
class Setting:
    """Where a formula stands, and what is said of it."""

    cue: Cue = Cue.NONE
    place: Place = field(default_factory=Place)
    status: Status = Status.STATED
    quantifier: Quantifier = Quantifier.NONE
    cites: tuple[str, ...] = ()
    """The equations that the sentence refers to."""
    adjoins: bool = False
    """No words separate the formula from the one before."""
    sentence: int = 0
    explains: bool = False
    """The sentence goes on to explain the symbols of the last, as "Here, ..." does."""
    is_label: bool = False
    """It is what the label of a brace says."""
    is_case: bool = False
    """The sentence has an "if"."""
    is_loose: bool = False
    """The sentence speaks of leaving something out."""
    is_hedged: bool = False
    """The sentence says "usually", "roughly" or the like."""
    is_aloof: bool = False
    """The sentence negates, contrasts or reports, so a value in it may be only mentioned."""
    is_local: bool = False
    """Words say where the formula holds, as "on the boundary" does."""
    is_locus: bool = False
    """It may say where or when something happens, as in "the curves meet where ..."."""
    is_a_point: bool = False
    """It names where or when something else happens, as in "the motion starts at ..."."""
    is_of_some: bool = False
    """It is said of certain things, as in "the end points satisfy ..."."""
    such: str = ""
    """The words that pick out some values of its letter, as in "for even n"."""
    is_listed: bool = False
    """The formula is one of several examples, and follows from no row above."""
    introduces: bool = False
    """The words bring its letter in afresh, as "let A be a ..." and "for any A" do."""
    is_inductive: bool = False
    """It is supposed in a proof, or where the page speaks of induction."""
    mentions: frozenset[str] = frozenset()
    """The keys of `languages.PROPERTIES` that this sentence, the last or the next has."""
    variable: str = ""
    """The LaTeX after "as a function of"."""
    log_base: str = ""
    modulus: str = ""
    remarks: tuple[Remark, ...] = ()
    """Those that are in force."""
    lifted: int = 0
    """The last sentence that gives up an assumption, counted from 1. 0 if there is none."""
    frame: int = 0
    """The sentence of the last frame such as "In equilibrium, ...", counted from 1. 0 if there is none."""

    @property
    def is_claim(self) -> bool:
        return self.status is Status.STATED

    @property
    def part(self) -> int:
        """The number of its section, example or theorem."""
        return self.place.part.number

    @property
    def zone(self) -> Zone:
        return zone_of(self.place)


CITATION = re.compile(
    r"\\(?:eq|c|auto)?ref\{(?P<key>[^}]*)\}|(?:\{eq\}|:eq(?:ref)?:)`(?P<role>[^`]*)`"
    r"|@(?P<anchor>eq-[\w-]+)|[(（](?P<number>\d[\d.-]*[a-z]?)[)）]",
    re.I,
)


_DISOWNING = whole(rf"(?:{PHRASES['disowning']})[^,;:.(){INLINE}{DISPLAY}]{{0,30}}(?:eqs?\.)?[\s~(]*\Z")


def is_disowned(text: str, offset: int) -> bool:
    """Whether the citation at `offset` names what is not meant, as in "unlike in (3)"."""
    return bool(_DISOWNING.search(text, max(offset - 80, 0), offset))


def citations(text: str) -> tuple[str, ...]:
    """The labels and numbers of the equations that `text` refers to."""
    return tuple(name for mark in CITATION.finditer(text) for name in mark[str(mark.lastgroup)].split(","))
