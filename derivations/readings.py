"""The rules on readings: from the verdict under each way to read a step, the verdict on the step.

1. A proof holds under every plausible reading, or else names the options that it needs as conditions.
2. A refutation holds under every reading.
3. One chain has one reading: a step's proof may not go against the options that earlier proofs needed.
4. A reading is none if it contradicts the premises or the shapes.
5. Conditions are part of the decision, so whatever uses the step inherits them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Generic, Protocol, TypeVar

from derivations.decision import Condition, Decision, Verdict
from derivations.errors import ShapeError, UnsupportedError
from derivations.kernel.verdict.judge import CONTRADICTION
from derivations.terms.claim import Choice, Picks, Weight

MOST_READINGS = 12
"""Past this many, a proof names every option that it took, and nothing is refuted."""


class _Ambiguous(Protocol):
    @property
    def choices(self) -> tuple[Choice, ...]: ...


Read = TypeVar("Read", bound=_Ambiguous)


@dataclass(frozen=True)
class Variant(Generic[Read]):
    """One way to read a step. `picks` are where it differs from the usual one, and `words` say so.

    `reading` is None if that way is not understood, for `reason`. If it `is_wider`, it fails wherever the
    usual one does.
    """

    picks: Picks
    words: tuple[str, ...]
    weight: Weight
    reading: Read | None
    reason: str = ""
    is_wider: bool = False


def rivals(
    read: Callable[[Picks], Read], usual: Read, least: Weight = Weight.FAINT
) -> Iterator[Variant[Read]]:
    """The other readings of at least some weight, those that differ least from `usual` first."""
    found = [Variant({}, (), Weight.PLAUSIBLE, usual, is_wider=True)]
    for known in found:
        for choice in known.reading.choices if known.reading else ():
            for option in choice.rivals if choice.topic not in known.picks else ():
                picks = {**known.picks, choice.topic: option.name}
                if option.weight < least or any(picks == other.picks for other in found):
                    continue
                reading, reason = None, ""
                try:
                    reading = read(picks)
                except (ShapeError, UnsupportedError) as error:
                    if isinstance(error.__cause__ or error, ShapeError):
                        continue
                    reason = str(error)
                words = _words(reading, picks) if reading else (*known.words, option.condition)
                weight, is_wider = min(known.weight, option.weight), known.is_wider and option.is_wider
                found.append(Variant(picks, words, weight, reading, reason, is_wider))
                yield found[-1]


def _words(reading: _Ambiguous, topics: Picks) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(choice.taken.condition for choice in reading.choices if choice.topic in topics)
    )


@dataclass(frozen=True)
class Settled(Generic[Read]):
    """The verdict, and the reading that it was found under. `needs` are the options that a proof rests on."""

    reading: Read
    decision: Decision
    needs: Picks = field(default_factory=dict)


@dataclass(frozen=True)
class _Court(Generic[Read]):
    read: Callable[[Picks], Read]
    decide: Callable[[Read], Decision]
    usual: Read
    decided: dict[Read, Decision] = field(default_factory=dict)

    def decision(self, reading: Read | None, reason: str = "") -> Decision:
        if reading is None:
            return Decision(Verdict.OPEN, reason)
        if reading not in self.decided:
            self.decided[reading] = self.decide(reading)
        return self.decided[reading]

    def others(self, least: Weight) -> tuple[list[Variant[Read]], bool]:
        """The rivals, and whether they are all."""
        found = list(islice(rivals(self.read, self.usual, least), MOST_READINGS))
        return found, len(found) < MOST_READINGS

    def covers(self, proof: Decision, other: Variant[Read]) -> bool:
        """Whether `other` is no reading after all, or is proved with no sign or limit taken for granted."""
        found = self.decision(other.reading, other.reason)
        extra = (each for each in found.conditions if each not in proof.conditions)
        is_proved = found.verdict is Verdict.PROVED and all(c.kind in ("defined", "reading") for c in extra)
        return is_proved or found.reason == CONTRADICTION

    def proved(self, reading: Read, picks: Picks) -> Settled[Read]:
        proof, taken = self.decision(reading), {choice.topic: choice.taken.name for choice in reading.choices}
        others, are_all = self.others(Weight.PLAUSIBLE)
        needs = dict(picks if are_all else taken)
        if self.decision(self.usual).reason == CONTRADICTION and not any(
            choice.taken.weight is Weight.REMOTE for choice in reading.choices
        ):
            needs = {}
        for other in others:
            differing = [t for t in taken if other.picks.get(t) != picks.get(t)]
            if differing and needs.keys().isdisjoint(differing) and not self.covers(proof, other):
                needs |= {topic: taken[topic] for topic in differing}
        named = (Condition(text, "reading") for text in _words(reading, needs))
        return Settled(reading, replace(proof, conditions=(*named, *proof.conditions)), needs)

    def unproved(self, fixed: Picks) -> Settled[Read]:
        first = self.decision(self.usual)
        others, are_all = self.others(Weight.FAINT if first.verdict is Verdict.REFUTED else Weight.REMOTE)
        doubt = "" if are_all else "there are too many ways to read it"
        for other in (other for other in others if not other.is_wider):
            found = self.decision(other.reading, other.reason)
            words = " and ".join(other.words)
            if other.weight is Weight.FAINT:
                if found.verdict in (Verdict.PROVED, Verdict.TESTED):
                    doubt = f"it holds if {words}"
            elif other.reading and found.verdict is Verdict.PROVED:
                if fixed.keys().isdisjoint(other.picks):
                    return self.proved(other.reading, other.picks)
                doubt = f"it holds if {words}, but an earlier step needs another reading"
            elif found.verdict is not Verdict.REFUTED and found.reason != CONTRADICTION:
                doubt = doubt or f"it may hold if {words}" + f": {other.reason}" * bool(other.reason)
        if first.verdict is Verdict.REFUTED and doubt:
            first = Decision(Verdict.OPEN, f"it fails as it was read, but {doubt}")
        return Settled(self.usual, first)


def settle(
    read: Callable[[Picks], Read], decide: Callable[[Read], Decision], fixed: Picks | None = None
) -> Settled[Read]:
    """The verdict on a step that `read` reads under some picks, and that `decide` decides under one reading.

    Equal readings are decided once. `fixed` gathers the `needs` of the earlier steps of a chain.
    """
    fixed = fixed or {}
    usual = read(fixed)
    court = _Court(lambda picks: read({**fixed, **picks}), decide, usual)
    first = court.decision(usual)
    if not usual.choices or first.timed_out:
        return Settled(usual, first)
    return court.proved(usual, {}) if first.verdict is Verdict.PROVED else court.unproved(fixed)
