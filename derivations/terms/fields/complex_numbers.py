"""Complex numbers: the imaginary unit, conjugates, real and imaginary parts, and the principal argument.

`conjugate`, `Re` and `Im` act on each entry of a matrix. Of a complex number, `abs` is the modulus, and `log`
and a power that is no integer take the principal value. An order holds only between real numbers.
"""

import re
from collections.abc import Sequence

from derivations.terms.build import fn, is_fn
from derivations.terms.nodes import Call, Const, Fn, Logic, Member, Property, Rel, Shape, Sort, Sym, Term
from derivations.terms.printing import ATOM, POWER, fenced, latex
from derivations.terms.registry import has_shape, prints
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, per_term

UNIT = Const("i")
REAL_VALUED = ("Re", "Im", "arg", "abs", "norm")
_PART = re.compile(r"\\operatorname\{(\w+)\}\\,(.*)")
OWN = ("conjugate", "Re", "Im", "arg")


def conjugate(term: Term) -> Term:
    return fn("conjugate", term)


def adjoint(term: Term) -> Term:
    return fn("transpose", conjugate(term))


def is_source(term: Term) -> bool:
    """Whether `term` is complex by itself, whatever its parts are."""
    return term is UNIT or (isinstance(term, Sym | Call) and term.sort is Sort.COMPLEX)


@per_term
def mentions_complex(term: Term) -> bool:
    """Whether anything in `term` belongs to this field."""
    return is_source(term) or is_fn(term, *OWN) or any(map(mentions_complex, children(term)))


@per_term
def exposed(term: Term) -> frozenset[Term]:
    """The constants and unknowns, any of which makes the value of `term` complex by being so."""
    if is_fn(term, *REAL_VALUED) or isinstance(term, Rel | Logic | Member | Property):
        return frozenset()
    own = frozenset([term] if isinstance(term, Sym | Call | Const) else [])
    return own.union(*map(exposed, children(term)))


def is_complex(term: Term) -> bool:
    """Whether the value of a term without definitions may be other than real."""
    return mentions_complex(term) and any(map(is_source, exposed(term)))


def part_of(unknown: Sym | Call, part: str) -> Sym | Call:
    """The real unknown that is named after a part of a complex one, such as `Re`."""
    return unknown.but(name=rf"\operatorname{{{part}}}\,{unknown.name}", sort=Sort.REAL)


def whole_of(unknown: Sym | Call) -> tuple[str, Term] | None:
    """The part and the complex unknown that `part_of` was given."""
    found = _PART.fullmatch(unknown.name)
    return found and (found[1], unknown.but(name=found[2], sort=Sort.COMPLEX))


def at_parts(call: Call, real: Sequence[Term], imaginary: Sequence[Term]) -> Call:
    """A function of the parts of the arguments of `call`. It prints as f(x + i y)."""
    name = call.name
    for place in range(len(real), 0, -1):
        name = name.replace(f"#{place}", rf"#{place} + \mathrm{{i}} (#{place + len(real)})", 1)
    return Call(name, (*real, *imaginary), (), call.shape)


@has_shape(*OWN)
def _entrywise(term: Fn) -> Shape | None:
    return shape_of(term.args[0])


@prints("conjugate")
def _conjugate(term: Fn) -> tuple[str, int]:
    return rf"\overline{{{latex(term.args[0])}}}", ATOM


@prints("arg")
def _argument(term: Fn) -> tuple[str, int]:
    return r"\arg" + fenced(latex(term.args[0])), POWER
