"""The hook for rules that change or evaluate a sum or an integral."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.kernel.core.hooks import TrustedHook
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope

if TYPE_CHECKING:
    from derivations.kernel.theories.sums.totals import Total

reduces_total: TrustedHook[Callable[[Scope, Total], Poly | None]] = TrustedHook("Total")
"""Under no kind: the normal form of one summed monomial. If all decline, it becomes an atom."""
