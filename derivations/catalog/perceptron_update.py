r"""The perceptron update.

After a mistake on the input $x$ with the label $y$, the perceptron adds $\eta y x$ to its weights. The margin
on that input improves, and the weights grow only slowly.
"""

from sympy import Contains, Expr, FiniteSet, IndexedBase, Sum, symbols

from derivations import Derivation
from derivations.catalog.numeric import perceptron

x, w, new = map(IndexedBase, ["x", "w", "w^+"])
k, n = symbols("k n", integer=True)
y, eta = symbols("y eta")


def dot(first: IndexedBase, second: IndexedBase) -> Expr:
    return Sum(first[k] * second[k], (k, 1, n))


update = Derivation("One update")
update.assume(Contains(y, FiniteSet(-1, 1), evaluate=False), eta > 0)
update.define(new[k], w[k] + eta * y * x[k], "the new weights", code=perceptron.update)

update.start(y * dot(new, x), "the new margin")
update.equals(y * dot(w, x) + eta * dot(x, x), "$y^2 = 1$", code=perceptron.updated_margin)
update.at_least(y * dot(w, x), "a sum of squares is not negative", label="margin")

update.assume(y * dot(w, x) <= 0, label="mistake")
update.start(dot(new, new), "the new squared length")
update.equals(dot(w, w) + 2 * eta * y * dot(w, x) + eta**2 * dot(x, x), "multiply out")
update.at_most(dot(w, w) + eta**2 * dot(x, x), "the middle term is not positive", label="growth")
