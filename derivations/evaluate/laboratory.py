"""A claim's premises, compiled and ready to yield points."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flint import ctx

from derivations.evaluate.closures.binders import BINDERS
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.closures.operations import OPERATIONS
from derivations.evaluate.closures.statements import STATEMENTS
from derivations.evaluate.points.functions import plan_analysis
from derivations.evaluate.points.point import Point
from derivations.evaluate.points.recipes import write_rules
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.solver import Solver
from derivations.evaluate.trials import Planner
from derivations.terms.claim import Premise
from derivations.terms.nodes import Term

PRECISION, HIGH_PRECISION = 192, 4_096
_EXTENSIONS = {**OPERATIONS, **BINDERS, **STATEMENTS}
# Arb's precision is one setting for the whole process.
_lock = threading.RLock()


@contextmanager
def precision(bits: int = PRECISION) -> Iterator[None]:
    with _lock, ctx.workprec(bits):
        yield


class Laboratory:
    def __init__(self, terms: Sequence[Term], premises: Sequence[Premise], tame: bool = False) -> None:
        self.survey, self.point = Survey(terms, premises), Point()
        write_rules(self.survey)
        massed = plan_analysis(self.survey) if self.survey.analytic else set()
        self.compiler = Compiler(self.survey, self.point, _EXTENSIONS)
        self.compiler.massed = massed
        self.solver = Solver(self.compiler)
        self.planner = Planner(self.survey, tame)
