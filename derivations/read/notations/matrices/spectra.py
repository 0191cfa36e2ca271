"""The greatest and the least eigenvalue or singular value."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.outlines import takes_arrays
from derivations.read.tex.syntax import Node, is_capital, letters, scripts
from derivations.read.usage import bare_word
from derivations.terms.build import fn
from derivations.terms.fields.bounds import GREATEST_EIGENVALUE, LEAST_EIGENVALUE, SPECTRAL
from derivations.terms.nodes import Fn, Shape

_BY_SPELLING = {spelling: name for name, spelling in SPECTRAL.items()}

takes_arrays(*SPECTRAL)


@hooks.factors(r"\lambda", r"\sigma", precedence=PARTICULAR)
def end_of_spectrum(reader: Reader, letter: Node, rest: list[Node], _gap: str) -> Taken | None:
    base, below, above = scripts(letter)
    name = _BY_SPELLING.get(rf"{base.text}_{{\{bare_word(below.text)}}}")
    if not name or scripts(rest[0])[0].text != "()" or not any(map(is_capital, letters(rest[0]))):
        return None
    term = raised(reader, letter, fn(name, reader.value(argument_of(rest[0]))), above)
    return Taken(after_bracket(reader, rest[0], term), 2)


@shape_hooks.sizes(GREATEST_EIGENVALUE, LEAST_EIGENVALUE)
def of_square(dimensions: Dimensions, term: Fn) -> Shape:
    dimensions.square(term.args[0])
    return ONE_BY_ONE
