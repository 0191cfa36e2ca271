"""The form in which the tables of sums and integrals look at a summand."""

from dataclasses import dataclass, field

from derivations.kernel.core import facts
from derivations.kernel.core.polynomials import Exponent, poly_of, product_term, value_of, without
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import ONE, ZERO, add, fn, is_fn, mul, num, sub
from derivations.terms.nodes import Fn, Interval, Pow, Rel, Sym, Term
from derivations.terms.traverse import free_symbols

HIGHEST_MOMENT = 12


@dataclass
class Summand:
    """sign · x^power · (1 - x)^tail · log(x)^logs · exp(linear x + square x²) · ratio^x · others."""

    power: Term = ZERO
    tail: Term = ZERO
    linear: Term = ZERO
    square: Term = ZERO
    ratio: Term = ONE
    sign: int = 1
    logs: Exponent = 0
    signed: bool = False  # whether x itself may be negative without harm
    others: list[tuple[Term, Exponent]] = field(default_factory=list)


def summand_of(scope: Scope, piece: Total, x: Sym) -> Summand:
    found, before_one = Summand(signed=True), scope.tidy(sub(x, ONE))
    slots = {((x, 1),): "linear", ((x, 2),): "square", ((fn("logabs", x), 1),): "power"}
    if in_unit_interval := piece.binders[0][1] is Interval(ZERO, ONE):
        slots[((fn("logabs", before_one), 1),)] = "tail"

    def grow(slot: str, amount: Term) -> None:
        setattr(found, slot, scope.tidy(add(getattr(found, slot), amount)))

    for atom, exponent in piece.summand:
        argument = atom.args[0] if isinstance(atom, Fn) else atom.exponent if isinstance(atom, Pow) else ONE
        inner = next(iter(poly_of(argument)), ())
        varying = tuple(factor for factor in inner if x in free_symbols(factor[0]))
        factor = mul(num(exponent), product_term(without(inner, *dict(varying))))
        if atom is x or atom is fn("abs", x):
            grow("power", num(exponent))
            found.signed &= atom is x
        elif in_unit_interval and atom in (before_one, fn("abs", before_one)):
            grow("tail", num(exponent))
            found.sign *= -1 if atom is before_one and exponent % 2 else 1
        elif atom is fn("logabs", x):
            found.logs = exponent
        elif is_fn(atom, "exp") and varying in slots:
            grow(slots[varying], factor)
            found.signed &= slots[varying] != "power"
        elif isinstance(atom, Pow) and atom.exponent is x and x not in free_symbols(atom.base):
            found.ratio = mul(found.ratio, Pow(atom.base, factor))
        else:
            found.others.append((atom, exponent))
    return found


def given(scope: Scope, *conditions: Term) -> bool:
    missing = [condition for condition in conditions if not facts.holds(scope, condition)]
    for condition in missing:
        scope.doubt(condition, customary=True)
    return not missing


def positive(term: Term) -> Term:
    return Rel(">", term, ZERO)


def natural(term: Term) -> int | None:
    value = value_of(poly_of(term))
    return value if isinstance(value, int) and 0 <= value <= HIGHEST_MOMENT else None
