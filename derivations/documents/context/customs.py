"""What authors rely on without saying so. A proof that uses a custom shows it as a side condition."""

import re
from collections.abc import Iterable, Iterator, Sequence

from derivations.documents.context import densities
from derivations.documents.context.facts import Fact, Use
from derivations.documents.context.optima import optima
from derivations.documents.context.patterns import Custom, Rule
from derivations.read.tex.syntax import core
from derivations.terms.build import ONE, div, fn, summed
from derivations.terms.nodes import Big, Entry, Fn, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import subterms

_MEAN = re.compile(r"\\bar\{(.*)\}(_\{[nN]\})?")
# Σ_1 and Σ_XX are covariances of one vector, and Σ_12 and Σ_XY are not.
_CROSS = re.compile(r"_\{(\w),?(?!\1)\w\}")


def _samples(term: Term) -> Iterator[tuple[str, Big]]:
    """The name of each array that `term` runs through from 1, with the sum of its entries."""
    for big in subterms(term):
        if isinstance(big, Big) and isinstance(big.domain, Range) and big.domain.low is ONE:
            for part in subterms(big.body):
                match part:
                    case Sym(name, (index,)) | Entry(Sym(name, ()), index, _) if index is big.var:
                        if not isinstance(part, Entry) or part.column is ONE:
                            yield name, summed(big.var, ONE, big.domain.high, part)
        elif isinstance(big, Sym) and not big.indices and big.shape and big.shape[1] is ONE:
            yield big.name, summed(Sym("i"), ONE, big.shape[0], Entry(big, Sym("i"), ONE))


def _as_uses(customs: Iterable[Custom]) -> list[Use]:
    return [(rule, Fact(Rel("=", rule.pattern, rule.value), words)) for rule, words in customs]


class Customs:
    """The customs that fit a step, given the samples and the covariances that the page has shown so far."""

    def __init__(self) -> None:
        self._samples: dict[str, Big] = {}
        self._covariances: set[Term] = set()

    def notice(self, fact: Fact) -> None:
        self._samples |= dict(_samples(fact.statement))
        match fact.core:
            case Rel("=", Fn("Var"), variance):
                matrices = [part for part in subterms(variance) if isinstance(part, Sym) and part.shape]
                self._covariances.update(matrices if len(matrices) == 1 else ())

    def _mean(self, part: Term, sides: Sequence[Term]) -> Iterator[Custom]:
        if isinstance(part, Sym) and not part.indices and (found := _MEAN.fullmatch(part.name)):
            here = (total for side in sides for name, total in _samples(side) if name == found[1])
            total = next(here, self._samples.get(found[1]))
            if total and isinstance(total.domain, Range) and shape_of(total) == shape_of(part):
                words = f"${latex(part)}$ is the mean of the ${latex(total.body)}$"
                yield Rule(part, div(total, total.domain.high)), words

    def definitions(self, sides: Sequence[Term]) -> list[list[Use]]:
        """The customary meanings of the parts of `sides`, in groups that are unfolded together."""
        parts = list(dict.fromkeys(part for side in sides for part in subterms(side)))
        totals = [custom for part in parts for custom in densities.sum_rule(part)]
        groups = [
            [custom for part in parts for custom in self._mean(part, sides)],
            [custom for part in parts for custom in densities.named_density(part)],
            [custom for part in parts for custom in densities.expectation(part, sides)],
            [custom for part in parts for custom in densities.distribution_function(part, sides)],
            totals,
            list(optima(sides)),
            list(densities.product_rule(sides)),
        ]
        return [_as_uses(group) for group in groups if group]

    def _is_covariance(self, term: Term) -> bool:
        if not isinstance(term, Sym) or not term.shape or term.shape[0] is not term.shape[1]:
            return False
        is_named_so = core(term.name) in (r"\Sigma", r"\Lambda") and not _CROSS.search(term.name)
        return is_named_so or term in self._covariances

    def laws(self, sides: Sequence[Term]) -> list[Fact]:
        """That each covariance or precision matrix of `sides` is symmetric."""
        matrices = dict.fromkeys(
            part for side in sides for part in subterms(side) if self._is_covariance(part)
        )
        return [Fact(Rel("=", fn("transpose", m), m), f"${latex(m)}$ is symmetric") for m in matrices]
