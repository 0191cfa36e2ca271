"""Counterexamples that are sure: by the evaluator's exact and ball arithmetic, or with the kernel's help.

Where the evaluator has only a suspect point, the kernel proves what is missing there: that concrete functions
satisfy the premises for all values, and that an integral, a series or a limit has a closed form.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from derivations.decision import Counterexample, Verdict
from derivations.errors import OutOfBudgetError, OutOfTimeError, ShapeError, UnsupportedError
from derivations.evaluate import Effort, Evidence, Suspect, examine, with_identities
from derivations.evaluate.models.tails import at_rest
from derivations.kernel.core.record import Meter
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.asymptotics.consequences import consequences
from derivations.kernel.verdict.notation import ordinary
from derivations.proving import WORK, prove
from derivations.tactics.closed_forms import guesses, is_estimated
from derivations.tactics.closed_moments import has_laws, with_closed_moments
from derivations.terms.build import HALF, ONE, TWO, ZERO, add, conjuncts, fn, mul, neg, power
from derivations.terms.claim import Claim, Premise
from derivations.terms.definitions import DefinitionTable
from derivations.terms.fields.asymptotics import Growth, destination
from derivations.terms.nodes import (
    Add,
    Call,
    Define,
    Fn,
    ForAll,
    Limit,
    Logic,
    Mul,
    Pow,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.plaintext import plain
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    children,
    families,
    family,
    free_symbols,
    fresh,
    map_children,
    substitute,
    subterms,
)

Pattern = Callable[[Term], Term]
_PROOF_WORK, _MAX_ATTEMPTS = WORK // 20, 3
_PATTERNS: tuple[tuple[Pattern, Pattern], ...] = (  # for a function, and for a sequence
    (lambda t: ONE, lambda k: ONE),
    (lambda t: t, lambda k: Pow(HALF, k)),
    (lambda t: power(t, 2), lambda k: Pow(TWO, k)),
    (lambda t: fn("exp", neg(t)), lambda k: k),
    (lambda t: fn("exp", t), lambda k: add(ONE, Pow(HALF, k))),
    (lambda t: fn("sin", t), lambda k: power(k, 2)),
)


def counterexample(
    claim: Claim, tame: bool = False, evidence: Evidence | None = None
) -> Counterexample | None:
    """A point at which the premises surely hold and the claim surely fails, if one is found.

    `evidence` is that of a search that was already made. `tame` is as for `examine`. Without it SymPy may be
    asked, which may raise `OutOfTimeError`.
    """
    if not (evidence and evidence.counterexample) and (found := _by_expansion(claim, tame)):
        return found
    evidence = evidence or examine(claim, Effort.SEARCH, tame)
    if not evidence.counterexample and has_laws(claim) and (found := _by_closed_moments(claim, tame)):
        return found
    if not evidence.suspect and not evidence.unmodelled:
        return evidence.counterexample
    general = with_identities(claim)
    for resting in islice(at_rest(general), _MAX_ATTEMPTS):
        if found := examine(resting, Effort.SEARCH, tame).counterexample:
            return found
    for models, suspect in islice(_suspects(general, evidence, tame), _MAX_ATTEMPTS):
        with suppress(UnsupportedError, ShapeError, RecursionError):
            concrete = _at(_assuming(general, *models), suspect, with_sympy=not tame)
            if found := examine(concrete, Effort.SEARCH, tame).counterexample:
                return _showing(found, models, suspect)
    return None


def _is_proved(statement: Term, given: Claim, with_sympy: bool = False) -> bool:
    lemma = Claim(statement, given.premises)
    decision = prove(lemma, work=_PROOF_WORK, show_proof=False, with_sympy=with_sympy)
    if decision.timed_out:
        raise OutOfTimeError
    return decision.verdict is Verdict.PROVED and all(c.kind == "defined" for c in decision.conditions)


def _by_closed_moments(claim: Claim, tame: bool) -> Counterexample | None:
    closed = None
    with suppress(RecursionError):
        closed = with_closed_moments(claim, lambda equation: _is_proved(equation, claim), _PROOF_WORK)
    return examine(closed, Effort.SEARCH, tame).counterexample if closed and closed != claim else None


def _by_expansion(claim: Claim, tame: bool) -> Counterexample | None:
    """A point at which the series of the sides differ in a term that no remainder takes in."""
    if not any(isinstance(part, Growth | Limit) for part in subterms(claim.statement)):
        return None
    with suppress(UnsupportedError, ShapeError, OutOfBudgetError, RecursionError):
        obligation = Obligation(claim, Meter(WORK // 4))
        for statement in conjuncts(obligation.statement):
            for relation, order, limit, given in consequences(obligation.root(), statement):
                defined = _assuming(claim, *map(ordinary, (*given, *obligation.conditions)))
                finite = replace(defined, statement=ordinary(relation))
                if found := examine(finite, Effort.SEARCH, tame).counterexample:
                    factor = plain(f"${latex(ordinary(order))}$")
                    values = (*found.values, (latex(limit.var), plain(f"near ${destination(limit)}$")))
                    sides = (f"⋯ + ({side})·{factor} + ⋯" for side in (found.left, found.right))
                    return Counterexample(values, *sides)
    return None


def _assuming(claim: Claim, *statements: Term) -> Claim:
    return replace(claim, premises=(*claim.premises, *(Premise(s, "", implicit=True) for s in statements)))


def _models(claim: Claim, functions: list[Sym | Call], patterns: tuple[Pattern, Pattern]) -> Iterator[Define]:
    """Each function as a multiple of the pattern. The evaluator finds the factors."""
    statements = claim.statement, *(premise.statement for premise in claim.premises)
    taken = {part for statement in statements for part in subterms(statement) if isinstance(part, Sym)}
    for function in functions:
        is_call, places = isinstance(function, Call), tuple[Sym, ...]()
        for place in children(function):
            places += (fresh(Sym("t" if is_call else "k", (), shape_of(place)), set(places)),)
        taken.add(factor := fresh(Sym("c"), taken))
        total = add(*(power(fn("norm", place), 2) if place.shape else place for place in places))
        name = function.but(args=places, orders=()) if is_call else function.but(indices=places)
        yield Define(name, mul(factor, patterns[not is_call](total)))


def _suspects(claim: Claim, evidence: Evidence, tame: bool) -> Iterator[tuple[list[Define], Suspect]]:
    """Concrete functions with which the claim still seems to fail, and where it does."""
    general = [premise.statement for premise in claim.premises if isinstance(premise.statement, ForAll)]
    named = frozenset().union(*map(families, general))
    functions = [function for function in evidence.unmodelled if family(function) in named]
    # The patterns are least at the origin, which is where a premise such as f(x) ≥ f(x*) wants its point.
    calls = (part for premise in general for part in subterms(premise) if isinstance(part, Call))
    points = (arg for call in calls for arg in call.args if any(arg in free_symbols(own) for own in general))
    origins = [
        Define(x, Table(Sym("i"), Sym("j"), ZERO, x.shape))
        for x in dict.fromkeys(points)
        if isinstance(x, Sym) and x.shape
    ]
    if evidence.suspect and not functions:
        yield [], evidence.suspect
        # A recurrence is unrolled and needs no model, unless another premise bounds all of its terms.
        entries = (symbol for symbol, _ in evidence.suspect.values if not evidence.suspect.is_model)
        sequences = {family(e): e for e in entries if isinstance(e, Sym) and e.indices and not e.shape}
        functions = [entry for key, entry in sequences.items() if key in named]
    for patterns in _PATTERNS if functions else ():
        models = [*_models(claim, functions, patterns), *origins]
        if examine(concrete := _assuming(claim, *models), Effort.CONFIRM, tame).disagreed:
            yield models, examine(concrete, Effort.SEARCH, tame).suspect or Suspect((), True)


def _at(claim: Claim, suspect: Suspect, with_sympy: bool) -> Claim:
    """The claim at one point, less the premises that are proved there, and with the proved closed forms."""
    claim = _assuming(claim, *(Rel("=", symbol, value) for symbol, value in suspect.values))
    general = [premise for premise in claim.premises if isinstance(premise.statement, ForAll)]
    particular = Claim(
        claim.statement, tuple(premise for premise in claim.premises if premise not in general)
    )

    is_proved = partial(_is_proved, with_sympy=with_sympy)

    def closed(term: Term) -> Term:
        if not any(map(is_estimated, subterms(term))):
            return term
        if isinstance(term, Rel | Logic | Add | Mul | Pow | Fn):
            return map_children(term, closed)
        forms = guesses(term, claim.premises, _PROOF_WORK, with_sympy)
        return next((form for form in forms if is_proved(Rel("=", term, form), claim)), term)

    met = [
        premise for premise in general if not suspect.is_model and is_proved(premise.statement, particular)
    ]
    claim = replace(claim, premises=tuple(premise for premise in claim.premises if premise not in met))
    return replace(claim, statement=closed(_written_out(claim)))


def _written_out(claim: Claim) -> Term:
    table = DefinitionTable()
    for premise in claim.premises:
        if isinstance(premise.statement, Define):
            table.enter(premise.statement)
    return table.written_out(claim.statement)


def _showing(found: Counterexample, models: list[Define], suspect: Suspect) -> Counterexample:
    """A closed form may have lost a symbol, and the functions are part of the point."""
    values = dict(suspect.values)
    factors = {factor: values.pop(factor, factor) for model in models for factor in free_symbols(model)}
    rows = {
        latex(symbol): plain(f"${latex(value)}$") for symbol, value in values.items() if not children(symbol)
    }
    rows |= dict(found.values)
    for model in models:
        rows[latex(model.name)] = plain(f"${latex(_without_ones(substitute(model.value, factors)))}$")
    hidden = [latex(factor) for factor, value in factors.items() if value is not factor]
    return replace(found, values=tuple(row for row in rows.items() if row[0] not in hidden))


def _without_ones(term: Term) -> Term:
    return mul(*term.args) if isinstance(term, Mul) else term
