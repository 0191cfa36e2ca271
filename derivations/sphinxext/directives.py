"""The directives that put derivations on a page."""

import inspect
import sys
import sysconfig
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from derivations.errors import DerivationsError
from derivations.runner.calculations import Calculations
from derivations.scripts.derivation import Derivation, derivations_in, load
from derivations.sphinxext.elements import badge, box, paragraph
from derivations.sphinxext.inline import read_derivation
from derivations.sphinxext.scripts import decisions_in, render_chapter, render_derivation
from derivations.sphinxext.sheet import Sheet


class DerivationDirective(SphinxDirective):
    """With content, the argument is a title. Without, it names a script or a module, then `:variable`."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[OptionSpec] = {"name": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        sheet = Sheet(self.state.document, self.lineno)
        try:
            found = self._derivations(self.arguments[0] if self.arguments else "")
        except DerivationsError as error:
            sheet.reject(str(error))
            return [box("derivation", box("line open", paragraph("verdict", badge("open"), " ", str(error))))]
        if self.config.derivations_calculations:
            sheet.calculations = Calculations(decisions_in(found.values()))
        name = self.options.get("name", "")
        rendered = []
        for variable, derivation in found.items():
            label = f"{name}-{variable}" if name and len(found) > 1 else name
            rendered += render_derivation(sheet, derivation, label)
        return rendered

    def _derivations(self, argument: str) -> dict[str, Derivation]:
        if any(self.content):
            derivation = read_derivation(argument, list(self.content))
            path = str(self.env.doc2path(self.env.docname))
            derivation.entries = [replace(line, path=path, lineno=self.lineno) for line in derivation.lines]
            return {"": derivation}
        source, _, variable = argument.partition(":")
        found = self._script(source) if source.endswith(".py") else _module(source)
        watch_code(self.env, list(found.values()))
        if variable and variable not in found:
            raise DerivationsError(
                f"{source} has no Derivation named {variable!r}; it has {', '.join(found)}"
            )
        return {variable: found[variable]} if variable else found

    def _script(self, source: str) -> dict[str, Derivation]:
        _, path = self.env.relfn2path(source)
        self.env.note_dependency(path)
        return load(Path(path))


def _module(name: str) -> dict[str, Derivation]:
    if not all(part.isidentifier() for part in name.split(".")):
        raise DerivationsError("name a script or a module, or write the derivation after a blank line")
    try:
        found = derivations_in(vars(import_module(name)))
    except Exception as error:  # The author's module runs here, so anything may go wrong.
        raise DerivationsError(f"{name} cannot be imported: {error!r}") from error
    if not found:
        raise DerivationsError(f"{name} has no Derivation")
    return found


class CatalogDirective(SphinxDirective):
    """The built-in catalog, with a section for each chapter."""

    def run(self) -> list[nodes.Node]:
        from derivations.catalog import chapters

        sheet = Sheet(self.state.document, self.lineno)
        if self.config.derivations_calculations:
            shown = (derivation for each in chapters() for derivation in each.derivations)
            sheet.calculations = Calculations(decisions_in(shown))
        sections = [render_chapter(sheet, each.title, each.about, each.derivations) for each in chapters()]
        watch_code(self.env, [])
        return list(sections)


def watch_code(env: BuildEnvironment, derivations: list[Derivation]) -> None:
    """Read the document again when a twin changes, or any loaded module that is not an installed library."""
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    modules = [module for module in list(sys.modules.values()) if inspect.ismodule(module)]
    files = {vars(module).get("__file__") for module in modules}
    files |= {line.path for derivation in derivations for line in derivation.lines}
    for file in files:
        if file and not file.startswith(installed) and Path(file).is_file():
            env.note_dependency(str(Path(file).resolve()))
