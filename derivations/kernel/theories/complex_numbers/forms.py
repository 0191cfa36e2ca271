"""What the spelling of a term shows of it, before it is split."""

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import is_unbounded
from derivations.terms.build import (
    HALF,
    MINUS_ONE,
    PI,
    add,
    fn,
    is_fn,
    mul,
    neg,
    sub,
)
from derivations.terms.fields.complex_numbers import (
    OWN,
    UNIT,
    is_source,
)
from derivations.terms.nodes import (
    Big,
    Call,
    Fn,
    Pow,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import (
    children,
    free_symbols,
    per_term,
    subterms,
)


def refused(term: Term) -> UnsupportedError:
    return UnsupportedError(f"${latex(term)}$ is not handled for complex numbers")


@per_term
def is_concerned(term: Term) -> bool:
    """Whether `term` has complex numbers, or a real sum around a circle, which is best done with them."""
    if isinstance(term, Big) and term.op == "sum" and not is_unbounded(term.domain):
        for part in subterms(term.body):
            is_turn = is_fn(part, "sin", "cos") and PI in subterms(part)
            is_wrapped = isinstance(part, Sym | Call) and any(is_fn(p, "floor") for p in subterms(part))
            if (is_turn or is_wrapped) and term.var in free_symbols(part):
                return True
    return is_source(term) or is_fn(term, *OWN) or any(map(is_concerned, children(term)))


def is_exponential(term: Term) -> bool:
    match term:
        case Pow(inner) | Fn("conjugate", (inner,)):
            return is_exponential(inner)
        case Fn("exp", (exponent,)):
            return not any(is_fn(part, "log", "arg") for part in subterms(exponent))
    return False


def as_exponentials(name: str, z: Term) -> Term | None:
    """The circular and hyperbolic sines and cosines, by their definitions."""
    if name not in ("sin", "cos", "sinh", "cosh"):
        return None
    exponent = z if name.endswith("h") else mul(UNIT, z)
    up, down = fn("exp", exponent), fn("exp", neg(exponent))
    factor = mul(MINUS_ONE, HALF, UNIT) if name == "sin" else HALF
    return mul(factor, sub(up, down) if name.startswith("sin") else add(up, down))
