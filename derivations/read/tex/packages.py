"""The commands of common LaTeX packages, such as physics and siunitx. A text's own definition wins."""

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


_QUANTITY = {"{}{}": r"#1\,\mathrm{#2}", "[]{}{}": r"#2\,\mathrm{#3}"}
_FORMS: dict[str, Forms] = {
    "dv derivative odv od diff": _derivative(r"\mathrm{d}"),
    "pdv pderivative partialderivative pd diffp": _derivative(r"\partial")
    | {"{}{}{}": r"\frac{\partial^2 #1}{\partial #2 \partial #3}"},
    "dd differential dif odif": {"": r"\mathrm{d}", "{}": r"\mathrm{d} #1", "[]": r"\mathrm{d}^{#1}"},
    "eval evaluated": dict.fromkeys(("{}", "[|", "(|"), r"\left. #1 \right|"),
    "qty quantity": {"": ""} | _between(r"\{", r"\}") | {"{}{}": _QUANTITY["{}{}"]},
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
    "vu vectorunit": {"{}": r"\hat{\mathbf{#1}}"},
    "vdot dotproduct": {"": r"\cdot"},
    "cross crossproduct": {"": r"\times"},
    "grad gradient": {"": r"\nabla"},
    "curl": {"": r"\nabla\times"},
    "laplacian": {"": r"\nabla^2"},
    "order": {"{}": r"\mathcal{O}(#1)"},
    "comm commutator": {"{}{}": "[#1, #2]"},
    "acomm anticommutator pb": {"{}{}": r"\{#1, #2\}"},
    "bra Bra": {"{}": r"\langle #1 |"},
    "ket Ket": {"{}": r"| #1 \rangle"},
    "expval ev": {"{}": r"\langle #1 \rangle", "{}{}": r"\langle #2 | #1 | #2 \rangle"},
    "ip innerproduct": {"{}": r"\langle #1 | #1 \rangle", "{}{}": r"\langle #1 | #2 \rangle"},
    "mel matrixel": {"{}{}{}": r"\langle #1 | #2 | #3 \rangle"},
    "qq qqtext": {"{}": r"\quad\text{ #1 }\quad"},
    "qc qcomma": {"": r",\quad"},
    **{f"q{word}": {"": rf"\quad\text{{ {word} }}\quad"} for word in ("and", "or", "if", "for", "since")},
    "SI": _QUANTITY,
    "num": {"{}": "#1"},
    "ifblank ifstrempty": {"": r"\IfNoValueTF"},
    # What follows changes only the look.
    "cancelto mathcolor": {"{}{}": "{#2}"},
    "textcolor": {"{}{}": "{#2}", "[]{}{}": "{#3}"},
    "bbox smashoperator": {"{}": "#1", "[]{}": "#2"},
    "splitfrac splitdfrac": {"{}{}": "#1 #2"},
    "fbox": {"{}": r"\mbox{#1}"},
    "scalebox raisebox": {"{}{}": r"\mbox{#2}"},
    "resizebox": {"{}{}{}": r"\mbox{#3}"},
    "IEEEeqnarraymulticol multicolumn": {"{}{}{}": "#3"},
    "rule": dict.fromkeys(("{}{}", "[]{}{}"), ""),
    "MoveEqLeft displaybreak footnotemark pause": dict.fromkeys(("", "[]"), ""),
}
# The commands of ulem, soul, changes and latexdiff that strike their argument out.
STRIKING = (r"\sout", r"\xout", r"\st", r"\deleted", r"\DIFdel")
OVERLOADED = {rf"\{name}": forms for names, forms in _FORMS.items() for name in names.split()}
