"""Straight-line Python in which nothing is computed twice, and short things stay in one line."""

import ast
from collections import Counter
from collections.abc import Iterable, Sequence

from derivations.terms.identifiers import unused

_LONGEST_INLINED = 64


def _names(tree: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]


class _Inliner(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node)


class Program:
    """Each operation gets a register, which stands for it in later code without brackets."""

    def __init__(self) -> None:
        self._registers: dict[str, str] = {}
        self._wanted: dict[str, str] = {}

    def emit(self, code: str) -> str:
        return self._registers.setdefault(code, f"_{len(self._registers)}")

    def name(self, register: str, name: str) -> None:
        """Give `register` a line of its own."""
        self._wanted[register] = name

    def body(self, result: str, taken: Iterable[str]) -> Sequence[str]:
        trees = {register: ast.parse(code, mode="eval").body for code, register in self._registers.items()}
        uses = Counter([result])
        for register, tree in reversed(trees.items()):
            if uses[register]:
                uses.update(_names(tree))
        inliner, lines, names = _Inliner(), list[str](), set(taken)
        temporaries = (f"t{number}" for number in range(1, len(trees) + 1))
        for register in filter(uses.__getitem__, trees):
            tree = inliner.values[register] = inliner.visit(trees[register])
            code = ast.unparse(tree)
            repeated = uses[register] > 1 and not _is_free(tree)
            if register != result and (register in self._wanted or repeated or len(code) > _LONGEST_INLINED):
                names.add(name := unused(self._wanted.get(register) or next(temporaries), names))
                lines.append(f"{name} = {code}")
                inliner.values[register] = ast.Name(name)
        return [*lines, f"return {ast.unparse(inliner.visit(ast.parse(result, mode='eval').body))}"]


def _is_free(tree: ast.expr) -> bool:
    """Whether it is a number or a plain view, which costs nothing to repeat."""
    match tree:
        case ast.Subscript(value, index):
            return isinstance(value, ast.Name) and not _names(index)
        case ast.Attribute(value) | ast.UnaryOp(operand=ast.Constant() as value):
            return _is_free(value)
    return isinstance(tree, ast.Name | ast.Constant)
