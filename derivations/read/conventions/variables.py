"""Which variables a probability speaks of: the x of p(x), of P(X = 1), and of f_X(u)."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from derivations.terms.applications import Phrase, Probability
from derivations.terms.build import factors_of
from derivations.terms.fields.probability import Factorisation
from derivations.terms.nodes import Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols


class Use(NamedTuple):
    """One call of a joint law, with its values by variable. `law` is spelled as `marginal` wants it.

    `is_named` says that the variables are written beside their values.
    """

    letter: str
    law: str
    parameters: tuple[Term, ...]
    events: dict[str, Term]
    given: dict[str, Term]
    is_named: bool

    @property
    def values(self) -> dict[str, Term]:
        return self.events | self.given


def name_of(term: Term, primes: bool = False) -> str | None:
    """X, x and x' are one variable, and so are x_1 as an entry and as a dummy."""
    if not isinstance(term, Sym):
        return None
    name = Sym(latex(term)).parts
    letter = name.letter.lower() if len(name.letter) == 1 else name.letter
    return name._replace(letter=letter, primes=name.primes * primes).spelling


def _variable(phrase: Phrase, label: str | None, dummies: Collection[Sym], primes: bool) -> str | None:
    if phrase.relation not in ("", "="):
        return None
    named = Sym(label) if label else phrase.terms[0]
    is_moving = isinstance(named, Sym) and any(free_symbols(index) & set(dummies) for index in named.indices)
    return None if is_moving else name_of(named, primes)


def use_of(call: Probability, dummies: Collection[Sym], *, primes: bool) -> Use | None:
    """None unless each phrase is the value of a variable of its own. `primes` tells x' from x."""
    events, given = (
        [part for phrase in phrases for part in phrase.split(r"\cap")]
        for phrases in (call.events, call.given)
    )
    name, phrases = call.parts._replace(rest=""), [*events, *given]
    labels = [label for label in name.labels if label != "|"]
    is_labelled = len(labels) == len(phrases) and all(len(label) == 1 and label.isupper() for label in labels)
    if name.letter == "f" and name.label and not is_labelled and not call.letter.terms:
        return None
    names = [
        _variable(phrase, labels[place] if is_labelled else None, dummies, primes)
        for place, phrase in enumerate(phrases)
    ]
    if None in names or len(set(names)) < len(names) or not events or any(call.orders):
        return None
    if any(phrase.relation != "" for phrase in call.parameters):
        return None
    values = [(str(variable), phrase.terms[-1]) for variable, phrase in zip(names, phrases, strict=True)]
    parameters = (*call.letter.terms, *(phrase.terms[0] for phrase in call.parameters))
    places = ",".join(f"#{place}" for place in range(len(call.letter.terms) + 1, len(parameters) + 1))
    is_plain = name.letter in ("P", "Pr", "Prob")
    name = name._replace(letter="P", font="") if is_plain else name
    law = (name._replace(label="") if is_labelled else name).spelling + (f"(@;{places})" if places else "(@)")
    is_named = is_labelled or any(phrase.relation for phrase in phrases)
    letter = name._replace(label="").spelling
    return Use(letter, law, parameters, dict(values[: len(events)]), dict(values[len(events) :]), is_named)


def factorisation(equation: Rel, uses: Mapping[Term, Use]) -> list[Factorisation] | None:
    """The independences that p(x, y, z) = p(x) p(y | x) p(z | y) or p(x | y, z) = p(x | z) amounts to."""
    for left, right in (equation.left, equation.right), (equation.right, equation.left):
        if equation.op == "=" and left in uses and all(factor in uses for factor in factors_of(right)):
            found = _chained(uses[left], [uses[factor] for factor in factors_of(right)])
            if found is not None and _is_general(uses[left], uses.values()):
                return found
    return None


def _is_general(stated: Use, uses: Collection[Use]) -> bool:
    """What holds at the parameter 0 says nothing of the law at another."""
    is_open = all(isinstance(parameter, Sym) for parameter in stated.parameters)
    return is_open or all(use.parameters == stated.parameters for use in uses if use.law == stated.law)


def _chained(whole: Use, factors: list[Use]) -> list[Factorisation] | None:
    if not all(isinstance(value, Sym) for value in whole.values.values()) or any(
        (use.law, use.parameters) != (whole.law, whole.parameters)
        or not use.values.items() <= whole.values.items()
        for use in factors
    ):
        return None
    known, found = [*whole.given], []
    while factors:
        ready = (
            use for use in factors if use.given.keys() <= set(known) and use.events.keys().isdisjoint(known)
        )
        if (use := next(ready, None)) is None:
            return None
        if others := tuple(name for name in known if name not in use.given):
            found.append(Factorisation(whole.law, tuple(use.events), others, tuple(use.given)))
        known += use.events
        factors.remove(use)
    return found if len(known) == len(whole.values) else None
