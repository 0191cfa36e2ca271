"""The formula that a docstring displays, in `.. math::` or between `$$`."""

import inspect
from collections.abc import Sequence
from functools import partial
from typing import Any

from derivations.arrays.testing.question.parameters import name_of
from derivations.arrays.testing.question.specification import Equation
from derivations.documents.sources.library import parse_page
from derivations.errors import DerivationsError
from derivations.formulas.equations import equation_among, steps_of

# What Python makes of \alpha, \beta, \frac, \rho, \theta and \varphi in a string that is not raw.
_SWALLOWED = "\a\b\f\r\v"


def documented(function: Any, assume: Sequence[Any]) -> Equation | str:
    """A docstring is read as a page is, so "where" may follow the formula with definitions and premises."""
    function = function.func if isinstance(function, partial) else function
    place = f"the docstring of {name_of(function)}"
    for holder in (function, getattr(function, "forward", None), getattr(function, "__self__", None)):
        text = (holder.__doc__ or "") if holder is not None else ""
        page = parse_page(inspect.cleandoc(text), "rst" if ".. math::" in text else "markdown")
        if not (displays := [span for span in page.spans if span.display]):
            continue
        if any(character in text for character in _SWALLOWED) or any(
            it in text for it in ("\text", "\theta", "\times")
        ):
            raise DerivationsError(f'{place} has lost backslashes: begin it with r"""')
        steps = [it for it in steps_of(page, assume) if it.step.turn.chain.is_display and it.step.link.sign]
        return equation_among(steps, place) if steps else displays[0].latex
    raise DerivationsError(f"{place} displays no formula, in .. math:: or between $$, and none is given")
