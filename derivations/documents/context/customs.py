"""What authors rely on without saying so. A proof that uses a custom shows it as a side condition."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from rpds import HashTrieMap, HashTrieSet

from derivations.documents.context.alternatives import exhaustive
from derivations.documents.context.declarations import is_meant
from derivations.documents.context.equations.rules import Rule
from derivations.documents.context.equations.similarity import has_logarithm
from derivations.documents.context.facts import Fact, Use
from derivations.documents.structure.chains import Chain
from derivations.kernel.core.axioms import Equation
from derivations.kernel.theories.objectives import centred_optimum, same_optimum
from derivations.kernel.theories.probability import joint_laws, named_moments, sequences, transformations
from derivations.kernel.theories.probability.intervals import (
    as_probability,
    interval_mass,
    mass_beside,
    upper_tail,
)
from derivations.kernel.theories.probability.laws.information import named_density
from derivations.kernel.theories.probability.weighted_means import mean_under_weights
from derivations.read.pages import Scope
from derivations.read.tex.tokens import is_letter
from derivations.terms.applications import Optimum, Probability
from derivations.terms.build import ONE, PI, ZERO, div, fn, is_fn, is_integer, summed
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Average, Conditional, is_moment
from derivations.terms.names import Name, parts_of
from derivations.terms.nodes import Big, Call, Entry, Expect, Finite, Fn, Member, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, subterms

_RISING, _FALLING, _SAMPLE, _MARKOV, _DENSITY = "increasing", "decreasing", "sample", "markov", "density"
_WORDS = {word: word for word in (_RISING, _FALLING, _SAMPLE, _MARKOV, _DENSITY)}
_WORDS |= {"increasing somewhere": _RISING, "decreasing somewhere": _FALLING, "lacking": ""}
"""The keys of the predicates that a custom needs the page to have said."""


def _plain(name: str) -> str:
    """The mean of a bold y is written ȳ."""
    return parts_of(name)._replace(font="").spelling


def _samples(term: Term) -> Iterator[tuple[str, Big]]:
    """The name of each array that `term` runs through from 1, with the sum of its entries."""
    for big in subterms(term):
        if isinstance(big, Big) and isinstance(big.domain, Range) and big.domain.low is ONE:
            for part in subterms(big.body):
                match part:
                    case Sym(name, (_,)) | Entry(Sym(name, ())) if {*children(part)[-2:]} - {ONE} == {
                        big.var
                    }:
                        yield _plain(name), summed(big.var, ONE, big.domain.high, part)
        elif isinstance(big, Sym) and not big.indices and big.shape and big.shape[1] is ONE:
            yield _plain(big.name), summed(Sym("i"), ONE, big.shape[0], Entry(big, Sym("i"), ONE))


def _averaged(name: Name) -> str | None:
    """The array whose mean is called `name`, as x̄ and x̄_n are of x."""
    bare = name._replace(accents=name.accents[1:], label="")
    is_mean = name.accents[:1] == ("bar",) and name.label in ("", "n", "N")
    return _plain(bare.spelling) if is_mean and not (name.upper or name.primes) else None


def _is_between_two(name: Name) -> bool:
    """Σ_1 and Σ_XX are covariances of one vector, and Σ_12 and Σ_XY are not."""
    return len(name.labels) == len(set(name.labels)) == 2 and all(map(str.isalnum, name.labels))


def _first(equations: Iterable[Equation | None]) -> Equation | None:
    return next(filter(None, equations), None)


def _weighted_means(parts: Sequence[Term]) -> Iterator[Equation | None]:
    """Each expectation as the weighted sum or integral that the step writes elsewhere."""
    totals = [part for part in parts if isinstance(part, Big | Average)]
    for mean in (part for part in parts if isinstance(part, Expect | Conditional)):
        sums = (total for total in totals if isinstance(total, Big))
        weights = ((total, call) for total in sums for call in subterms(total.body) if isinstance(call, Call))
        single = None
        if isinstance(mean, Expect):
            single = _first(joint_laws.weighted_mean(mean, total, weight) for total, weight in weights)
        yield single or _first(mean_under_weights(mean, total) for total in totals)


def _distribution_functions(parts: Sequence[Term]) -> Iterator[Equation | None]:
    calls = [part for part in parts if isinstance(part, Call)]
    for law in filter(joint_laws.is_law, calls):
        yield _first(joint_laws.distribution_function(law, function) for function in calls)


def _as_probabilities(parts: Sequence[Term]) -> Iterator[Equation | None]:
    """So that a definition of Y reaches into F_Y."""
    laws = (part for part in parts if isinstance(part, Probability) and part.parts.letter == "P")
    if like := next(laws, None):
        yield from (as_probability(part, like) for part in parts if isinstance(part, Call))


def _interval_masses(parts: Sequence[Term]) -> Iterator[list[Equation | None]]:
    """The probabilities and distribution functions as integrals of a density that the step has."""
    calls = [part for part in parts if isinstance(part, Call)]
    densities = {call.name: call for call in calls if call.parts.letter == "f"}
    for density in densities.values():
        for from_above in False, True:
            yield [interval_mass(call, density, from_above) for call in calls]


def _beside(found: dict[Big, Equation | None], parts: Sequence[Term]) -> list[Equation | None]:
    """The equations for some totals, with the probabilities outside those in the same spelling."""
    inside = {part for total in found if found[total] for part in subterms(total)}
    others = (part for part in parts if inside and part not in inside)
    return [*found.values(), *map(joint_laws.product_rule, others)]


def _marginals(parts: Sequence[Term]) -> list[Equation | None]:
    return _beside({part: joint_laws.sum_rule(part) for part in parts if isinstance(part, Big)}, parts)


def _parametrised(parts: Sequence[Term]) -> list[Equation | None]:
    """p(x | y; μ) and p(y; φ) beside p(x, y; φ, μ). But p(x; a) and p(x; b) are two laws."""
    laws = [part for part in parts if isinstance(part, Probability) and part.parameters]
    subjects = {(law.events, law.given) for law in laws}
    if len({law.parameters for law in laws}) < 2 or len(subjects) < len(laws):
        return []
    whole = max(laws, key=lambda law: len(law.parameters))
    return [joint_laws.with_all_parameters(law, whole) for law in laws]


def _tails(parts: Sequence[Term]) -> Iterator[Equation | None]:
    totals = [part for part in parts if isinstance(part, Big) and part.op == "integral"]
    for law in (part for part in parts if isinstance(part, Probability)):
        yield _first(mass_beside(law, total) for total in totals)
    # Of ∫ p = 1 from 0 on, it would be the claim itself.
    yield from map(upper_tail, totals if totals[1:] else ())


def _entropies(parts: Sequence[Term]) -> Iterator[Equation | None]:
    totals = [part for part in parts if isinstance(part, Big)]
    for call in (part for part in parts if isinstance(part, Call)):
        yield _first(named_moments.entropy_of_density(call, total) for total in totals)


def _generating_functions(parts: Sequence[Term]) -> Iterator[Equation | None]:
    means = [part for part in parts if isinstance(part, Expect)]
    for call in (part for part in parts if isinstance(part, Call)):
        yield _first(named_moments.generating_function(call, mean) for mean in means)


def _optima(sides: Sequence[Term]) -> Iterator[list[Equation | None]]:
    """The ways to take both sides as the argmax of what matters, if each is an argmax or an argmin."""
    optima = [side for side in sides if isinstance(side, Optimum)]
    if len(optima) == len(sides):
        lacking = [best for best in optima if best.kind == "max" and not has_logarithm(best.body)]
        logged = lacking if any(map(has_logarithm, optima)) else []
        # A product of exponentials may go straight to the sum of their exponents.
        raised = [best for best in lacking if any(is_fn(part, "exp") for part in subterms(best.body))]
        logged = logged or (raised if len(raised) == 1 else [])
        for own, by_bayes in (logged, False), ([], False), (logged, True):
            yield [same_optimum(best, best in own, by_bayes) for best in optima]
        has_law = any(isinstance(part, Probability) for best in optima for part in subterms(best))
        for is_scaled in () if has_law else (False, True):
            centred = [centred_optimum(best, is_scaled) for best in optima]
            yield centred if all(centred) else []


def whole_multiples(sides: Sequence[Term], scope: Scope) -> list[Fact]:
    """The n of cos nπ is an integer, where it also numbers something, as in b_n."""
    waves = [part for side in sides for part in subterms(side) if is_fn(part, "sin", "cos")]
    letters = frozenset[Sym]().union(*(free_symbols(wave) for wave in waves if PI in subterms(wave)))
    letters &= frozenset[Sym]().union(*map(free_symbols, sides))
    counters = (name for name in "kmn" if Sym(name) in letters and name in scope.subscripts - scope.declared)
    return [Fact(is_integer(Sym(name)), f"${name}$ is an integer") for name in counters]


def _as_uses(equations: Iterable[Equation | None]) -> list[Use]:
    found = filter(None, equations)
    return [(Rule(left, right), Fact(Rel("=", left, right), condition)) for left, right, condition in found]


@dataclass(frozen=True)
class Customs:
    """The customs that fit a step, given what the page has shown so far."""

    _samples: "HashTrieMap[str, Big]" = field(default_factory=HashTrieMap)
    _covariances: "HashTrieSet[Term]" = field(default_factory=HashTrieSet)
    _barred: "HashTrieSet[str]" = field(default_factory=HashTrieSet)
    _ranged: "HashTrieSet[str]" = field(default_factory=HashTrieSet)
    _words: "HashTrieMap[str, str]" = field(default_factory=HashTrieMap)
    """The last of `_WORDS` that the page has said of each letter, in lower case."""

    def without(self, letters: Iterable[Sym | Call]) -> "Customs":
        """No custom speaks of a letter against the page."""
        return replace(self, _barred=self._barred.update(letter.name for letter in letters))

    def with_words(self, chain: Chain) -> "Customs":
        words = {
            _plain(letter).lower(): _WORDS[said.key]
            if chain.setting.status.gives_facts and is_meant(chain)
            else ""
            for said in chain.predicates
            if said.key in _WORDS
            for subject in said.subjects
            for letter in [token.text for token in subject if is_letter(token.text)][:1]
        }
        return replace(self, _words=self._words.update(words)) if words else self

    def with_fact(self, fact: Fact) -> "Customs":
        covariances = self._covariances
        match fact.core:
            case Member(Sym(name), Finite(values)) if set(values) == {ZERO, ONE}:
                pass  # as the custom has it
            case Member(Sym(name)) | Distributed(Sym(name)):
                return replace(self, _ranged=self._ranged.insert(name))
            case Rel("=", Call() as inverse, _) if transformations.inverted(inverse):
                return self.without([inverse])
            case Rel("=", Fn("Var"), variance):
                matrices = [part for part in subterms(variance) if isinstance(part, Sym) and part.shape]
                covariances = covariances.update(matrices if len(matrices) == 1 else ())
        samples = self._samples.update(dict(_samples(fact.statement)))
        return replace(self, _samples=samples, _covariances=covariances)

    def _mean(self, part: Term, sides: Sequence[Term]) -> Equation | None:
        if (
            isinstance(part, Sym)
            and len(part.indices) < 2
            and part.name not in self._barred
            and (array := _averaged(part.parts))
        ):
            here = (total for side in sides for name, total in _samples(side) if name == array)
            total = next(here, self._samples.get(array))
            if not (total and isinstance(total.domain, Range) and part.indices in ((), (total.domain.high,))):
                return None
            if shape_of(total) == shape_of(part):
                words = f"${latex(part)}$ is the mean of the ${latex(total.body)}$"
                return Equation(part, div(total, total.domain.high), words)
        return None

    def _named_moments(self, parts: Sequence[Term], sides: Sequence[Term]) -> Iterator[Equation | None]:
        """Of μ_X = E[X] it would be the claim itself."""
        variables = [symbol for part in filter(is_moment, parts) for symbol in free_symbols(part)]
        names = [part for part in parts if variables and isinstance(part, Sym)]
        is_claim = any(map(is_moment, sides)) and any(
            len(free_symbols(side)) == 1 and not any(map(is_moment, subterms(side))) for side in sides
        )
        for symbol in () if is_claim else names:
            yield named_moments.moment_by_name(symbol, variables)

    def _inverses(self, parts: Sequence[Term]) -> Iterator[Equation | None]:
        """A distribution function rises, and another function does as the page says."""
        for part in parts:
            if isinstance(part, Probability) and (inverse := transformations.inverse_in(part)):
                name = inverse.parts
                said = None if name.label else self._words.get(name.letter.lower())
                rises = {_RISING: True, _FALLING: False}.get(said or _RISING * (name.letter == "F"))
                yield transformations.through_inverse(part, rises)
            elif found := transformations.there_and_back(part):
                calls = (call for call in (part, *children(part)) if isinstance(call, Call))
                yield None if any(call.name in self._barred for call in calls) else found

    def _products(self, parts: Sequence[Term]) -> list[Equation | None]:
        found = {
            part: sequences.chain_rule(part)
            or _first(sequences.sample_law(part, name) for name in self._said(part, _SAMPLE))
            for part in parts
            if isinstance(part, Big) and part.op == "product"
        }
        return _beside(found, parts)

    def _total_masses(self, parts: Sequence[Term]) -> Iterator[Equation | None]:
        for total in (part for part in parts if isinstance(part, Big)):
            if isinstance(total.body, Call) and self._words.get(total.body.head) == _DENSITY:
                yield joint_laws.total_mass(total, total.body.head)

    def _markov_chains(self, parts: Sequence[Term]) -> Iterator[Equation | None]:
        for law in (part for part in parts if isinstance(part, Probability) and part.given):
            yield _first(sequences.markov_property(law, name) for name in self._said(law, _MARKOV))

    def _said(self, term: Term, word: str) -> list[str]:
        """The letters of `term` of which the page has last said `word`."""
        names = (part.parts.letter for part in subterms(term) if isinstance(part, Sym))
        return [name for name in dict.fromkeys(names) if self._words.get(name.lower()) == word]

    def definitions(self, sides: Sequence[Term]) -> list[list[Use]]:
        """The customary meanings of the parts of `sides`, in groups that are unfolded together."""
        parts = list(dict.fromkeys(part for side in sides for part in subterms(side)))
        groups: list[Iterable[Equation | None]] = [
            (self._mean(part, sides) for part in parts),
            map(named_density, parts),
            _weighted_means(parts),
            _distribution_functions(parts),
            _as_probabilities(parts),
            self._named_moments(parts, sides),
            self._inverses(parts),
            _entropies(parts),
            _generating_functions(parts),
            *_interval_masses(parts),
            _tails(parts),
            self._products(parts),
            self._markov_chains(parts),
            map(joint_laws.sum_rule, parts),
            _marginals(parts),
            _parametrised(parts),
            self._total_masses(parts),
            *_optima(sides),
            map(joint_laws.product_rule, parts if any(map(joint_laws.has_several_spellings, parts)) else ()),
        ]
        return list(filter(None, map(_as_uses, groups)))

    def _is_covariance(self, term: Term) -> bool:
        if not isinstance(term, Sym) or not term.shape or term.shape[0] is not term.shape[1]:
            return False
        is_named_so = term.parts.letter in (r"\Sigma", r"\Lambda") and not _is_between_two(term.parts)
        return (is_named_so or term in self._covariances) and term.name not in self._barred

    def laws(self, sides: Sequence[Term]) -> list[Fact]:
        """That each covariance or precision matrix of `sides` is symmetric, and that its cases are all."""
        matrices = dict.fromkeys(
            part for side in sides for part in subterms(side) if self._is_covariance(part)
        )
        symmetric = [Fact(Rel("=", fn("transpose", m), m), f"${latex(m)}$ is symmetric") for m in matrices]
        return symmetric + exhaustive(sides, self._ranged)
