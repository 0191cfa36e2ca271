"""Quick fixes. Each changes what a page means, so it is offered and never applied unasked."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lsprotocol import types

from derivations.decision import Verdict
from derivations.documents.step import Fix
from derivations.explain.calculation import IMPLIES, Calculation
from derivations.server.shown import Shown
from derivations.server.views import View
from derivations.wording import printable

_ALIGNED = re.compile(r"(\s*).*?(&\s*)$")


def _comments(shown: Shown, *words: str) -> Fix:
    text = "".join(shown.remark.replace("{}", printable(each)) for each in words)
    return Fix(*shown.opening, *shown.opening, text)


def _written_out(view: View, shown: Shown, calculation: Calculation) -> Fix | None:
    """The lines between the sides, in place of the sign. The author's two sides stay as they are."""
    lines, sign = calculation.lines[1:], view.sign(shown)
    is_one_chain = all(line.relation not in ("", IMPLIES) for line in lines)
    if len(lines) < 2 or not is_one_chain or sign.text in (r"\overset", r"\stackrel"):
        return None
    aligned = _ALIGNED.match(view.part.line(sign.line)[: sign.column - 1])
    between = f" \\\\\n{aligned[1]}{aligned[2]}" if aligned else " "
    rows = [f"{line.relation} {line.latex}" for line in lines[:-1]]
    return replace(sign, text=between.join([*rows, lines[-1].relation]))


def _titled(view: View, shown: Shown, calculation: Calculation | None) -> Iterator[tuple[str, Fix]]:
    step = shown.step
    for fix in step.fixes:
        old = view.part.line(fix.line)[
            fix.column - 1 : fix.end_column - 1 if fix.end_line == fix.line else None
        ]
        if old and fix.text:
            yield f"Replace {old} with {fix.text}", fix
        else:
            yield (f"Delete {old}" if old else f"Insert {fix.text}"), fix
    if step.assume:
        yield f"Assume {', '.join(step.assume)}", _comments(shown, *(f"assume: {it}" for it in step.assume))
    if step.verdict not in (Verdict.PROVED, Verdict.GIVEN):
        yield "Do not check this formula", _comments(shown, "no-check")
    if calculation and (lines := _written_out(view, shown, calculation)):
        yield "Write out the skipped lines", lines


def actions(view: View, shown: Shown, calculation: Calculation | None) -> Iterator[types.CodeAction]:
    is_flagged = shown.step.verdict not in (Verdict.PROVED, Verdict.GIVEN)
    for title, fix in _titled(view, shown, calculation):
        edit = types.TextEdit(view.range(fix), fix.text.replace("\n", view.part.newline))
        yield types.CodeAction(
            printable(title),
            types.CodeActionKind.QuickFix,
            [view.diagnostic(shown)] if is_flagged else None,
            edit=types.WorkspaceEdit({view.part.uri: [edit]}),
        )
