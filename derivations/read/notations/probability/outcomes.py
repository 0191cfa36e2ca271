"""A page's P(X ≤ x), F_X(x), M_X(t), Φ(z) and f_X(x), by what they say of the outcomes of X.

Each is an unknown function as it is read, so that the page may give it a value. It gets its meaning only in a
step that has it on one side, with no premise about it.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from derivations.errors import UnsupportedError
from derivations.read.conventions.laws import density_of
from derivations.read.notations.probability.events import any_event
from derivations.read.notations.probability.phrases import (
    OF_A_VARIABLE,
    all_hold,
    alternatives_in,
    bound_on,
    comparisons_in,
    events_in,
    is_capital_letter,
    meaningful_calls,
    point_of,
    variable_in_label,
)
from derivations.read.survey import Survey
from derivations.terms.algebra import Expr, call
from derivations.terms.applications import Probability
from derivations.terms.build import (
    HALF,
    ONE,
    ZERO,
    all_of,
    conjuncts,
    fn,
    is_integer,
    mul,
    sub,
    unquantified,
)
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Conditional, condition_of, is_moment
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Call,
    Cases,
    Define,
    Derivative,
    Expect,
    Measure,
    Num,
    Property,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    family,
    free_symbols,
    map_children,
    subterms,
)

CONTINUOUS = "has a continuous law"
"""A word of the survey."""
_NOTE = "the page may say more of the random variables than is used"


def _bare(variable: Sym) -> str:
    return latex(variable).replace("{", "").replace("}", "")


class _Meanings:
    def __init__(self, claim: Claim, survey: Survey, random: Collection[Sym]) -> None:
        self.survey, self.conditions, self.ranges = survey, list[str](), list[Term]()
        self.facts = [unquantified(part) for p in claim.premises for part in conjuncts(p.statement)]
        self.values = {family(f.name): f.value for f in self.facts if isinstance(f, Define)}
        self.parts = [*dict.fromkeys(p for t in (claim.statement, *self.facts) for p in subterms(t))]
        self.laws = [fact for fact in self.facts if isinstance(fact, Distributed)]
        self.random = {family(symbol) for symbol in random}.union(*(families(f.variable) for f in self.laws))
        self.bound = {var for part in self.parts for var in bound_by(part)}
        sums = (part for part in self.parts if isinstance(part, Big) and isinstance(part.domain, Range))
        self.counters = {total.var for total in sums if free_symbols(total.domain) and total.op == "sum"}
        self.events = [event for part in self.reached(claim.statement) for event in events_in(part)]
        means = [part for part in self.reached(claim.statement) if is_moment(part)]
        self.variables = {p for t in (*self.events, *means) for p in subterms(t) if is_capital_letter(p)}
        is_lawful = any(families(f.variable) & families(e) for f in self.laws for e in self.events)
        # Values alone, as in P(X = x | Y = y), are left to the joint law.
        self.has_ranges = (
            is_lawful
            or (bool(means) and any(self.bound & free_symbols(event.left) for event in self.events))
            or any(event.op != "=" or isinstance(event.left, Add) for event in self.events)
            or any(condition_of(part) for mean in means for part in subterms(mean))
        )

    def reached(self, term: Term) -> list[Term]:
        """The parts of `term`, with those of their definitions."""
        found = [*dict.fromkeys(subterms(term))]
        for part in found:
            if isinstance(part, Sym | Call) and family(part) in self.values:
                found += [new for new in subterms(self.values[family(part)]) if new not in found]
        return found

    def _is_fixed(self, argument: Term) -> bool:
        """F_X(Y) is random, and is not P(X ≤ Y)."""
        letters = (part for part in self.reached(argument) if isinstance(part, Sym))
        return not shape_of(argument) and not any(
            s.parts.is_capital or s.parts.accents or s.parts.font or family(s) in self.random for s in letters
        )

    def _is_own(self, letter: str) -> bool:
        return letter in self.survey.functions | self.survey.defined

    def _measure(self, term: Probability) -> tuple[Measure | None, bool]:
        """The θ of P_θ, and whether nothing in the claim can move it, which a mere name would not show."""
        if not term.parts.label:
            return None, True
        names = (fact.name for fact in self.facts if isinstance(fact, Define))
        moved = self.bound.union(*map(free_symbols, names))
        is_still = not any(isinstance(part, Derivative | At) for part in self.parts)
        own = term.letter.terms
        is_plain = term.parts.label == "#1" and isinstance(own[0], Sym) and not own[0].indices
        return Measure(latex(own[0])) if is_plain else None, is_plain and is_still and own[0] not in moved

    def _probability(self, term: Probability) -> Term | None:
        variables = [p for p in term.given if p.relation == "" and is_capital_letter(p.terms[0])]
        within = comparisons_in([phrase for phrase in term.given if phrase not in variables])
        law, is_plain = self._measure(term)
        if within is None or not is_plain or not self.has_ranges:
            return None
        try:
            cases = (comparisons_in(case) or () for case in alternatives_in(term.events))
            body = any_event([all_hold([e and self._without_ties(e) for e in case]) for case in cases])
            event = all_hold(within)
        except UnsupportedError:
            return None  # an ellipsis without a pattern
        for test in events_in(term):
            capitals = filter(is_capital_letter, (*subterms(test.left), *subterms(test.right)))
            random = (s for n, s in enumerate(capitals) if not n or s.parts.letter in "UVWXYZ")
            self.ranges += [Property("random", (symbol,)) for symbol in random]
            for fact in (fact for fact in self.laws if fact.variable is test.left):
                if test.op == "=" and fact.law.is_discrete:
                    self._possible(test.right, fact)
        if not term.given:
            return Expect(body, law)
        given = tuple(phrase.terms[0] for phrase in variables)
        return Conditional("E", (body,), event if within else ONE, given, law)

    def _is_continuous(self, variable: Sym) -> bool:
        """By the page's words, or where it has a density and sums over nothing."""
        survey = self.survey
        has_density = not survey.called.keys().isdisjoint(("f_", r"\Phi"))
        is_likely = has_density and not survey.dummies and variable.name not in survey.declared
        return is_likely or variable.name in survey.marked[CONTINUOUS]

    def _without_ties(self, event: Rel) -> Rel:
        """X < a is X ≤ a for a continuous X, if the step has both, or has a distribution function."""
        bounds = [*map(bound_on, self.events)]
        if not (own := bound_on(event)) or not all(bound and bound[1] != "=" for bound in bounds):
            return event
        variable, op, value = own
        calls = (part for part in self.parts if isinstance(part, Call))
        is_mixed = any(part.parts.letter in ("F", r"\Phi") for part in calls) or any(
            (variable, other, value) in bounds for other in ("<=", ">")
        )
        if op not in ("<", ">=") or not is_mixed or not self._is_fixed(value):
            return event
        if any(fact.variable is variable for fact in self.laws) or not self._is_continuous(variable):
            return event
        self.conditions.append(f"${latex(variable)}$ is continuous")
        return Rel("<=" if op == "<" else ">", variable, value)

    def _possible(self, value: Term, fact: Distributed) -> None:
        """A mass or a density is asked about at a value that its variable can take."""
        if isinstance(value, Sym) and value not in self.bound and family(value) not in self.random:
            self.ranges.append(fact.law.contains(value))
            self.conditions.append(f"${latex(value)}$ is a possible value of ${latex(fact.variable)}$")

    def _density(self, term: Call) -> Term | None:
        named, point = variable_in_label(term), point_of(term) or term.args[-1]
        for fact in self.laws if not self._is_own(term.head) else ():
            variable, parameters = fact.variable, free_symbols(fact.law)
            if not isinstance(variable, Sym) or fact.law.is_multivariate or shape_of(point):
                continue
            if named:
                is_its = named is variable
            else:
                assert isinstance(point, Sym)
                is_alike = point.name.lower() == variable.name.lower()
                is_shared = parameters.isdisjoint(variable.indices) or point.indices == variable.indices
                given = set(term.args[1:])
                # With a parameter that has a law of its own, p(x) is the marginal.
                is_given = not any(family(s) in self.random for s in parameters - given)
                is_its = is_alike and is_shared and is_given and given <= set(subterms(fact.law))
            if is_its:
                self.conditions.append(f"${latex(term)}$ is the density of ${latex(fact.law)}$")
                self._possible(point, fact)
                return density_of(fact.law, point)
        return None

    def _function(self, term: Call) -> Term | None:
        """F_X(x) and M_X(t), and a bare F or Φ where the step has just one random variable."""
        letter, variable = term.parts.letter, variable_in_label(term)
        is_normal = letter == r"\Phi"
        # The X_1 of a label is no entry as it is read.
        entries = (own for own in self.variables if variable and _bare(own) == _bare(variable))
        variable = next(entries, variable)
        is_in_event = any(term in subterms(event) for event in self.events)  # as in P(U ≤ F(x))
        if variable is None and (self._is_own(letter) or (is_in_event and not is_normal)):
            return None
        if variable is None and len(self.variables) == 1 and self.events and not (is_normal and self.laws):
            (only,) = self.variables
            is_apt = only.parts.letter == "Z" or not is_normal
            # The members of a sample have the distribution function of the first.
            first = only.but(indices=(ONE,)) if free_symbols(only) & self.bound else only
            variable = first if is_apt and len(first.indices) == len(only.indices) else None
        if variable is None:
            if not is_normal or not (self.survey.has_moments or self.survey.marked["probability"]):
                return None
            self.conditions.append(r"$\Phi$ is the standard normal distribution function")
            return ((1 + call("erf", Expr(term.args[0]) / Expr(2) ** HALF)) / 2).term
        words, body = OF_A_VARIABLE["F" if is_normal else letter]
        point = term.args[-1]
        if letter == "M" and shape_of(point):
            vectors = [
                own for own in self.variables if own.name == variable.name and own.shape == shape_of(point)
            ]
            return self._of_vector(vectors[0], point) if vectors and not variable.indices else None
        if not self._is_fixed(point) or not (self.variables or self.laws):
            return None
        name = term.head if variable_in_label(term) is None else f"{letter}_{{{latex(variable)}}}"
        self.conditions.append(f"${name}$ is the {words} of ${latex(variable)}$")
        return Expect(body(variable, term.args[-1]))

    def _of_vector(self, variable: Sym, point: Term) -> Term | None:
        """The letters of the t of M_X(t) are not random."""
        letters = [part for part in self.reached(point) if isinstance(part, Sym)]
        if (
            any(family(s) in self.random or s.parts.letter in "UVWXYZ" for s in letters)
            or ONE not in (variable.shape or ())[1:]
        ):
            return None
        self.conditions.append(
            f"$M_{{{variable.name}}}$ is the moment generating function of ${variable.name}$"
        )
        self.ranges += [Property("constant", (symbol,)) for symbol in letters]
        self.conditions.append(f"${latex(point)}$ is constant")
        return Expect(fn("exp", mul(fn("transpose", point), variable)))

    def of(self, term: Call) -> Term | None:
        if family(term) in self.values or any(term.orders) or term.shape:
            return None
        if isinstance(term, Probability) and events_in(term):
            return self._probability(term)
        return self._density(term) if term.parts.letter in ("f", "p") else self._function(term)

    def counts(self) -> Iterator[Sym]:
        """The X of a step with P(X = 0) and P(X ≥ 1), unless the page says what values it has."""
        for value in (event for event in self.events if event.op == "=" and is_capital_letter(event.left)):
            variable = value.left
            assert isinstance(variable, Sym)
            bounds = (e.right for e in self.events if e.op != "=" and e.left is variable)
            gaps = [dimension(sub(bound, value.right)) for bound in bounds]
            is_next = any(isinstance(gap, Num) and gap.value and gap.value.denominator == 1 for gap in gaps)
            is_next |= bool(gaps) and value.right in self.counters
            # The X and Y of P(X + Y = n) = Σ P(X = k, Y = n - k).
            is_summand = any(
                e.op == "=" and isinstance(e.left, Add) and variable in e.left.args for e in self.events
            )
            is_next |= is_summand and not self.counters.isdisjoint(free_symbols(value.right))
            is_count = not isinstance(value.right, Num) or value.right.value >= 0
            said = self.survey.declared | self.survey.marked[CONTINUOUS]
            is_said = not said.isdisjoint((variable.name, variable.name + "_"))
            if is_next and is_count and not is_said and family(variable) not in self.values:
                yield variable

    def _over_support(self, term: Term) -> Term:
        """Beside a law for X, 𝒳 is its support."""
        if (
            not isinstance(term, Big)
            or not isinstance(space := term.domain, Sym)
            or family(space) in self.values
        ):
            return term
        for fact in self.laws if space.parts.font == "mathcal" and space.parts.is_bare else ():
            is_alike = fact.law.is_discrete == (term.op == "sum") and term.op in ("sum", "integral")
            if is_alike and fact.variable is Sym(space.parts.letter) and not fact.law.is_multivariate:
                self.conditions.append(f"${latex(space)}$ is the support of ${latex(fact.variable)}$")
                return term.but(domain=fact.law.support)
        return term

    def rewritten(self, term: Term) -> Term:
        if not meaningful_calls(term):
            return term
        term = map_children(self._over_support(term), self.rewritten)
        return (isinstance(term, Call) and term in meaningful_calls(term) and self.of(term)) or term


def by_outcomes(claim: Claim, survey: Survey, random: Collection[Sym]) -> Claim:
    """`random` are the letters that the page takes as random."""
    stated = [premise.statement for premise in claim.premises]
    if not isinstance(claim.statement, Rel) or not any(map(meaningful_calls, (claim.statement, *stated))):
        return claim
    meanings = _Meanings(claim, survey, random)
    # The conditions under which a law has its formula would leave out the other cases.
    if meanings.laws and any(isinstance(p, Cases) and not condition_of(p) for p in subterms(claim.statement)):
        return claim
    left, right = (
        {found for part in meanings.reached(side) for found in meaningful_calls(part)}
        for side in children(claim.statement)
    )
    tied = {
        family(found) for f in meanings.facts if not isinstance(f, Define) for found in meaningful_calls(f)
    }
    alone = [found for found in left ^ right if family(found) not in tied]
    if not any(map(_Meanings(claim, survey, random).of, alone)):
        return claim
    statement = meanings.rewritten(claim.statement)
    premises = [replace(p, statement=meanings.rewritten(p.statement)) for p in claim.premises]
    for variable in dict.fromkeys(meanings.counts()):
        meanings.ranges.append(all_of(is_integer(variable), Rel(">=", variable, ZERO)))
        meanings.conditions.append(f"${latex(variable)}$ is a count")
    premises += [Premise(fact, latex(fact), implicit=True) for fact in dict.fromkeys(meanings.ranges)]
    return Claim(statement, tuple(premises), tuple(meanings.conditions), (_NOTE,))
