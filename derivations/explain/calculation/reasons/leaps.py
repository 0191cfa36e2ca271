"""The reason for a line that no move explains, from what the kernel used to prove it."""

from collections.abc import Callable, Iterator, Sequence

from derivations.decision import ProofStep
from derivations.explain.calculation.differences import core
from derivations.explain.calculation.frames import Frame
from derivations.explain.calculation.reasons.bounds import why_bounded
from derivations.explain.calculation.reasons.instructions import for_a_limit, for_cases, for_inverses
from derivations.explain.calculation.setting import laws_of
from derivations.terms.applications import Density
from derivations.terms.build import ZERO, is_fn
from derivations.terms.claim import Premise
from derivations.terms.fields.probability import Average, Conditional, is_event
from derivations.terms.nodes import Big, Cases, Define, Derivative, Expect, Fn, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, family, size, sort_key, subterms
from derivations.wording import is_number, listed

ALGEBRA = "by algebra (normal form)"
"""All that can be said where the kernel used nothing but its normal form."""
UNEXPLAINED_BOUNDS = (
    "subtract the sides, and find the sign of each factor",
    "bound each part by what the premises allow",
)

_FACTS = {
    "Gaussian integral": r"complete the square; Gaussian integral: $\int e^{-u^2} du = \sqrt{\pi}$",
    "gamma integral": r"gamma integral: $\int_0^\infty x^{s-1} e^{-b x} dx = \Gamma(s) / b^s$",
    "beta integral": r"beta integral: $\int_0^1 x^{a-1} (1-x)^{b-1} dx = \mathrm{B}(a, b)$",
    "marginal": "sum or integrate out a variable: a density has total mass 1, whose derivative is 0",
    "law of a function": "find the law of this function from those of its variables",
    "mean under a named law": "sum or integrate against the density of the law",
    "entropy of a named law": r"take the mean of $-\log$ of the density",
    "joint entropy": "write each term by joint entropies",
    "rates of growth": "take the limit, by the rates of growth",
    "binomial and exponential series": "binomial theorem, or exponential series",
    "adjacent paths": r"$\int_a^b + \int_b^c = \int_a^c$",
    "half-lines": "cut the path of integration",
    "antiderivative": "find an antiderivative, and insert the bounds",
    "closed form from SymPy": "closed form",
    "covariance": "write variances by moments",
    "expansion": "expand in a series, and compare the leading terms",
    "limit of a series": "expand in a series, and take the limit",
    "reindex": "change the indices of summation",
    "induction up to a number": "induction",
    "multiply by a matrix": "multiply both sides by the inverted matrices, and expand",
    "property of a function": "apply the inequality that defines the stated property",
    "split into chambers": "split the sum where one index is below, at or above the other",
    "total of exponentials": "sum the geometric series, or integrate the exponential",
    "monotone function": "apply an increasing function to both sides",
    "roots of unity": "geometric series: the powers of a root of unity other than 1 add up to 0",
    "Jensen for log": r"Jensen's inequality: the mean of $\log$ is at most $\log$ of the mean",
    "uniqueness of solutions": "both sides solve one differential equation, from the same initial value",
    "substitution": "change the variable of integration",
    "residues": "check each remainder in turn",
    "quotient": "write each number as a multiple of the divisor, plus a remainder",
    "complement": "split each event by whether the other occurs",
    "a stated conditional mean": "condition first, and insert the stated conditional mean",
    "place of a maximum": "set the derivative to zero, and compare with the other values",
    "a term of a supremum": "no term exceeds the maximum",
    "a maximum is the least bound": "a bound on every term bounds the maximum",
    "norm of a sum": "triangle inequality",
    "Schur complement": "eliminate one block, which leaves the Schur complement",
}
_OF_LIMITS = ("rates of growth", "expansion", "limit of a series")
_COVERS = {
    "mean under a named law": ("law of a function", "covariance", "Gaussian integral", "gamma integral"),
    "roots of unity": ("total of exponentials",),
    "entropy of a named law": ("law of a function", "mean under a named law", "joint entropy"),
}
"""What goes without saying once a fact is named."""
_PLAIN = {
    "gradient": "differentiate by the vector or matrix",
    "derivative": "differentiate by the chain rule, and simplify",
    "excluded index": "split off the excluded index",
    "peel or widen": "split off the terms that only one of the sums has",
    "real and imaginary parts": r"compare real and imaginary parts, with $\lvert z \rvert^2 = z \bar{z}$",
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
    "constant factor": "multiply out, split the sums and integrals, and take out constant factors",
    "power sum": "sums of powers",
    "one-point": "only one term of the sum is left",
    "logarithm of a product": "laws of logarithms and powers",
    "exponential of a sum": "laws of powers",
    "roots of factors": "laws of roots",
    "transpose": "laws of transposes",
    "clear denominators": "multiply by the common denominator and expand",
    "cases": "in each case",
    "term by term": "term by term",
    "cases as brackets": "in each case",
}
"""What the normal form uses on nearly any term of its field, the most telling first."""
_ABOUT = {
    "determinant": ("det",),
    "cyclic trace": ("tr",),
    "gamma recurrence": ("gamma", "digamma", "factorial", "beta", "binom"),
}
"""The laws that a premise or a condition may bring in, with the functions for which they are worth naming."""
_SILENT = {
    *(
        "normal form",
        "another normal form",
        "simplify",
        "definition",
        "gather sums",
        "at one outcome",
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
    for step in steps_in(proof):
        yield step.note if step.rule == "lemma" else step.rule
        yield from step.rewrites


def labels_in(proof: ProofStep | None) -> set[str]:
    return {*proof.uses}.union(*map(labels_in, proof.parts)) if proof else set()


def steps_in(proof: ProofStep | None) -> Iterator[ProofStep]:
    if proof:
        yield proof
        for part in proof.parts:
            yield from steps_in(part)


def _special(names: list[str]) -> str:
    kept = [name for name in names if name and name not in _SILENT and name not in _PLAIN]
    covered = {other for name in kept for other in _COVERS.get(name, ())}
    return "; ".join([_FACTS.get(name, name) for name in kept if name not in covered][:3])


def _of_a_law(before: Term, after: Term) -> str:
    """The kernel writes these out before it starts, so that its proof does not name them."""
    nouns = {"E": "mean under", "H": "entropy of", "KL": "divergence between two instances of"}
    for part in sorted(set(subterms(before)) ^ set(subterms(after)), key=sort_key):
        if isinstance(part, Average) and isinstance(part.density, Density):
            return f"the known {nouns[part.kind]} the {part.density.law} law"
    return ""


_CASES = "distinguish the cases"
_NOTATIONS: tuple[tuple[Callable[[Term], bool], str], ...] = (
    (lambda part: isinstance(part, Derivative), ""),
    (is_event, "write each probability as a sum over disjoint events"),
    (lambda part: isinstance(part, Conditional), "take out what is known, and use the tower rule"),
    (lambda part: is_fn(part, "floor", "ceil"), "write each number as an integer plus its fractional part"),
    (lambda part: is_fn(part, "conjugate"), "conjugate term by term and factor by factor"),
    (lambda part: isinstance(part, Cases) or is_fn(part, "min", "max"), _CASES),
)
"""The kernel writes these in other terms, whose laws would say nothing to a reader."""


def _by_notation(before: Term, after: Term) -> str:
    sided = set(subterms(before)) ^ set(subterms(after))
    found = next((words for is_it, words in _NOTATIONS if any(map(is_it, sided))), "")
    return for_cases(before, after) if found == _CASES else found


def grounds_of(
    proof: ProofStep | None, premises: Sequence[Premise], before: Term, after: Term, frame: Frame
) -> tuple[str, tuple[str, ...]]:
    """The reason and the citations: the special facts used, else the premises, else the field's laws."""
    if proof is None:
        return ALGEBRA, ()
    names, labels = list(dict.fromkeys(_names(proof))), labels_in(proof)
    present = {part.name for side in (before, after) for part in subterms(side) if isinstance(part, Fn)}
    names = [name for name in names if name not in _ABOUT or not present.isdisjoint(_ABOUT[name])]
    sided = families(before) ^ families(after)
    cited = [
        premise
        for premise in premises
        if premise.label in labels and not premise.implicit
        if not isinstance(premise.statement, Define) or family(premise.statement.name) in sided
    ]
    is_written_out = {type(side) for side in core(before, after)} == {Expect, Big}
    if is_written_out and "mean under a named law" in names:
        names = ["a mean is the sum or the integral against the density of the law"]
    of_limits = [name for name in names if name in _OF_LIMITS]
    limit = for_a_limit(before, after, of_limits != ["rates of growth"]) if of_limits else ""
    reasons = [limit or _special(names) or _of_a_law(before, after)]
    if frame.tolerance:
        reasons.append(f"evaluate; the error is at most ${latex(frame.tolerance)}$")
    elif frame.variables:
        reasons.append(frame.dropping)
    elif frame.relation not in ("=", ""):
        numbered = (
            law
            for premise in cited
            if is_number(premise.label.removeprefix("line "))
            for law in laws_of(premise)
        )
        used = listed(f"${latex(law.statement)}$" for law in numbered if size(law.statement) <= 20)
        is_circular = reasons[0] and ZERO in (before, after)
        reasons += ["" if is_circular else why_bounded(before, after, frame.relation), used and f"use {used}"]
        if not any(reasons):
            reasons.append(UNEXPLAINED_BOUNDS[bool(cited)])
    plain = _by_notation(before, after) or next(
        (words for name, words in _PLAIN.items() if name in names),
        "substitute an instance, and simplify" if cited else ALGEBRA,
    )
    if plain == _PLAIN["cancel an inverse"]:
        plain = for_inverses(before, after)
    return "; ".join(filter(None, reasons)) or plain, tuple(dict.fromkeys(premise.label for premise in cited))
