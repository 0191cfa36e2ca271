"""A seeded book of true derivations, for measuring where no real one is at hand."""

import json
import random
import textwrap
from string import Template

# For each family: premises, and the sides of a chain. `$k` is a number, and the other blanks are letters.
CHAINS = {
    "sums": (
        [r"\bar{$x} := \frac{1}{n} \sum_{i=1}^n ${x}_i"],
        r"\sum_{i=1}^n $k (${x}_i - \bar{$x})^2",
        r"$k \sum_{i=1}^n (${x}_i^2 - 2 ${x}_i \bar{$x} + \bar{$x}^2)",
        r"$k \sum_{i=1}^n ${x}_i^2 - $k n \bar{$x}^2",
    ),
    "products": (
        [r"${y}_i > 0"],
        r"\log \prod_{i=1}^n ${y}_i^{$k} \exp(-$z ${y}_i)",
        r"\sum_{i=1}^n ($k \log ${y}_i - $z ${y}_i)",
        r"$k \sum_{i=1}^n \log ${y}_i - $z \sum_{i=1}^n ${y}_i",
    ),
    "scalars": (
        [],
        r"1 - \frac{$k}{$k + e^{-$z}}",
        r"\frac{e^{-$z}}{$k + e^{-$z}}",
        r"\frac{1}{1 + $k e^{$z}}",
    ),
    "matrices": (
        [r"$A \in \mathbb{R}^{m \times n}", r"$x \in \mathbb{R}^n", r"$y \in \mathbb{R}^m"],
        r"\| $k $y - $A $x \|^2",
        r"($k $y - $A $x)^\top ($k $y - $A $x)",
        r"$k^2 $y^\top $y - 2 \cdot $k $y^\top $A $x + $x^\top $A^\top $A $x",
    ),
    "derivatives": (
        [],
        r"\frac{\partial}{\partial $z} \sum_{i=1}^n (${y}_i - $k $z)^2",
        r"\sum_{i=1}^n -2 \cdot $k (${y}_i - $k $z)",
        r"2 \cdot $k^2 n $z - 2 \cdot $k \sum_{i=1}^n ${y}_i",
    ),
    "expectations": (
        [r"$A, $B \text{ random}"],
        r"\mathrm{Var}($A + $k $B)",
        r"\mathrm{E}[($A + $k $B)^2] - \mathrm{E}[$A + $k $B]^2",
        r"\mathrm{Var}($A) + 2 \cdot $k \mathrm{Cov}($A, $B) + $k^2 \mathrm{Var}($B)",
    ),
    "integrals": (
        [],
        r"\int_0^1 ($k t^2 + $z) \, dt",
        r"$k \int_0^1 t^2 \, dt + $z",
        r"\frac{$k}{3} + $z",
    ),
}


def chain(family, rng):
    """The premises and sides of a chain. A letter has the same kind wherever it is used on a page."""
    vectors = family == "matrices"
    x, y = rng.sample("uvw" if vectors else "abcxy", 2)
    capital, other = rng.sample("ABM" if vectors else "XYZ", 2)
    letters = {"x": x, "y": y, "z": rng.choice("rsz"), "A": capital, "B": other, "k": rng.randint(2, 99)}
    premises, *sides = CHAINS[family]
    return [[Template(text).substitute(letters) for text in texts] for texts in (premises, sides)]


def _section(suffix, premises, sides):
    rows = sides[0] + " " + " \\\\\n".join(f"&= {side}" for side in sides[1:])
    if suffix == ".rst":
        given = "".join(f"Let :math:`{premise}`. " for premise in premises)
        return f"{given}We have\n\n.. math::\n\n{textwrap.indent(rows, '   ')}\n"
    given = "".join(f"Let ${premise}$. " for premise in premises)
    if suffix == ".tex":
        return f"{given}We have\n\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"
    return f"{given}We have\n\n$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$\n"


def write_book(folder, pages, sections=7, suffix=".md"):
    folder.mkdir(parents=True)
    rng, families = random.Random(0), list(CHAINS)
    for number in range(pages):
        texts = [_section(suffix, *chain(families[at % len(families)], rng)) for at in range(sections)]
        cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in texts]
        notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
        text = notebook if suffix == ".ipynb" else "\n".join(texts)
        (folder / f"page{number}{suffix}").write_text(text, encoding="utf-8")
    return folder


def write_comments(folder, count):
    """A page whose `assume:` comments all share one letter, each with a step that needs it."""
    folder.mkdir(parents=True)
    sections = (
        f"## Part {k}\n\n<!-- assume: y_{{{k}}} > x + {k} -->\n\n$$ 2 y_{{{k}}} > 2 x + {k} $$\n"
        for k in range(1, count + 1)
    )
    (folder / "page.md").write_text("\n".join(sections), encoding="utf-8")
    return folder
