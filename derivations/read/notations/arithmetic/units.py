"""Units of measurement. Where both sides have them they are converted, and elsewhere a unit is a label."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import NoAtomError
from derivations.read.tex.syntax import Node, is_word, letters, scripts, walk
from derivations.read.tex.units import SIZES, Powers, powers_of, size_of
from derivations.terms.build import ONE, mul, num, power
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Sym, Term


def _in_base_units(powers: Powers) -> Term:
    bases = (
        power(Sym(rf"\mathrm{{{base}}}"), times * exponent)
        for name, exponent in powers.items()
        for base, times in SIZES[name][1].items()
    )
    return mul(num(size_of(powers)), *bases)


def _units(tree: Node) -> list[Node]:
    return [node for node in walk(tree) if node.kind == "sign" and powers_of(node.text)]


def _label(tree: Node) -> str | None:
    """The only unit of a side, if it stands at its end and so may be that of the whole."""
    units, last = _units(tree), tree
    while last.kind in ("sum", "product") and last.ops[-1] != "/":
        last = last.parts[-1]
    return last.text if units == [last] else None


def _may_be_unit(product: Node) -> bool:
    """Whether it is a number with an upright letter or an Ω after it."""
    name = scripts(product.parts[-1])[0].text
    return product.parts[0].kind == "number" and (is_word(name) or name == r"\Omega")


def _beware_of_other_units(reader: Reader) -> None:
    """Beside units that are known, one that is not must not be varied like a letter."""
    if any(node.kind == "product" and _may_be_unit(node) for tree in reader.trees for node in walk(tree)):
        letter = Option("letter", "what follows a number is a variable, unless it is a known unit")
        other = Option("unit", "a letter after a number is a unit", Weight.REMOTE)
        if reader.choose("other units", letter, other) == "unit":
            raise NoAtomError("a unit is not known")


@hooks.sign()
def unit(reader: Reader, node: Node) -> Term | None:
    if not (powers := powers_of(node.text)):
        return None
    _beware_of_other_units(reader)
    name, survey = rf"\mathrm{{{next(iter(powers))}}}", reader.survey
    if [*powers] == ["ohm"] and r"\Omega" in survey.values | survey.defined:
        return power(Sym(r"\Omega"), powers["ohm"])
    if [*powers.values()] == [1] and (
        name in survey.defined | survey.declared or any(part.text == name for part in reader.nodes())
    ):
        return Sym(name)  # It also stands where no unit can.
    sides = [side for tree in reader.trees for side in (tree.parts if tree.kind == "chain" else [tree])]
    measured = [side for side in sides if _units(side)]
    labels = set(map(_label, measured))
    is_everywhere, is_label = len(measured) == len(sides) > 1, labels == {node.text}
    if is_everywhere and is_label:
        return ONE
    # A page gives its letters plain numbers as values, so beside letters the units cannot stay.
    if reader.context.follows_customs and any(set(letters(side)) - {"e", r"\pi"} for side in sides):
        is_everywhere = False
    if is_everywhere or not reader.context.follows_customs:
        numbers = Option(
            "numbers", "only the numbers count", Weight.FAINT if is_everywhere else Weight.PLAUSIBLE
        )
        if reader.choose("dimensions", Option("kept", "units are factors"), numbers) == "kept":
            return _in_base_units(powers)
        return num(size_of(powers))
    if is_label and size_of(powers) != 1:
        label = Option("label", "the unit is that of both sides")
        if reader.choose("unit", label, Option("base", "numbers are in SI units", Weight.REMOTE)) == "label":
            return ONE
    elif size_of(powers) != 1:
        reader.doubt("quantities are read as their numbers in SI units")
        reader.conditions.append("numbers are in SI units")
    return num(size_of(powers))
