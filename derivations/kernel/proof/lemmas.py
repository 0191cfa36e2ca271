"""Trusted lemmas. Each gives its conditions, a relation, and the term that stands in that relation to 0."""

from collections.abc import Callable
from functools import wraps

from derivations.kernel.core.hooks import Register
from derivations.kernel.proof.goals import require
from derivations.terms.build import power
from derivations.terms.nodes import Term
from derivations.terms.shapes import shape_of

Statement = tuple[list[Term], str, Term]
Lemma = Callable[..., Statement]
LEMMAS: Register[Lemma] = Register()


def trusted_lemma(name: str, *, scalars: bool = True) -> Callable[[Lemma], Lemma]:
    """Register a lemma. One that is not only about `scalars` checks the shapes of its arguments itself."""

    def register(statement: Lemma) -> Lemma:
        @wraps(statement)
        def checked(*arguments: Term) -> Statement:
            require(not (scalars and any(map(shape_of, arguments))), "a lemma is about scalars")
            return statement(*arguments)

        LEMMAS.add(name, checked)
        return statement

    return register


@trusted_lemma("a square is not negative")
def _square(x: Term) -> Statement:
    """For every real x."""
    return [], ">=", power(x, 2)
