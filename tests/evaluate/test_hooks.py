"""A twin extends the evaluator without an edit to it."""

import pytest

from derivations.evaluate import Effort, examine, hooks
from derivations.evaluate.points.draws import ANY
from derivations.terms.build import ONE, ZERO, add, fn, mul, num
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, Fn, Property, Rel, Sym

X = Sym("x")


@pytest.fixture(autouse=True)
def _hooks_are_restored(monkeypatch):
    for hook in vars(hooks).values():
        if isinstance(hook, hooks.Hook):
            monkeypatch.setattr(hook, "_registered", {kind: [*of] for kind, of in hook._registered.items()})
            monkeypatch.setattr(hook, "_found", {})


def search(statement, *premises):
    return examine(Claim(statement, tuple(Premise(premise, "") for premise in premises)), Effort.SEARCH)


def holds(statement, *premises):
    found = search(statement, *premises)
    return found.agreed > 0 and not found.disagreed


def test_a_name_comes_before_its_class():
    hook = hooks.Hook()
    hook(Fn)(lambda: "class")
    hook(Fn, "exp")(lambda: "name")
    hook(Fn, "exp", "log")(lambda: None)
    assert (hook.first(fn("exp", X)), hook.first(fn("log", X)), hook.first(X)) == ("name", "class", None)


def test_a_new_function_is_evaluated():
    assert not search(Rel("=", fn("twice", X), add(X, X))).agreed

    @hooks.evaluates(Fn, "twice")
    def twice(compiler, term, scope):
        x = compiler.compile(term.args[0], scope)
        return lambda: 2 * x()

    assert holds(Rel("=", fn("twice", X), add(X, X)))
    assert search(Rel("=", fn("twice", X), X)).counterexample


def test_a_premise_is_restated():
    hooks.restates(Property, "large")(lambda stated: Rel(">", stated.args[0], num(100)))
    assert holds(Rel(">", X, num(99)), Property("large", (X,)))
    assert search(Rel(">", X, num(200)), Property("large", (X,))).counterexample


def test_a_function_is_constructed_for_a_premise_that_cannot_be_checked():
    @hooks.constructs(Property, "linear")
    def note(writer, stated):
        writer.survey.unknown(stated.args[0]).traits.add("linear")
        writer.survey.guaranteed.add(writer.fact)
        return True

    @hooks.models(Call)
    def line(compiler, unknown):
        if "linear" in unknown.traits:
            return lambda args: compiler.point.cell((unknown.part("slope"),), ANY) * args[0]
        return None

    linear = Property("linear", (Call("f", (X,)),))
    assert holds(Rel("=", Call("f", (X,)), mul(X, Call("f", (ONE,)))), linear)
    assert search(Rel("=", Call("f", (X,)), ZERO), linear).counterexample
