"""Where the twin of a theory registers. The package's docstring shows how they fit together."""

from collections.abc import Callable
from typing import Any, TypeVar

from derivations.terms.nodes import Big, Const, Fn, Logic, Property, Rel, Term

Handler = Callable[..., Any]
H = TypeVar("H", bound=Handler)
_Kind = tuple[type, str | None]
_NAMED = frozenset((Fn, Property, Const, Big, Rel, Logic))
"""Their first field is a name or an operator."""


class Hook:
    """A decorator, such as `@hook(Fn, "Var", "Cov")`, `@hook(Expect)`, or `@hook()` for every term.

    A handler for a name comes before one for its class, and that before one for a base class. Among equals,
    the alphabet of their files decides, so the order of imports does not matter.
    """

    def __init__(self) -> None:
        self._registered: dict[_Kind, list[Handler]] = {}
        self._found: dict[type | _Kind, list[Handler]] = {}

    def __call__(self, kind: type[Term] = Term, *names: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            for name in names or (None,):
                handlers = self._registered.setdefault((kind, name), [])
                handlers.append(handler)
                handlers.sort(key=lambda each: each.__module__)
            self._found.clear()
            return handler

        return register

    def all(self) -> list[Handler]:
        """The handlers of a hook that is not about one kind of term."""
        return self._registered.get((Term, None), [])

    def of(self, term: Term) -> list[Handler]:
        kind = type(term)
        name = term.fields[0] if kind in _NAMED else None
        if (found := self._found.get(key := (kind, name) if name else kind)) is None:
            kinds = dict.fromkeys([(kind, name), *((base, None) for base in kind.__mro__)])
            found = self._found[key] = [h for each in kinds for h in self._registered.get(each, ())]
        return found

    def first(self, term: Term, *args: Any) -> Any:
        """The first true result of a handler for `term`. The others have declined."""
        for handler in self.of(term):
            if result := handler(*args):
                return result
        return None


restates = Hook()
"""(premise) -> simpler premises that say exactly the same, as one statement, or None."""

averages = Hook()
"""(term) -> whether it is a constant that is taken over all outcomes, as an expectation is."""

surveys = Hook()
"""(survey, term): notes what a subterm tells of the unknowns, by `survey.mark`. Every handler runs."""

constructs = Hook()
"""(rule writer, premise) -> whether the rules and traits that it has written take care of the premise."""

plans = Hook()
"""(survey): looks at the whole claim, once all rules are written."""

draws = Hook()
"""(compiler, unknown, maker) -> another maker of its values by key, which may use the given one, or None."""

models = Hook()
"""(compiler, unknown) -> a function of a list of arguments that stands in for an unknown one, or None."""

refines = Hook()
"""(compiler, term, scope) -> a closure for a special case of what another twin evaluates, or None."""

evaluates = Hook()
"""(compiler, term, scope) -> a closure that gives the value of a term, or the truth of a condition."""

judges = Hook()
"""(compiler, statement, scope) -> a closure that gives a `Finding` on a claim or a premise, or None."""

shows = Hook()
"""(compiler, keys by unknown) -> rows of a counterexample. It removes the unknowns that the rows show."""
