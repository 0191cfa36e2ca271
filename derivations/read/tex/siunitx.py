r"""The units of siunitx, such as `\kilo\meter\per\second\squared`, as an author would type them by hand."""

import re


def _table(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_PREFIXES = _table("femto=f pico=p nano=n micro=u milli=m centi=c hecto=h kilo=k mega=M giga=G tera=T")
_UNITS = _table(
    "meter=m metre=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N "
    "joule=J watt=W volt=V pascal=Pa coulomb=C farad=F henry=H tesla=T weber=Wb siemens=S ohm=ohm radian=rad "
    "steradian=sr liter=L litre=L hour=h minute=minute day=day electronvolt=eV decibel=dB"
)
_BEFORE, _AFTER = {"square": 2, "cubic": 3}, {"squared": 2, "cubed": 3, "": 1}
_UNIT = re.compile(
    r"\s*(\\per\s*)?(?:\\({})\s*)?(?:\\({})\s*)?\\({})\s*(?:\\(squared|cubed))?(?![A-Za-z])".format(
        *("|".join(names) for names in (_BEFORE, _PREFIXES, _UNITS))
    )
)


def spelt_out(units: str) -> str | None:
    """None unless all of it is made of known units."""
    if not units.strip() or _UNIT.sub("", units).strip():
        return None
    factors = []
    for per, before, prefix, unit, after in _UNIT.findall(units):
        power = (-1 if per else 1) * _BEFORE.get(before, 1) * _AFTER[after]
        symbol = rf"\mathrm{{{_PREFIXES.get(prefix, '')}{_UNITS[unit]}}}"
        factors.append(symbol if power == 1 else f"{symbol}^{{{power}}}")
    return r"\,".join(factors)
