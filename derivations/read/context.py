"""What kind of text a formula stands in, as far as that bears on how it is read."""

from dataclasses import dataclass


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

    other_way: bool = False
    """Each ambiguous notation gets its less usual reading."""


CLAIM = Context(
    premises_are_complete=True, unknown_becomes_atom=False, letters_are_reused=False, follows_customs=False
)
PAGE = Context(
    premises_are_complete=False, unknown_becomes_atom=True, letters_are_reused=True, follows_customs=True
)
