"""Sphinx: `conf.py`, which is parsed and never run, and the tree of `toctree` directives."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from derivations.documents.sources.files import text_or_nothing
from derivations.documents.sources.folder import Folder
from derivations.documents.sources.limits import MAX_CONFIGURATION_CHARACTERS
from derivations.documents.sources.macros.data import at, strings
from derivations.documents.sources.macros.stock import undisputed
from derivations.documents.sources.tool import Tool

_TOCTREE = re.compile(
    r"^( *+)\.\. toctree::.*+((?:\n(?:\1[ \t].*+|[ \t]*+$))*+)"
    r"|^ *+(?:`{3,}+|:{3,}+)\{toctree\}.*+((?:\n(?! *+(?:```|:::)).*+)*+)",
    re.MULTILINE,
)
# A few lines that double a string would otherwise fill the memory.
_MOST_SUMS, _LONGEST_SUM = 500, 50_000
_FILE_OF_MACROS = re.compile(r"[\w./-]{1,200}\.(?:tex|sty)")


def _value(node: ast.expr | None, names: dict[Any, Any]) -> Any:
    """What literals, names and sums of strings come to. Anything else is None."""
    match node:
        case ast.Constant(value=value) if isinstance(value, str) or value in range(10):
            return value
        case ast.Name(id=name):
            return names.get(name)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(item, names) for item in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {
                key: _value(it, names) for node, it in pairs if isinstance(key := _value(node, names), str)
            }
        case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
            return {keyword.arg: _value(keyword.value, names) for keyword in keywords}
        case ast.Subscript(value=table, slice=ast.Constant(value=str() as key)):
            return at(_value(table, names), key)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            first, second = _value(left, names), _value(right, names)
            if type(first) is type(second) and type(first) in (str, list):
                return (first + second)[:_LONGEST_SUM]
    return None


def _assign(target: ast.expr, value: Any, names: dict[Any, Any]) -> None:
    match target:
        case ast.Name(id=name):
            names[name] = value
        case ast.Subscript(value=outer, slice=ast.Constant(value=str() as key)):
            if isinstance(table := _value(outer, names), dict):
                table[key] = value


def _configuration(folder: Folder) -> dict[Any, Any]:
    """The variables. A TeX file that the code names anywhere, as to open it, counts as a preamble."""
    names: dict[Any, Any] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(folder.text("conf.py")[:MAX_CONFIGURATION_CHARACTERS])
        if sum(isinstance(node, ast.Add) for node in ast.walk(tree)) > _MOST_SUMS:
            return names
        texts = (str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant))
        names["latex"] = {"in_header": list(filter(_FILE_OF_MACROS.fullmatch, texts))}
        for statement in tree.body:
            match statement:
                case (
                    ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=value)
                ):
                    _assign(target, _value(value, names), names)
                case ast.AugAssign(target=target, op=op, value=value):
                    _assign(target, _value(ast.BinOp(target, op, value), names), names)
    return names


def _macros(folder: Folder) -> list[str]:
    names = _configuration(folder)
    templates = [source for name in strings(names.get("templates_path")) for source in folder.templates(name)]
    return folder.below(*strings(names.get("html_static_path"))).macros_in(names) + undisputed(templates)


def _entries(page: Path, top: Folder) -> Iterator[Path]:
    beside = Folder(page.parent, top.within)
    for tree in _TOCTREE.finditer(text_or_nothing(page)):
        for line in map(str.strip, (tree[2] or tree[3] or "").splitlines()):
            name = line.rpartition("<")[2].removesuffix(">")
            if name and not line.startswith(":"):
                yield from (top if name.startswith("/") else beside).pages([name])


def _contents(folder: Folder) -> list[Path]:
    names = _configuration(folder)
    pending = folder.pages([*strings([names.get("root_doc"), names.get("master_doc")]), "index"])[:1]
    found: dict[Path, None] = {}
    while pending:
        if (page := pending.pop()) not in found:
            found[page] = None
            pending += reversed([*_entries(page, folder)])
    return list(found) if len(found) > 1 else []


TOOL = Tool(("conf.py",), _macros, _contents)
