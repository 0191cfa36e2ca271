"""The Cauchy product of two series."""

from derivations.kernel.proof.goals import require
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.terms.build import INFINITY, TRUE, ZERO, add, all_of, is_integer, mul, sub, summed
from derivations.terms.nodes import Big, ForAll, Num, Range, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, fresh, substitute


def is_plain_series(term: Term) -> bool:
    match term:
        case Big("sum", _, Range(Num(low), high), where):
            return low.denominator == 1 and high is INFINITY and where is TRUE
    return False


def _term(series: Big, place: Term) -> Term:
    assert isinstance(series.domain, Range)
    return substitute(series.body, {series.var: add(series.domain.low, place)})


@trusted_lemma("Cauchy product")
def _cauchy_product(first: Big, second: Big, product: Big) -> Statement:
    """Σ a_i · Σ b_j = Σ c_n for c_n = Σ a_k b_{n-k}, if all three converge. This is Abel's theorem."""
    require(all(map(is_plain_series, (first, second, product))), "no series")
    whole = sub(mul(first, second), product)
    n, k = (fresh(Sym(letter), free_symbols(whole)) for letter in "nk")
    diagonal = summed(k, ZERO, n, mul(_term(first, k), _term(second, sub(n, k))))
    each = ForAll((n,), all_of(is_integer(n), Rel(">=", n, ZERO)), Rel("=", _term(product, n), diagonal))
    return [each], "=", whole
