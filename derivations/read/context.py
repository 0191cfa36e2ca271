"""What kind of text a formula stands in, as far as that bears on how it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from derivations.terms.claim import Choice, Option, Picks, Weight

Hints = Mapping[tuple[str, str], Weight]
"""What a text says for an option, by the topic and the option's name."""


@dataclass(frozen=True, kw_only=True)
class Context:
    premises_are_complete: bool
    """All that holds is stated. So a list of random variables is whole, and each guess is worth a note."""

    unknown_becomes_atom: bool
    """Notation that is not understood is an unknown function of its parts, and not an error."""

    letters_are_reused: bool
    """There are many formulas, and what a letter is in one is only a hint of what it is in another."""

    follows_customs: bool
    """The loose habits of books apply: |Σ| is a determinant, and x_{-i} is all of x but x_i."""

    picks: Picks = field(default_factory=dict, hash=False)
    """The options to take, whatever speaks for the others."""

    hints: Hints = field(default_factory=dict, hash=False)

    def taking(self, picks: Picks | None) -> "Context":
        return replace(self, picks={**self.picks, **picks}) if picks else self

    def hinted(self, hints: Hints | None) -> "Context":
        return replace(self, hints={**self.hints, **hints}) if hints else self

    def choose(self, made: list[Choice], topic: str, *options: Option) -> str:
        """The name of the option to take: the picked one, or else the first of those with the most weight.

        A hinted option goes before its equals. The choice is added to `made`, unless there is none to make.

        >>> made, options = [], (Option("real", "$j$ is real"), Option("imaginary", "$j^2 = -1$"))
        >>> PAGE.choose(made, "j", *options), PAGE.taking({"j": "imaginary"}).choose(made, "j", *options)
        ('real', 'imaginary')
        >>> PAGE.hinted({("j", "imaginary"): Weight.STATED}).choose(made, "j", *options), len(made)
        ('imaginary', 2)
        """
        hints = self.hints
        weighed = [o._replace(weight=max(o.weight, hints.get((topic, o.name), o.weight))) for o in options]
        weighed.sort(key=lambda option: (-option.weight, (topic, option.name) not in hints))
        if weighed[0].weight is Weight.STATED:
            weighed = [option for option in weighed if option.weight is Weight.STATED]
        elif weighed[0].is_wider and (topic, weighed[0].name) in hints:
            # Where the text speaks of matrices, a proof for scalars is no proof.
            weighed[1:] = [option._replace(weight=min(option.weight, Weight.FAINT)) for option in weighed[1:]]
        taken = next((option for option in weighed if option.name == self.picks.get(topic)), weighed[0])
        if rivals := tuple(option for option in weighed if option is not taken and option.weight):
            made.append(Choice(topic, taken, rivals))
        return taken.name


CLAIM = Context(
    premises_are_complete=True, unknown_becomes_atom=False, letters_are_reused=False, follows_customs=False
)
PAGE = Context(
    premises_are_complete=False, unknown_becomes_atom=True, letters_are_reused=True, follows_customs=True
)
