"""p(x), p(x, y) and p(y | x) are one joint law, and the letters in the brackets name its variables.

So each such call becomes a `Marginal`, or a quotient of two, and a mean under it a sum or an integral.
A letter that is used in any other way stays an unknown function.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from derivations.read.context import Context
from derivations.read.conventions.ranges import all_values
from derivations.read.conventions.variables import Use, factorisation, name_of, use_of
from derivations.terms.applications import Density, Probability
from derivations.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    div,
    factors_of,
    sub,
    unquantified,
)
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import (
    CONDITIONALLY_INDEPENDENT,
    Average,
    Axis,
    Factorisation,
    Marginal,
    marginal,
)
from derivations.terms.nodes import (
    Big,
    Call,
    Define,
    Finite,
    ForAll,
    Interval,
    Member,
    Num,
    Property,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, free_symbols, map_children, subterms

_MOST_VARIABLES = 6
_LINE = Interval(MINUS_INFINITY, INFINITY)


def is_unnamed(domain: Term) -> bool:
    """The domain of a sum or an integral that is written without one."""
    return isinstance(domain, Sym) and domain is all_values(domain.parts.label)


def _may_be_whole(domain: Term) -> bool:
    if isinstance(domain, Range):
        return domain.low in (ZERO, ONE, MINUS_INFINITY) and isinstance(domain.high, Sym | type(INFINITY))
    if isinstance(domain, Interval):
        return domain.low in (ZERO, MINUS_INFINITY) and domain.high is INFINITY
    return isinstance(domain, Call) or (isinstance(domain, Sym) and not domain.indices and _is_space(domain))


def _is_space(name: Sym) -> bool:
    return name.parts.font in ("mathcal", "mathscr") or name.parts.letter in (r"\Omega", r"\Theta")


def _is_surely_whole(domain: Term, variable: str) -> bool:
    is_own = isinstance(domain, Sym) and domain.parts.letter.lower() == variable.lower()
    return is_own or domain is _LINE or is_unnamed(domain)


def _values_of(var: Sym, body: Term, uses: dict[Term, Use]) -> list[tuple[str, Term]]:
    """The values in `body` that depend on `var`, but for those of variables that are only ever given."""
    drawn = {name for use in uses.values() for name in use.events}
    values = (pair for part in subterms(body) if part in uses for pair in uses[part].values.items())
    return [pair for pair in dict.fromkeys(values) if pair[0] in drawn and var in free_symbols(pair[1])]


class _Laws:
    """The joint laws of a claim."""

    def __init__(self, claim: Claim, context: Context) -> None:
        self.context, self.conditions, self.notes = context, list[str](), list[str]()
        self.facts = [unquantified(premise.statement) for premise in claim.premises]
        self.is_bound = isinstance(claim.statement, Rel) and claim.statement.op in ("<=", ">=")
        statements = (claim.statement, *(premise.statement for premise in claim.premises))
        self.parts = list(dict.fromkeys(part for statement in statements for part in subterms(statement)))
        self.dummies = {
            var for part in self.parts if isinstance(part, Big | Average) for var in bound_by(part)
        }
        said = [fact for fact in self.facts if isinstance(fact, Property) and fact.name in ("density", "pmf")]
        self.declared = {latex(fact.args[0]): fact.name for fact in said}
        by_letter: dict[str, list[Probability]] = defaultdict(list)
        for call in (part for part in self.parts if isinstance(part, Probability)):
            by_letter[call.parts._replace(label="", rest="").spelling].append(call)
        self.uses: dict[Term, Use] = {}
        for letter, calls in by_letter.items():
            self.uses |= self._read(letter, calls)
        self.stated = [found for fact in self.facts for found in self._independences(fact)]
        self.axes: dict[str, Axis] = {}
        members = (fact for fact in self.facts if isinstance(fact, Member) and isinstance(fact.set, Finite))
        self.listed = {name_of(fact.element): children(fact.set) for fact in members}

    def _read(self, letter: str, calls: list[Probability]) -> dict[Term, Use]:
        """What each call of a letter means, if they all fit one reading."""
        bare = [use_of(call, self.dummies, primes=False) for call in calls]
        is_stepped = not all(bare)  # as p(s' | s) is: it may be one kernel, with no joint law behind it
        found = [use_of(call, self.dummies, primes=True) for call in calls] if is_stepped else bare
        uses: dict[Term, Use] = {call: use for call, use in zip(calls, found, strict=True) if use}
        names = {name for use in uses.values() for name in use.values}
        if len(uses) < len(calls) or len(names) > _MOST_VARIABLES or not self._is_law(letter, uses):
            return {}
        if is_stepped and len({frozenset(use.given) for use in uses.values()}) > 1:
            return {}
        totals = {name: list(self._totals(name, self.uses | uses)) for name in names}
        is_tied = any(self._is_tied(fact, uses) for fact in self.facts)
        # A named law has its own values, so no condition may say that a range holds them all.
        lawful = (name_of(fact.variable) for fact in self.facts if isinstance(fact, Distributed))
        is_tied |= any(
            not _is_surely_whole(big.domain, name)
            for name in lawful
            if name in totals
            for big in totals[name]
        )
        if is_tied or not all(map(self._are_whole, totals.values())) or self._is_mixed(uses):
            return {}
        is_related = any(isinstance(fact, Property) and fact.is_independence for fact in self.facts)
        for first, second in combinations(uses.values(), 2):
            if first.law != second.law and (first.parameters or second.parameters):
                self.notes.append(f"${letter}$ with other parameters is read as another law")
            elif first.law == second.law and not is_related and _may_be_one_function(first, second, uses):
                domains = (
                    {big.domain for name in use.events for big in totals[name]} for use in (first, second)
                )
                if set.intersection(*domains):
                    return {}
                self.notes.append(f"the letters in ${letter}(\\cdot)$ are read as naming different variables")
        self.notes += _doubts(letter, names, self.context)
        self.conditions += _outside_runs(names)
        return uses

    def _is_law(self, letter: str, uses: dict[Term, Use]) -> bool:
        weights = (weight for p in self.parts if isinstance(p, Average) for weight in factors_of(p.density))
        if letter in self.declared or any(weight in uses for weight in weights):
            return True
        if any(isinstance(call, Call) and call.parts.accents[:1] == ("tilde",) for call in uses):
            return False  # the custom for one that is not normalised
        counts = {len(use.values) for use in uses.values()}
        if len(counts) > 1 or any(use.given or use.is_named for use in uses.values()):
            return True
        # A variational bound holds only for a q of mass 1.
        totals = (part for part in self.parts if isinstance(part, Big) and part.op in ("sum", "integral"))
        is_weight = any(factor in uses for total in totals for factor in factors_of(total.body))
        is_variational = letter == "q" and self.is_bound and is_weight and self.context.follows_customs
        self.conditions += ["$q$ is a density"] * is_variational
        return is_variational

    def _is_tied(self, fact: Term, uses: dict[Term, Use]) -> bool:
        """Whether a premise gives the law by a formula. A page's equations about it are taken as such."""
        if isinstance(fact, Define):
            return fact.name in uses
        if not isinstance(fact, Rel) or fact.op != "=" or factorisation(fact, uses) is not None:
            return False
        if self.context.premises_are_complete:
            return fact.left in uses and not free_symbols(fact.right).isdisjoint(
                uses[fact.left].values.values()
            )
        return any(part in uses for part in subterms(fact))

    def _is_mixed(self, uses: dict[Term, Use]) -> bool:
        """Whether a dummy is more than the value of one variable, as in a convolution."""
        for big in (part for part in self.parts if isinstance(part, Big) and part.op in ("sum", "integral")):
            values = _values_of(big.var, big.body, self.uses | uses)
            if len(values) > 1 or any(value is not big.var for _, value in values):
                return True
        return False

    def _totals(self, name: str, uses: dict[Term, Use]) -> Iterator[Big]:
        """The sums and integrals that run through values of a variable."""
        for big in (part for part in self.parts if isinstance(part, Big) and part.op in ("sum", "integral")):
            if name in dict(_values_of(big.var, big.body, uses)):
                yield big

    def _are_whole(self, totals: list[Big]) -> bool:
        named = {big.domain for big in totals if not is_unnamed(big.domain)}
        is_fixed = all(
            _may_be_whole(domain) and self.dummies.isdisjoint(free_symbols(domain)) for domain in named
        )
        return is_fixed and len(named) < 2 and len({big.op for big in totals}) < 2

    def _independences(self, fact: Term) -> list[Factorisation]:
        if isinstance(fact, Rel):
            return factorisation(fact, self.uses) or []
        if not isinstance(fact, Property) or fact.name not in ("independent", CONDITIONALLY_INDEPENDENT):
            return []
        groups = [children(arg) if fact.name != "independent" else (arg,) for arg in fact.args]
        names = [tuple(name_of(member) or "" for member in group) for group in groups]
        laws = list(dict.fromkeys(use.law for use in self.uses.values()))
        laws = [law for law in laws if Call(law, ()).parts.letter in "pP"] or laws[:1]
        if not all(map(all, names)):
            return []
        if fact.name == "independent":
            return [
                Factorisation(law, own, sum(names[:n], ()), ())
                for law in laws
                for n, own in enumerate(names)
                if n
            ]
        return [Factorisation(law, *names) for law in laws]

    def axis(self, name: str) -> Axis:
        if name not in self.axes:
            totals = list(self._totals(name, self.uses))
            named = next((big for big in totals if not is_unnamed(big.domain)), None)
            letters = {use.letter for use in self.uses.values() if name in use.values}
            is_discrete = "pmf" in map(self.declared.get, letters) or letters <= {"P"} or name in self.listed
            op = totals[0].op if totals else "sum" if is_discrete else "integral"
            domain = named.domain if named and isinstance(named.domain, Sym) else all_values(name)
            self.axes[name] = Axis(name, op, domain)
            if named and not _is_surely_whole(named.domain, name):
                words = f"${latex(named.domain)}$ holds all the values of ${name}$"
                is_series = op == "sum" and INFINITY in subterms(named.domain)
                self.conditions += [words] + ["the series converge absolutely"] * is_series
                self.notes.append(f"it is assumed that {words}")
        return self.axes[name]

    def _parameters(self, law: str) -> list[str]:
        """A variable that is only ever given needs no law of its own, unless some are independent."""
        if any(found.law == law for found in self.stated):
            return []
        return sorted(set.intersection(*(set(use.given) for use in self.uses.values() if use.law == law)))

    def spelling(self, law: str) -> str:
        """The name of a law, with places for the variables that are only ever given."""
        count, given = law.count("#"), self._parameters(law)
        places = ",".join(f"#{count + place}" for place in range(1, len(given) + 1))
        return law.replace("@", f"@|{places}") if given else law

    def _is_last(self, name: str, value: Term) -> bool:
        """The last of the listed values of a variable has the mass that the others leave."""
        listed = self.listed.get(name, ())
        is_distinct = len(set(listed)) == len(listed) > 1 and all(isinstance(item, Num) for item in listed)
        return is_distinct and value is listed[-1] and self.axis(name).op == "sum"

    def _quotient(self, use: Use) -> Term:
        fixed = self._parameters(use.law)
        parameters = tuple(map(self.rewritten, (*use.parameters, *(use.given[name] for name in fixed))))

        def joint(values: dict[str, Term]) -> Term:
            for name in (name for name in values if name not in fixed and self._is_last(name, values[name])):
                others = [joint(values | {name: other}) for other in self.listed[name][:-1]]
                return sub(joint({key: value for key, value in values.items() if key != name}), add(*others))
            own = {
                self.axis(name): self.rewritten(value) for name, value in values.items() if name not in fixed
            }
            return marginal(self.spelling(use.law), parameters, own)

        return joint(use.values) if (below := joint(use.given)) is ONE else div(joint(use.values), below)

    def _axis_of(self, var: Sym, body: Term) -> Axis | None:
        return next((self.axis(name) for name, _ in _values_of(var, body, self.uses)), None)

    def _total_like(self, var: Sym) -> tuple[str, Term]:
        """How the claim runs through a variable of a density that is an unknown function."""
        totals = (
            p for p in self.parts if isinstance(p, Big) and p.op in ("sum", "integral") and p.var is var
        )
        if (big := next(totals, None)) is None:
            return "integral", all_values(latex(var))
        if not _is_surely_whole(big.domain, var.name):
            self.conditions.append(f"${latex(big.domain)}$ holds all the values of ${latex(var)}$")
        return big.op, big.domain

    def rewritten(self, term: Term) -> Term:
        if term in self.uses:
            return self._quotient(self.uses[term])
        if isinstance(term, Average) and not isinstance(term.density, Density):
            total = self.rewritten(term.integrand)
            if not self.uses.keys() >= set(factors_of(term.density)):
                self.notes.append(f"${latex(term.density)}$ is read as an unknown function")
            for var in reversed(term.vars):
                axis = self._axis_of(var, term.density)
                op, domain = axis[1:] if axis else self._total_like(var)
                total = Big(op, var, domain, TRUE, total)
            return total
        if (
            isinstance(term, Big)
            and term.op in ("sum", "integral")
            and (axis := self._axis_of(term.var, term.body))
        ):
            term = term.but(domain=axis.domain)
        return map_children(term, self.rewritten)

    def premises(self, premise: Premise) -> list[Premise]:
        fact = unquantified(premise.statement)
        if isinstance(fact, Property) and fact.name in ("density", "pmf"):
            return []
        stated = [found.but(law=self.spelling(found.law)) for found in self._independences(fact)]
        said = [replace(premise, statement=found) for found in stated]
        if isinstance(fact, Rel) and factorisation(fact, self.uses) is not None:
            if stated and not isinstance(premise.statement, ForAll):
                self.conditions.append(f"${latex(fact)}$ holds for all values")
            return said
        return [*said, replace(premise, statement=self.rewritten(premise.statement))]


def _may_be_one_function(first: Use, second: Use, uses: dict[Term, Use]) -> bool:
    """p(x) and p(y), where nothing shows that x and y are two variables."""
    differing = first.values.keys() ^ second.values.keys()
    is_alike = (len(first.events), len(first.given)) == (len(second.events), len(second.given))
    if not differing or not is_alike or first.is_named:
        return False
    return not any(len(differing & use.values.keys()) > 1 for use in uses.values())


def _doubts(letter: str, names: set[str], context: Context) -> Iterator[str]:
    if len(names) > 1 and not context.premises_are_complete:
        yield f"some of the variables of ${letter}$ may be meant to be independent"
    for first, second in combinations(map(Sym, sorted(names)), 2):
        is_numbered = first.parts.label.isdigit() and second.parts.label.isdigit()
        if first.parts.letter == second.parts.letter and not is_numbered:
            yield f"${first.name}$ and ${second.name}$ are read as two variables"


def _outside_runs(names: set[str]) -> Iterator[str]:
    """Nothing tells whether x_s is one of x_{1:t}."""
    for run, member in permutations(map(Sym, sorted(names)), 2):
        span, index = run.parts.label, member.parts.label
        if run.parts._replace(label=index) == member.parts and ":" in span:
            if index.isalpha() and index not in span:
                yield f"${member.name}$ is not among ${run.name}$"


def _is_plain(call: Probability) -> bool:
    """Whether any function might be written so."""
    phrases = (*call.events, *call.parameters)
    return (
        not call.given and call.parts.letter[:1] != "P" and all(phrase.relation == "" for phrase in phrases)
    )


def _possible(statements: Sequence[Term]) -> Iterator[Premise]:
    """A value that a mass function is asked about is one of its values."""
    parts = [part for statement in statements for part in subterms(statement)]
    free = frozenset[Sym]().union(*map(free_symbols, statements))
    for call in (part for part in parts if isinstance(part, Marginal)):
        for axis, value in call.values.items():
            if axis.op == "sum" and free_symbols(value) <= free:
                yield Premise(Member(value, axis.domain), latex(Member(value, axis.domain)), implicit=True)


def with_joint_laws(claim: Claim, context: Context) -> Claim:
    laws = _Laws(claim, context)
    statement = laws.rewritten(claim.statement)
    premises = [own for premise in claim.premises for own in laws.premises(premise)]
    premises += dict.fromkeys(_possible([statement, *(premise.statement for premise in premises)]))
    values = [pair for use in laws.uses.values() for pair in use.values.items()]
    numbered = {name for name, value in values if not free_symbols(value)}
    if not numbered <= laws.listed.keys() - {name for name, value in values if free_symbols(value)}:
        laws.notes.append("a variable may have no values but those that are written")
    if context.premises_are_complete:
        unread = (part for part in laws.parts if isinstance(part, Probability) and part not in laws.uses)
        laws.notes += [
            f"${latex(call)}$ is read as an unknown function" for call in unread if not _is_plain(call)
        ]
    conditions, notes = (*claim.conditions, *laws.conditions), (*claim.notes, *laws.notes)
    return replace(
        claim,
        statement=statement,
        premises=tuple(premises),
        conditions=tuple(dict.fromkeys(conditions)),
        notes=tuple(dict.fromkeys(notes)),
    )
