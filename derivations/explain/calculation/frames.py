"""What stands at the two ends of a calculation, for each kind of relation."""

from dataclasses import dataclass

from derivations.explain.calculation.pieces import factors, summands, total, without
from derivations.terms.build import as_difference, mul, sub
from derivations.terms.fields.calculus import UpToConstant
from derivations.terms.nodes import Mul, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, map_children
from derivations.wording import listed

_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
PROPORTIONAL, UP_TO_A_CONSTANT = r"\propto", r"\overset{\text{const}}{=}"


@dataclass(frozen=True)
class Frame:
    """One line of the calculation has the `relation`, and all others are equations."""

    ends: tuple[Term, Term]
    relation: str
    opening: str = ""

    @property
    def evident(self) -> str:
        """The reason for the relation where the normal form alone shows it."""
        return "" if self.relation in ("=", "") else "the difference of the sides has this sign"

    def view(self, term: Term) -> Term:
        """The part of a line that the relation is about."""
        return term

    def stating(self, before: Term, after: Term) -> Term:
        op = next((op for op, sign in _SIGNS.items() if sign == self.relation), None)
        return Rel(op, before, after) if op else after

    def dropping(self, before: Term, after: Term) -> str:
        return ""


@dataclass(frozen=True)
class _UpToAConstant(Frame):
    """A page's ∝ or + const, which is proved by comparing the sides at two points.

    `elsewhere` pairs each variable with its name at the second point.
    """

    elsewhere: tuple[tuple[Sym, Sym], ...] = ()

    @property
    def _is_factor(self) -> bool:
        return self.relation == PROPORTIONAL

    @property
    def evident(self) -> str:
        return self.dropping(*self.ends)

    def _moved(self, term: Term) -> Term:
        if isinstance(term, Sym) and term.name in (names := {a.name: b.name for a, b in self.elsewhere}):
            if not term.indices or all(len(a.indices) == 0 or True for a, _ in self.elsewhere):
                return map_children(term, self._moved).but(name=names[term.name])
        return map_children(term, self._moved)

    def view(self, term: Term) -> Term:
        if self._is_factor:
            return without(term, (n for n, f in enumerate(factors(term)) if self._moved(f.term) is f.term))
        return total(part for part in summands(term) if self._moved(part) is not part)

    def stating(self, before: Term, after: Term) -> Term:
        if self._is_factor:
            return Rel("=", mul(before, self._moved(after)), mul(self._moved(before), after))
        return Rel("=", sub(before, after), sub(self._moved(before), self._moved(after)))

    def dropping(self, before: Term, after: Term) -> str:
        names = listed(dict.fromkeys(f"${latex(own.but(indices=()))}$" for own, _ in self.elsewhere))
        return f"they differ in {'factors' if self._is_factor else 'terms'} that are free of {names}"


def _renamings(own: Term, other: Term) -> list[tuple[Sym, Sym]] | None:
    """The variables that are checked in `other`, if nothing else sets it apart from `own`."""
    if own is other:
        return []
    found = []
    if isinstance(own, Sym) and isinstance(other, Sym) and own.name != other.name:
        if other.name != own.parts.with_accent("check").spelling:
            return None
        found, own = [(own, other)], own.but(name=other.name)
    parts = iter(children(other))
    if len(children(own)) != len(children(other)) or map_children(own, lambda _: next(parts)) is not other:
        return None
    inner = [_renamings(*pair) for pair in zip(children(own), children(other), strict=True)]
    return None if None in inner else found + [pair for pairs in inner for pair in pairs or ()]


def _two_points(statement: Rel) -> Frame | None:
    match statement.left, statement.right:
        case Mul((left, other_right)), Mul((other_left, right)):
            relation = PROPORTIONAL
        case first, second if (own := as_difference(first)) and (other := as_difference(second)):
            (left, right), (other_left, other_right), relation = own, other, UP_TO_A_CONSTANT
        case _:
            return None
    pairs = _renamings(Rel("=", left, right), Rel("=", other_left, other_right))
    return _UpToAConstant((left, right), relation, elsewhere=tuple(dict.fromkeys(pairs))) if pairs else None


def frame_of(statement: Term) -> Frame | None:
    """None for a statement that compares nothing."""
    if not isinstance(statement, Rel):
        return None
    left, right = statement.left, statement.right
    if isinstance(left, UpToConstant) and isinstance(right, UpToConstant):
        return Frame(
            (left.slope, right.slope), "=", "the sides differ by a constant if their derivatives agree"
        )
    return (statement.op == "=" and _two_points(statement)) or Frame((left, right), _SIGNS[statement.op])
