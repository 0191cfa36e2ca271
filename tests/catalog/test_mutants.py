"""Change each sign, factor, bound and premise of each catalog step. No change of meaning may go unrefuted."""

from dataclasses import replace

import pytest

from derivations import catalog
from derivations.decide import decide
from derivations.errors import ShapeError
from derivations.evaluate import Effort, examine
from derivations.terms.build import ONE, TRUE, TWO, add, mul, neg, num, sub
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Add, Big, Define, ForAll, Mul, Num, Pow, Range, Rel, Sym
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, map_children

REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def edits(term):
    match term:
        case Add(args):
            yield from (add(*args[:at], neg(arg), *args[at + 1 :]) for at, arg in enumerate(args))
        case Mul(args):
            yield from (mul(*args[:at], *args[at + 1 :]) for at in range(len(args)))
        case Num(value):
            yield num(2 * value or 1)
        case Big(op, var, Range(low, high) as span, where, body):
            yield Big(op, var, Range(add(low, ONE), high), where, body)
            yield Big(op, var, Range(low, sub(high, ONE)), where, body)
            yield Big(op, var, span, TRUE, body)
        case Rel(op, left, right):
            yield Rel(op, left, neg(right))
            yield from [Rel(REVERSED[op], left, right)] if op in REVERSED else []


def variants(term):
    """`term` with one edit at one place. Subscripts and quantifiers are left alone."""
    yield from edits(term)
    match term:
        case Sym():
            return
        case Big(body=body) | ForAll(body=body) | Define(value=body) | Pow(base=body):
            parts = [body]
        case _:
            parts = children(term)
    for part in dict.fromkeys(parts):
        for changed in variants(part):
            yield map_children(
                term, lambda child, part=part, changed=changed: changed if child is part else child
            )


def edited_statements(claim):
    op, left, right = claim.statement.fields
    for statement in dict.fromkeys([Rel(op, left, mul(TWO, right)), *variants(claim.statement)]):
        if statement is not claim.statement:
            yield latex(statement), replace(claim, statement=statement)


def edited_premises(claim, used):
    for premise in (premise for premise in claim.premises if premise.label in used):
        others = tuple(other for other in claim.premises if other is not premise)
        yield f"without {premise.label}", replace(claim, premises=others)
        for statement in dict.fromkeys(variants(premise.statement)):
            yield (
                f"with {latex(statement)}",
                replace(claim, premises=(*others, replace(premise, statement=statement))),
            )


def has_shapes(claim):
    try:
        for statement in (claim.statement, *(premise.statement for premise in claim.premises)):
            shape_of(statement)
    except ShapeError:
        return False
    return True


def fate(claim):
    if not has_shapes(claim) or examine(claim, Effort.CONFIRM).counterexample:
        return "refuted"
    verdict = str(decide(claim).verdict)
    if verdict == "open" and not examine(claim, Effort.CONFIRM).has_model:
        return "meaningless"  # such as the logarithm of a negative number
    return verdict


def steps(name):
    return [line for each in catalog.chapter(name).derivations for line in each.steps if not line.erratum]


@pytest.mark.parametrize("name", catalog.NAMES[:2])
def test_each_mutant_of_a_step_or_its_premises_is_refuted_unless_it_is_still_true(name):
    fates = []
    for line in steps(name):
        claim = line.read()
        mutants = [*edited_statements(claim), *edited_premises(claim, line.result.uses)]
        own = [(fate(mutant), f"{line.id}: {text}") for text, mutant in mutants]
        assert "refuted" in dict(own), line
        fates += own
    assert [each for each in fates if each[0] not in ("refuted", "proved", "meaningless")] == []
    assert sum(verdict == "refuted" for verdict, _ in fates) > 0.8 * len(fates)


@pytest.mark.parametrize("name", catalog.NAMES[2:])
def test_each_mutant_of_an_equation_has_a_counterexample_unless_it_is_still_true(name):
    """An inequality is only reversed, since many of its other mutants are merely weaker."""
    for line in steps(name):
        claim = line.read()
        if isinstance(law := claim.statement, Distributed):
            assert fate(replace(claim, statement=law.but(variable=neg(law.variable)))) == "refuted"
            continue
        op, left, right = claim.statement.fields
        if op == "=":
            fates = {text: fate(mutant) for text, mutant in edited_statements(claim)}
            assert "refuted" in fates.values(), line
            assert [text for text in fates if fates[text] in ("tested", "open")] == []
        else:
            assert fate(replace(claim, statement=Rel(REVERSED[op], left, right))) == "refuted"
