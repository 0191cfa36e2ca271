"""What all the pages of a project share."""

from dataclasses import dataclass
from pathlib import Path

from derivations.documents.sources.limits import MAX_FOLDERS_UP
from derivations.read.tex.macro_syntax import definitions_in


@dataclass(frozen=True)
class Project:
    """`root` is the top folder, if one is marked. `macros` holds texts in LaTeX, and `assume` premises."""

    root: Path | None = None
    macros: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()

    def folders_above(self, folder: Path) -> list[Path]:
        """`folder` and those above it, up to the root, or a few if there is none."""
        folders = [folder, *folder.parents]
        if self.root is None:
            return folders[: MAX_FOLDERS_UP + 1]
        return [above for above in folders if above.is_relative_to(self.root)]

    def definitions(self) -> list[str]:
        return [definition.source for text in self.macros for definition in definitions_in(text)]
