"""The functions that a formula names and does not define. None is ever given invented values."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from derivations.arrays.layout.indices import new_index
from derivations.arrays.testing.question.libraries import on_numpy
from derivations.errors import DerivationsError
from derivations.terms.build import ONE, div, fn, summed, unquantified
from derivations.terms.claim import Premise
from derivations.terms.identifiers import function_name
from derivations.terms.nodes import ELEMENTWISE, Call, Define, Entry, Rel, Sym, Table, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import Family, children, family, map_children


def _softmax(scores: Term) -> Term:
    """Of a vector, or of each row of a matrix."""
    (rows, columns), row, column, other = sides(scores), new_index(), new_index(), new_index()
    length, beside = (
        (rows, Entry(scores, other, column)) if columns is ONE else (columns, Entry(scores, row, other))
    )
    share = div(fn("exp", Entry(scores, row, column)), summed(other, ONE, length, fn("exp", beside)))
    return Table(row, column, share, (rows, columns))


class Functions:
    def __init__(self, given: Mapping[str, Callable[..., Any]], premises: Sequence[Premise]) -> None:
        self._given = {function_name(name, ()): on_numpy(function) for name, function in given.items()}
        bodies = (unquantified(premise.statement) for premise in premises)
        lefts = (children(body)[0] for body in bodies if isinstance(body, Define | Rel))
        self._defined = {family(left) for left in lefts if isinstance(left, Call)}

    def shaped(self, term: Term) -> Term:
        """The reader takes f(A) for a number if nothing says otherwise. The callable knows better."""
        term = map_children(term, self.shaped)
        if type(term) is Call and (meant := self._by_name(term)):
            return meant
        if type(term) is not Call or len(term.args) != 1 or not (shape := shape_of(term.args[0])):
            return term
        name = function_name(term.name, ())
        if name not in self._given:
            is_known = name.lower() == "softmax" and family(term) not in self._defined
            return _softmax(term.args[0]) if is_known else term
        sample = np.eye(2) + 1 if ONE not in shape else np.ones(2)
        with suppress(DerivationsError):
            if self._given[name](sample).shape == sample.shape:
                return term.but(shape=term.shape or shape)
        return term

    def _by_name(self, call: Call) -> Term | None:
        r"""Docstrings write \text{Tanh}(x) for tanh x, and \text{negative\_slope} for a parameter."""
        name = function_name(call.name, ())
        if name in self._given or family(call) in self._defined:
            return None
        if not call.args and re.fullmatch(r"\\text\{[\w\\ ]+\}", call.name):
            return Sym(call.name)
        return fn(name.lower(), *call.args) if len(call.args) == 1 and name.lower() in ELEMENTWISE else None

    def callables(self, parts: Sequence[Term]) -> dict[Family, Callable[..., Any]]:
        """For the calls among the `parts` of a formula whose definitions are written out."""
        calls = [
            it for it in parts if type(it) is Call and not (any(it.orders) and family(it) in self._defined)
        ]
        for call in calls:
            if call.name.startswith(r"\begin"):
                raise DerivationsError(f"${latex(call)}$ is not understood")
            if (name := function_name(call.name, ())) not in self._given:
                raise DerivationsError(
                    f"${latex(call)}$ is an unknown function. Define it in assume, as in "
                    f'r"{call.head}(u) := ...", or pass functions={{{name!r}: ...}}'
                )
        return {family(call): self._given[function_name(call.name, ())] for call in calls}
