r"""Where a notation registers. `registry.Hook` says how. See also `shapes.hooks` and `tex.parser.respelling`.

    @hooks.infix(r"\oplus")
    def exclusive_or(reader, node): ...

A sign is spelled as `tex.vocabulary` spells it, so `\operatorname{Re}` is `\mathrm{Re}`. A handler returns a
draft, or None to decline. It raises `not_understood` for what no later handler may read either.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from derivations.read.registry import Hook
from derivations.read.tex.syntax import Node
from derivations.terms.nodes import Term

if TYPE_CHECKING:
    from derivations.read.interpreter import Reader
    from derivations.read.survey import Survey


class Taken(NamedTuple):
    """The meaning of the first `length` nodes of a run."""

    term: Term
    length: int


# Expressions, by the kind of their node. Each handler takes `(reader, node)`.

number: Hook[[Reader, Node], Term] = Hook()
"""By its digits."""
sign: Hook[[Reader, Node], Term] = Hook()
r"""A sign that stands alone, such as `\infty`."""
letter: Hook[[Reader, Node], Term] = Hook()
"""A letter with any scripts, by the letter."""
scripted: Hook[[Reader, Node], Term] = Hook()
"""Scripts on anything but a letter, by the text of the base, such as `[]`."""
command: Hook[[Reader, Node], Term] = Hook()
r"""A command with its arguments, such as `\frac`, `\bar` over an expression, or `!`."""
operator: Hook[[Reader, Node], Term] = Hook()
r"""A sign that acts on what follows it, such as `\sum`, `\int` or `\mathrm{sup}`."""
group: Hook[[Reader, Node], Term] = Hook()
r"""By both brackets, such as `[]` or `\langle\rangle`."""
table: Hook[[Reader, Node], Term] = Hook()
"""By the environment."""
infix: Hook[[Reader, Node], Term] = Hook()
r"""By any sign between the operands, such as `\cup`."""
addition: Hook[[Reader, Node], Term] = Hook()
"""A whole sum, by any of its signs."""
product: Hook[[Reader, Node], Term] = Hook()
"""A whole product, by any of its signs, such as `*`."""
side: Hook[[Reader, Node], Term] = Hook()
"""A whole side of a relation, by its signs or its text. If all decline, it is read as any expression is."""

# Parts of expressions.

superscript: Hook[[Reader, Node, Term, Node], Term] = Hook()
"""`(reader, node, term, above)`, by the text of `above`. `term` is what `node` means without it.

On a letter, a mark such as `*` is part of the name and does not come here: register with `letter` for that.
"""
function: Hook[[Reader, Node, str, Term], Term] = Hook()
"""`(reader, node, name, argument)`, by a name such as `lg`. Its operand is found and its power applied."""
times: Hook[[Reader, Node, list[Term | None], str, list[Term | None]], list[Term | None]] = Hook()
"""`(reader, product, left, sign, right)`: the factors that result, by the sign. None is an ellipsis."""
compound: Hook[[Reader, Node, Node], Node] = Hook()
"""`(reader, first, second)`: the one node that two factors spell, as ΔE is, by the first's base."""
factors: Hook[[Reader, Node, list[Node], str], Taken] = Hook()
"""`(reader, first, rest, gap)`: factors side by side, by the first's base. `gap` is a thin space after it."""
applied: Hook[[Reader, Node, list[Node], str], Term] = Hook()
"""As `factors`, where `rest[0]` is a bracket. The handler reads just these two: see `after_bracket`."""
call: Hook[[Reader, Node, Node], Term] = Hook()
"""`(reader, letter, argument)`, by the letter's `head`, once the two are judged to be a call.

The text does not define the letter. Powers and the scripts of the bracket are applied afterwards.
"""
collection: Hook[[Reader, Node], Term] = Hook()
"""`(reader, node)`: a set that a sum or an integral runs over, by the text of its base."""

# Statements.

statement: Hook[[Reader, Node], Term] = Hook()
"""`(reader, node)`: a whole chain or list, by any of its relations, separators or words, or else its text."""
clause: Hook[[Reader, list[Node], list[str]], Taken] = Hook()
"""`(reader, parts, ops)`: a statement that spans items of a list, as `X ⊥ Y | Z` and `f : A → B` do.

`parts` is the rest of the list. By the first part's relations, or the separator or words after it.
"""
relation: Hook[[Reader, Node, str, Node], Term] = Hook()
r"""`(reader, left, op, right)`: one link of a chain, by its relation, such as `\sim`."""
membership: Hook[[Reader, Term, Node], Term] = Hook()
r"""`(reader, element, space)`: what `\in` says, by the text of the base of `space`."""
words: Hook[[Reader, Sequence[Node], str], Term] = Hook()
"""`(reader, subjects, phrase)`: a property in words, by the phrase in lower case, such as `convex`."""

# The survey, which comes before any reading. Every handler runs, and adds to the survey's sets.

declaration: Hook[[Survey, Node, str, Node], None] = Hook()
"""`(survey, subject, relation, other)`: a premise or a formula of a page, by its relation or words."""
usage: Hook[[Survey, Node], None] = Hook()
"""`(survey, node)`: a node of any formula, by its text. The subscripts of letters are not visited."""
