"""Reading LaTeX into terms, beside SymPy's ANTLR parser."""

import statistics

from timing import best_of, compare

from derivations.read.claims import read_claim

FORMULAS = [
    r"\sum_{k=1}^n w_k x_k - \theta = \sum_{k=0}^n w_k x_k",
    r"\sum_{k=0}^{m-1} q^k = \frac{1 - q^m}{1 - q}",
    r"\frac{d}{dt} \tanh(t) = 1 - (\tanh t)^2",
    r"\int_0^1 x^n \ln x \, dx = -\frac{1}{(n + 1)^2}",
    r"\lim_{n \to \infty} \left( 1 + \frac{x}{n} \right)^n = e^x",
    r"\binom{n}{k-1} + \binom{n}{k} = \binom{n+1}{k}",
    r"(1 - \beta) \sum_{i=1}^{t} \beta^{t-i} = 1 - \beta^t",
    r"\log \sum_{k=1}^{n} e^{x_k} = m + \log \sum_{k=1}^{n} e^{x_k - m}",
    r"\frac{\exp(z_i - c)}{\sum_{j=1}^K \exp(z_j - c)} = \frac{\exp(z_i)}{\sum_{j=1}^K \exp(z_j)}",
    r"-\frac{1}{2} a x^2 + b x = -\frac{a}{2} \left( x - \frac{b}{a} \right)^2 + \frac{b^2}{2a}",
    r"\sum_{i=1}^{n} \sum_{j=1}^{i} a_{ij} = \sum_{j=1}^{n} \sum_{i=j}^{n} a_{ij}",
    r"\prod_{i=1}^n \lambda e^{-\lambda t_i} = \lambda^n e^{-n \lambda \bar{t}}",
    r"\sqrt{\sum_{i=1}^n (c x_i)^2} = c \sqrt{\sum_{i=1}^n x_i^2}",
    r"\frac{\Gamma(a + b)}{\Gamma(a) \Gamma(b)} \int_0^1 t^{a} (1 - t)^{b - 1} \, dt = \frac{a}{a + b}",
    r"\sum_{k=1}^m a_k \ln(a_k) - \sum_{k=1}^m a_k \ln(b_k) = \sum_{k=1}^m a_k \ln \frac{a_k}{b_k}",
]


def figures(formulas=FORMULAS):
    """The median seconds for a formula: to a claim with all its conventions here, and to a tree in SymPy."""
    from sympy.parsing.latex import parse_latex

    return {
        name: statistics.median(best_of(lambda read=read, text=text: read(text), 5) for text in formulas)
        for name, read in (("derivations", read_claim), ("sympy", parse_latex))
    }


if __name__ == "__main__":
    seconds = figures()
    compare("read a formula (median)", seconds["derivations"], "SymPy's parse_latex", seconds["sympy"], 10)
