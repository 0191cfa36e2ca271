"""The known functions."""

from derivations.terms.build import (
    ONE,
)
from derivations.terms.nodes import (
    Fn,
)
from derivations.terms.printing.arithmetic import may_be_matrix
from derivations.terms.printing.levels import (
    ATOM,
    POWER,
    TALL,
    Printed,
    at_level,
    by_class,
    fenced,
    latex,
    listed,
    script,
)
from derivations.terms.printing.symbols import subscript

_FENCES = {
    "abs": (r"\lvert ", r" \rvert"),
    "size": (r"\lvert ", r" \rvert"),
    "norm": (r"\lVert ", r" \rVert"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
}
_COMMANDS = {"log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min", "det", "exp"}
_NAMES = {name: "\\" + name for name in _COMMANDS} | {
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "gamma": r"\Gamma",
    "beta": r"\mathrm{B}",
}


@by_class.register(Fn)
def _function(term: Fn) -> Printed:
    name, args = term.name, term.args
    inside = listed(args)
    match name:
        case "exp" if args[0] is ONE:
            return "e", POWER
        case "exp" if not TALL.search(inside) and not may_be_matrix(args[0]):
            return f"e^{script(inside)}", POWER
        case "transpose" if isinstance(inner := args[0], Fn) and inner.name == "conjugate":
            return at_level(inner.args[0], ATOM) + r"^\dagger", POWER
        case "transpose":
            return at_level(args[0], ATOM) + r"^\top", POWER
        case "factorial":
            return at_level(args[0], ATOM) + "!", POWER
        case "binom":
            return rf"\binom{{{latex(args[0])}}}{{{latex(args[1])}}}", ATOM
        case "delta":
            return r"\delta" + subscript(args), ATOM
        case "hadamard" | "kron":
            sign = r" \odot " if name == "hadamard" else r" \otimes "
            return fenced(sign.join(at_level(arg, POWER) for arg in args)), ATOM
        case _ if name in _FENCES:
            left, right = _FENCES[name]
            return left + inside + right, ATOM
    return _NAMES.get(name, rf"\operatorname{{{name}}}") + fenced(inside), POWER
