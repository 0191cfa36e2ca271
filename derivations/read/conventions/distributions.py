"""Moments and entropies as sums over the values of their variables, in a claim that writes such sums."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.errors import UnsupportedError
from derivations.read.context import Context
from derivations.read.conventions.densities import with_joint_laws
from derivations.read.conventions.variables import name_of, use_of
from derivations.terms.applications import Phrase, Probability, probability
from derivations.terms.build import ONE, conjuncts, fn, mul, sub, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.probability import (
    CONDITIONALLY_INDEPENDENT,
    Average,
    Conditional,
    Information,
    Joint,
    Marginal,
    condition_of,
    is_moment,
)
from derivations.terms.nodes import Big, Define, Expect, Fn, Member, Property, Rel, Sym, Term
from derivations.terms.sorts import Sorts
from derivations.terms.traverse import children, families, family, fresh, map_children, subterms

Values = dict[Sym, Term]


class _Translation:
    def __init__(self, claim: Claim, letter: Phrase, parts: list[Term]) -> None:
        self.letter = letter
        self.random = Sorts(premise.statement for premise in claim.premises).random
        self.taken = {part for part in parts if isinstance(part, Sym)}

    def _variable(self, term: Term) -> Sym:
        if not isinstance(term, Sym) or term.indices or family(term) not in self.random:
            raise UnsupportedError("not a random variable")
        return term

    def equalities(self, event: Term) -> Values:
        """The values that the event X = x, Y = y gives."""
        values: Values = {}
        for part in conjuncts(condition_of(event) or event) if event is not ONE else ():
            if (
                not isinstance(part, Rel)
                or part.op != "="
                or not self.random.isdisjoint(families(part.right))
            ):
                raise UnsupportedError("not a value")
            if values.setdefault(self._variable(part.left), part.right) is not part.right:
                raise UnsupportedError("two values")
        return values

    def _density(self, values: Values, given: Values) -> Probability:
        phrases = ([Phrase(("", "=", ""), pair) for pair in side.items()] for side in (values, given))
        return probability(self.letter, *phrases)

    def _dummies(self, variables: list[Sym]) -> dict[Sym, Sym]:
        found = {}
        for variable in variables:
            found[variable] = fresh(variable.but(name=name_of(variable)), self.taken)
            self.taken.add(found[variable])
        return found

    def _varying(self, term: Term) -> list[Sym]:
        if is_moment(term):
            return [*map(self._variable, term.given)] if isinstance(term, Conditional) else []
        if isinstance(term, Sym) and family(term) in self.random:
            return [self._variable(term)]
        return [variable for child in children(term) for variable in self._varying(child)]

    def _mean(self, body: Term, given: Values) -> Term:
        if condition_of(body) is not None and (values := self.equalities(body)).keys().isdisjoint(given):
            return self._density(values, given)
        dummies = self._dummies(
            [variable for variable in dict.fromkeys(self._varying(body)) if variable not in given]
        )
        inside = self.of(body, {**given, **dummies})
        return (
            Average("E", (*dummies.values(),), self._density({**dummies}, given), inside)
            if dummies
            else inside
        )

    def _entropy(self, members: tuple[Term, ...], fixed: Values) -> Term:
        dummies = self._dummies([v for v in dict.fromkeys(map(self._variable, members)) if v not in fixed])
        if not dummies:
            return fn("log", ONE)
        density = self._density({**dummies}, fixed)
        return Average("H", (*dummies.values(),), density, density)

    def of(self, term: Term, values: Values) -> Term:
        """`term`, where some random variables have the given `values`."""
        match term:
            case Sym() if term in values:
                return values[term]
            case Expect(body, None):
                return self._mean(body, {})
            case Fn("Var" | "Cov" as kind, args):
                return self.of(Conditional(kind, args), values)
            case Conditional("E", (body,), event, given, None):
                known = {variable: values.get(variable, variable) for variable in map(self._variable, given)}
                return self._mean(body, known | self.equalities(event))
            case Conditional(_, args, _, _, None):
                first, second = args[0], fn("transpose", args[-1])
                means = [term.but(kind="E", args=(body,)) for body in (mul(first, second), first, second)]
                return self.of(sub(means[0], mul(*means[1:])), values)
            case Information("I", (first, second), event, given):
                before = Information("H", (first,), event, given)
                return self.of(sub(before, before.but(given=Joint(given.members + second.members))), values)
            case Information(_, (group,), event, given):
                fixed = self.equalities(event)
                return sub(
                    self._entropy(group.members + given.members, fixed), self._entropy(given.members, fixed)
                )
            case Expect() | Conditional():
                raise UnsupportedError("another law")
        return map_children(term, lambda child: self.of(child, values))

    def premises(self, premise: Premise) -> list[Premise]:
        fact = unquantified(premise.statement)
        if isinstance(fact, Property) and (fact.makes_random or not self._varying(fact)):
            return [] if fact.name == "random" else [premise]
        is_space = isinstance(fact, Member) and isinstance(fact.set, Sym)
        if (isinstance(fact, Define) and self._varying(fact.value)) or (self._varying(fact) and not is_space):
            raise UnsupportedError("a premise is about outcomes")
        return [replace(premise, statement=self.of(premise.statement, {}))]


def summed_values(statement: Term) -> Iterator[tuple[Big, Term]]:
    """Each sum whose dummy is the value of a random variable, as in Σ_x P(X = x), with that variable."""
    for total in (part for part in subterms(statement) if isinstance(part, Big) and part.op == "sum"):
        events = (part for mean in subterms(total.body) if is_moment(mean) for part in subterms(mean))
        for part in (part for own in filter(None, map(condition_of, events)) for part in conjuncts(own)):
            if isinstance(part, Rel) and part.op == "=" and part.right is total.var:
                yield total, part.left


def _is_markov_property(claim: Claim) -> bool:
    """Whether a conditional independence is to be used at values of its variables."""
    stated = (premise.statement for premise in claim.premises)
    is_stated = any(isinstance(fact, Property) and fact.name == CONDITIONALLY_INDEPENDENT for fact in stated)
    return is_stated and any(map(condition_of, subterms(claim.statement)))


def by_densities(claim: Claim, context: Context) -> Claim | None:
    """The claim without moments, if it has one law that they can all be written by."""
    parts = [
        part for term in (claim.statement, *(p.statement for p in claim.premises)) for part in subterms(term)
    ]
    calls = [part for part in parts if isinstance(part, Probability)]
    is_wanted = calls or any(summed_values(claim.statement)) or _is_markov_property(claim)
    if not is_wanted or not any(map(is_moment, subterms(claim.statement))):
        return None
    uses = [use_of(call, (), primes=False) for call in calls]
    laws = {use and use.law for use in uses}
    if len(laws) > 1 or any(not use or use.parameters or "_" in use.law for use in uses):
        return None
    letter = next((use.letter for use in uses if use), "P")
    translation = _Translation(claim, Phrase((letter,), ()), parts)
    named = {name for use in uses if use for name in use.values}
    if calls and named.isdisjoint(name_of(Sym(name)) for name, _ in translation.random):
        return None
    try:
        statement = translation.of(claim.statement, {})
        premises = [own for premise in claim.premises for own in translation.premises(premise)]
    except UnsupportedError:
        return None
    conditions = [f"${letter}$ is the law of the random variables"] if letter != "P" else []
    found = replace(
        claim, statement=statement, premises=tuple(premises), conditions=(*claim.conditions, *conditions)
    )
    read = [*subterms(with_joint_laws(found, context).statement)]
    is_read = any(isinstance(part, Marginal) for part in read) and not any(
        isinstance(p, Probability) for p in read
    )
    return found if is_read else None
