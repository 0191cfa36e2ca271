"""What the core asks of the theories. Each hook is a decorator, as in `@sign_of("exp")`.

`hooks.kind_of` gives the kinds. Handlers are tried by rank, and unless noted the first answer counts.
Three more stand beside the code that they extend: `scope.lowers`, `domains.defined_where` and
`elaboration.elaborates`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from flint import arb

from derivations.kernel.core.hooks import Trait, TrustedHook
from derivations.kernel.core.polynomials import Exponent, Monomial, Poly
from derivations.kernel.core.scope import Quantifier, Scope
from derivations.terms.nodes import Term

# Products

reduces_power: TrustedHook[Callable[[Scope, Any, Exponent], Poly | None]] = TrustedHook("Power")
"""By kind: a simpler form of a power of an atom. Products of unknowns alone are not looked at."""

reduces_product: TrustedHook[Callable[[Scope, Monomial], Poly | None]] = TrustedHook("Product")
"""Under no kind: a simpler form of a monomial, by a relation between several of its atoms."""

tied = Trait()
"""Atoms that rewrites take apart or put together, so that no premise is solved for them."""

# Signs and integers

sign_of: TrustedHook[Callable[[Scope, Any], int | None]] = TrustedHook("Sign")
"""By kind: the signs that an atom can have. The core takes every scalar atom to be real."""

always_positive = Trait()

sign_of_sum: TrustedHook[Callable[[Scope, Poly], int]] = TrustedHook("Sign of a sum")
"""Under no kind: the signs that a normal form can have, where the core cannot tell. All answers count."""

bounds_of: TrustedHook[Callable[[Scope, Any], Sequence[Poly]]] = TrustedHook("Bound")
"""By kind: normal forms that hold an atom and are never negative. All answers count."""

ball_of: TrustedHook[Callable[[Any], arb | None]] = TrustedHook("Value")
"""By kind: a ball around the value of an atom that holds no unknown."""

integer_valued: TrustedHook[Callable[[Scope, Any], bool | None]] = TrustedHook("Integer")
"""By kind: whether an atom is certainly an integer."""

# Statements

decides: TrustedHook[Callable[[Scope, Any], bool | None]] = TrustedHook("Test")
"""By kind, before the core: whether a statement certainly holds."""

learns: TrustedHook[Callable[[Scope, Quantifier, Any, bool], bool | None]] = TrustedHook("Hypothesis")
"""By kind, before the core: teach a scope a statement, and return True. The flag marks a sum's guard.

`hypotheses.note` keeps a statement for `facts.is_listed`. A property of one term is otherwise forgotten.
"""

entails: TrustedHook[Callable[[Any], Sequence[Term] | None]] = TrustedHook("Consequence")
"""By kind: statements that follow from a hypothesis, and are assumed before it."""

rewriting = Trait()
"""Hypotheses that make rewrite rules, so that they are learnt along with the equations."""

# Functions

slope_of: TrustedHook[Callable[[Term], Term | None]] = TrustedHook("Derivative")
"""By name: the derivative of a function of one scalar, at its argument."""

written_as: TrustedHook[Callable[[Any], Term | None]] = TrustedHook("Notation")
"""By kind: a term that only the kernel makes, in the notation of the readers. Its parts are so already."""

# Matrices, which do not commute. One theory answers these, under no kind.

matrix_atom: TrustedHook[Callable[[Scope, Term], Poly]] = TrustedHook("Matrix atom")
matrix_product: TrustedHook[Callable[[Scope, Sequence[Poly]], list[Poly]]] = TrustedHook("Matrix product")
matrix_equation: TrustedHook[Callable[[Scope, Quantifier, Poly, Poly], None]] = TrustedHook("Matrix premise")
