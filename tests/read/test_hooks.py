"""Toy notations, registered from outside the package and read like any other."""

from dataclasses import replace

import pytest

from derivations import verify
from derivations.errors import LatexError, UnsupportedError
from derivations.read import hooks
from derivations.read.claims import parse_text
from derivations.read.context import PAGE
from derivations.read.pages import Scope
from derivations.read.registry import FALLBACK, PARTICULAR, Hook
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.outlines import MATRIX
from derivations.read.tex import parser
from derivations.terms.build import TRUE, TWO, ZERO, add, all_of, fn, mul
from derivations.terms.nodes import Call, Fn, Rel, Sym
from derivations.terms.shapes import shape_of

from .formulas import VECTORS, term


@pytest.fixture(autouse=True)
def _forget_toys(monkeypatch):
    for hook in (*vars(hooks).values(), *vars(shape_hooks).values(), parser.respelling):
        if isinstance(hook, Hook):
            monkeypatch.setattr(hook, "__dict__", dict(vars(hook)))


def verdict(claim, *assume):
    return str(verify(claim, assume=assume).verdict)


def test_a_new_sign_is_read_and_decided():
    assert verdict(r"a \oplus b = 2b + a") == "open"

    @hooks.infix(r"\oplus")
    def lopsided_sum(reader, node):
        left, right = map(reader.value, node.parts)
        return add(left, mul(TWO, right))

    assert verdict(r"a \oplus b = 2b + a") == "proved"
    assert verdict(r"a \oplus b = b \oplus a") == "refuted"


def test_a_particular_notation_goes_first_and_may_decline():
    @hooks.command(r"\frac", precedence=PARTICULAR)
    def over_zero(reader, node):
        return ZERO if node.parts[1].text == "0" else None

    assert term(r"\frac{x}{0}") is ZERO
    assert term(r"\frac{x}{y}") is term("x / y")


def test_a_notation_takes_a_run_of_factors():
    @hooks.factors(r"\twice", precedence=PARTICULAR)
    def doubled_pair(reader, first, rest, gap):
        return hooks.Taken(mul(TWO, add(*map(reader.value, rest[:2]))), 3)

    assert verdict(r"\twice a b c = 2 (a + b) c") == "proved"


def test_a_known_call_yields_to_a_definition():
    @hooks.call("Q")
    def doubled(reader, letter, argument):
        return mul(TWO, reader.value(argument))

    assert verdict("Q(x)^2 = 4 x^2") == "proved"
    assert verdict("Q(x)^2 = 4 x^2", "Q(t) := t") == "refuted"


def test_a_premise_in_words():
    @hooks.words("at least two")
    def large(reader, subjects, phrase):
        return all_of(*(Rel(">=", reader.value(node), TWO) for node in subjects))

    assert verdict(r"x + y \ge 4", r"x, y \text{ at least two}") == "proved"
    assert verdict(r"x + y \ge 5", r"x, y \text{ at least two}") == "refuted"


def test_a_clause_spans_items_and_declares_to_the_survey():
    @hooks.declaration(":")
    def note_function(survey, subject, relation, other):
        survey.functions.add(subject.text)

    @hooks.clause(":")
    def mapping(reader, parts, ops):
        return hooks.Taken(TRUE, 2)

    assert isinstance(term("a(b + c)", r"a : U \to V, b > 0"), Call)
    assert not isinstance(term("a(b + c)", "b > 0"), Call)


def test_a_draft_takes_part_in_finding_shapes():
    @hooks.superscript(r"\dagger")
    def gram(reader, node, base, above):
        return Fn("gram", (base,))

    @shape_hooks.evidence("gram")
    def note_array(kinds, draft):
        kinds.insist(draft.args[0], MATRIX)

    @shape_hooks.outline("gram")
    def outline(kinds, draft):
        return MATRIX

    @shape_hooks.sizes("gram")
    def sizes(dimensions, draft):
        rows, _ = dimensions.shape(draft.args[0])
        return rows, rows

    @shape_hooks.finish("gram")
    def finish(shaper, draft):
        return mul(draft.args[0], fn("transpose", draft.args[0]))

    assert term(r"x^\dagger + I", *VECTORS) is term(r"x x^\top + I", *VECTORS)
    assert shape_of(term(r"M^\dagger + A", *VECTORS)) == (Sym("n"), Sym("n"))


def test_a_notation_that_the_grammar_lacks_is_respelled():
    with pytest.raises(LatexError):
        term(r"\lfloor x \rceil")

    @parser.respelling(r"\rceil")
    def as_floor(tokens):
        return [token._replace(text=r"\rfloor") if token.text == r"\rceil" else token for token in tokens]

    assert term(r"\lfloor x \rceil") is fn("floor", Sym("x"))


def test_the_order_of_handlers_does_not_depend_on_the_order_of_imports():
    def handler(module):
        def answer():
            return module

        answer.__module__ = module
        return answer

    for modules in ("ab", "ba"):
        hook = Hook()
        hook("x", precedence=FALLBACK)(handler("0"))
        for module in modules:
            hook("x")(handler(module))
        assert [answer() for answer in hook.handlers("x")] == ["a", "b", "0"]


def test_one_field_of_the_context_changes_one_thing():
    tree = parse_text(r"\unknown{x}")
    assert isinstance(Scope([tree]).sides(tree).terms[0], Call)
    with pytest.raises(UnsupportedError):
        Scope([tree], context=replace(PAGE, unknown_becomes_atom=False)).sides(tree)
