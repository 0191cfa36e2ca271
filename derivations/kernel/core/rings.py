"""Factoring and dividing with FLINT. It ends the process if memory runs out, so what it gets is bounded."""

from fractions import Fraction
from math import lcm

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from derivations.kernel.core.polynomials import Exponent, Monomial, Poly, constant, monomial_of
from derivations.kernel.core.record import Meter
from derivations.terms.nodes import Term

MOST_ATOMS = 200
MOST_TERMS = 2_000
HIGHEST_DEGREE = 24


def factors(meter: Meter, poly: Poly) -> list[tuple[Poly, int]]:
    """Factors with their counts. They are irreducible, unless `poly` is too large to be factored."""
    if not (ring := _Ring(meter, poly)).fits:
        return [(poly, 1)]
    scale, found = ring.encode(poly).factor()
    return [(constant(scale), 1), *((ring.decode(factor), int(count)) for factor, count in found)]


def quotient(meter: Meter, dividend: Poly, divisor: Poly) -> Poly | None:
    """The quotient, if it is found to be a polynomial."""
    if not (ring := _Ring(meter, dividend, divisor)).fits:
        return None
    above, below = ring.encode(dividend), ring.encode(divisor)
    # Not by long division, whose remainder can be exponentially long, as for x²⁴ over a sum that holds x.
    if above.gcd(below).total_degree() < below.total_degree():
        return None
    return ring.decode(above / below)


class _Ring:
    """FLINT's polynomials in the atoms of some normal forms, whose exponents must not be negative."""

    def __init__(self, meter: Meter, *polys: Poly) -> None:
        self.parts: dict[Term, int] = {}
        powers = [factor for poly in polys for monomial in poly for factor in monomial]
        for base, exponent in powers:
            self.parts[base] = lcm(self.parts.get(base, 1), exponent.denominator)
        self.fits = (
            len(self.parts) <= MOST_ATOMS
            and max(map(len, polys)) <= MOST_TERMS
            and all(0 <= e * self.parts[base] <= HIGHEST_DEGREE for base, e in powers)
        )
        meter.spend(4 + len(powers))

    def encode(self, poly: Poly) -> fmpq_mpoly:
        def degrees(own: dict[Term, Exponent]) -> tuple[int, ...]:
            return tuple(int(own.get(base, 0) * parts) for base, parts in self.parts.items())

        context = fmpq_mpoly_ctx.get(("x", max(len(self.parts), 1)), "lex")
        return context.from_dict({degrees(dict(monomial)): c for monomial, c in poly.items()})

    def decode(self, poly: fmpq_mpoly) -> Poly:
        def monomial(degrees: tuple[int, ...]) -> Monomial:
            pairs = zip(self.parts.items(), degrees, strict=False)
            return monomial_of({base: Fraction(int(d), parts) for (base, parts), d in pairs if d})

        return {monomial(degrees): c for degrees, c in poly.to_dict().items()}
