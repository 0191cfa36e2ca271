"""One line of a derivation: what was written, and what checking it found."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from derivations.api import needed, verify_reading
from derivations.decision import Decision, Verdict
from derivations.errors import DerivationsError, LatexError, LemmaError, UnsupportedError
from derivations.lemmas.lemma import Citable, Lemma
from derivations.read import inputs
from derivations.result import Result
from derivations.terms.claim import Claim, Picks
from derivations.terms.printing import latex

if TYPE_CHECKING:
    from derivations.arrays.comparison import Comparison

RELATIONS = {"=": "=", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}


@dataclass(frozen=True, eq=False)
class Twin:
    """Code that claims to compute a formula."""

    function: Callable[..., Any]
    formula: Any
    assume: tuple[Any, ...]

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return f"{module}.{name}" if (module := getattr(self.function, "__module__", None)) else name

    @property
    def source(self) -> str:
        try:
            return textwrap.dedent(inspect.getsource(self.function))
        except (OSError, TypeError):
            return f"# {self.name} has no Python source\n"

    @cached_property
    def comparison(self) -> "Comparison":
        from derivations.arrays.comparison import Comparison
        from derivations.arrays.implements import compare

        try:
            return compare(self.function, self.formula, self.assume)
        except DerivationsError as error:
            return Comparison(message=f"{self.name} cannot be compared with its formula: {error}")


@dataclass(frozen=True, eq=False)
class Citation:
    """A `source` as the lemma `name`. It stands for its `parts`: a derivation for the steps that it had."""

    name: str
    source: Citable
    parts: tuple[Citable, ...]

    @property
    def statement(self) -> str:
        """As LaTeX, or the empty string for a whole derivation."""
        if isinstance(self.source, Result):
            return latex(self.source.claim.statement) if self.source.claim else ""
        return self.source.statement if isinstance(self.source, Line) else ""

    def as_lemmas(self) -> tuple[Lemma, ...]:
        if not self.parts:
            raise LemmaError(f"{self.name} cannot serve as a lemma: it has no steps")
        return tuple(replace(lemma, name=self.name) for part in self.parts for lemma in part.as_lemmas())


@dataclass(frozen=True, eq=False)
class Line:
    """`kind` is `premise`, `definition`, `lemma`, `start`, `step` or `claim`.

    A step says that `previous` stands in the relation `op` to `formula`. It may rest on the lines in `given`,
    and on `local` premises of its own, and on the lemmas that it `cites`. `before` is the line that ends in
    `previous`. The `formula` of a lemma is its `Citation`.
    """

    kind: str
    id: str
    formula: Any
    path: str
    lineno: int
    given: tuple["Line", ...]
    why: str = ""
    label: str | None = None
    code: Callable[..., Any] | None = None
    local: tuple[Any, ...] = ()
    test_only: bool = False
    erratum: bool = False
    previous: Any = None
    op: str = ""
    before: "Line | None" = None
    cites: tuple[Citation, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}: {self.statement}>"

    @cached_property
    def left(self) -> str:
        return inputs.as_latex(self.previous) if self.op else ""

    @property
    def relation(self) -> str:
        return RELATIONS.get(self.op, "")

    @cached_property
    def right(self) -> str:
        return self.formula.statement if self.kind == "lemma" else inputs.as_latex(self.formula)

    @property
    def latex(self) -> str:
        return f"{self.relation} {self.right}".lstrip()

    @property
    def statement(self) -> str:
        return f"{self.left} {self.latex}".lstrip()

    @property
    def name(self) -> str:
        """How a result names this line among the premises that it uses."""
        return self.formula.name if self.kind == "lemma" else self.label or self.right

    @property
    def assumed(self) -> tuple[str, ...]:
        return tuple(map(inputs.as_latex, self.local))

    @property
    def premises(self) -> tuple[Any, ...]:
        return *(line.formula for line in self.given), *self.local

    @property
    def is_checked(self) -> bool:
        return self.kind in ("step", "claim")

    def read(self, picks: Picks | None = None) -> Claim:
        """The step or claim, with each premise under the name of its line."""
        try:
            if self.op:
                claim = inputs.read_step(self.previous, self.op, self.formula, self.premises, picks)
            else:
                claim = inputs.read_claim(self.formula, self.premises, picks)
        except (LatexError, TypeError) as error:
            # One malformed line must not keep the others from being checked.
            raise UnsupportedError(str(error)) from error
        names = {line.right: line.name for line in self.given}
        premises = (replace(each, label=names.get(each.label.strip(), each.label)) for each in claim.premises)
        return replace(claim, premises=tuple(premises))

    @cached_property
    def result(self) -> Result | None:
        """One chain has one reading, so an ambiguous step is read as the steps before it had to be."""
        if not self.is_checked:
            return None
        try:
            lemmas = tuple(lemma for citation in self.cites for lemma in citation.as_lemmas())
        except LemmaError as error:
            return Result(None, Decision(Verdict.OPEN, str(error).replace("\n", " ")))
        result = verify_reading(self.read, lemmas=lemmas)
        if not (result.claim and result.claim.choices):
            return result
        fixed: dict[str, str] = {}
        for line in reversed(list(self.earlier())):
            fixed |= needed(line.result) if line.result else {}
        return verify_reading(self.read, fixed, lemmas) if fixed else result

    def as_lemmas(self) -> tuple[Lemma, ...]:
        """This step as a lemma, which goes by its label or else by its statement."""
        if self.erratum or self.test_only:
            fault = "it is an erratum" if self.erratum else "it is test-only"
        elif self.result is None:
            fault = f"it is a {self.kind}, and no step"
        elif not self.result:
            fault = f"it is {self.result.verdict}, and not proved"
        else:
            return tuple(replace(each, name=self.label or self.statement) for each in self.result.as_lemmas())
        raise LemmaError(f"{self.id} ({self.path}:{self.lineno}) cannot serve as a lemma: {fault}")

    def earlier(self) -> Iterator["Line"]:
        line = self.before
        while line:
            yield line
            line = line.before

    @property
    def outright(self) -> bool:
        return self.result is not None and self.result.outright

    @cached_property
    def twin(self) -> Twin | None:
        return self.code and Twin(self.code, self.formula, self.premises)

    @cached_property
    def failure(self) -> str:
        """Why this line is not as it must be, or the empty string."""
        problems = []
        if self.erratum:
            wanted, demand = {Verdict.REFUTED}, "an erratum must be refuted"
        elif self.test_only:
            wanted, demand = {Verdict.PROVED, Verdict.TESTED}, "a test-only step must be tested or proved"
        else:
            wanted, demand = {Verdict.PROVED}, "a step must be proved"
        if self.result is not None and self.result.verdict not in wanted:
            problems.append(f"{demand}\n{self.result}")
        if self.twin and not self.twin.comparison.passed:
            problems.append(str(self.twin.comparison))
        return "\n".join(map(self._placed, problems))

    @property
    def strict_failure(self) -> str:
        """As `failure`, where a step that carries no mark must also be proved outright."""
        if self.failure or self.outright or self.test_only or not self.result:
            return self.failure
        return self._placed(f"a step must be proved outright\n{self.result}")

    def _placed(self, problem: str) -> str:
        return f"{self.path}:{self.lineno}: {self.id}: {problem}"

    @property
    def passed(self) -> bool:
        return not self.failure
