"""The unit vectors of the axes as explicit columns, and the determinant that spells a cross product."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import Node, items, letters, walk
from derivations.terms.build import ONE, ZERO
from derivations.terms.nodes import Blocks, Term

_PLAIN = [[rf"\{font}{{{name}}}" for name in "ijk"] for font in ("vec", "mathbf")]
_PLAIN += [[r"\vec{\imath}", r"\vec{\jmath}", r"\vec{k}"]]
_HATTED = [[rf"\hat{{{name}}}" for name in names] for names in ("xyz", "ijk", (r"\imath", r"\jmath", "k"))]


def _width(node: Node) -> int:
    """The number of components that a tuple or a column shows."""
    if node.kind == "table":
        return len(node.parts)
    return len(items(node.parts[0])) if node.text == r"\langle\rangle" else 0


def _frame(reader: Reader, name: str) -> list[str]:
    """Hats also mark estimates, so those count only in a whole frame, and where their length is needed."""
    if not reader.context.follows_customs:
        return []
    used = reader.survey.values - reader.survey.declared
    # A bold i and j alone may be currents or multi-indices, unless they go with a position or a force.
    is_of_plane = not {r"\mathbf{r}", r"\mathbf{F}"}.isdisjoint(reader.survey.letters) and "i" not in used
    for frame in _PLAIN:
        if (
            name in frame
            and used.issuperset(frame[:2])
            and ("vec" in name or frame[2] in used or is_of_plane)
        ):
            return frame
    nodes = (node for tree in reader.trees for node in walk(tree))
    frames = [frame for frame in _HATTED if name in frame and used.issuperset(frame)]
    is_needed = frames and any(
        _width(node) > 1
        or (node.text in (r"\lvert\rvert", r"\lVert\rVert") and set(frames[0]) & set(letters(node)))
        for node in nodes
    )
    if not is_needed or reader.survey.has_moments or not any(own.startswith(r"\vec{") for own in used):
        return []
    reader.conditions.append("letters with hats are the unit vectors of the axes")
    return frames[0]


@hooks.letter(*dict.fromkeys(name for frame in _PLAIN + _HATTED for name in frame), precedence=PARTICULAR)
def axis(reader: Reader, node: Node) -> Term | None:
    if node.kind != "letter" or not (frame := _frame(reader, node.text)):
        return None
    nodes = [part for tree in reader.trees for part in walk(tree)]
    is_plane = all(part.text != frame[2] for part in nodes) and (
        2 in map(_width, nodes) or frame[2] not in reader.survey.values
    )
    return Blocks(tuple((ONE if name == node.text else ZERO,) for name in frame[: 2 if is_plane else 3]))


@hooks.table("vmatrix", precedence=PARTICULAR)
def cross_product(reader: Reader, node: Node) -> Term | None:
    if [len(row.parts) for row in node.parts] != [3] * 3 or not all(all(row.parts) for row in node.parts):
        return None
    top, *rows = node.parts
    if [cell.text for cell in top.parts] != _frame(reader, top.parts[0].text) or "\\partial" in (
        part.text for row in rows for part in walk(row)
    ):
        return None
    return drafts.cross(*(Blocks(tuple((reader.value(cell),) for cell in row.parts)) for row in rows))
