"""A claim's premises, compiled and ready to yield points."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flint import ctx

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.models.planner import Planner
from derivations.evaluate.models.solver import Solver
from derivations.evaluate.points.functions import plan_analysis
from derivations.evaluate.points.point import Point
from derivations.evaluate.points.rules import write_rules
from derivations.evaluate.points.survey import Survey
from derivations.loading import load_folder
from derivations.terms.claim import Premise
from derivations.terms.nodes import Term

PRECISION, HIGH_PRECISION = 192, 4_096
# Arb's precision is one setting for the whole process.
_lock = threading.RLock()
load_folder("derivations.evaluate.theories")


@contextmanager
def precision(bits: int = PRECISION) -> Iterator[None]:
    with _lock, ctx.workprec(bits):
        yield


class Laboratory:
    def __init__(self, terms: Sequence[Term], premises: Sequence[Premise], tame: bool = False) -> None:
        self.survey, self.point = Survey(terms, premises), Point()
        write_rules(self.survey)
        for plan in hooks.plans.all():
            plan(self.survey)
        if self.survey.analytic:
            plan_analysis(self.survey)
        self.compiler = Compiler(self.survey, self.point)
        self.solver = Solver(self.compiler)
        self.planner = Planner(self.survey, tame)
