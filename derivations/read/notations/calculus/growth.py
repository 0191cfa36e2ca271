"""O, o, Θ, Ω, ω and ∼, with the limit that the text states or that is customary."""

from fractions import Fraction
from itertools import pairwise

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    factors,
    is_bracket,
    is_capital,
    is_word,
    letters,
    scripts,
    walk,
)
from derivations.read.usage import head
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, ZERO, add, fn, mul, neg, num, power, summed
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.nodes import Limit, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, fresh

_KINDS = dict.fromkeys(("O", r"\mathcal{O}", r"\mathrm{O}", r"\mathscr{O}"), "O")
_KINDS |= dict.fromkeys(("o", r"\mathrm{o}", r"\mathcal{o}"), "o")
_KINDS |= {r"\Theta": "Theta", r"\Omega": "Omega", r"\omega": "omega"}
_LARGE = ("n", "N", "T", "m", "k", "K", "M", "d")
_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\tau")
_POINTS = {r"\infty": INFINITY, r"+\infty": INFINITY, r"-\infty": MINUS_INFINITY, r"\mathbf{0}": ZERO}
_LIMITS = "limits"


def _name(node: Node) -> str:
    """That of a letter, or of an increment such as Δt."""
    parts = factors(node)
    is_name = all(part.kind == "letter" for part in parts) and [p.text for p in parts[:-1]] in (
        [],
        [r"\Delta"],
    )
    return " ".join(part.text for part in parts) if is_name else ""


def _stated(node: Node) -> str | None:
    """x → a⁺ as the survey keeps it, if the point is a number, a letter or infinite."""
    if node.kind != "chain" or node.ops not in ((r"\to",), (r"\downarrow",)) or not _name(node.parts[0]):
        return None
    point, below, above = scripts(node.parts[1])
    side = "+" if node.ops != (r"\to",) else above.text
    is_plain = (
        spelled(point) in _POINTS or point.kind == "number" or (head(point) and not is_capital(point.text))
    )
    return (
        f"{_name(node.parts[0])};{spelled(point)};{side}" if is_plain and not below and side in "+-" else None
    )


def _tends(stated: str) -> Tends:
    var, point, side = stated.split(";")
    return Tends(
        Sym(var), _POINTS.get(point) or (num(Fraction(point)) if point[0].isdigit() else Sym(point)), side
    )


@hooks.declaration(r"\to", r"\downarrow")
def note_limit(survey: Survey, subject: Node, relation: str, point: Node) -> None:
    if stated := _stated(Node("chain", "", (subject, point), (relation,))):
        survey.marked[_LIMITS].add(stated)


@hooks.usage(*_KINDS)
def note_class(survey: Survey, node: Node) -> None:
    survey.marked["classes"].add(_KINDS[node.text])


def _limits(reader: Reader) -> list[Tends]:
    return [_tends(stated) for stated in sorted(reader.survey.marked.get(_LIMITS, ()))]


@hooks.relation(r"\to", r"\downarrow")
def tends(reader: Reader, left: Node, op: str, right: Node) -> Term | None:
    """The premise x → 0, or the claim that an expression has a limit as the premises' variable has."""
    if not reader.context.premises_are_complete:
        return None
    stated = _stated(Node("chain", "", (left, right), (op,)))
    if stated in reader.survey.marked.get(_LIMITS, ()):
        return _tends(stated or "")
    match _limits(reader):
        case [Tends(Sym() as var, point, side)] if op == r"\to":
            return Rel("=", Limit(var, point, side, reader.varying(left, [var.name])), reader.value(right))
    return None


@hooks.statement(",", "as", "for", "when", precedence=PARTICULAR)
def at_a_limit(reader: Reader, node: Node) -> Term | None:
    """… as x → 0."""
    if node.kind != "list" or not (stated := _stated(node.parts[-1])):
        return None
    first, *others = [part for part in node.parts[:-1] if part] or [node]
    if (
        others
        or first.kind != "chain"
        or _stated(first)
        or not set(letters(first)) & set(stated.split(";")[0].split())
    ):
        return None
    if reader.context.premises_are_complete:
        reader.survey.marked[_LIMITS].add(stated)
    return reader.statement(first)


def _arguments(node: Node) -> list[Node]:
    """Those of the classes among the factors of a product."""
    pairs = pairwise(node.parts if node.kind == "product" else ())
    return [argument_of(b) for a, b in pairs if a.text in _KINDS and is_bracket(scripts(b)[0])]


def _classes(reader: Reader) -> list[tuple[Node, Node]]:
    """The argument of each class in the formula, and what it is a part of."""
    inner = [(part, whole) for tree in reader.trees for whole in walk(tree) for part in whole.parts]
    parts = inner + [(tree, tree) for tree in reader.trees]
    return [(argument, whole) for part, whole in parts for argument in _arguments(part)]


def _names(node: Node) -> list[str]:
    found = letters(node)
    increments = [rf"\Delta {after}" for name, after in pairwise(found) if name == r"\Delta"]
    return increments + [name for name in found if name != r"\Delta" and not is_word(name)]


def degree(node: Node, name: str) -> float | None:
    """That of a monomial in the letter."""
    if name not in letters(node):
        return 0
    base, below, above = scripts(node)
    if above and not below:
        inner, text = degree(base, name), spelled(above)
        return inner * int(text) if inner is not None and text.lstrip("-").isdigit() else None
    signs = [1, -1] if node.text == r"\frac" else [1, *(-1 if op == "/" else 1 for op in node.ops)]
    if node.kind == "product" or node.text in (r"\frac", "()", "{}"):
        degrees = [degree(part, name) for part in node.parts]
        return None if None in degrees else sum(s * (d or 0) for s, d in zip(signs, degrees, strict=False))
    return 1 if node.kind == "letter" else None


def _customary(name: str, classes: list[tuple[Node, Node]]) -> Term | None:
    """Where a remainder is less than the terms before it, or else where such a letter usually goes."""
    for argument, whole in classes if name not in _LARGE[:3] else ():
        terms = [
            part for part in whole.parts if whole.kind == "sum" and _KINDS.keys().isdisjoint(letters(part))
        ]
        own, others = degree(argument, name), [degree(term, name) for term in terms]
        known = [each for each in others if each is not None]
        if own and known and not min(known) <= own <= max(known):
            return ZERO if own > max(known) else INFINITY
    return INFINITY if name in _LARGE else ZERO if name in _SMALL or name.startswith(r"\Delta") else None


def _limit(reader: Reader) -> Tends | None:
    """One for the whole formula. If the text does not settle it, it is a condition."""
    classes, stated = _classes(reader), _limits(reader)
    inside = [name for argument, _ in classes for name in _names(argument) if name not in _KINDS]
    everywhere = [name for tree in reader.trees for name in _names(tree) if name not in _KINDS]
    is_complete = reader.context.premises_are_complete
    found = [
        limit for limit in stated if latex(limit.var) in (everywhere if is_complete or not inside else inside)
    ]
    if is_complete and (found or stated):
        if len(found or stated) > 1:
            raise UnsupportedError("several variables go to their limits at once")
        return (found or stated)[0]
    usual = [name for name in (*_LARGE, *_SMALL, "x", "t", "z") if name in (inside or everywhere)]
    name = latex(found[0].var) if found else next(iter([n for n in inside if " " in n] + usual + inside), "")
    if not name:
        return None
    points, custom = [limit for limit in found if latex(limit.var) == name], _customary(name, classes)
    is_stated = len(points) == 1 and custom in (None, points[0].point)
    limit = points[0] if is_stated else Tends(Sym(name), custom or INFINITY)
    has_others = bool(set(everywhere) - {*name.split(), name, "e", r"\pi"})
    if not is_stated or has_others:
        reader.conditions.append(f"${latex(limit)}$" + " and all else is fixed" * has_others)
    if (not is_stated and (points or not custom)) or (
        has_others and (limit.point is INFINITY or set(inside) - {*name.split(), name})
    ):
        reader.doubt(f"the limit is read as ${latex(limit)}$, with all else fixed")
    return limit


def _is_class(reader: Reader, sign: Node, argument: Node) -> bool:
    """Θ, Ω, o and ω have other uses, so they need company: an O, a limit, or the n of an algorithm."""
    survey, kind, names = reader.survey, _KINDS.get(sign.text), set(_names(argument))
    if (
        not kind
        or argument.kind in ("list", "chain", "empty")
        or sign.text in survey.functions | survey.declared | survey.defined
    ):
        return False
    has_limit = any(latex(limit.var) in names or not names for limit in _limits(reader))
    if kind == "O" or has_limit:
        return True
    is_usual = (
        "n" in names or (kind == "o" and (argument.kind != "letter" or argument.text in _SMALL))
    ) and sign.text not in survey.values
    return kind != "omega" and (is_usual or ("O" in survey.marked["classes"] and names <= {*_LARGE, *_SMALL}))


@hooks.factors(*_KINDS)
def growth_class(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> hooks.Taken | None:
    argument = argument_of(rest[0]) if is_bracket(scripts(rest[0])[0]) else EMPTY
    if not _is_class(reader, sign, argument) or not (limit := _limit(reader)):
        return None
    growth = Growth(_KINDS[sign.text], reader.value(argument), limit)
    return hooks.Taken(after_bracket(reader, rest[0], growth), 2)


@hooks.relation(r"\in", r"\subseteq", r"\subset", precedence=PARTICULAR)
def in_class(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    parts = factors(right.parts[-1] if right.kind == "sum" else right)
    if len(parts) == 2 and is_bracket(parts[1]) and _is_class(reader, parts[0], argument_of(parts[1])):
        return Rel("=", reader.value(left), reader.value(right))
    return None


@hooks.relation(r"\sim", r"\asymp", precedence=PARTICULAR)
def equivalent(reader: Reader, left: Node, op: str, right: Node) -> Term | None:
    """f ∼ g is f = g (1 + o(1)), unless g is the name of a law."""
    first, *rest = factors(right)
    is_named = (
        rest
        and is_bracket(rest[0])
        and (is_word(head(first)) or is_capital(head(first)) or "," in rest[0].parts[0].ops)
    )
    stated = [limit for limit in _limits(reader) if latex(limit.var) in _names(left)]
    is_sequence = "n" in _names(left) and "n" in _names(right) and not head(factors(left)[0])
    if (
        (is_named and head(first) != r"\Gamma")
        or not (stated or is_sequence)
        or not (limit := _limit(reader))
    ):
        return None
    if op == r"\asymp":
        return Rel("=", reader.value(left), Growth("Theta", reader.value(right), limit))
    return Rel("=", reader.value(left), mul(reader.value(right), add(ONE, Growth("o", ONE, limit))))


def _is_free_beside_logarithm(reader: Reader, name: str) -> bool:
    survey = reader.survey
    is_taken = any(name in own for own in (survey.defined, survey.declared, survey.functions))
    has_limit = survey.marked.get("classes") or survey.marked.get(_LIMITS)
    return not is_taken and bool(
        has_limit or any(part.text == r"\mathrm{lim}" for tree in reader.trees for part in walk(tree))
    )


def _speaks_of_harmonic_sums(reader: Reader) -> bool:
    parts = [part for tree in reader.trees for part in walk(tree)]
    has_logarithm = any(part.text in (r"\mathrm{ln}", r"\mathrm{log}") for part in parts)
    return has_logarithm and any(part.text == r"\sum" or head(part) == "H_" for part in parts)


@hooks.letter("H", r"\gamma")
def harmonic(reader: Reader, node: Node) -> Term | None:
    """H_n and Euler's γ, where a sum or an H_n is compared with a logarithm at a limit."""
    name, (_, below, above) = head(node), scripts(node)
    if (
        name not in ("H_", r"\gamma")
        or node.text.startswith("'")
        or not _is_free_beside_logarithm(reader, name)
    ):
        return None
    if not _speaks_of_harmonic_sums(reader) or (below and "n" not in letters(below)):
        return None
    if not below:
        reader.conditions.append(r"$\gamma$ is Euler's constant")
        return raised(reader, node, neg(fn("digamma", ONE)), above)
    reader.conditions.append("$H_n$ is the harmonic number")
    count = reader.value(below)
    k = fresh(Sym("k"), free_symbols(count))
    return raised(reader, node, summed(k, ONE, count, power(k, -1)), above)
