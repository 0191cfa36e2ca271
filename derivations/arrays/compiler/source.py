"""The text of a compiled function, and the function that it defines."""

import linecache
import textwrap
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from derivations.arrays.compiler.expressions import Compiler
from derivations.arrays.compiler.overflow import without_overflow
from derivations.arrays.compiler.scales import Scaler
from derivations.arrays.compiler.special import Watchful
from derivations.arrays.compiler.tensors import Tensors
from derivations.arrays.layout.bounds import coefficients, length
from derivations.arrays.layout.quantities import Layout, Quantity
from derivations.errors import UnsupportedError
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


def source_of(
    layout: Layout, inputs: dict[str, Quantity], *, portable: bool = False, scaled: bool = False
) -> str:
    """`portable` code is for the array API. `scaled` code is slow, and overflows only with its result."""
    program = Tensors()
    symbols = {q.symbol: name for name, q in inputs.items() if layout.is_integer(q.symbol)}
    for size, code in measured_sizes(layout).items():
        if size not in symbols:
            symbols[size] = program.emit(code)
            program.name(symbols[size], layout.quantities[family(size)].name)
    axes = tuple(index for index in layout.indices if index not in symbols)
    scaler = Scaler(layout.definitions, layout.indices, thorough=scaled)
    prepare = scaler if portable or scaled else without_overflow
    result = Compiler(layout, program, symbols, axes, prepare).array(layout.value, axes)
    name = function_name(layout.left.name, inputs) if isinstance(layout.left, Sym | Call) else "formula"
    notes = layout.notes(inputs.values())
    code = "\n".join(program.body(result.code, [name, *inputs]))
    imports = "".join(f"import {module}\n" for module in ("functools", "mpmath") if f"{module}." in code)
    if portable:
        from derivations.arrays.compiler.portable import in_dialect

        if "mpmath." in code:
            raise UnsupportedError("the array API has no Γ, B, factorials, binomials or erf")
        imports += "from derivations.arrays.compiler.portable import Namespace as _Namespace\n"
        code = f"np = _Namespace({', '.join(inputs)})\n{in_dialect(code)}"
    else:
        imports += "import numpy as np\n"
    body = textwrap.indent("".join(f"# {' '.join(note.split())}\n" for note in notes) + code, "    ")
    return f"{imports}\n\ndef {name}({', '.join(inputs)}):\n{body}\n"


def executed(source: str) -> Callable[..., Any]:
    """The function that `source` defines, with its lines on record for tracebacks and `inspect`."""
    path = f"<to_numpy {sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, path, "exec"), namespace)
    if "mpmath" in namespace:
        namespace["mpmath"] = Watchful(namespace["mpmath"])
    return namespace.popitem()[1]
