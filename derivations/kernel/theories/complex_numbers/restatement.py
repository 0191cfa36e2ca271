"""Where complex statements become real ones, and the guard that keeps any other complex term out."""

from functools import cached_property, partial
from weakref import WeakKeyDictionary, proxy

from derivations.errors import UnsupportedError
from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.elaboration import Elaborator, elaborates, restates
from derivations.kernel.core.extensions import written_as
from derivations.kernel.core.hooks import EARLY
from derivations.kernel.core.hypotheses import Hypothesis, scope_of
from derivations.kernel.core.randomness import random_families
from derivations.kernel.core.record import Applied, Used, rewrite
from derivations.kernel.core.scope import Scope, Style, lowers
from derivations.kernel.theories.calculus.derivatives import Along, differentiates
from derivations.kernel.theories.complex_numbers import consequences, matrices
from derivations.kernel.theories.complex_numbers.forms import is_concerned, refused
from derivations.kernel.theories.complex_numbers.splitting import Splitter
from derivations.kernel.theories.complex_numbers.totals import closed_form
from derivations.terms.build import (
    ONE,
    TRUE,
    ZERO,
    all_of,
    conjuncts,
    div,
    fn,
    is_fn,
    is_integer,
    mul,
    power,
)
from derivations.terms.fields.complex_numbers import (
    adjoint,
    conjugate,
    exposed,
    is_complex,
    is_source,
    mentions_complex,
    whole_of,
)
from derivations.terms.nodes import (
    Add,
    Call,
    Cases,
    Const,
    Define,
    Derivative,
    Entry,
    Fn,
    ForAll,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import Family, children, families, family, map_children, subterms

_PLAIN = (Rel, Member, Add, Mul, Pow, Num, Sym, Const)
_DEFINITE = ("positive definite", "positive semidefinite")
_ANALYTIC = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "requiring")


class _Restatement:
    """The way of restating that a claim calls for. Its premises are restated in the same way."""

    def __init__(self, elaborator: Elaborator, claim: Term) -> None:
        self.elaborator, parts = elaborator, [*subterms(claim)]
        powers = [
            p for p in parts if isinstance(p, Pow) and not isinstance(p.exponent, Num) and is_complex(p.base)
        ]
        raised = (letter for power in powers for letter in _factors(power.base) if isinstance(letter, Sym))
        polar = frozenset(family(letter) for letter in raised if is_source(letter))
        self.splitter = Splitter(elaborator.meter, self._is_integer, polar, closed_form, elaborator.originals)
        self.columns = consequences.columns([claim, *elaborator.statements])
        self.has_determinant = any(is_fn(part, "det") for part in parts)
        self.has_matrix = any(ONE not in sides(part) for part in _unknowns(claim))
        self.is_doubled = any(map(_is_inverse, parts)) or self._suits_doubling(claim)

    def _suits_doubling(self, claim: Term) -> bool:
        """Whether the claim and the premises on matrices are all equations between words of complex ones."""
        parts = [part for own in (claim, *self.elaborator.statements) for part in conjuncts(own)]
        about = [part for part in parts if any(letter.shape for letter in _unknowns(part))]
        return all(is_source(letter) for part in about for letter in _unknowns(part) if letter.shape) and all(
            self._doubled(part) for part in about if not isinstance(part, Define)
        )

    @cached_property
    def _real_scope(self) -> Scope:
        """What the plain premises on real scalars say."""
        elaborator = self.elaborator
        plain = [
            Hypothesis(premise, (Used(number),))
            for number, premise in enumerate(elaborator.statements)
            if isinstance(premise, Rel | Member) and families(premise).isdisjoint(elaborator.table)
            if not mentions_complex(premise) and all(isinstance(p, _PLAIN) for p in subterms(premise))
        ]
        return scope_of(plain, Style(), elaborator.meter)

    def _is_integer(self, term: Term) -> bool:
        scope = self._real_scope
        if mentions_complex(term) or scope.absurd is not None or conditions(term):
            return False
        scope.trail.clear()
        if found := facts.holds(scope, is_integer(term)):
            self.elaborator.trail += [event for event in scope.trail if isinstance(event, Used)]
        return found

    def _doubled(self, statement: Term) -> Term | None:
        if not (isinstance(statement, Rel) and statement.op == "=" and shape_of(statement.left)):
            return None
        left, right = (matrices.doubled(side, self.splitter.real) for side in children(statement))
        return left and right and Rel("=", left, right)

    def claim(self, statement: Term) -> Term:
        if self.is_doubled and (doubled := self._doubled(statement)):
            return doubled
        split = self.splitter.statement
        goal, known = split(consequences.squared(statement) or statement), [*consequences.bounds(statement)]
        if known and statement is not goal:
            self.elaborator.trail.append(Applied("bounds on a modulus"))
            return ForAll((), split(all_of(*known)), goal)
        return goal

    def premise(self, statement: Term) -> Term:
        if isinstance(statement, Property) and statement.name in _DEFINITE:
            return all_of(*map(self.premise, consequences.of_definite(statement, self.columns)))
        found = [] if any(map(_is_inverse, subterms(statement))) else [statement]
        found += filter(None, [consequences.squared(statement)])
        if isinstance(statement, Rel) and statement.op == "=" and shape_of(statement.left) and found:
            if not self.has_matrix and any(ONE not in sides(part) for part in _unknowns(statement)):
                found = [*consequences.of_premise(statement, self.columns)] or found
            if self.has_determinant and len({*sides(statement.left)}) == 1 and statement.right is not ZERO:
                found.append(map_children(statement, partial(fn, "det")))
        mirrored = (statement, map_children(statement, conjugate)) if self.is_doubled else ()
        return all_of(*filter(None, map(self._doubled, mirrored)), *map(self.splitter.statement, found))


_restatements: WeakKeyDictionary[Elaborator, _Restatement] = WeakKeyDictionary()


def _factors(term: Term) -> frozenset[Term]:
    """The letters of a product of powers, and none of a sum."""
    return frozenset() if any(isinstance(p, Add) and is_complex(p) for p in subterms(term)) else exposed(term)


@restates(rank=EARLY)
def _restated(elaborator: Elaborator, statement: Term, is_claim: bool) -> Term | None:
    """A statement about complex numbers is one about their real and imaginary parts."""
    if not is_concerned(statement) or random_families([statement]):
        return None  # without the premise that calls them random, letters would be constant
    if any(is_source(part) and family(part) in elaborator.random for part in _unknowns(statement)):
        raise UnsupportedError("a complex random variable is not handled")
    if elaborator not in _restatements:
        _restatements[elaborator] = _Restatement(proxy(elaborator), statement if is_claim else TRUE)
    restate = _restatements[elaborator].claim if is_claim else _restatements[elaborator].premise
    if mentions_complex(statement):
        elaborator.trail.append(Applied("real and imaginary parts"))
    result = all_of(*map(restate, conjuncts(statement)))
    return Rel("=", ZERO, ZERO) if result is TRUE else result


def _unknowns(term: Term) -> list[Sym | Call]:
    return [part for part in subterms(term) if isinstance(part, Sym | Call)]


def _is_inverse(term: Term) -> bool:
    match term:
        case Pow(base, Num(count)):
            return count < 0 and bool(shape_of(base)) and is_complex(base)
    return False


@rewrite("real and imaginary parts")
def _parts(scope: Scope) -> None:
    """A complex number is x + iy, with i² = -1 and exp(iy) = cos y + i sin y. Equal numbers have equal parts.

    (z w)ⁿ = zⁿ wⁿ and (exp z)ⁿ = exp(n z) only for an integer n. Other powers and logarithms are principal.
    """


@rewrite("bounds on a modulus")
def _bounds(scope: Scope) -> None:
    """|uᴴv| ≤ ‖u‖ ‖v‖, also for a finite sum of products, and |Σ z| ≤ Σ |z|."""


@lowers(Sym, Call, rank=EARLY)
def _only_real(scope: Scope, term: Term) -> None:
    """A complex unknown has no normal form."""
    if is_source(term):
        raise refused(term)


@written_as(Sym, Call, "abs", rank=EARLY)
def _written(term: Sym | Call | Fn) -> Term | None:
    """A part of a complex unknown shows as that function of it."""
    if isinstance(term, Fn):
        return term.args[0] if is_fn(term.args[0], "abs") else None
    return fn(*found) if (found := whole_of(term)) else None


@elaborates(Derivative, rank=EARLY)
def _by_complex_variable(elaborator: Elaborator, term: Derivative, held: frozenset[Family]) -> None:
    """What is differentiated by a complex variable must be analytic in it. The usual rules then apply."""
    variable = term.by.matrix if isinstance(term.by, Entry) else term.by
    if not isinstance(variable, Sym) or not any(map(mentions_complex, (term, *elaborator.table.values()))):
        return
    if is_complex(elaborator.written_out(variable, held)):
        body = elaborator.written_out(term.body, held | {family(variable)})
        for part in subterms(body):
            is_rough = isinstance(part, Cases) or (isinstance(part, Fn) and part.name not in _ANALYTIC)
            if shape_of(variable) or (is_rough and family(variable) in families(part)):
                raise UnsupportedError(f"${latex(body)}$ may have no derivative by ${latex(variable)}$")


@differentiates("conjugate", "Re", "Im")
def _of_part(along: Along, term: Fn) -> Term:
    """Along a real variable, the derivative passes into conjugates and parts."""
    slope = along.of(term.args[0])
    return ZERO if slope is ZERO else fn(term.name, slope)


@differentiates(Pow, "abs", "norm", "arg", rank=EARLY)
def _of_modulus(along: Along, term: Term) -> Term | None:
    """|z|² is the product of z and its conjugate, and arg z is Im log z."""
    size, exponent = (term.base, term.exponent) if isinstance(term, Pow) else (term, ONE)
    if not is_fn(size, "abs", "norm", "arg") or not mentions_complex(size):
        return None
    (z,) = size.args
    if shape_of(size) or not isinstance(exponent, Num):
        raise refused(term)
    if size.name == "arg":
        return fn("Im", div(along.of(z), z)) if term is size else None
    square = fn("tr", mul(adjoint(z), z)) if shape_of(z) else mul(conjugate(z), z)
    return along.of(power(fn("Re", square), exponent.value / 2))
