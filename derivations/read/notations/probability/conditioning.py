"""P(A), and what stands after the bar of a probability, an expectation, a variance or an independence."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of
from derivations.read.notations.probability.events import (
    PROBABILITY_SIGNS,
    before_and_after_bar,
    event,
    is_event,
    is_set_algebra,
    leaves,
    looks_like_variable,
)
from derivations.read.notations.probability.moments import MOMENT_SIGNS, moment_kind, transparent
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import Outline
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, is_capital, is_ellipsis, items, joined, scripts, walk
from derivations.read.usage import head
from derivations.terms.build import ONE, all_of, mul
from derivations.terms.fields.probability import CONDITIONALLY_INDEPENDENT, Conditional, Joint, intersection
from derivations.terms.fields.probability import is_event as is_event_term
from derivations.terms.nodes import Expect, Fn, Measure, Property, Rel, Shape, Sym, Term


def is_plain_list(node: Node) -> bool:
    """Whether each item is written out, and is a value or a comparison."""
    return not any(item.kind in ("list", "sign", "empty") or is_ellipsis(item) for item in items(node))


def _variable(reader: Reader, node: Node) -> Term:
    """A σ-algebra is as a random variable that generates it, but for how two of them are nested."""
    term = reader.value(node)
    if isinstance(term, Sym) and term.parts.font in ("mathcal", "mathscr"):
        reader.doubt(f"what ${spelled(node)}$ holds is not understood")
    return term


def conditions(reader: Reader, after_bar: Node) -> tuple[Term, tuple[Term, ...]]:
    """The event and the random variables that are given."""
    nodes = items(after_bar) if after_bar else ()
    events = [node for node in nodes if is_event(reader.survey, node)]
    within = event(reader, joined("list", events, [","] * (len(events) - 1))) if events else ONE
    return within, tuple(_variable(reader, node) for node in nodes if node not in events)


def _conditioned(reader: Reader, kind: str, sign: Node, args: Sequence[Term], after_bar: Node) -> Term | None:
    _, below, above = scripts(sign)
    law = Measure(spelled(below)) if below else None
    moment: Expect | Conditional = Expect(args[0], law)
    if after_bar:
        moment = Conditional(kind, tuple(args), *conditions(reader, after_bar), law)
    term = transparent(reader, moment, below)
    return term and raised(reader, sign, term, above)


def _is_about_values(reader: Reader, sign: Node, own: Node, given: Node) -> bool:
    """P(Y = y | x), P_X(x) and all comparisons on a page are left to the conventions of densities."""
    survey, label = reader.survey, scripts(sign)[1]
    if not is_event(survey, own) or any(is_capital(part.text) for part in walk(label)):
        return True
    others = [item for item in items(given) if item and not is_event(survey, item)]
    if not all(looks_like_variable(survey, item) and is_capital(head(item)) for item in others):
        return True
    has_letters = any(is_set_algebra(survey, leaf) for leaf in (*leaves(own), *leaves(given)))
    return not reader.context.premises_are_complete and not has_letters


@hooks.applied(*PROBABILITY_SIGNS, precedence=PARTICULAR)
def probability_of_event(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Term | None:
    own, given = before_and_after_bar(argument_of(rest[0]))
    is_other = head(sign) in reader.survey.functions or sign.text.startswith("'")
    if is_other or _is_about_values(reader, sign, own, given):
        return None
    term = _conditioned(reader, "E", sign, [event(reader, own)], given)
    return term and after_bracket(reader, rest[0], term)


@hooks.applied(*MOMENT_SIGNS, precedence=PARTICULAR)
def conditional_moment(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Term | None:
    own, given = before_and_after_bar(argument_of(rest[0]))
    if not given or not head(sign) or not is_plain_list(own) or not is_plain_list(given):
        return None
    is_variance = moment_kind(reader, sign, scripts(rest[0])[0]) in ("Var", "Cov")
    if not is_variance and (own.kind == "list" or not moment_kind(reader, sign, scripts(rest[0])[0])):
        return None
    kind = {1: "Var", 2: "Cov"}.get(len(items(own))) if is_variance else "E"
    term = kind and _conditioned(reader, kind, sign, [reader.value(item) for item in items(own)], given)
    return after_bracket(reader, rest[0], term) if term else None


def joint(reader: Reader, nodes: Sequence[Node]) -> Joint:
    """Variables that are listed, with or without brackets."""
    inside = (node.parts[0] if node.text in ("()", r"\{\}") else node for node in nodes)
    return Joint(tuple(reader.value(item) for node in inside for item in items(node)))


def _as_written(node: Node) -> Node:
    """A page cuts X ⊥ Y | Z at its relation, which leaves the bar in the right side."""
    if node.ops != (r"\perp",) or node.kind != "chain" or "|" not in (right := node.parts[1]).ops:
        return node
    *others, last = items(node.parts[0])
    link = node._replace(parts=(last, right.parts[0]))
    return joined("list", [*others, link, *right.parts[1:]], [*[","] * len(others), *right.ops])


@hooks.statement(r"\perp", "|", precedence=PARTICULAR)
def independent_groups(reader: Reader, node: Node) -> Term | None:
    """X ⊥ Y | Z, and X ⊥ (Y, Z)."""
    own, given = before_and_after_bar(_as_written(node))
    *others, link = items(own)[: next((n for n, item in enumerate(items(own), 1) if item.ops), 1)]
    later = items(own)[len(others) + 1 :]
    if link.ops != (r"\perp",) or not (given or any(side.text == "()" for side in link.parts)):
        return None
    sides = [*others, link.parts[0]], [link.parts[1], *later], items(given) if given else ()
    if not all(head(item) or item.kind == "group" for side in sides for item in side):
        return None
    groups = [joint(reader, side) for side in sides]
    if not given and all(len(group.members) == 1 for group in groups[:2]):
        return None
    if not any(map(is_event_term, groups[2].members)):
        return Property(CONDITIONALLY_INDEPENDENT, tuple(groups))
    # Given an event, nothing is said of its complement.
    members = [member for group in groups for member in group.members]
    if not all(map(is_event_term, members)) or len(members) - len(groups[2].members) > 2:
        raise not_understood(node)
    events = intersection(*members[:2]), *members[:2]
    both, first, second = (Conditional("E", (own,), intersection(*members[2:])) for own in events)
    return Rel("=", both, mul(first, second))


@hooks.clause(r"\to", precedence=PARTICULAR)
def markov_chain(reader: Reader, parts: list[Node], ops: list[str]) -> Taken | None:
    """X → Y → Z says that the future is independent of the past, given the present."""
    taken = markov_links(reader, parts[0])
    return Taken(taken, 1) if taken and ops and "markov" in ops[0].lower() else None


@hooks.statement(r"\to", precedence=PARTICULAR)
def markov_links(reader: Reader, node: Node) -> Term | None:
    is_chain = node.kind == "chain" and set(node.ops) == {r"\to"} and len(node.parts) > 2
    if not is_chain or not all(is_capital(head(part)) for part in node.parts):
        return None
    states = node.parts
    thirds = ((states[:n], states[n + 1 :], [states[n]]) for n in range(1, len(states) - 1))
    return all_of(
        *(
            Property(CONDITIONALLY_INDEPENDENT, tuple(joint(reader, side) for side in sides))
            for sides in thirds
        )
    )


def _unconditioned(term: Conditional) -> Term:
    return term.args[0] if term.kind == "E" else Fn(term.kind, term.args)


@shape_hooks.outline("Conditional")
def conditional_outline(kinds: Kinds, term: Conditional) -> Outline:
    return kinds.outline(_unconditioned(term))


@shape_hooks.sizes("Conditional")
def conditional_sizes(dimensions: Dimensions, term: Conditional) -> Shape:
    dimensions.shape(term.event)
    return dimensions.shape(_unconditioned(term))
