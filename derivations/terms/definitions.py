"""Writing out definitions, so that no dummy captures a letter of theirs. The kernel builds on this."""

from derivations.terms.nodes import At, Big, Call, Define, Limit, Sym, Term
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    free_symbols,
    fresh,
    map_children,
    map_scopes,
    renamed,
    substitute,
)


def has_dummies(term: Term) -> bool:
    """Whether `term` binds variables that do not reach into the definitions used under it."""
    reaches = isinstance(term, At | Limit) or (isinstance(term, Big) and term.op == "integral")
    return bool(bound_by(term)) and not reaches


class DefinitionTable:
    """`table` holds the definitions that can be written out, and `global_symbols` their free letters."""

    def __init__(self) -> None:
        self.table: dict[Family, Define] = {}
        self.global_symbols = frozenset[Sym]()

    def enter(self, definition: Define) -> bool:
        """Take `definition` in, unless it is repeated, recursive, or for particular indices."""
        parameters, key = children(definition.name), family(definition.name)
        general = len({p for p in parameters if isinstance(p, Sym) and not p.indices}) == len(parameters)
        if not general or key in self.table or self.is_recursive(definition):
            return False
        self.table[key] = definition
        self.global_symbols |= free_symbols(definition)
        return True

    def is_recursive(self, definition: Define) -> bool:
        found = set(families(definition.value)) - {family(p) for p in bound_by(definition)}
        pending = list(found)
        while pending:
            if (key := pending.pop()) in self.table:
                new = families(self.table[key]) - found
                found |= new
                pending += new
        return family(definition.name) in found

    def meaning(self, term: Term) -> Term | None:
        """What `term` stands for, if it is a defined symbol, entry or call. The definitions within stay."""
        if not isinstance(term, Sym | Call) or family(term) not in self.table or _is_differentiated(term):
            return None
        value, parameters = self._generic(term)
        return substitute(value, dict(zip(parameters, children(term), strict=True)))

    def written_out(self, term: Term, held: frozenset[Family] = frozenset()) -> Term:
        """`term` without definitions, except those `held` as variables."""
        if isinstance(term, Sym | Call) and family(term) in self.table and family(term) not in held:
            return self._instance(term, held)
        if not bound_by(term):
            return map_children(term, lambda child: self.written_out(child, held))
        if has_dummies(term):
            term = renamed(term, self.global_symbols)
        inner = held | {family(var) for var in bound_by(term)}
        return map_scopes(
            term, lambda part: self.written_out(part, held), lambda part: self.written_out(part, inner)
        )

    def _instance(self, term: Sym | Call, held: frozenset[Family]) -> Term:
        term = map_children(term, lambda child: self.written_out(child, held))  # type: ignore[assignment]
        meaning = self.meaning(term)
        return self.written_out(meaning, held) if meaning else term

    def _generic(self, term: Sym | Call) -> tuple[Term, list[Sym]]:
        """The value that defines `term`, in new parameters, which the definitions within do not see."""
        definition = self.table[family(term)]
        taken = set(self.global_symbols | free_symbols(term) | set(bound_by(definition)))
        names: dict[Sym, Sym] = {}
        for parameter in bound_by(definition):
            names[parameter] = fresh(parameter, taken)
            taken.add(names[parameter])
        return substitute(definition.value, names), list(names.values())


def _is_differentiated(term: Sym | Call) -> bool:
    return isinstance(term, Call) and any(term.orders)
