"""One LaTeX file."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import ClassVar

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.format import Format
from derivations.documents.sources.scanner import DISPLAYS, OUTER_DISPLAYS, STRUCK, Scanner
from derivations.read.tex.macro_syntax import DEFINITION, Definition, definitions_in
from derivations.read.tex.overlays import SLIDES
from derivations.read.tex.packages import LOADED

_OPENS = re.compile(rf"\\begin\s*+\{{({OUTER_DISPLAYS})\}}|(?<!\\)\\\[|\\({OUTER_DISPLAYS})(?![A-Za-z])")
_CLOSES = re.compile(rf"\\end\s*+\{{{OUTER_DISPLAYS}\}}|\\\]|\\end{OUTER_DISPLAYS}")
# The only way to spell the command of a starred environment.
_SPELT_OUT = re.compile(r"\\csname\s++([A-Za-z]++)\*?\s*+\\endcsname")
# All that the body of a command may have beside its argument, for that argument to be the whole display.
_FRAME = re.compile(r"\\(?:begin|end|label)\s*+\{[^{}]*+\}|\\[\[\]]|\\nonumber|[\s.,]")
_OPTIONAL = re.compile(r"\s*+(\[[^\]\n]{0,200}\])")
_INCLUDE = (
    r"\\(?:input|include|subfile(?:include)?|(?:sub)?(?:import|inputfrom|includefrom)\*?\{[^{}\n]*+\}"
    r"|InputIfFileExists|usepackage|RequirePackage|documentclass|LoadClass)\s*+(?:\[[^\[\]]*+\]\s*+)?"
    r"\{(?:[^{}]|\{[^{}]*+\})*+\}|\\input(?: *+\\[A-Za-z@]++| ++[\w./-])[\w./-]*+"
)
# A pair of # sets off code, in which `j%n` starts no comment.
_REMAINDER = r"(?<=[\w)\]])%(?=[\w(][\w.()\[\]+*/-]{0,40}#(?!\d))"
_BRANCHING = r"\\(?:if(?!f\b|thenelse)[A-Za-z@]*+|fi|else)(?![A-Za-z])"
_VERBATIM = r"(?:[BL]?[Vv]erbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture|pycode|Sinput)\*?"
_PATH_DEPTH, _PATH_LENGTH = 8, 500


@dataclass
class Scope:
    """What the files of one book share as they are read in order.

    `displays` and `closers` are the author's own names for the start and the end of a display. `premises` are
    those of the preamble, which hold in every chapter. `flags` are the switches that `\\newif` has made.
    """

    macros: list[str]
    premises: list[str]
    latest: dict[str, Definition] = field(default_factory=dict)
    displays: dict[str, Definition] = field(default_factory=dict)
    closers: dict[str, None] = field(default_factory=dict)
    flags: dict[str, bool] = field(default_factory=dict)
    in_preamble: bool = False

    def copy(self) -> "Scope":
        return Scope(**{name: copy(value) for name, value in vars(self).items()})

    def expanded(self, path: str) -> str:
        r"""A path such as `\partpath/intro`, with the macros in it replaced."""

        def body(call: re.Match[str]) -> str:
            return self.latest[call[1]].body if call[1] in self.latest else call[0]

        for _ in range(_PATH_DEPTH):
            path = re.sub(r"(\\[A-Za-z@]++) *+(?:\{\})?", body, path[:_PATH_LENGTH])
        return re.sub('[{}"]', "", path).strip()


# Reads the file that a command names, and returns why it could not, if there is cause to say so.
Include = Callable[[str, str], str | None]


class LatexScanner(Scanner):
    STARTS = r"$\\%"
    TOKENS: ClassVar[dict[str, str]] = {
        "comment": rf"(?!{_REMAINDER})%.*",
        "definition": DEFINITION,
        "environment": rf"\\begin\s*+\{{(?:{DISPLAYS}|math)\}}",
        "verbatim": rf"\\begin\s*+\{{{_VERBATIM}\}}",
        "begin": r"\\begin\s*+\{[\w*]++\}|\\begingroup",
        "end": r"\\end\s*+\{[\w*]++\}|\\endgroup|\\endinput",
        "verb": r"\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w++\}|url|href)[^A-Za-z\s]",
        "false": r"\\iffalse(?![A-Za-z])",
        "include": _INCLUDE,
        "flag": r"\\newif\s*+\\if[A-Za-z@]++",
        "struck": STRUCK,
        "overlay": rf"\\(?:item|only|onslide|uncover|visible|alert|alt|action){SLIDES}",
        "bracket": r"\\\[",
        "parenthesis": r"\\\(",
        "dollars": r"\$\$",
        "dollar": r"\$",
        "command": r"\\[A-Za-z@]++",
        "skip": r"\\.",
    }
    NOISE = rf"(?P<definition>{DEFINITION})|\\.|(?P<remainder>{_REMAINDER})|(?P<comment>%.*)"
    REPLACEMENTS: ClassVar[dict[str, str]] = {"remainder": r" \bmod "}

    def __init__(self, draft: Draft, scope: Scope | None = None, include: Include = lambda *_: None) -> None:
        super().__init__(draft)
        self.scope, self.include = scope or Scope(draft.macros, []), include
        self._shadowed: list[list[Definition]] = []
        self._untaken = range(0)

    def find(self, pattern: str, at: int) -> re.Match[str] | None:
        """A delimiter inside a comment is none."""
        since = at
        while (found := super().find(pattern, at)) and found[0].startswith(("\\", "$")):
            line = self.text[
                max(self.draft.line_start(found.start()), since, found.start() - 500) : found.start()
            ]
            if not re.search(rf"(?<!\\)(?!{_REMAINDER})%", line):
                break
            at = found.end()
        self._found[pattern] = since, found
        return found

    def on_comment(self, token: re.Match[str]) -> None:
        known = len(self.draft.assumptions)
        super().on_comment(token)
        if self.scope.in_preamble:
            self.scope.premises += [assumption.latex for assumption in self.draft.assumptions[known:]]

    def define(self, definition: Definition) -> None:
        scope, name = self.scope, definition.name
        if name in scope.latest and (
            definition.start in self._untaken or definition.keyword == "providecommand"
        ):
            return
        opens, closes = (pattern.search(_plain_body(definition)) for pattern in (_OPENS, _CLOSES))
        if opens and (not closes or definition.arity):
            scope.displays[name] = definition
        elif closes and not opens:
            scope.closers[name] = None
        else:
            scope.displays.pop(name, None)
            if self._shadowed and name in scope.latest and definition.keyword not in ("gdef", "xdef"):
                self._shadowed[-1].append(scope.latest[name])
            scope.latest[name] = definition
            super().define(definition)

    def on_begin(self, token: re.Match[str]) -> int | None:
        name = token[0].partition("{")[2].rstrip("}")
        if name in self.scope.displays:
            closer = self.closer(re.escape(token[0]), rf"\\end\s*+\{{{re.escape(name)}\}}", token.end())
            return self.display(*token.span(), closer, _environment(self.scope.displays[name]))
        if name == "document":
            self.scope.in_preamble = False
        else:
            self._shadowed.append([])
        return None

    def on_end(self, token: re.Match[str]) -> int | None:
        if token[0].endswith(("{document}", "endinput")) and self.starts_line(token.start()):
            self.draft.hide(token.start(), self.end)
            return self.end
        # A definition lasts to the end of its environment.
        for definition in reversed(self._shadowed.pop() if self._shadowed else []):
            self.scope.latest[definition.name] = definition
            self.draft.define(definition)
        return None

    def on_command(self, token: re.Match[str]) -> int | None:
        r"""The author's own display: `\be ... \ee`, `\eq{...}`, or `\ba ... \ea` from `\def\ba#1\ea`."""
        definition = self.scope.displays.get(token[0])
        if definition is None:
            self.other_command(token)
            return None
        start, environment = token.start(), _environment(definition)
        if (delimiter := definition.parameters.partition("#1")[2]).startswith("\\"):
            return self.display(*token.span(), self.find(_any_command([delimiter]), token.end()), environment)
        arguments, at = self.arguments(definition, token.end())
        label = re.search(r"\\label\s*+\{([^{}#]*+)(#\d)\}", definition.body)
        name = label[1] + self.text[slice(*arguments.get(label[2], (0, 0)))] if label else ""
        if not _CLOSES.search(definition.body):
            closer = self.find(f"{_any_command(self.scope.closers)}|{_CLOSES.pattern}", at)
            return self.display(start, at, closer, environment, name)
        if content := arguments.get(_FRAME.sub("", definition.body)):
            return self.formula((start, at), content, display=True, environment=environment, label=name)
        self.draft.omit(f"the display that `{token[0]}` makes is not read", start)
        return at

    def other_command(self, token: re.Match[str]) -> None:
        """A switch that is set or tested, or the author's own way to include a file."""
        flags, name = self.scope.flags, token[0][1:]
        if name.startswith("if") and name[2:] in flags and token.start() >= self._untaken.stop:
            # The other branch is still checked, as solutions are, but it redefines nothing.
            middle = self.branch_end(token.end())
            if not flags[name[2:]]:
                self._untaken = range(token.end(), middle)
            elif self.text.endswith(r"\else", 0, middle):
                self._untaken = range(middle, self.branch_end(middle))
        elif (flag := re.sub("(?:true|false)$", "", name)) in flags and flag != name:
            flags[flag] = flags[flag] if token.start() in self._untaken else name.endswith("true")
        elif (definition := self.scope.latest.get(token[0])) and r"\in" in definition.body:
            arguments, _ = self.arguments(definition, token.end())
            for found in re.findall(_INCLUDE, definition.body):
                filled = re.sub(r"#\d", lambda slot: self.text[slice(*arguments.get(slot[0], (0, 0)))], found)
                self.take_in(filled)

    def on_flag(self, token: re.Match[str]) -> None:
        self.scope.flags[token[0].partition(r"\if")[2]] = False

    def arguments(self, definition: Definition, at: int) -> tuple[dict[str, tuple[int, int]], int]:
        """Where the arguments of a call stand, without their brackets, and where the call ends."""
        arguments = {}
        for number in range(1, definition.arity + 1):
            if number == 1 and definition.parameters.count("[") == 2:
                option = _OPTIONAL.match(self.text, at)
                extent = option.span(1) if option else None
            else:
                extent = self.draft.argument(at)
            if extent and self.text[extent[0]] in "[{":
                arguments[f"#{number}"], at = (extent[0] + 1, extent[1] - 1), extent[1]
        return arguments, at

    def on_overlay(self, token: re.Match[str]) -> None:
        """On which of beamer's slides a passage shows is no part of its words."""
        self.draft.hide(token.start() + token[0].index("<"), token.end())

    def on_verbatim(self, token: re.Match[str]) -> int:
        closer = r"\end{" + token[0].partition("{")[2]
        return self.hide_through(token, re.escape(closer))

    def on_verb(self, token: re.Match[str]) -> int:
        return self.hide_through(token, re.escape(token[0][-1].replace("{", "}")) + "|$")

    def on_false(self, token: re.Match[str]) -> int:
        end = self.branch_end(token.end())
        self.draft.hide(token.start(), end)
        return end

    def branch_end(self, at: int) -> int:
        depth = 1
        while depth and (found := self.find(_BRANCHING, at)):
            depth += {"\\fi": -1, "\\else": -(depth == 1)}.get(found[0], 1)
            at = found.end()
        return at

    def on_include(self, token: re.Match[str]) -> None:
        self.draft.hide(*token.span())
        for problem in self.take_in(token[0]):
            self.draft.omit(problem, token.start())

    def take_in(self, call: str) -> list[str]:
        """Read the files that a command names, and return why some were not read."""
        command = re.findall("[A-Za-z]+", call)[0]
        self.scope.in_preamble |= command == "documentclass"
        written = re.sub(r"%.*|\[[^\[\]]*+\]", "", call)[len(command) + 1 :].lstrip("*")
        names = written.replace("}{", "/").split(",")
        for name in names if command in ("usepackage", "RequirePackage") else ():
            for definition in definitions_in(LOADED.get(name.strip(" {}\n"), "")):
                self.draft.define(definition)
        problems = [self.include(command, self.scope.expanded(name)) for name in names]
        return [] if command == "InputIfFileExists" else list(filter(None, problems))

    def stands_alone(self, start: int, end: int) -> bool:
        """Lines break anywhere in LaTeX, so it takes a paragraph or a forced break to set a formula apart."""
        above, below = self.text[max(start - 40, 0) : start], self.text[end : end + 40]
        return bool(
            re.search(r"(?:\n\s*\n|\\\\|\A)\s*\Z", above) and re.match(r"[ .,]*(?:\n\s*\n|\\\\|\s*\Z)", below)
        )


def _any_command(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![A-Za-z])"


def _plain_body(definition: Definition) -> str:
    return _SPELT_OUT.sub(r"\\\1 ", definition.body)


def _environment(definition: Definition) -> str:
    return "".join(_OPENS.findall(_plain_body(definition))[-1])


FORMAT = Format("latex", (".tex", ".ltx", ".latex"), LatexScanner.read, "% {}")
