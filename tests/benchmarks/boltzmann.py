"""The proof that the energy (17) equals (19) for all n, against SymPy's expansion for one n and one i."""

import statistics
import time

import sympy
from sympy.core.cache import clear_cache

from derivations import verify
from derivations.catalog import boltzmann


def _seconds(call):
    start = time.process_time()
    if not call():
        raise AssertionError("the two forms of the energy came out different")
    return time.process_time() - start


def _expanded(n, i):
    """The premises go in as a table of substitutions, which is the cheapest way that SymPy has."""
    s, x, j, k = boltzmann.s, boltzmann.x, boltzmann.j, boltzmann.k

    def others(term, index):
        return sympy.Sum(term, (index, 1, i - 1)) + sympy.Sum(term, (index, i + 1, n))

    pair = s[k, j] * x[k] * x[j]
    whole = -sympy.Sum(pair, (j, 1, n), (k, 1, n)) / 2
    split = -others(others(pair, j), k) / 2 - others(s[i, j] * x[i] * x[j], j)
    premises = {s[row, i]: s[i, row] for row in range(1, n + 1)} | {s[i, i]: 0}
    return sympy.expand((whole - split).doit()).xreplace(premises) == 0


def against_expansion(n=40, repeats=7):
    """Median CPU seconds of `verify`, with its reading and cross-check, and of `doit` and `expand`."""
    first, last = boltzmann.energy["17"], boltzmann.energy["19"]
    ours, theirs = [], []
    for repeat in range(repeats):
        # New names each time, so that nothing kept from an earlier proof can help.
        renamed = {
            base: sympy.IndexedBase(base.name + "'" * (repeat + 1)) for base in (boltzmann.s, boltzmann.x)
        }
        claim = sympy.Eq(first.formula, last.formula, evaluate=False).xreplace(renamed)
        premises = [premise.xreplace(renamed) for premise in last.premises]
        ours.append(_seconds(lambda claim=claim, premises=premises: verify(claim, assume=premises)))
        clear_cache()
        theirs.append(_seconds(lambda: _expanded(n, n // 2)))
    figures = {"verify": statistics.median(ours), "sympy": statistics.median(theirs)}
    return figures | {"speed-up": figures["sympy"] / figures["verify"]}


if __name__ == "__main__":
    row = against_expansion()
    print(
        f"verify, (17) = (19) for all n: {row['verify'] * 1e3:.1f} ms, "
        f"{row['speed-up']:.0f}× as fast as SymPy at n = 40 ({row['sympy']:.2f} s)"
    )
