"""The formulas of one test, read together: what the function must return, and from which quantities."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from derivations.arrays.layout.quantities import Layout, Quantity, require_real_value
from derivations.arrays.testing.question.functions import Functions
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.recurrences import Recurrence, find_recurrence, updated
from derivations.errors import DerivationsError, UnsupportedError
from derivations.read.claims import parse_text
from derivations.read.conventions.completion import definition, subscripts
from derivations.read.inputs import read_claim, read_expression
from derivations.terms.build import HALF, TWO, conjuncts, is_integer, unquantified
from derivations.terms.claim import Premise
from derivations.terms.definitions import DefinitionTable
from derivations.terms.nodes import Call, Define, Expect, Fn, ForAll, Pow, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, children, families, family, free_symbols, subterms


@dataclass(frozen=True)
class Equation:
    """A formula that has been read already, as one of a document has, with the premises in force there."""

    statement: Term
    premises: tuple[Premise, ...]


class Output(NamedTuple):
    """`key` finds it in what the function returns. `state` names the quantity that it is the new value of."""

    key: Any
    left: Term | None
    value: Term
    state: str = ""

    @property
    def label(self) -> str:
        return "" if self.key is None else f"output {self.key!r}"


def _keyed(formula: Any) -> dict[Hashable, Any]:
    if isinstance(formula, Mapping):
        keyed = dict(formula)
    else:
        keyed = dict(enumerate(formula)) if isinstance(formula, list | tuple) else {None: formula}
    if not (keyed := {key: each for key, each in keyed.items() if each is not None}):
        raise DerivationsError("there is no formula to test against")
    return keyed


def _as_equation(text: str) -> tuple[str, bool]:
    """As an equation that brings no sizes of its own, and whether its left side is the author's."""
    bare = text.strip().strip("$").strip().rstrip(",.")
    tree = parse_text(bare)
    if tree.kind != "chain":
        return f"{bare} = {bare}", False
    left, right = bare[: tree.parts[1].start], bare[tree.parts[-1].start :]
    return (f"{right} = {right}", False) if "(" in left else (bare, True)


def _read(formulas: Sequence[Any], assume: Sequence[Any]) -> tuple[list[Term], list[Premise]]:
    """Several formulas in LaTeX are one claim, so that they agree on shapes and sizes."""
    cited = [each for each in (*formulas, *assume) if isinstance(each, Equation)]
    stated = [Premise(each.statement, latex(each.statement)) for each in assume if isinstance(each, Equation)]
    brought = dict.fromkeys(premise for each in cited for premise in each.premises)
    assume = [*brought, *stated, *(each for each in assume if not isinstance(each, Equation))]
    terms: dict[int, Term] = {}
    premises: list[Premise] = []
    texts = {at: each for at, each in enumerate(formulas) if isinstance(each, str)}
    if len(texts) > 1:
        equations = {at: _as_equation(text) for at, text in texts.items()}
        claim = read_claim(r", \quad ".join(text for text, _ in equations.values()), assume)
        if len(parts := conjuncts(claim.statement)) != len(texts):
            raise UnsupportedError("each formula must be an expression, one equation or a definition")
        for (at, (_, is_named)), part in zip(equations.items(), parts, strict=True):
            terms[at] = part if is_named else children(part)[1]
        premises += claim.premises
    for at, each in enumerate(formulas):
        if isinstance(each, Equation):
            terms[at], claim = each.statement, read_claim(each.statement, assume)
        elif at not in terms:
            terms[at], claim = read_expression(each, assume)
        premises += claim.premises
    return [terms[at] for at in range(len(formulas))], list({it.statement: it for it in premises}.values())


def _as_definition(statement: Term, ranged: set[Sym]) -> Define | None:
    """μ = … or σ² = … says what a name stands for, if no subscript is left open but a `ranged` one."""
    match body := unquantified(statement):
        case Rel("=", Pow(Sym() as root, exponent), right) if exponent is TWO:
            found = definition(root, Pow(right, HALF))
        case Rel("=", left, right):
            found = definition(left, right)
        case _:
            return body if isinstance(body, Define) else None
    if found is None or not {*subscripts(found.value)} <= {*children(found.name), *ranged}:
        return None
    own = {*children(found.name)}
    guards = conjuncts(statement.where) if isinstance(statement, ForAll) else []
    relations = [guard for guard in guards if isinstance(guard, Rel)]
    is_general = all(it.op in ("<=", ">=") and len(free_symbols(it) & own) < 2 for it in relations)
    return found if is_general else None


def _with_definitions(
    premises: Sequence[Premise], named: Sequence[Term], held: set[Family]
) -> Iterator[Premise]:
    """Equations as definitions where they can be. The `named` formulas count only if they can."""
    table, statements = DefinitionTable(), [premise.statement for premise in premises]
    for statement in statements:
        if isinstance(body := unquantified(statement), Define):
            table.enter(body)
    lefts = [
        children(body)[0]
        for body in map(unquantified, statements)
        if isinstance(body, Rel) and body.op == "="
    ]
    given = [family(left) for left in lefts if isinstance(left, Sym | Call)]

    stated = (premise.statement for premise in premises if not premise.implicit)
    ranged = {side for it in stated if isinstance(it, Rel) and it.op != "=" for side in free_symbols(it)}

    def entered(statement: Term) -> Define | None:
        found = _as_definition(statement, ranged)
        if not found or family(found.name) in held or given.count(family(found.name)) > 1:
            return None
        return found if is_integer(found.name) not in statements and table.enter(found) else None

    for premise in premises:
        yield replace(premise, statement=entered(premise.statement) or premise.statement)
    yield from (Premise(found, "") for found in map(entered, named) if found)


class Specification:
    """`states` pairs the name of each state of the `recurrence` with the quantity that is its next value."""

    def __init__(self, formula: Any, assume: Sequence[Any], options: Options) -> None:
        keyed = _keyed(formula)
        terms, premises = _read(list(keyed.values()), assume)
        functions = Functions(options.functions, premises)
        shaped = functions.shaped
        terms, premises = (
            [*map(shaped, terms)],
            [replace(it, statement=shaped(it.statement)) for it in premises],
        )
        for term in terms:
            require_real_value(term, premises)
        self.recurrence, terms, premises = _stepwise(terms, premises, bool(options.step))
        states = list(self.recurrence.states.values()) if self.recurrence else []
        named = [term for term in terms if isinstance(term, Rel | Define)] if len(terms) > 1 else []
        premises = list(_with_definitions(premises, named, set(map(family, states))))
        sides = [children(term) if isinstance(term, Rel | Define) else (None, term) for term in terms]
        values = [*(value for _, value in sides), *map(updated, states)]
        whole = Rel("=", Fn("", tuple(left for left, _ in sides if left)), Fn("", tuple(values)))
        self.layout = Layout(terms[0] if len(values) == 1 else whole, tuple(premises))
        quantities = self.layout.quantities
        self.states = {quantities[family(it)].name: quantities[family(updated(it))] for it in states}
        successors = {family(after.symbol): name for name, after in self.states.items()}
        self.outputs = [
            Output(key, left, value, successors.get(family(value), "") if isinstance(value, Sym) else "")
            for key, (left, value) in zip(keyed, sides, strict=True)
        ]
        self.symbols = {quantity.name: quantity for quantity in quantities.values()}
        self.parts = list(subterms(self.layout.definitions.written_out(self.layout.value)))
        self.functions = functions.callables(self.parts)
        if any(isinstance(part, Expect) for part in self.parts) and all(it.implicit for it in premises):
            raise DerivationsError("the formula holds an expectation under no law: write it as a sum")

    def is_sequence(self, quantity: Quantity) -> bool:
        return self.recurrence is not None and family(quantity.symbol) in self.recurrence.sequences

    def axes_of(self, output: Output, open_indices: Sequence[Sym]) -> list[Sym]:
        """Those of the left side first, and then the others."""
        if len(self.outputs) == 1 and not self.states:
            return list(open_indices)
        own = free_symbols(self.layout.definitions.written_out(output.value)) | free_symbols(output.value)
        lead = output.left or (output.value if isinstance(output.value, Sym) else None)
        first = [part for part in subterms(lead) if part in open_indices] if lead else []
        return list(dict.fromkeys([*first, *(index for index in open_indices if index in own)]))  # type: ignore[list-item]


def _stepwise(
    terms: list[Term], premises: list[Premise], is_demanded: bool
) -> tuple[Recurrence | None, list[Term], list[Premise]]:
    """A closed form may have a recurrence among its premises, and is then tested as any formula is."""
    recurrence = find_recurrence([*terms, *(premise.statement for premise in premises)])
    if recurrence is None and is_demanded:
        raise DerivationsError(r"step needs a recurrence, such as m_t = \beta m_{t-1} + g_t")
    if recurrence and any(not families(term).isdisjoint(recurrence.newest) for term in terms):
        try:
            return recurrence, *_one_step(recurrence, terms, premises)
        except UnsupportedError:
            if is_demanded:
                raise
    return None, terms, premises


def _one_step(
    recurrence: Recurrence, terms: Sequence[Term], premises: Sequence[Premise]
) -> tuple[list[Term], list[Premise]]:
    """A formula that is an update becomes a premise, and its left side the value."""
    updates = [
        term
        for term in terms
        if isinstance(term, Rel | Define) and not families(children(term)[0]).isdisjoint(recurrence.newest)
    ]
    stated = [*premises, *(Premise(update, latex(update)) for update in updates)]
    values = [recurrence.one_step(children(term)[0] if term in updates else term) for term in terms]
    return values, list(recurrence.premises(stated))
