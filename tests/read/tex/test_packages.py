"""The commands of common packages are what an author would have typed without them."""

import pytest

from derivations.read.tex.tokens import tokenize


def texts(latex):
    return [token.text for token in tokenize(latex)]


@pytest.mark.parametrize(
    ("packaged", "plain"),
    [
        (r"\braket{a|H|b}", r"\langle a|H|b \rangle"),
        (r"\braket{a}{b}", r"\langle a|b \rangle"),
        (r"\Braket{A}", r"\langle A \rangle"),
        (r"\ketbra{a}{b}", r"|a\rangle\langle b|"),
        (r"\ket\psi + \ket 0", r"|\psi\rangle + |0\rangle"),
        (r"\SI{1.5e-3}{\kilo\meter\per\second\squared}", r"1.5 \times 10^{-3}\,\mathrm{km}\,\mathrm{s}^{-2}"),
        (r"\qty{3}{m}", r"3\,\mathrm{m}"),
        (r"\si{\per\square\meter}", r"\mathrm{m}^{-2}"),
        (r"\del{a + b}\sbr{c}", "(a + b)[c]"),
        (r"\tcboxmath[colback=white]{a = b}", "a = b"),
        (r"\class{red}{a + b}", "{a + b}"),
        (r"a \footnotetext{As $b = c$.} \postdisplaypenalty=100", "a"),
        (r"\parbox[b]{5pt}{\centering by parts}", r"\text{ by parts}"),
    ],
)
def test_a_command_is_spelt_out(packaged, plain):
    assert texts(packaged) == texts(plain)


@pytest.mark.parametrize(
    ("latex", "unknown"), [(r"\braket{A}", r"\braket"), (r"\del f", r"\del"), (r"\si{\meter\foo}", r"\foo")]
)
def test_what_may_mean_something_else_stays_unknown(latex, unknown):
    assert unknown in texts(latex)
