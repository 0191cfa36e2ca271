r"""The descent lemma.

A step against the gradient lowers an $L$-smooth function, if the step size is at most $1/L$.
"""

from derivations import Derivation
from derivations.catalog.numeric import optimisation

step = Derivation("One step of gradient descent")
step.assume(r"f : \mathbb{R}^n \to \mathbb{R}")
step.assume(r"x \in \mathbb{R}^n")
step.assume(r"f \text{ is } L\text{-smooth}")
step.assume(r"0 < \eta \le \frac{1}{L}")
step.start(r"f(x - \eta \nabla f(x)) - f(x)")
step.at_most(
    r"-\eta \|\nabla f(x)\|^2 + \frac{L}{2} \|\eta \nabla f(x)\|^2",
    "the parabola that smoothness lays above $f$",
)
step.at_most(r"-\frac{\eta}{2} \|\nabla f(x)\|^2", r"$L \eta \le 1$", label="descent")

best = Derivation("The step that the parabola suggests")
best.assume(r"g, d \in \mathbb{R}^n")
best.assume("L > 0")
best.start(r"g^\top d + \frac{L}{2} \|d\|^2")
best.equals(r"\frac{L}{2} \left\|d + \frac{g}{L}\right\|^2 - \frac{1}{2L} \|g\|^2", "complete the square")
best.at_least(r"-\frac{1}{2L} \|g\|^2", "with equality at $d = -g / L$", code=optimisation.sure_change)
