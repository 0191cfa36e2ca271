"""Nested sums of products as one contraction, with masks and running totals for their conditions."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derivations.arrays.compiler.tensors import Tensor, all_axes
from derivations.arrays.layout.bounds import coefficients, difference, length, never_negative
from derivations.arrays.layout.indices import new_index
from derivations.terms.build import MINUS_ONE, ONE, TWO, ZERO, add, mul, num, sub
from derivations.terms.nodes import Add, Big, Fn, Mul, Pow, Rel, Sym, Term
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

    def replacing(self, place: int, *factors: Term) -> "Contraction":
        return replace(self, factors=(*self.factors[:place], *factors, *self.factors[place + 1 :]))


class SumCompiler:
    def __init__(self, compiler: "Compiler") -> None:
        self.compiler, self.program = compiler, compiler.program

    def __call__(self, total: Big) -> Tensor:
        return self._compile(self._opened(Contraction((), (), (total,)), 0, total))

    def _opened(self, outer: Contraction, place: int, total: Big) -> Contraction:
        index = new_index()
        guards, body = self.compiler.enter(total, index)
        return replace(
            outer.replacing(place, body), summed=(*outer.summed, index), guards=outer.guards + guards
        )

    def _compile(self, job: Contraction) -> Tensor:
        for place, factor in enumerate(job.factors):
            match factor:
                case Mul(parts):
                    return self._compile(job.replacing(place, *parts))
                case _ if not job.runs_over(factor):
                    continue
                case Big("sum"):
                    return self._compile(self._opened(job, place, factor))
                case Fn("delta", (first, second)):
                    return self._compile(self._at_one_point(job.replacing(place), first, second))
                case Pow(base, exponent) if exponent is TWO and self._is_worth_splitting(job, base):
                    return self._compile(job.replacing(place, base, base))
                case Add(parts) if self._widens(job, factor):
                    totals = [self._compile(job.replacing(place, part)) for part in parts]
                    return self.program.apply(" + ".join(["{}"] * len(totals)), *totals)
        outside = [factor for factor in job.factors if not job.runs_over(factor)]
        total = self.compiler.product(outside, self._contract(job))
        if all(self.compiler.value(factor).finite for factor in outside) or not self._may_be_empty(job):
            return total
        # An empty sum is 0 even if a factor of its summand has a pole.
        return self.program.apply("np.where({} > 0, {}, 0)", self._contract(replace(job, factors=())), total)

    def _may_be_empty(self, job: Contraction) -> bool:
        spare = (sub(length(self.compiler.axes[index]), ONE) for index in job.summed)
        return bool(job.guards) or not all(never_negative(term, self.compiler.scope) for term in spare)

    def _axes(self, term: Term) -> frozenset[Sym]:
        return free_symbols(term).intersection(self.compiler.axes)

    def _widens(self, job: Contraction, total: Add) -> bool:
        """Whether adding up first would make an array of more axes than the terms and the result have."""
        result = self._axes(mul(*job.factors, *job.guards)).difference(job.summed)
        return len(self._axes(total)) > max(len(result), *(len(self._axes(part)) for part in total.args))

    def _is_worth_splitting(self, job: Contraction, base: Term) -> bool:
        """Multiplying out a squared difference loses digits, so only an array of three axes justifies it."""
        if isinstance(base, Add):
            return not self._widens(job, base) or len(self._axes(base)) > 2
        return not isinstance(base, Big)

    def _at_one_point(self, job: Contraction, first: Term, second: Term) -> Contraction:
        for gone, kept in ((first, second), (second, first)):
            if isinstance(gone, Sym) and gone in job.summed and self.compiler.are_twin_axes(gone, kept):
                return Contraction(
                    tuple(index for index in job.summed if index is not gone),
                    tuple(substitute(guard, {gone: kept}) for guard in job.guards),
                    tuple(substitute(factor, {gone: kept}) for factor in job.factors),
                )
        return replace(job, guards=(*job.guards, Rel("=", first, second)))

    def _contract(self, job: Contraction) -> Tensor:
        factors = [self.compiler.value(factor) for factor in job.factors if job.runs_over(factor)]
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
        chosen = [factor for factor in factors if not factor.finite and set(factor.axes) & set(mask.axes)]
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
