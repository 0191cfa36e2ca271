"""The reason for a line that no move explains, from what the kernel used to prove it."""

from collections.abc import Iterator

from derivations.decision import ProofStep

ALGEBRA = "by algebra (normal form)"
"""All that can be said where the kernel used nothing but its normal form."""

_FACTS = {
    "Gaussian integral": "Gaussian integral",
    "gamma integral": r"gamma integral: $\int_0^\infty x^{s-1} e^{-b x} dx = \Gamma(s) / b^s$",
    "beta integral": r"beta integral: $\int_0^1 x^{a-1} (1-x)^{b-1} dx = \mathrm{B}(a, b)$",
    "marginal": "a joint law adds up to its marginal, and a density to 1",
    "law of a function": "the law of a function of variables with known laws",
    "mean under a named law": "the known moments of the law",
    "entropy of a named law": "the known entropy of the law",
    "joint entropy": "write information by joint entropies",
    "rates of growth": "take the limit, by the rates of growth",
    "binomial and exponential series": "binomial theorem, or exponential series",
    "adjacent paths": "join integrals over adjacent intervals",
    "half-lines": "cut the path of integration",
    "antiderivative": "integrate",
    "gradient": "differentiate by the vector or matrix",
    "closed form from SymPy": "closed form",
    "covariance": "write variances by moments",
    "one-point": "only one term of the sum is left",
    "peel or widen": "compare the ranges of the sums",
    "excluded index": "split off the excluded index",
}
_PLAIN = {
    "derivative": "differentiate",
    "determinant": "laws of determinants",
    "cyclic trace": "laws of the trace",
    "vec": "laws of vec and the Kronecker product",
    "blocks": "compute with the entries",
    "cancel an inverse": "a matrix cancels its inverse",
    "inverse": "laws of inverses",
    "entry of a product": "write the product of matrices by its entries",
    "linear expectation": "linearity of the expectation",
    "angle sum": "addition formulas and known values of sin and cos",
    "Pythagoras": r"$\sin^2 + \cos^2 = 1$",
    "gamma recurrence": r"$\Gamma(x + 1) = x \, \Gamma(x)$",
    "product of factors": "laws of products",
    "constant factor": "linearity of sums and integrals",
    "power sum": "sums of powers",
    "logarithm of a product": "laws of logarithms and powers",
    "exponential of a sum": "laws of powers",
    "roots of factors": "laws of roots",
    "transpose": "laws of transposes",
    "clear denominators": "multiply by the common denominator and expand",
    "cases": "in each case",
}
"""What the normal form uses on nearly any term of its field, the most telling first."""
_SILENT = {
    *(
        "normal form",
        "another normal form",
        "simplify",
        "definition",
        "cases as brackets",
        "each link",
        "lemma",
    ),
    *("absolute value", "power of a positive base", "integer power", "cancel", "sum of a sum", "empty range"),
    *("a premise's value", "a premise on matrices", "a multiple of a premise", "instance of a premise"),
    *(
        "neighbouring letters",
        "odd function",
        "split off",
        "factors",
        "forget premises",
        "intermediate claim",
    ),
    *(
        "beta function",
        "binomial coefficient",
        "definition of a function",
        "floor",
        "write out",
        "congruence",
    ),
}


def _names(proof: ProofStep) -> Iterator[str]:
    yield proof.note if proof.rule == "lemma" else proof.rule
    yield from proof.rewrites
    for part in proof.parts:
        yield from _names(part)


def reason_of(proof: ProofStep) -> str:
    """The special facts that the proof used, or else the laws of its field, or else nothing."""
    names = list(dict.fromkeys(_names(proof)))
    special = [
        _FACTS.get(name, name) for name in names if name and name not in _SILENT and name not in _PLAIN
    ]
    return "; ".join(special[:3]) or next((words for name, words in _PLAIN.items() if name in names), "")
