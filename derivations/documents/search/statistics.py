"""What an undefined name of statistics stands for: a bias, Φ and φ, and the Y_i of a model for Y.

Like the other shorthands, these serve a proof, which names them as conditions, and never an alarm.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.context.defaults import is_about
from derivations.documents.context.equations.rules import Rule
from derivations.documents.context.facts import Fact, Facts, Use
from derivations.documents.structure.languages import REMARKS, whole
from derivations.documents.structure.prose import Setting
from derivations.read.conventions.samples import IDENTICAL
from derivations.terms.algebra import Expr, call
from derivations.terms.build import HALF, ONE, PI, power, sub
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Call, Expect, Fn, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    family,
    free_symbols,
    sort_key,
    substitute,
    subterms,
)

_NORMAL = re.compile("normal|gauss", re.I)
_DERIVED = re.compile(r"sum|total|m(?:ax|in)imum|largest|smallest|average|mean of|product|number of", re.I)
_OTHER_ROLE = whole(REMARKS["no phi"])
_DENSITIES = (r"\phi(#1)", r"\varphi(#1)")


def _custom(rule: Rule, words: str) -> Use:
    return rule, Fact(Rel("=", rule.pattern, rule.value), words)


def _errors(names: Sequence[Call], step: Term) -> Iterator[Use]:
    """The bias and the mean squared error of θ̂ are taken from θ. A step that says so cannot rest on that."""
    for name in names:
        match name.parts.letter.lower(), name.args:
            case "bias" | "mse" as kind, (Sym(shape=None) as estimate,) if estimate.parts.accents == ("hat",):
                truth = Sym(estimate.parts._replace(accents=()).spelling, estimate.indices)
                value = (
                    sub(Expect(estimate), truth) if kind == "bias" else Expect(power(sub(estimate, truth), 2))
                )
                rule = Rule(name, value, frozenset([estimate.name]))
                if {*children(step)} != {name, value}:
                    yield _custom(rule, f"${latex(name)}$ stands for ${latex(value)}$")


def _standard_normal(names: Sequence[Call], setting: Setting) -> Iterator[Use]:
    """Φ and φ, where words call one of them normal."""
    own = {name.name: name for name in names if name.name in (r"\Phi(#1)", *_DENSITIES)}
    said = (remark for remark in setting.remarks if _NORMAL.search(remark.words))
    if not any(is_about(remark, name) for remark in said for name in own.values()):
        return
    z = Expr(Sym("z"))
    for spelling, name in own.items():
        if any(is_about(remark, name) and _OTHER_ROLE.search(remark.words) for remark in setting.remarks):
            continue
        if spelling in _DENSITIES:
            value, role = call("exp", -(z**2) / 2) / (2 * Expr(PI)) ** HALF, "density"
        else:
            value, role = (1 + call("erf", z / Expr(2) ** HALF)) / 2, "distribution function"
        rule = Rule(name.but(args=(z.term,), orders=()), value.term)
        yield _custom(rule, f"${name.head}$ is the standard normal {role}")


def _observations(facts: Facts, parts: Sequence[Term]) -> Iterator[Use]:
    """From Y = a + bX + U, the Y_i of a step that has X_i and U_i, and neither X nor U."""
    symbols = dict.fromkeys(part for part in parts if isinstance(part, Sym) and not part.shape)
    for name in (name for name in symbols if len(name.indices) == 1 and isinstance(name.indices[0], Sym)):
        if Sym(name.name) in symbols or facts.definition_of(name):
            continue
        if not (use := facts.definition_of(Sym(name.name))):
            continue
        rule, fact = use
        letters = sorted(free_symbols(rule.value), key=sort_key)
        members = {
            s: own for s in letters if (own := s.but(indices=name.indices)) in symbols and not s.indices
        }
        # A moment or a sum in the model is of the whole population.
        is_plain = not any(is_moment(part) or bound_by(part) for part in subterms(rule.value))
        if members and is_plain and symbols.keys().isdisjoint(members) and name.indices[0] not in letters:
            value = substitute(rule.value, members)
            words = f"{fact.citation} holds for each ${latex(name.indices[0])}$"
            conditions = (*fact.conditions, words)
            yield Rule(name, value), replace(fact, statement=Rel("=", name, value), conditions=conditions)


def _populations(facts: Facts, setting: Setting, step: Term) -> Iterator[Use]:
    """The moments of an undefined Y are those of a member of the sample Y_1, …, Y_n."""
    moments = [part for part in subterms(step) if isinstance(part, Expect | Fn) and is_moment(part)]
    alone = {moment: next(iter(own)) for moment in moments if len(own := free_symbols(moment)) == 1}
    for moment, letter in alone.items():
        said = (remark.words for remark in setting.remarks if is_about(remark, letter))
        if letter.indices or letter.shape or facts.rules_for(letter) or any(map(_DERIVED.search, said)):
            continue
        first = letter.but(indices=(ONE,))
        known = (fact.core for fact in facts.standing_about(families(first)))
        samples = (own for own in known if isinstance(own, Property) and own.name == IDENTICAL)
        if any(family(first) in families(sample) for sample in samples):
            words = f"each ${letter.name}_i$ is distributed as ${letter.name}$"
            yield _custom(Rule(moment, substitute(moment, {letter: first})), words)


def statistics(facts: Facts, setting: Setting, step: Term) -> list[Use]:
    parts = list(dict.fromkeys(subterms(step)))
    names = [
        part for part in parts if isinstance(part, Call) and not (part.shape or facts.definition_of(part))
    ]
    found = [*_errors(names, step), *_standard_normal(names, setting)]
    return [*found, *_observations(facts, parts), *_populations(facts, setting, step)]
