"""The signs of sums, products and sizes, and which of them are integers."""

from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, signs
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.extensions import integer_valued, sign_of
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.sums import ranges, totals
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import INTEGERS
from derivations.terms.nodes import Big, Fn, Interval, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute


@lowers("size")
def _size(scope: Scope, term: Fn) -> Poly:
    return arithmetic.atom(scope, Fn("size", (arithmetic.named_set(scope, term.args[0]),)))


@sign_of("size")
def _sign_of_size(scope: Scope, atom: Fn) -> int:
    """A set is taken not to be empty, which the verdict shows."""
    scope.trail.append(totals.NOT_EMPTY)
    return signs.POSITIVE


@sign_of((Big, "product"))
def _sign_of_product(scope: Scope, atom: Big) -> int:
    """A finite product is negative or 0 only if a factor can be."""
    if shape_of(atom) or is_unbounded(atom.domain):
        return signs.ANY
    var = scope.fresh_like(atom.var)
    inner = hypotheses.over(scope, var, atom.domain)
    own = signs.sign(inner, inner.normal(substitute(atom.body, {atom.var: var})))
    return own | (signs.NONZERO if own & signs.NEGATIVE else signs.POSITIVE)


@sign_of((Big, "total"))
def _sign_of_total(scope: Scope, atom: Big) -> int:
    """A sum or a forward integral has the sign of its terms, or is 0 if its range may be empty."""
    if shape_of(atom):
        return signs.ANY
    binders, guards, body = totals.opened(scope, atom)
    paths = [domain for _, domain in binders if isinstance(domain, Interval)]
    if not all(facts.is_forward(scope, path) for path in paths):
        return signs.ANY
    bare = hypotheses.under(scope, binders, ())
    piece = Total(binders, tuple(brackets.tidied(bare, guard) for guard in guards), ())
    inner = hypotheses.under(scope, binders, piece.guards)
    own = signs.sign(inner, inner.normal(body))
    own = signs.of_sum(own, own) or signs.ANY
    solid = all(is_unbounded(path) or facts.holds(scope, Rel("<", path.low, path.high)) for path in paths)
    measured = not any(isinstance(domain, Fn) for _, domain in binders)
    is_strict = not own & signs.NIL and solid and measured and ranges.is_inhabited(scope, piece, ())
    return own if is_strict else own | signs.NIL


@integer_valued("size", (Big, "total"))
def _is_whole(scope: Scope, atom: Term) -> bool:
    """The size of a set, and a finite sum of integers."""
    if not totals.is_total(atom):
        return True
    binders, guards, body = totals.opened(scope, atom)
    inner = hypotheses.under(scope, binders, guards)
    return all(domain is INTEGERS for _, domain in binders) and facts.is_integer(inner, inner.normal(body))
