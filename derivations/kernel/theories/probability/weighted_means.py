"""An expectation as the sum or the integral that a step writes beside it, with one weight or several."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import is_whole
from derivations.terms.applications import Probability
from derivations.terms.build import ONE, TRUE, ZERO, conjuncts, factors_of, mul, sub
from derivations.terms.fields.probability import Average, Conditional, condition_of, is_moment
from derivations.terms.nodes import Big, Call, Expect, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of
from derivations.terms.traverse import bound_by, free_symbols, map_children, sort_key, subterms


class _Weight(NamedTuple):
    """`drawn` are the values before its bar, each with the variable that is named beside it, if any is."""

    call: Call
    drawn: dict[Sym, Term | None]
    given: frozenset[Term]


def _weight(term: Term, dummies: set[Sym]) -> _Weight | None:
    """A probability, or any call with a bar, of some of the `dummies`."""
    if not isinstance(term, Call) or any(term.orders) or term.shape:
        return None
    if isinstance(term, Probability):
        if any(phrase.relation not in ("", "=") for phrase in (*term.events, *term.given)):
            return None
        drawn = [(p.terms[-1], p.terms[0] if p.relation else None) for p in term.events]
        given = [phrase.terms[-1] for phrase in term.given]
        labels = [label for label in term.parts.labels if label != "|"]
        if labels[len(drawn) - 1 :] and all(len(label) == 1 and label.isupper() for label in labels):
            drawn = [(value, Sym(label)) for (value, _), label in zip(drawn, labels, strict=False)]
    elif "|" in term.name and set(term.parts.rest) <= set("()#0123456789,|"):
        drawn = [(value, None) for value in term.leading]
        given = [*term.args[term.head.count("#") + len(drawn) :]]
    else:
        return None
    own = {value: name for value, name in drawn if isinstance(value, Sym) and value in dummies}
    return _Weight(term, own, frozenset(given)) if own and len(own) == len(drawn) else None


def _nests(
    total: Term, outer: tuple[Big, ...] = (), found: tuple[_Weight, ...] = ()
) -> Iterator[tuple[tuple[Big, ...], tuple[_Weight, ...]]]:
    """The nested totals from `total` inwards, as far as each dummy has just one weight."""
    if not isinstance(total, Big) or total.op not in ("sum", "integral"):
        return
    if total.where is not TRUE or not is_whole(total.domain) or any(total.var is o.var for o in outer):
        return
    outer = (*outer, total)
    waiting = {each.var for each in outer}.difference(*(weight.drawn for weight in found))
    for factor in factors_of(total.body):
        if weight := _weight(factor, waiting):
            found, waiting = (*found, weight), waiting.difference(weight.drawn)
    if not waiting:
        yield outer, found
    for factor in factors_of(total.body):
        yield from _nests(factor, outer, found)


def _values(event: Term) -> dict[Term, Term] | None:
    """What the event X = x, Y = y gives its variables."""
    parts = conjuncts(condition_of(event) or event) if event is not ONE else ()
    values = {part.left: part.right for part in parts if isinstance(part, Rel) and part.op == "="}
    is_plain = all(isinstance(name, Sym) for name in values) and len(values) == len(parts)
    return values if is_plain else None


def _is_next(variable: Sym, given: list[Sym]) -> bool:
    """Beside S_t, the s′ of p(s′ | s) is a value of S_{t+1}, and of no later state."""
    for other in (other for other in given if variable.indices and other.indices):
        gap = dimension(sub(variable.indices[0], other.indices[0]))
        if gap not in ((ONE,) if other.name == variable.name else (ZERO, ONE)):
            return False
    return True


def _drawn(body: Term, weights: tuple[_Weight, ...], given: list[Sym]) -> dict[Term, Term] | None:
    """The dummy for each capital of `body` that is not given. It is named for it, or has its letter."""
    drawn = {dummy: name for weight in weights for dummy, name in weight.drawn.items()}
    found: dict[Term, Term] = {}
    sets = [part.domain for part in subterms(body) if isinstance(part, Big)]
    sets = [domain for domain in sets if isinstance(domain, Sym) and domain.parts.font == "mathcal"]
    for variable in dict.fromkeys(subterms(body)):
        if isinstance(variable, Sym) and variable.parts.is_capital and variable not in (*given, *sets):
            letter = variable.parts.letter.lower()
            own = [
                d for d, name in drawn.items() if name is variable or (not name and d.parts.letter == letter)
            ]
            if len(own) != 1 or own[0] in found.values() or not _is_next(variable, given):
                return None
            if shape_of(own[0]) != shape_of(variable) or own[0] in free_symbols(body):
                return None
            found[variable] = own[0]
    return found


def _at(term: Term, values: dict[Term, Term]) -> Term:
    return values.get(term) or map_children(term, lambda child: _at(child, values))


def _is_named_by(mean: Expect | Conditional, weights: Sequence[Term]) -> bool:
    """Whether the subscript of the mean, if it has one, is one of the weights or the name of one."""
    names = (text for call in weights for text in (latex(call), latex(call).partition("(")[0]))
    return not mean.law or _bare(mean.law.name) in map(_bare, names)


def _bare(text: str) -> str:
    return text.translate(str.maketrans("", "", "{} "))


@axiom("mean under several weights")
def mean_under_weights(mean: Expect | Conditional, total: Big | Average) -> Equation | None:
    """E[g(X, Y) | Z = z] is the sum or integral of p(x | z) p(y | x, z) g(x, y), if that is their law."""
    body, given = (mean.body, {}) if isinstance(mean, Expect) else (mean.args[0], _values(mean.event))
    if isinstance(mean, Conditional) and (mean.kind != "E" or mean.given):
        return None
    if given is None or any(map(is_moment, subterms(body))):
        return None
    if isinstance(total, Average):
        is_its = mean.law and not given and _is_named_by(mean, [total.density])
        if not is_its or free_symbols(body).isdisjoint(total.vars):
            return None
        value: Term = Average("E", total.vars, total.density, body)
        return Equation(mean, value, f"the expectation is under ${latex(total.density)}$")
    bound = {var for part in subterms(body) for var in bound_by(part)}
    for totals, weights in _nests(total):
        dummies, calls = {each.var for each in totals}, [weight.call for weight in weights]
        conditions = frozenset[Term]().union(*(weight.given for weight in weights)) - dummies
        is_captured = any((dummies | bound) & free_symbols(value) for value in given.values())
        # Without a subscript that says so, a law given y is not the law of E[X].
        is_given = conditions == set(given.values()) or (mean.law and not given)
        if is_captured or dummies & bound or not is_given or not _is_named_by(mean, calls):
            continue
        # To multiply two marginals would be to assume an independence.
        pairs = combinations(weights, 2)
        if not all(a.given.issuperset(b.drawn) or b.given.issuperset(a.drawn) for a, b in pairs):
            continue
        if (drawn := _drawn(body, weights, [name for name in given if isinstance(name, Sym)])) is None:
            continue
        if not drawn and free_symbols(body).isdisjoint(dummies):
            continue
        value = mul(*calls, _at(body, given | drawn))
        for each in reversed(totals):
            value = each.but(body=value)
        names = ", ".join(map(latex, sorted(drawn, key=sort_key) or sorted(dummies, key=sort_key)))
        return Equation(mean, value, f"the law of ${names}$ is given by ${latex(mul(*calls))}$")
    return None
