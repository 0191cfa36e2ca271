r"""The unit after a number, however it is set, as one token: `\mathrm{m/s}^2` is `\unit{m^1 s^-2}`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import prod

from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import CLOSERS, OPENERS

Powers = dict[str, int]

# Each line is a quantity: its powers of the base units, and the sizes of its units.
_QUANTITIES = {
    "m^1": "m=1 km=1e3 cm=1e-2 mm=1e-3 um=1e-6 nm=1e-9 "
    "ft=0.3048 feet=0.3048 mi=1609.344 miles=1609.344 meters=1",
    "s^1": "s=1 seconds=1 ms=1e-3 us=1e-6 ns=1e-9 min=60 minutes=60 h=3600 hr=3600 hours=3600",
    "kg^1": "kg=1 g=1e-3 mg=1e-6",
    "A^1": "A=1 mA=1e-3 uA=1e-6",
    "K^1": "K=1",
    "mol^1": "mol=1",
    "m^3": "L=1e-3 mL=1e-6",
    "s^-1": "Hz=1 kHz=1e3 MHz=1e6 GHz=1e9",
    "kg^1 m^1 s^-2": "N=1 kN=1e3",
    "kg^1 m^-1 s^-2": "Pa=1 kPa=1e3 MPa=1e6",
    "kg^1 m^2 s^-2": "J=1 mJ=1e-3 uJ=1e-6 kJ=1e3 MJ=1e6 kWh=3.6e6",
    "kg^1 m^2 s^-3": "W=1 mW=1e-3 kW=1e3 MW=1e6",
    "kg^1 m^2 s^-3 A^-1": "V=1 mV=1e-3 kV=1e3",
    "kg^1 m^2 s^-3 A^-2": "ohm=1 kohm=1e3 Mohm=1e6",
    "A^1 s^1": "C=1 mC=1e-3 uC=1e-6 nC=1e-9",
    "kg^1 s^-2 A^-1": "T=1 mT=1e-3",
    "kg^1 m^2 s^-2 A^-1": "Wb=1",
    "kg^1 m^2 s^-2 A^-2": "H=1 mH=1e-3 uH=1e-6",
    "kg^-1 m^-2 s^4 A^2": "F=1 mF=1e-3 uF=1e-6 nF=1e-9 pF=1e-12",
    "m^0": "rad=1",
    "units^1": "units=1",
    "m^1 s^-1": "mph=0.44704",
    "dB^1": "dB=1",
    "eV^1": "eV=1 keV=1e3 MeV=1e6 GeV=1e9",
}
_MARK = r"\unit{"
_UPRIGHT = re.compile(r"\\(?:text|mathrm)\{(.*)\}")
_FONT = re.compile(r"\\(?:mathrm|rm|si|SI|unit|qty)\b")
_DECLARED = re.compile(r"\\(?:si|SI|unit|qty)\b")
_PREFIXES = (r"\mu", r"\mathrm{k}", r"\mathrm{M}")
"""With these, a unit that has a Greek letter is set in two pieces."""
_POWER_OF_TEN = re.compile(r"10\^\{-?\d+\}\Z")
_MOST_TOKENS = 24


def _powers(text: str) -> Powers:
    return {name: int(power) for name, _, power in (part.partition("^") for part in text.split())}


SIZES = {
    name: (Fraction(size), _powers(base))
    for base, units in _QUANTITIES.items()
    for name, _, size in (unit.partition("=") for unit in units.split())
}
"""Each unit in base units."""

_FACTOR = re.compile(rf"(/|\\cdot)? ?({'|'.join(sorted(SIZES, key=len, reverse=True))})(?:\^(-?\d))? ?")


def powers_of(unit: str) -> Powers | None:
    """The units in a token that `with_units` has made."""
    return _powers(unit[len(_MARK) : -1]) if unit.startswith(_MARK) else None


def size_of(powers: Powers) -> Fraction:
    return prod((SIZES[name][0] ** exponent for name, exponent in powers.items()), start=Fraction(1))


def _token(powers: Powers) -> str:
    return _MARK + " ".join(f"{name}^{power}" for name, power in powers.items()) + "}"


def unit_of_word(word: str) -> str:
    """The token for a unit in prose, unless numbers in it are in SI units anyway."""
    powers = _parsed(word)
    return _token(powers) if powers and size_of(powers) != 1 else ""


def _parsed(text: str) -> Powers | None:
    """A run of letters is one unit, or kilograms or newtons with others: `msg` is a word."""
    text = text.replace("{", "").replace("}", "").replace(r"\Omega", "ohm")
    text = re.sub(r"\\mu ?", "u", text).replace("ms^-", "m s^-")
    text = text.replace(r"\squared", "^2").replace(r"\cubed", "^3")
    is_word = text.isalpha() and text not in SIZES and not text.startswith(("kg", "Nm"))
    if not text or text[0] in "/\\" or is_word or _FACTOR.sub("", text) or text.count("/") > 1:
        return None
    found, side = Powers(), 1
    for sign, name, power in _FACTOR.findall(text):
        side = -1 if sign == "/" else side
        found[name] = found.get(name, 0) + side * int(power or 1)
    return found


def is_unit(text: str) -> bool:
    return bool((upright := _UPRIGHT.fullmatch(text)) and _parsed(upright[1]))


def _is_font(token: Token, source: str) -> bool:
    return token.text == "{" and bool(_FONT.match(source, token.start))


def _spelling(run: Sequence[Token], source: str) -> str:
    """Empty unless the run is balanced and each of its letters is upright."""
    text, fonts = "", list[bool]()
    for token in run:
        if (token.text == "}" and not fonts) or (token.text.isalpha() and not any(fonts)):
            return ""
        if token.text in ("{", "}"):
            fonts = [*fonts, _is_font(token, source)] if token.text == "{" else fonts[:-1]
        elif upright := _UPRIGHT.fullmatch(token.text):
            text += f" {upright[1]}"
        else:
            text += " " * token.spaced + token.text
    return "" if fonts else text.strip()


def _unit_at(tokens: Sequence[Token], start: int, source: str) -> tuple[Powers, int] | None:
    first, before = tokens[start], tokens[start - 1].text
    if source.startswith((r"\min", r"\operatorname", "min"), first.start):
        return None
    is_number = before[0].isdigit() or before in (r"\pi", r"\circ")
    if before == "}":
        is_number = bool(_POWER_OF_TEN.search("".join(it.text for it in tokens[max(start - 6, 0) : start])))
    is_greek = is_number and (first.text in _PREFIXES or (first.text == r"\Omega" and first.spaced))
    if not (is_number or before in CLOSERS) or not (
        is_greek or _is_font(first, source) or is_unit(first.text)
    ):
        return None
    for end in range(min(start + _MOST_TOKENS, len(tokens)), start, -1):
        after = tokens[end].text if end < len(tokens) else ""
        if is_letter(after) or after in OPENERS or after in ("_", "^", "'"):
            continue
        spelling = _spelling(tokens[start:end], source)
        # One upright capital may be a matrix, a law or an entropy.
        is_apart = first.spaced or first.text.startswith(r"\text") or spelling.islower()
        is_sure = len(spelling) > 1 or (is_number and is_apart) or _DECLARED.match(source, first.start)
        if (powers := _parsed(spelling)) and is_sure:
            return powers, end
    return None


def _is_mixed(run: Sequence[Token]) -> bool:
    """2 h 30 min is a sum."""
    if len(run) < 4 or not (run[0].text.isdigit() and run[2].text[0].isdigit()):
        return False
    larger, smaller = (powers_of(token.text) or {} for token in run[1::2])
    if [*larger.values(), *smaller.values()] != [1, 1] or not (larger and smaller):
        return False
    (size, base), (other_size, other_base) = (SIZES[name] for name in (*larger, *smaller))
    return base == other_base and size > other_size


def with_units(tokens: Sequence[Token], source: str) -> list[Token]:
    kept, place = list(tokens[:1]), 1
    while place < len(tokens):
        token, end = tokens[place], place + 1
        if unit := _unit_at(tokens, place, source):
            powers, end = unit
            token = Token(_token(powers), token.start, tokens[end - 1].end)
        kept.append(token)
        if unit and _is_mixed(run := kept[-4:]):
            opener, plus, closer = (run[k]._replace(text=text) for k, text in ((0, "("), (2, "+"), (3, ")")))
            kept[-4:] = [opener, *run[:2], plus, *run[2:], closer]
        place = end
    return kept
