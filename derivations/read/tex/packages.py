"""The commands of common LaTeX packages, such as physics and siunitx. A text's own definition wins."""

import re
from collections.abc import Callable

from derivations.read.tex.siunitx import spelt_out

Forms = dict[str, str]
"""The bodies of a command, by the brackets of the arguments that follow it."""


def _derivative(d: str) -> Forms:
    return {
        "{}": rf"\frac{{{d}}}{{{d} #1}}",
        "[]{}": rf"\frac{{{d}^{{#1}}}}{{{d} #2^{{#1}}}}",
        "{}{}": rf"\frac{{{d} #1}}{{{d} #2}}",
        "[]{}{}": rf"\frac{{{d}^{{#1}} #2}}{{{d} #3^{{#1}}}}",
    }


def _between(left: str, right: str) -> Forms:
    return {"{}": rf"\left{left} #1 \right{right} "}


def _matrix(name: str, *brackets: str) -> Forms:
    return dict.fromkeys(brackets, rf"\begin{{{name}}} #1 \end{{{name}}}")


_QUANTITY = {"{}{}": r"\num{#1}\,\si{#2}", "[]{}{}": r"\num{#2}\,\si{#3}"}
_FORMS: dict[str, Forms] = {
    "dv derivative odv od dod tod diff": _derivative(r"\mathrm{d}"),
    "pdv pderivative partialderivative pd dpd tpd diffp": _derivative(r"\partial")
    | {"{}{}{}": r"\frac{\partial^2 #1}{\partial #2 \partial #3}"},
    "dd differential dif odif": {"": r"\mathrm{d}", "{}": r"\mathrm{d} #1", "[]": r"\mathrm{d}^{#1}"},
    "eval evaluated": dict.fromkeys(("{}", "[|", "(|"), r"\left. #1 \right|"),
    "qty quantity": {"": ""} | _between(r"\{", r"\}") | {"{}{}": _QUANTITY["{}{}"]},
    "del": _between("(", ")") | {"": r"\noexpand\del"},
    "sbr": _between("[", "]"),
    "cbr": _between(r"\{", r"\}"),
    "envert": _between("|", "|"),
    "enVert": _between(r"\|", r"\|"),
    "pqty": _between("(", ")"),
    "bqty": _between("[", "]"),
    "Bqty": _between(r"\{", r"\}"),
    "vqty absolutevalue": _between("|", "|"),
    "mqty": _matrix("pmatrix", "{}", "()", "[]") | _matrix("vmatrix", "||"),
    "pmqty bmqty": _matrix("pmatrix", "{}"),
    "vmqty mdet": _matrix("vmatrix", "{}"),
    "flatfrac": {"{}{}": "{#1}/{#2}"},
    "vb vectorbold": {"{}": r"\mathbf{#1}"},
    "va vectorarrow": {"{}": r"\vec{#1}"},
    "vv": {"{}": r"\vec{#1}"},
    "vu vectorunit": {"{}": r"\hat{\mathbf{#1}}"},
    "vdot dotproduct": {"": r"\cdot"},
    "cross crossproduct": {"": r"\times"},
    "grad gradient": {"": r"\nabla"},
    "divergence": {"": r"\nabla\cdot"},
    "curl": {"": r"\nabla\times"},
    "laplacian": {"": r"\nabla^2"},
    "order": {"{}": r"\mathcal{O}(#1)"},
    "comm commutator": {"{}{}": "[#1, #2]"},
    "acomm anticommutator pb poissonbracket": {"{}{}": r"\{#1, #2\}"},
    "bra Bra": {"{}": r"\langle #1 |"},
    "ket Ket": {"{}": r"| #1 \rangle"},
    "expval ev expectationvalue": {"{}": r"\langle #1 \rangle", "{}{}": r"\langle #2 | #1 | #2 \rangle"},
    "ip innerproduct": {"{}": r"\langle #1 | #1 \rangle", "{}{}": r"\langle #1 | #2 \rangle"},
    "mel matrixel matrixelement": {"{}{}{}": r"\langle #1 | #2 | #3 \rangle"},
    # With no bar, one argument is ⟨a⟩ to the package braket and ⟨a|a⟩ to physics.
    "braket": {"{}": r"\noexpand\braket{#1}", "{}{}": r"\langle #1 | #2 \rangle"},
    "Braket": {"{}": r"\langle #1 \rangle"},
    "ketbra dyad outerproduct": {"{}": r"| #1 \rangle\langle #1 |", "{}{}": r"| #1 \rangle\langle #2 |"},
    "Set": {"{}": r"\{ #1 \}", "": r"\noexpand\Set"},
    "dag": {"": r"\dagger"},
    "textgoth textfrak": {"{}": r"\mathfrak{#1}"},
    "vdotswithin shortvdotswithin": {"{}": r"\vdots"},
    "qq qqtext": {"{}": r"\quad\text{ #1 }\quad"},
    "qc qcomma": {"": r",\quad"},
    **{f"q{word}": {"": rf"\quad\text{{ {word} }}\quad"} for word in ("and", "or", "if", "for", "since")},
    "SI": _QUANTITY,
    "si unit": {"{}": r"\mathrm{#1}", "[]{}": r"\mathrm{#2}", "": r"\noexpand\unit"},
    "num": {"{}": "#1", "[]{}": "#2"},
    "degree": {"": r"^\circ"},
    "ang": {"{}": r"#1^\circ"},
    "ifblank ifstrempty": {"": r"\IfNoValueTF"},
    # What follows changes only the look.
    "cancelto mathcolor class cssId style htmlClass htmlId htmlStyle href": {"{}{}": "{#2}"},
    "textcolor": {"{}{}": "{#2}", "[]{}{}": "{#3}"},
    "bbox smashoperator tcboxmath tcbhighmath Aboxed cramped mathmakebox": {"{}": "#1", "[]{}": "#2"},
    "answer": {"{}": "{#1}", "[]{}": "{#2}"},
    "splitfrac splitdfrac": {"{}{}": "#1 #2"},
    "fbox": {"{}": r"\mbox{#1}"},
    "parbox": {"{}{}": r"\mbox{#2}", "[]{}{}": r"\mbox{#3}"},
    "makebox framebox": {"{}": r"\mbox{#1}", "[]{}": r"\mbox{#2}", "[][]{}": r"\mbox{#3}"},
    "footnotetext require": dict.fromkeys(("{}", "[]{}"), ""),
    "adjustlimits centering": {"": ""},
    "scalebox raisebox": {"{}{}": r"\mbox{#2}"},
    "resizebox": {"{}{}{}": r"\mbox{#3}"},
    "IEEEeqnarraymulticol multicolumn": {"{}{}{}": "#3"},
    "rule": dict.fromkeys(("{}{}", "[]{}{}"), ""),
    "MoveEqLeft displaybreak footnotemark pause": dict.fromkeys(("", "[]"), ""),
}
# The commands of ulem, soul, changes and latexdiff that strike their argument out.
STRIKING = (r"\sout", r"\xout", r"\st", r"\deleted", r"\DIFdel")
# What loading a package settles.
LOADED = {"braket": r"\def\braket{\Braket}", "physics": r"\def\braket{\innerproduct}"}
PENALTIES = {rf"\{kind}penalty" for kind in ("", "predisplay", "postdisplay", "interdisplayline")}
OVERLOADED = {rf"\{name}": forms for names, forms in _FORMS.items() for name in names.split()}


def _bracket(inside: str) -> str | None:
    return r"\langle #1 \rangle" if re.search(r"\||\\(?:mid|vert)(?![A-Za-z])", inside) else None


def _scientific(number: str) -> str | None:
    found = re.fullmatch(r"\s*([-+]?[\d.]*)[eE]\+?(-?\d+)\s*", number)
    return found and (rf"{found[1]} \times " if found[1].strip("+-") else found[1]) + f"10^{{{found[2]}}}"


def _units(units: str) -> str | None:
    return r"^\circ" if units.strip() == r"\degree" else spelt_out(units)


BY_CONTENT: dict[str, Callable[[str], str | None]] = {
    r"\braket": _bracket,
    r"\num": _scientific,
    r"\si": _units,
    r"\unit": spelt_out,
}
"""The body of a command whose one argument has a syntax of its own. None leaves it to the command's forms."""
