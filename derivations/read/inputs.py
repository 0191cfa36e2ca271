"""One way in for LaTeX and SymPy alike. SymPy is loaded only if some input needs it."""

from collections.abc import Iterable, Sequence
from typing import Any

from derivations.read import claims as latex_claims
from derivations.terms.claim import Claim, Picks, Premise
from derivations.terms.nodes import Call, Rel, Term
from derivations.terms.traverse import subterms


def all_latex(*inputs: Any) -> bool:
    return all(isinstance(item, str) for item in inputs)


def as_premises(assume: Any) -> tuple[Any, ...]:
    """One premise may be given without a list."""
    is_collection = isinstance(assume, Iterable) and not isinstance(assume, str)
    return tuple(assume) if is_collection else (assume,)


def as_latex(obj: Any) -> str:
    if isinstance(obj, str):
        return obj.strip()
    from derivations.read.sympy import claims as sympy_claims

    return sympy_claims.as_latex(obj)


def _reader(*inputs: Any) -> Any:
    if all(isinstance(item, str | Term | Premise) for item in inputs):
        return latex_claims
    from derivations.read.sympy import claims as sympy_claims

    return sympy_claims


def read_claim(claim: Any, assume: Sequence[Any], picks: Picks | None = None) -> Claim:
    return _reader(claim, *assume).read_claim(claim, assume, picks)


def read_step(
    left: Any, relation: str, right: Any, assume: Sequence[Any], picks: Picks | None = None
) -> Claim:
    if all_latex(left, right):
        return read_claim(f"{left} {relation} {right}", assume, picks)
    return _reader(left, right).read_step(left, relation, right, assume, picks)


def read_expression(formula: Any, assume: Sequence[Any]) -> tuple[Term, Claim]:
    """An expression, equation or definition, and a claim that holds its premises."""
    if isinstance(formula, str) and latex_claims.parse_text(formula).kind == "chain":
        claim = read_claim(formula, assume)
        match claim.statement:
            case Rel(op, left) if any(isinstance(part, Call) for part in subterms(left)):
                # A name such as softmax(z)_i must not bring sizes of its own.
                right, claim = read_expression(_right_side(formula), assume)
                return Rel(op, left, right), claim
        return claim.statement, claim
    return _reader(formula, *assume).read_expression(formula, assume)


def _right_side(equation: str) -> str:
    bare = equation.strip().strip("$")
    return bare[latex_claims.parse_text(bare).parts[-1].start :].removesuffix(r"\]").removesuffix(r"\)")


def definition(name: Any, value: Any) -> Any:
    """The premise that `name` stands for `value`."""
    if isinstance(name, str) or isinstance(value, str):
        return f"{as_latex(name)} := {as_latex(value)}"
    from derivations.read.sympy.notation import Definition

    return Definition(name, value)
