"""What came of running a function against its formula. Plain data, which every report renders."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """`call` is Python: the smallest failing case or, if all agreed, a small one. `got` is what it returned.

    `error` is the largest error, relative to the size of the result. `message` is empty if all cases agreed.
    """

    cases: int = 0
    error: float = 0.0
    sizes: str = ""
    call: str = ""
    got: str = ""
    expected: str = ""
    message: str = ""
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.message

    def __str__(self) -> str:
        if self.passed:
            sizes = f" with {self.sizes}" if self.sizes else ""
            return f"agrees on {self.cases} inputs{sizes}; the largest relative error is {self.error:.1e}"
        case = [self.call, f"gives    {self.got}", f"expected {self.expected}"] if self.call else []
        return "\n    ".join([self.message, *case, *(f"note: {note}" for note in self.notes)])
