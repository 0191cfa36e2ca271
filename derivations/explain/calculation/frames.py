"""What stands at the two ends of a calculation, for each kind of relation."""

from dataclasses import dataclass

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.pieces import coefficient, factors, negated, summands, total, without
from derivations.terms.build import as_difference, is_fn
from derivations.terms.fields.calculus import UpToConstant
from derivations.terms.nodes import Mul, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, map_children, subterms
from derivations.wording import listed

_SIGNS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
APPROXIMATE = r"\approx"
PROPORTIONAL, UP_TO_A_CONSTANT = r"\propto", r"\overset{\text{const}}{=}"


@dataclass(frozen=True)
class Frame:
    """One line of the calculation has the `relation`, and all others are equations.

    `opening` explains the first line. With ∝ or a constant, the sides are functions of the `variables`.
    """

    ends: tuple[Term, Term]
    relation: str
    opening: str = ""
    variables: tuple[str, ...] = ()
    tolerance: Term | None = None

    @property
    def is_bound(self) -> bool:
        return self.relation in ("<", ">", r"\le", r"\ge")

    def _varies(self, term: Term) -> bool:
        return any(name in self.variables for name, _ in families(term))

    def view(self, term: Term) -> Term:
        """The part of a line that the relation is about."""
        if self.relation == PROPORTIONAL:
            return without(term, (n for n, f in enumerate(factors(term)) if not self._varies(f.term)))
        return total(filter(self._varies, summands(term))) if self.relation == UP_TO_A_CONSTANT else term

    def stating(self, before: Term, after: Term) -> Rel | None:
        """The relation between two lines, if the kernel has a word for it."""
        return next((Rel(op, before, after) for op, sign in _SIGNS.items() if sign == self.relation), None)

    @property
    def dropping(self) -> str:
        """The reason for a line that changes only what `view` leaves out."""
        names = (
            listed(f"${latex(Sym(name))}$" for name in self.variables if "#" not in name) or "the variable"
        )
        return f"{'factors' if self.relation == PROPORTIONAL else 'terms'} without {names} are constant"


def _names(*terms: Term) -> dict[str, Sym]:
    return {part.name: part for term in terms for part in subterms(term) if isinstance(part, Sym)}


def _two_points(statement: Rel) -> Frame | None:
    """A page's ∝ or + const is stated by comparing the sides at two points. The second has a check on it."""
    match statement.left, statement.right:
        case Mul((left, other_right)), Mul((other_left, right)):
            relation = PROPORTIONAL
        case first, second if (own := as_difference(first)) and (other := as_difference(second)):
            (left, right), (other_left, other_right), relation = own, other, UP_TO_A_CONSTANT
        case _:
            return None
    here, there = _names(left, right), _names(other_left, other_right)
    checked = {name: symbol.parts.with_accent("check").spelling for name, symbol in here.items()}
    variables = tuple(name for name in here if checked[name] in there and checked[name] not in here)
    is_twin = there.keys() - here.keys() == {checked[name] for name in variables}
    unchecked = {checked[name]: name for name in variables}

    def back(term: Term) -> Term:
        term = map_children(term, back)
        return term.but(name=unchecked.get(term.name, term.name)) if isinstance(term, Sym) else term

    is_twin &= (key(back(other_left)), key(back(other_right))) == (key(left), key(right))
    return Frame((left, right), relation, variables=variables) if variables and is_twin else None


def frame_of(statement: Term) -> Frame | None:
    """None for a statement that compares nothing."""
    if not isinstance(statement, Rel):
        return None
    left, right = statement.left, statement.right
    if isinstance(left, UpToConstant) and isinstance(right, UpToConstant):
        opening = "the sides differ by a constant if their derivatives agree"
        return Frame((right.slope, left.slope), "=", opening)
    if statement.op == "<=" and is_fn(left, "abs") and isinstance(right, Num):
        # So a rounded decimal is read.
        *value, last = summands(left.args[0])
        if value and not families(last) and coefficient(last) < 0 < right.value < 1:
            ends = as_difference(left.args[0]) or (total(value), negated(last))
            return Frame(ends, APPROXIMATE, tolerance=right)
    return (statement.op == "=" and _two_points(statement)) or Frame((left, right), _SIGNS[statement.op])
