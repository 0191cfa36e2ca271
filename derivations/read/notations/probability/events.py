"""Events: letters, comparisons, and their unions, intersections and complements. Each is its indicator."""

from collections.abc import Sequence
from itertools import takewhile

from derivations.read import hooks
from derivations.read.ellipsis import whole_run
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket, with_superscript
from derivations.read.notations.calculus.binders import bind
from derivations.read.notations.functions.calls import argument_of
from derivations.read.notations.letters.constants import IDENTITIES, ONES
from derivations.read.notations.letters.variables import symbol
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    core,
    is_bracket,
    is_capital,
    is_ellipsis,
    is_word,
    joined,
    scripts,
)
from derivations.read.tex.tokens import Token
from derivations.read.usage import head, said
from derivations.terms.build import ONE, TRUE, ZERO, all_of, fn, negation
from derivations.terms.fields.probability import complement, condition_of, indicator, intersection
from derivations.terms.nodes import Big, Fn, Property, Rel, Sort, Sym, Term
from derivations.terms.traverse import free_symbols

PROBABILITY_SIGNS = ("P", r"\mathbb{P}", r"\mathrm{P}", r"\mathbf{P}", r"\mathrm{Pr}", r"\mathrm{Prob}")
_FIXED = {r"\emptyset": ZERO, r"\varnothing": ZERO, r"\Omega": ONE}
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathrm{c}", r"\mathrm{C}")
_AND, _OR = {",", r"\cap", r"\land", "and"}, {r"\cup", r"\lor", "or"}
_SET_SIGNS = (r"\cap", r"\cup", r"\setminus")
_OVER_RANGE = (r"\bigcup", r"\bigcap", r"\cup", r"\cap")
_VARIABLES = frozenset("UVWXYZ")
_RESULTS = {"+": r"\mathrm{positive}", "-": r"\mathrm{negative}"}
_BETWEEN = (r"\mid", ",", r"\cap", "|")
_AS_EVENT, _AS_COMPLEMENT = "the event", "the complement"
"""Commands that no text can spell, by which the body of a big operator is read."""


def _negated(node: Node) -> Node | None:
    """The A of Aᶜ, Ā or ¬A."""
    base, below, above = scripts(node)
    if above.text in _COMPLEMENTS:
        return node._replace(parts=(base, below, EMPTY)) if below or node.text else base
    if base.kind == "letter" and base.text.startswith(r"\bar{"):
        bare = base._replace(text=base.text[len(r"\bar{") : -1])
        return node._replace(parts=(bare, below, above)) if node is not base else bare
    if node.kind == "list" and [*map(said, node.ops)] == ["not"] and not node.parts[0]:
        return node.parts[1]
    if node.kind == "product" and node.parts[0].text in (r"\neg", r"\lnot"):
        return joined("product", node.parts[1:], node.ops[1:])
    return node.parts[0] if node.kind == "command" and node.text == r"\bar" else None


def _operands(node: Node) -> Sequence[Node] | None:
    """The events that `node` would be made of."""
    if inner := _negated(node):
        return (inner,)
    if node.kind == "group" and node.text in ("()", "[]", "{}", r"\{\}"):
        return node.parts
    if node.kind == "operator" and node.text in _OVER_RANGE:
        return (node.parts[2],)
    is_joined = node.kind in ("infix", "list") and {*_AND, *_OR, *_SET_SIGNS}.issuperset(map(said, node.ops))
    if is_joined or (node.kind == "product" and not "".join(node.ops).strip()):
        return [part for part in node.parts if not is_ellipsis(part)]
    return None


def leaves(node: Node) -> list[Node]:
    operands = _operands(node)
    return [node] if operands is None else [leaf for operand in operands for leaf in leaves(operand)]


def is_event(survey: Survey, node: Node) -> bool:
    """Whether `node` is made of comparisons, and of letters that are known to be events."""
    known = survey.marked["event"]
    return all(leaf.kind == "chain" or leaf.text in _FIXED or head(leaf) in known for leaf in leaves(node))


def is_set_algebra(survey: Survey, node: Node) -> bool:
    return is_event(survey, node) and any(head(leaf) in survey.marked["event"] for leaf in leaves(node))


def _as_list(chain: Node) -> Node:
    """X = x ∩ Y = y is parsed as one chain, and means two."""
    groups, ops, signs = [[chain.parts[0]]], [list[str]()], []
    for op, part in zip(chain.ops, chain.parts[1:], strict=True):
        is_cut = part.kind == "infix" and len(part.ops) == 1 and part is not chain.parts[-1]
        ops[-1].append(op)
        groups[-1].append(part.parts[0] if is_cut else part)
        if is_cut:
            signs.append(part.ops[0])
            groups.append([part.parts[1]])
            ops.append([])
    return joined("list", [joined("chain", *pair) for pair in zip(groups, ops, strict=True)], signs)


def all_events(events: Sequence[Term | None]) -> Term:
    """None is an ellipsis."""
    if None in events:
        run = whole_run(events)
        return Big("product", run.var, run.domain, TRUE, run.body)
    statements = [statement for event in events if event and (statement := condition_of(event))]
    if len(statements) == len(events):
        return indicator(all_of(*statements))
    return intersection(*filter(None, events))


def any_event(events: Sequence[Term | None]) -> Term:
    if None in events:
        return complement(all_events([event and complement(event) for event in events]))
    return fn("union", *filter(None, events)) if events[1:] else events[0] or ZERO


def of_statement(statement: Term) -> Term:
    """A maximum is small if all of its values are, and a minimum is large likewise."""
    match statement:
        case Rel(
            "<" | "<=" | ">" | ">=" as op, Fn("max" | "min" as kind) | Big("max" | "min" as kind) as left
        ):
            if (kind == "max") != ("<" in op):
                return complement(of_statement(negation(statement)))
            if isinstance(left, Fn):
                return all_events([indicator(statement.but(left=value)) for value in left.args])
            if isinstance(left, Big) and left.var not in free_symbols(statement.right):
                return left.but(op="product", body=indicator(statement.but(left=left.body)))
    return indicator(statement)


def _combined(reader: Reader, node: Node) -> Term:
    """An intersection binds more tightly than a union."""
    alternatives: list[list[Term | None]] = [[]]
    for sign, part in zip((",", *map(said, node.ops)), node.parts, strict=True):
        own = None if is_ellipsis(part) else event(reader, part)
        if sign in _OR:
            alternatives.append([])
        elif sign == r"\setminus" and own:
            alternatives, own = [[any_event([all_events(both) for both in alternatives])]], complement(own)
        alternatives[-1].append(own)
    return any_event([None if both == [None] else all_events(both) for both in alternatives])


def event(reader: Reader, node: Node) -> Term:
    if node.kind == "chain":
        parted = _as_list(node)
        return of_statement(reader.statement(node)) if parted.kind == "chain" else event(reader, parted)
    if inner := _negated(node):
        return complement(event(reader, inner))
    if node.text in _FIXED:
        return _FIXED[node.text]
    if _operands(node) is None:
        letter = symbol(reader, node) if head(node) else None
        if not isinstance(letter, Sym):
            raise not_understood(node)
        if node.text == "'":
            reader.doubt("a prime on an event may mean its complement")
        return letter.but(sort=Sort.EVENT)
    if node.kind == "operator":
        is_union = node.text.endswith("cup")
        body = Node("command", _AS_COMPLEMENT if is_union else _AS_EVENT, (node.parts[2],))
        whole = bind(reader, "product", node._replace(parts=(*node.parts[:2], body)))
        return complement(whole) if is_union else whole
    return event(reader, node.parts[0]) if node.kind == "group" else _combined(reader, node)


@hooks.command(_AS_EVENT, _AS_COMPLEMENT)
def member_of_family(reader: Reader, node: Node) -> Term:
    member = event(reader, node.parts[0])
    return member if node.text == _AS_EVENT else complement(member)


@hooks.letter(precedence=PARTICULAR)
@hooks.scripted("()", precedence=PARTICULAR)
@hooks.command(r"\bar", precedence=PARTICULAR)
@hooks.infix(*_SET_SIGNS)
@hooks.operator(*_OVER_RANGE)
def outside_probability(reader: Reader, node: Node) -> Term | None:
    """In a claim about events, A ∩ B = ∅ is an equation between indicators."""
    survey = reader.survey
    if not survey.marked["event"] or reader.context.letters_are_reused:
        return None
    is_known = is_set_algebra(survey, node) or node.text in _FIXED
    return event(reader, node) if is_known and "()" not in (part.text for part in leaves(node)) else None


@hooks.relation(r"\subset", r"\subseteq", r"\supset", r"\supseteq", precedence=PARTICULAR)
def implies(reader: Reader, left: Node, op: str, right: Node) -> Term | None:
    if not (is_set_algebra(reader.survey, left) and is_set_algebra(reader.survey, right)):
        return None
    smaller, larger = (event(reader, side) for side in ((left, right) if "sub" in op else (right, left)))
    return Rel("=", intersection(smaller, larger), smaller)


@hooks.letter(*ONES, *IDENTITIES, r"\chi", precedence=PARTICULAR)
@hooks.scripted("1", precedence=PARTICULAR)
def indicator_with_subscript(reader: Reader, node: Node) -> Term | None:
    below = scripts(node)[1]
    if not below or not is_set_algebra(reader.survey, below):
        return None
    return with_superscript(reader, node, event(reader, below))


@hooks.applied(*ONES, *IDENTITIES, precedence=PARTICULAR)
def indicator_with_bracket(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Term | None:
    argument = argument_of(rest[0])
    is_compound = argument.kind != "chain" and is_event(reader.survey, argument) and not scripts(sign)[1]
    return after_bracket(reader, rest[0], event(reader, argument)) if is_compound else None


@hooks.words("event", "events")
def events_in_words(reader: Reader, subjects: Sequence[Node], _phrase: str) -> Term:
    return all_of(*(Property("random", (event(reader, node),)) for node in subjects))


@hooks.words("disjoint", "pairwise disjoint", "exclusive")
def disjoint(reader: Reader, subjects: Sequence[Node], _phrase: str) -> Term | None:
    events = [event(reader, node) for node in subjects if is_set_algebra(reader.survey, node)]
    pairs = [(first, second) for place, first in enumerate(events) for second in events[place + 1 :]]
    return all_of(*(Rel("=", intersection(*pair), ZERO) for pair in pairs)) if pairs else None


@hooks.declaration()
def note_kind(survey: Survey, subject: Node, relation: str, _other: Node) -> None:
    if "event" in relation:
        survey.marked["event"].add(head(subject))
    elif "random" in relation or "discrete" in relation or relation == r"\sim":
        survey.marked["variable"].add(head(subject))


def looks_like_variable(survey: Survey, node: Node) -> bool:
    """Whether a letter is a random variable, and no event."""
    name = head(node)
    return name not in survey.marked["event"] and (
        name in survey.marked["variable"] or core(name) in _VARIABLES
    )


def _rest_of_bracket(texts: list[str]) -> list[str]:
    return [*takewhile(lambda text: text not in "()", texts)]


@respelling(*PROBABILITY_SIGNS)
def signs_as_events(tokens: list[Token]) -> list[Token] | None:
    """The + of P(+ | D) is the event that a test is positive."""
    texts = [token.text for token in tokens]
    found, is_inside = [], False
    for place, token in enumerate(tokens):
        is_inside = (is_inside and token.text != ")") or (
            token.text == "(" and texts[place - 1] in PROBABILITY_SIGNS
        )
        if is_inside and token.text in _RESULTS:
            before, after = (
                next((t for t in side if t not in "{}"), "")
                for side in (texts[:place][::-1], texts[place + 1 :])
            )
            is_bars = "|" in (before, after) and "|" in _rest_of_bracket(
                texts[place + 2 :]
            ) + _rest_of_bracket(texts[: place - 1][::-1])
            if before in ("(", *_BETWEEN) and after in (")", *_BETWEEN) and not is_bars:
                token = token._replace(text=_RESULTS[token.text])
        found.append(token)
    return found if found != tokens else None


@hooks.usage("")
def note_events(survey: Survey, node: Node) -> None:
    """The capitals of a P(…), and words among them, are events, unless a value or a variable is there too."""
    for sign, bracket in zip(node.parts, node.parts[1:], strict=False) if node.kind == "product" else ():
        if scripts(sign)[0].text in PROBABILITY_SIGNS and is_bracket(scripts(bracket)[0]):
            own, given = before_and_after_bar(argument_of(bracket))
            if own.kind == "chain":
                survey.marked["probability"].add(head(sign))
            found = leaves(own) + [leaf for leaf in leaves(given) if not looks_like_variable(survey, leaf)]
            names = [leaf for leaf in found if leaf and leaf.kind != "chain" and leaf.text not in _FIXED]
            has_capital = any(is_capital(head(leaf)) and not is_word(head(leaf)) for leaf in names)
            is_free = all(
                (is_capital(head(leaf)) or (has_capital and is_word(head(leaf))))
                and not looks_like_variable(survey, leaf)
                and not scripts(leaf)[2]
                for leaf in names
            )
            if is_free and head(sign) not in survey.functions and not is_capital(scripts(sign)[1].text):
                survey.marked["event"].update(map(head, names))


def before_and_after_bar(argument: Node) -> tuple[Node, Node]:
    if argument.kind != "list" or argument.ops.count("|") != 1:
        return argument, EMPTY
    cut, parts, ops = argument.ops.index("|") + 1, argument.parts, argument.ops
    return joined("list", parts[:cut], ops[: cut - 1]), joined("list", parts[cut:], ops[cut:])
