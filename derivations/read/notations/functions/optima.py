"""The supremum over real numbers or vectors, and the place where a maximum is taken."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.binders import bind
from derivations.read.notations.calculus.sums import bind_factors
from derivations.read.notations.statements.sets import shared_bounds
from derivations.read.registry import PARTICULAR
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, items, letters, scripts, walk
from derivations.read.usage import REAL_SPACES, bare_word, free_letters, head
from derivations.terms.build import REALS, ZERO, all_of, conjuncts
from derivations.terms.fields.bounds import OVER_REALS, PLACES
from derivations.terms.nodes import Big, Call, Derivative, Entry, Fn, Num, Pow, Rel, Sym, Term
from derivations.terms.traverse import bound_by, free_symbols, subterms

_OF_REALS = {"max": "sup", "min": "inf"}
_OF_A_LIST = {"sup": "max", "inf": "min"}
_INTERVALS = ("()", "(]", "[)", "[]")


def _variables(below: Node, body: Node) -> list[Node]:
    """The x of `x`, `x, y`, `x ∈ ℝ`, `0 < x < a` and `‖x‖ ≤ 1`."""
    used, found = {spelled(part) for part in walk(body)}, []
    for clause in below.parts if below.kind == "list" else (below,):
        if clause.kind != "chain":
            found.append(clause)
        elif r"\in" in clause.ops or not found:
            side = clause.parts[len(clause.parts) > 2]
            named = [side] if head(side) else [part for part in walk(clause) if head(part)]
            found += [part for part in named if spelled(part) in used][:1]
    return found


def _is_counted(reader: Reader, node: Node, name: Node) -> bool:
    """Whether the variable runs through a list: it is an index, lies in a named set, or is summed over."""
    below, _, body = node.parts
    for clause in items(below):
        if clause.ops == (r"\in",):
            space = scripts(clause.parts[1])[0]
            return space.text not in REAL_SPACES and not (
                space.text in _INTERVALS and space.parts[0].ops == (",",)
            )
    letter = scripts(name)[0].text
    sums = (part for part in reader.nodes() if part.kind == "operator" and part.text in (r"\sum", r"\prod"))
    is_index = any(letter in letters(scripts(part)[1]) for part in walk(body) if part.kind == "script")
    is_summed = below.kind != "chain" and any(letter in letters(part.parts[0]) for part in sums)
    return bool(node.parts[1]) or is_index or is_summed or letter in tuple("ijklmn")


def _natural_domain(var: Sym, body: Term) -> list[Term]:
    """Where the logarithms and roots of `body` have values, or failing those its quotients."""
    dummies = {own for part in subterms(body) for own in bound_by(part)}
    found: dict[str, list[Term]] = {">": [], ">=": [], "!=": []}
    for part in subterms(body):
        match part:
            case Fn("log", (inner,)):
                found[">"].append(inner)
            case Pow(inner, Num(value)) if value.denominator > 1 or value < 0:
                found["!=" if value.denominator == 1 else ">" if value < 0 else ">="].append(inner)
    own = {
        op: [
            Rel(op, x, ZERO) for x in inners if var in free_symbols(x) and dummies.isdisjoint(free_symbols(x))
        ]
        for op, inners in found.items()
    }
    return [*own[">"], *own[">="]] or [*own["!="]]


def _is_explicit(var: Sym, body: Term) -> bool:
    users = (part for part in subterms(body) if isinstance(part, Call | Derivative))
    return all(var not in free_symbols(part) for part in users)


def _is_hidden(reader: Reader, var: Sym, body: Term) -> bool:
    """Whether the text defines a letter of `body` by the variable, which would not reach into it."""
    names = {symbol.name for symbol in free_symbols(body)} - {var.name}
    equations = (node for node in reader.nodes() if node.kind == "chain" and node.ops[0] in ("=", ":="))
    return any(head(node.parts[0]) in names and var.name in free_letters(node.parts[1]) for node in equations)


def _over_reals(reader: Reader, node: Node, op: str, names: list[Node]) -> Term:
    below, _, operand = node.parts
    clauses = shared_bounds(list(below.parts)) if below.kind == "list" else [below]
    waiting = [clause for clause in clauses if clause.kind != "chain"]
    stated = [clause for clause in clauses if clause.kind == "chain"]
    if stated and spelled(stated[0].parts[0]) not in map(spelled, waiting) and head(stated[0].parts[0]):
        stated += [stated[0]._replace(parts=(name, *stated[0].parts[1:])) for name in waiting]
    with reader.binding(names) as variables:
        guards = [part for clause in stated for part in conjuncts(reader.statement(clause))]
        term = reader.value(operand)
    is_page = reader.context.unknown_becomes_atom
    if len(names) > 1 and (op in PLACES or any(len(free_symbols(g) & {*variables}) > 1 for g in guards)):
        raise not_understood(node)
    for var in reversed(variables):
        if (
            var not in free_symbols(term)
            or _is_hidden(reader, var, term)
            or (is_page and op in PLACES and not _is_explicit(var, term))
        ):
            raise not_understood(node)
        own = [guard for guard in guards if var in free_symbols(guard)]
        if any(isinstance(part, Entry) for guard in own for part in subterms(guard)):
            raise not_understood(node)
        if is_page and not own:
            reader.doubt(f"in ${spelled(node)}$, ${var.name}$ is read as any real number")
        is_bounded = any(isinstance(guard, Rel) for guard in own)
        term = Big(op, var, REALS, all_of(*own, *([] if is_bounded else _natural_domain(var, term))), term)
    return term


def _over_a_set(reader: Reader, node: Node, op: str) -> Term:
    term = bind_factors(reader, op, node)
    if not isinstance(term, Big) or term.var not in free_symbols(term.body):
        raise not_understood(node)
    if _is_hidden(reader, term.var, term.body):
        raise not_understood(node)
    reader.doubt(f"in ${spelled(node)}$, the set is read as a finite one")
    return term


@hooks.operator(*(rf"\mathrm{{{op}}}" for op in (*OVER_REALS, *_OF_REALS)), precedence=PARTICULAR)
def optimum(reader: Reader, node: Node) -> Term | None:
    op, (below, _, operand) = bare_word(node.text), node.parts
    names = _variables(below, operand) if below and operand else []
    if not names or not all(head(name) and not scripts(name)[2] for name in names):
        return None
    is_page = reader.context.unknown_becomes_atom
    if op in PLACES and is_page and sum(bare_word(part.text) in PLACES for part in reader.nodes()) > 1:
        return None  # a page compares them by custom
    if not any(_is_counted(reader, node, name) for name in names):
        return _over_reals(reader, node, _OF_REALS.get(op, op), names)
    if is_page:
        return _over_a_set(reader, node, _OF_A_LIST[op]) if op in _OF_A_LIST and len(names) == 1 else None
    if op in PLACES:
        return bind(reader, op, node) if len(names) == 1 else None
    return bind_factors(reader, _OF_A_LIST.get(op, op), node)
