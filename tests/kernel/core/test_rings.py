"""No claim makes FLINT run out of memory, which would end the process."""

import subprocess
import sys

import pytest

from derivations.kernel.core import rings
from derivations.kernel.core.polynomials import formal_product, plus, single
from derivations.kernel.core.record import Meter
from derivations.terms.nodes import Sym

UNDER_A_CAP = """
import resource, sys
from derivations.proving import prove
from derivations.read.claims import read_claim

claim = read_claim(sys.stdin.read(), [])
with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
print(prove(claim, work=60_000).verdict)
"""


def _sum(pattern, count):
    return " + ".join(pattern % n for n in range(count))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    "claim",
    [
        rf"\log({_sum('x_{%d}^2', 2000)}) = 0",
        rf"\frac{{{_sum('x_{%d}^{24}', 30)}}}{{{_sum('x_{%d}', 30)}}} = 1",
        "(x + 2^{99999})^{400} = 0",
    ],
    ids=["many unknowns", "a long remainder", "long coefficients"],
)
def test_a_huge_claim_is_open(claim):
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP], input=claim, capture_output=True, text=True)
    assert (run.returncode, run.stdout.strip()) == (0, "open")


def test_a_quotient_is_exact_or_none():
    x, y, z = (single(Sym(name)) for name in "xyz")
    product = formal_product(plus(x, y), plus(x, z))
    assert rings.quotient(Meter(100), product, plus(x, y)) == plus(x, z)
    assert rings.quotient(Meter(100), product, formal_product(plus(x, y), plus(y, z))) is None
