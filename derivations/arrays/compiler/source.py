"""The text of a compiled function, and the function that it defines."""

import linecache
import textwrap
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from derivations.arrays.compiler.expressions import Compiler
from derivations.arrays.compiler.tensors import Tensors
from derivations.arrays.layout.bounds import coefficients, length
from derivations.arrays.layout.quantities import Layout, Quantity
from derivations.terms.build import ONE
from derivations.terms.identifiers import function_name
from derivations.terms.nodes import Call, Sym
from derivations.terms.traverse import family


def measured_sizes(layout: Layout) -> dict[Sym, str]:
    """Code for each size that can be read off the shape of an input."""
    found: dict[Sym, str] = {}
    for quantity in layout.inputs:
        for place, axis in enumerate(quantity.axes):
            parts = coefficients(length(axis))
            extra = parts.pop(ONE, 0)
            # An empty array of n - 2 entries does not tell whether n is 1 or 2.
            for size, count in parts.items() if len(parts) == 1 and extra >= -1 else ():
                code = f"{quantity.name}.shape[{place}]" if place else f"len({quantity.name})"
                code += f" - {extra}" if extra > 0 else f" + {-extra}" if extra else ""
                if isinstance(size, Sym) and size in layout.sizes:
                    found.setdefault(size, code if count == 1 else f"({code}) // {count}")
    return found


def source_of(layout: Layout, inputs: dict[str, Quantity]) -> str:
    program = Tensors()
    symbols = {q.symbol: name for name, q in inputs.items() if layout.is_integer(q.symbol)}
    for size, code in measured_sizes(layout).items():
        if size not in symbols:
            symbols[size] = program.emit(code)
            program.name(symbols[size], layout.quantities[family(size)].name)
    axes = tuple(index for index in layout.indices if index not in symbols)
    result = Compiler(layout, program, symbols, axes).array(layout.value, axes)
    name = function_name(layout.left.name, inputs) if isinstance(layout.left, Sym | Call) else "formula"
    notes = layout.notes(inputs.values())
    lines = [f"# {' '.join(note.split())}" for note in notes] + [*program.body(result.code, [name, *inputs])]
    body = textwrap.indent("\n".join(lines), "    ")
    imports = "import mpmath\n" * ("mpmath." in body) + "import numpy as np\n"
    return f"{imports}\n\ndef {name}({', '.join(inputs)}):\n{body}\n"


def executed(source: str) -> Callable[..., Any]:
    """The function that `source` defines, with its lines on record for tracebacks and `inspect`."""
    path = f"<to_numpy {sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, path, "exec"), namespace)
    return namespace.popitem()[1]
