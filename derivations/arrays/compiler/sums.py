"""Nested sums of products as one contraction, with masks and running totals for their conditions.

No bracket is multiplied out, and no total is subtracted from another, for either would lose digits.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from derivations.arrays.compiler.blocks import in_blocks, is_too_wide
from derivations.arrays.compiler.tensors import Tensor, all_axes
from derivations.arrays.layout.bounds import coefficients, difference, length, never_negative
from derivations.arrays.layout.indices import new_index
from derivations.terms.build import MINUS_ONE, ONE, TWO, ZERO, add, mul, num, sub
from derivations.terms.nodes import Big, Fn, Mul, Pow, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, substitute

if TYPE_CHECKING:
    from derivations.arrays.compiler.expressions import Compiler

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!=", "=": "="}


@dataclass(frozen=True)
class Contraction:
    """The sum over `summed`, where all `guards` hold, of the product of `factors`."""

    summed: tuple[Sym, ...]
    guards: tuple[Term, ...]
    factors: tuple[Term, ...]

    def runs_over(self, term: Term) -> bool:
        return not free_symbols(term).isdisjoint(self.summed)

    @property
    def running(self) -> list[Term]:
        return list(filter(self.runs_over, self.factors))

    def renamed(self, old: Sym, new: Sym) -> "Contraction":
        """With `new` for the index `old`."""
        return Contraction(
            tuple(new if index is old else index for index in self.summed),
            tuple(substitute(guard, {old: new}) for guard in self.guards),
            tuple(substitute(factor, {old: new}) for factor in self.factors),
        )

    def replacing(self, place: int, *factors: Term) -> "Contraction":
        return replace(self, factors=(*self.factors[:place], *factors, *self.factors[place + 1 :]))


class SumCompiler:
    def __init__(self, compiler: "Compiler") -> None:
        self.compiler, self.program = compiler, compiler.program

    def __call__(self, total: Big) -> Tensor:
        whole = self._opened(Contraction((), (), (total,)), 0, total)
        job = self._flattened(whole, nested=True)
        if len(job.summed) > 1 and self._may_be_empty(job) and not self._are_finite(job.running):
            # Only a sum that is taken by itself can tell that it is empty, and so hides a pole.
            job = self._flattened(whole, nested=False)
        outside = [factor for factor in job.factors if not job.runs_over(factor)]
        found = self.compiler.product(outside, self._within_memory(job))
        if self._are_finite(outside) or not self._may_be_empty(job):
            return found
        # An empty sum is 0 even if a factor of its summand has a pole.
        return self.program.apply("np.where({} > 0, {}, 0)", self._number_of_terms(job), found)

    def _number_of_terms(self, job: Contraction) -> Tensor:
        one = self.compiler.value(ONE)
        ones = [self.compiler.spread(one, (index,)) for index in job.summed if job.guards]
        return self._contract(replace(job, factors=()), *ones)

    def _flattened(self, job: Contraction, nested: bool) -> Contraction:
        """`job` with its products taken apart, and with the sums directly within it if they are `nested`."""
        for place, factor in enumerate(job.factors):
            match factor:
                case Mul(parts):
                    simpler = job.replacing(place, *parts)
                case Big("sum") if nested and job.running == [factor]:
                    simpler = self._opened(job, place, factor)
                case Fn("delta", (first, second)) if job.runs_over(factor):
                    simpler = self._at_one_point(job.replacing(place), first, second)
                case Pow(base, exponent) if exponent is TWO and job.runs_over(factor):
                    simpler = job.replacing(place, base, base)
                case _:
                    continue
            return self._flattened(simpler, nested)
        return job

    def _opened(self, outer: Contraction, place: int, total: Big) -> Contraction:
        index = new_index()
        guards, body = self.compiler.enter(total, index)
        return replace(
            outer.replacing(place, body), summed=(*outer.summed, index), guards=outer.guards + guards
        )

    def _are_finite(self, factors: Iterable[Term]) -> bool:
        return all(self.compiler.value(factor).finite for factor in factors)

    def _within_memory(self, job: Contraction) -> Tensor:
        result = self._axes(mul(*job.running, *job.guards)).difference(job.summed)
        widest = max(map(self._axes, job.running), key=len, default=frozenset[Sym]())
        if not is_too_wide(self.compiler, widest, result):
            return self._contract(job)
        index = next(index for index in job.summed if index in widest)
        return in_blocks(self.compiler, index, widest, lambda part: self._contract(job.renamed(index, part)))

    def _may_be_empty(self, job: Contraction) -> bool:
        spare = (sub(length(self.compiler.axes[index]), ONE) for index in job.summed)
        return bool(job.guards) or not all(never_negative(term, self.compiler.scope) for term in spare)

    def _axes(self, term: Term) -> frozenset[Sym]:
        return free_symbols(term).intersection(self.compiler.axes)

    def _at_one_point(self, job: Contraction, first: Term, second: Term) -> Contraction:
        for gone, kept in ((first, second), (second, first)):
            if isinstance(gone, Sym) and gone in job.summed and self.compiler.are_twin_axes(gone, kept):
                others = tuple(index for index in job.summed if index is not gone)
                return replace(job, summed=others).renamed(gone, cast(Sym, kept))
        return replace(job, guards=(*job.guards, Rel("=", first, second)))

    def _contract(self, job: Contraction, *known: Tensor) -> Tensor:
        factors = [*map(self.compiler.value, job.running), *known]
        summed, guards = list(job.summed), list(job.guards)
        for guard in job.guards:
            for index in reversed(summed):
                alone = [index in free_symbols(other) for other in guards].count(True) == 1
                if alone and (scanned := self._running_total(factors, index, guard)):
                    factors = [factor for factor in factors if index not in factor.axes] + [scanned]
                    summed.remove(index)
                    guards.remove(guard)
                    break
        for guard in guards:
            factors = self._masked(factors, self.compiler.value(guard))
        unused = [index for index in summed if index not in all_axes(factors)]
        counts = [self.compiler.count(length(self.compiler.axes[index])) for index in unused]
        contracted = [self.program.contract(factors, summed)] if factors else []
        return self.compiler.product([], *counts, *contracted)

    def _masked(self, factors: list[Tensor], mask: Tensor) -> list[Tensor]:
        """Zero the smallest factor that has room for the mask, and all that may have a pole under it."""
        chosen = [factor for factor in factors if not factor.finite]
        roomy = [factor for factor in factors if set(mask.axes) <= set(factor.axes)]
        chosen = chosen or sorted(roomy, key=lambda factor: len(factor.axes))[:1]
        if not chosen:
            return [*factors, self.program.apply("np.where({}, 1.0, 0.0)", mask)]
        return [self.program.apply("np.where({}, {}, 0)", mask, f) if f in chosen else f for f in factors]

    def _running_total(self, factors: list[Tensor], index: Sym, guard: Term) -> Tensor | None:
        """A sum up to, from or around another index, by `cumsum` rather than with a square mask."""
        if not isinstance(guard, Rel) or guard.op == "=":
            return None
        slope = coefficients(sub(guard.left, guard.right)).get(index)
        if slope not in (1, -1):
            return None
        edge = difference(index, mul(num(slope), sub(guard.left, guard.right)))
        terms = [factor for factor in factors if index in factor.axes]
        axes = (index, *(axis for axis in all_axes(terms) if axis is not index))
        fits = any(len(term.axes) == len(axes) for term in terms)
        if not fits or not self._axes(edge) or not self._axes(edge).isdisjoint(axes):
            return None
        if not self.compiler.is_integer(edge):
            return None
        op, span = guard.op if slope == 1 else _MIRRORED[guard.op], self.compiler.axes[index]
        summand = self.program.aligned(self.program.contract(terms, ()), axes)
        strict = ZERO if op in ("<=", ">=") else MINUS_ONE
        totals = []
        if op in ("<", "<=", "!="):
            totals.append(self._first(summand, axes, add(sub(edge, span.low), ONE, strict)))
        if op in (">", ">=", "!="):
            backwards = self.program.emit(f"{summand}[::-1]")
            totals.append(self._first(backwards, axes, add(sub(span.high, edge), ONE, strict)))
        total = self.program.apply("{} + {}", *totals) if len(totals) > 1 else totals[0]
        return replace(total, finite=all(term.finite for term in terms))

    def _first(self, summand: str, axes: tuple[Sym, ...], count: Term) -> Tensor:
        """The sum of the first `count` entries along the first axis."""
        totals = self.program.emit(f"np.cumsum(np.insert({summand}, 0, 0, axis=0), axis=0)")
        place = self.compiler.integer(count)
        code = self.program.emit(f"np.take({totals}, {place.code}, axis=0, mode='clip')")
        return Tensor(code, place.axes + axes[1:])
