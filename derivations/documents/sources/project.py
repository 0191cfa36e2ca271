"""What all the pages of a project share."""

from dataclasses import dataclass
from pathlib import Path

from derivations.read.tex.macro_syntax import definitions_in


@dataclass(frozen=True)
class Project:
    """`root` is the top folder, if one is marked. `macros` holds texts in LaTeX, and `assume` premises."""

    root: Path | None = None
    macros: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()

    def definitions(self) -> list[str]:
        return [definition.source for text in self.macros for definition in definitions_in(text)]
