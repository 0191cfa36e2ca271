"""Numbers, sums, products and powers."""

from fractions import Fraction

from derivations.terms.build import (
    HALF,
    ONE,
    divisor_of,
    mul,
    num,
)
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Call,
    Const,
    Entry,
    Fn,
    Identity,
    Limit,
    Mul,
    Num,
    Pow,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing.binders import between_bounds
from derivations.terms.printing.levels import (
    ATOM,
    OPEN,
    POWER,
    PRODUCT,
    SUM,
    Printed,
    at_level,
    by_class,
    fenced,
    latex,
    printed,
    script,
)
from derivations.terms.traverse import children, free_symbols


def _number(value: Fraction) -> Printed:
    if value < 0:
        return "-" + _number(-value)[0], SUM
    if value.denominator == 1:
        return _digits(value.numerator), ATOM
    return rf"\frac{{{_digits(value.numerator)}}}{{{_digits(value.denominator)}}}", POWER


@by_class.register(Num)
def _numeral(term: Num) -> Printed:
    return _number(term.value)


def _digits(value: int) -> str:
    # Python refuses to spell out integers of thousands of digits.
    return str(value) if value.bit_length() < 10_000 else rf"\text{{a {value.bit_length()}-bit number}}"


def _open_dummies(term: Term) -> frozenset[Sym]:
    """Those of the sums and limits whose body ends `term`."""
    if isinstance(term, Big | Limit):
        return _open_dummies(term.body) | {term.var}
    return _open_dummies(term.args[-1]) if isinstance(term, Mul) and term.args else frozenset()


@by_class.register(Add)
def _sum(term: Add) -> Printed:
    if bracket := between_bounds(term):
        return bracket
    args = term.args
    texts = [fenced(latex(arg)) if isinstance(arg, Add) else at_level(arg, SUM) for arg in args] or ["0"]
    for place, arg in enumerate(args[:-1]):
        # A body goes on while its dummy occurs, so a later use of the letter needs brackets here.
        later = (free_symbols(other) for other in args[place + 1 :])
        if (dummies := _open_dummies(arg)) and not all(map(dummies.isdisjoint, later)):
            texts[place] = fenced(texts[place])
    rest = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in texts[1:])
    return texts[0] + "".join(rest), SUM


def may_be_matrix(term: Term) -> bool:
    if isinstance(term, Sym | Call):
        return term.shape is not None
    if isinstance(term, Entry) or (isinstance(term, Fn) and term.name in ("tr", "det", "norm")):
        return False
    return isinstance(term, Identity | Table | Blocks) or any(map(may_be_matrix, children(term)))


def _divisor(factor: Term) -> Term | None:
    divisor = divisor_of(factor)
    return None if divisor is None or may_be_matrix(divisor) else divisor


def _juxtaposed(factors: list[Term]) -> Printed:
    if len(factors) <= 1:
        return printed(factors[0] if factors else ONE)
    text = ""
    for place, factor in enumerate(factors):
        piece = at_level(factor, OPEN if place == len(factors) - 1 else PRODUCT)
        if text and (piece[0].isdigit() or (text[-1].isdigit() and piece.startswith(r"\frac"))):
            text += r" \cdot "
        elif text:
            # The thin space tells a product from a call.
            is_bracket = piece.startswith(("(", r"\left("))
            text += r" \, " if is_bracket and isinstance(factors[place - 1], Sym | Const | Entry) else " "
        text += piece
    return text, OPEN if printed(factors[-1])[1] == OPEN else PRODUCT


@by_class.register(Mul)
def _product(term: Mul) -> Printed:
    args = term.args
    if len(args) > 1 and isinstance(first := args[0], Num) and first.value < 0:
        text, level = printed(mul(num(-first.value), *args[1:]))
        return "-" + (text if level > SUM else fenced(text)), SUM
    below = [divisor for factor in args if (divisor := _divisor(factor))]
    if not below:
        return _juxtaposed(list(args))
    if isinstance(args[0], Num) and args[0].value.denominator > 1:
        return _juxtaposed([args[0], Mul(args[1:])])
    last = max(place for place, factor in enumerate(args) if _divisor(factor))
    above = [factor for factor in args[:last] if not _divisor(factor)]
    fraction = rf"\frac{{{_juxtaposed(above)[0]}}}{{{_juxtaposed(below)[0]}}}"
    if not (rest := list(args[last + 1 :])):
        return fraction, POWER
    text, level = _juxtaposed(rest)
    text = text if level > SUM else fenced(text)
    return fraction + (r" \cdot " if text[0].isdigit() else " ") + text, OPEN if level == OPEN else PRODUCT


@by_class.register(Pow)
def _power(term: Pow) -> Printed:
    if _divisor(term):
        return rf"\frac{{1}}{{{latex(term.base)}}}", POWER
    if term.exponent is HALF and not may_be_matrix(term.base):
        return rf"\sqrt{{{latex(term.base)}}}", POWER
    return f"{at_level(term.base, ATOM)}^{script(latex(term.exponent))}", POWER
