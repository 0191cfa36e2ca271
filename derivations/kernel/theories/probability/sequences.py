"""The law of a sequence of variables: the chain rule, a sample, and a Markov chain."""

from collections.abc import Sequence

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import as_ratio, is_law, written_out
from derivations.kernel.theories.probability.listings import Run, gathered, run_of, spelled
from derivations.terms.applications import Phrase, Probability, probability
from derivations.terms.build import ONE, TRUE, ZERO, div, num, sub
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Big, Expect, Num, Range, Sort, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import free_symbols, substitute

_RATIOS = "conditional probabilities are ratios of joint ones"


def _member(product: Term) -> tuple[Probability, Run, list[Phrase]] | None:
    """The factor of ∏ p(x_i | …), the run of the x_i, and what is given that varies with i."""
    if not isinstance(product, Big) or product.op != "product" or product.where is not TRUE:
        return None
    law, domain, var = (
        written_out(product.body) if is_law(product.body) else None,
        product.domain,
        product.var,
    )
    if not law or not isinstance(domain, Range) or len(law.events) != 1 or var in free_symbols(domain):
        return None
    own, fixed = run_of(law.events[0]), (t for phrase in (law.letter, *law.parameters) for t in phrase.terms)
    if not own or (own.low, own.high) != (var, var) or any(var in free_symbols(term) for term in fixed):
        return None
    given = gathered(law.given)
    moving = [phrase for phrase in given if any(var in free_symbols(term) for term in phrase.terms)]
    others = [phrase for phrase in given if phrase not in moving]
    if any(own.letter in (symbol.name for symbol in free_symbols(t)) for p in others for t in p.terms):
        return None
    if any((run := run_of(phrase)) and run.letter == own.letter for phrase in others):
        return None
    rest = probability(law.letter, law.events, others, law.parameters)
    return rest, Run(own.letter, domain.low, domain.high), moving


def _of_events(product: Term) -> Equation | None:
    match product:
        case Big(
            "product", var, Range() as places, where, Conditional("E", (event,), Big() as earlier, (), law)
        ):
            is_member = isinstance(event, Sym) and event.sort is Sort.EVENT and event.indices == (var,)
            if not is_member or where is not TRUE or places.low is not ONE or earlier.var is var:
                return None
            member = substitute(event, {var: earlier.var})
            if earlier is Big("product", earlier.var, Range(ONE, sub(var, ONE)), TRUE, member):
                return Equation(product, Expect(product.but(body=event), law), _RATIOS)
    return None


@axiom("chain rule of probability")
def chain_rule(product: Term) -> Equation | None:
    """The product of p(x_i | x_1, …, x_{i-1}) from i = 1 up to n is p(x_1, …, x_n). So for events."""
    if not isinstance(product, Big) or not (found := _member(product)):
        return _of_events(product)
    law, run, moving = found
    past = run_of(moving[0]) if len(moving) == 1 else None
    if not past or past.letter != run.letter or dimension(sub(product.var, past.high)) is not ONE:
        return None
    if past.low not in (ZERO, ONE) or (lead := dimension(sub(run.low, past.low))) not in (ZERO, ONE):
        return None
    value = as_ratio(law, [spelled(run._replace(low=past.low))])
    value = div(value, as_ratio(law, [spelled(past._replace(high=past.low))])) if lead is ONE else value
    return Equation(product, value, _RATIOS)


@axiom("law of a sample")
def sample_law(product: Term, letter: str) -> Equation | None:
    """The product of p(x_i | θ) is p(x_1, …, x_n | θ), if the x_i are independent given θ."""
    if not (found := _member(product)) or found[2] or found[1].letter != letter:
        return None
    law, run, _ = found
    words = f"the ${letter}_i$ are independent" + " given the parameters" * bool(law.given or law.parameters)
    return Equation(product, as_ratio(law, [spelled(run)]), words)


def _state(variable: Term) -> Phrase:
    """The 2 of X_2 is a time, also where the page has no X_n."""
    if isinstance(variable, Sym) and not variable.indices and (name := variable.parts).label.isdigit():
        variable = Sym(name._replace(label="").spelling, (num(int(name.label)),))
    return Phrase(("", ""), (variable,))


def _times(phrases: Sequence[Phrase], letter: str) -> list[Run] | None:
    """The times of the states X_n = j, x_n or x_{1:n}, if the phrases speak of nothing else."""
    states = (_state(phrase.terms[0]) for phrase in phrases if phrase.relation in ("", "="))
    values = (symbol for p in phrases if p.relation == "=" for symbol in free_symbols(p.terms[1]))
    runs = [run for run in map(run_of, states) if run and run.letter == letter]
    return runs if len(runs) == len(phrases) and all(value.name != letter for value in values) else None


def _is_no_later(first: Term, second: Term) -> bool:
    """Time starts at 0."""
    gap = dimension(sub(second, first))
    return gap.value >= 0 if isinstance(gap, Num) else isinstance(gap, Sym)


@axiom("Markov property")
def markov_property(term: Probability, letter: str) -> Equation | None:
    """Given the latest of some states of a Markov chain, the later ones do not depend on the earlier."""
    if not is_law(term) or not (law := written_out(term)) or not law.given:
        return None
    given = gathered(law.given)
    future, past = _times(law.events, letter), _times(given, letter)
    if not future or not past:
        return None
    for phrase, run in zip(given, past, strict=True):
        is_latest = all(_is_no_later(other.high, run.high) for other in past)
        if is_latest and all(_is_no_later(run.high, other.low) for other in future):
            present = phrase if run.low is run.high else spelled(run._replace(low=run.high))
            value = probability(law.letter, term.events, [present], law.parameters)
            return None if value is term else Equation(term, value, f"the ${letter}_n$ are a Markov chain")
    return None
