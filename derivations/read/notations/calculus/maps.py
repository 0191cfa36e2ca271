"""f : ℝⁿ → ℝᵐ. It makes f a function, and gives shapes to its values and to its one argument."""

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.membership import extent_and_mark, member_of
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import MATRIX, SCALAR, Outline, outline_of
from derivations.read.shapes.shaping import Shaper
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, items, letters, scripts
from derivations.read.usage import REAL_SPACES, head
from derivations.terms.build import ONE, TRUE, all_of, conjuncts
from derivations.terms.nodes import Call, Fn, ForAll, Member, Shape, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, family


def _is_signature(node: Node) -> bool:
    return node.kind == "chain" and node.ops in ((r"\to",), (r"\mapsto",))


def _is_space(node: Node) -> bool:
    return scripts(node)[0].text in REAL_SPACES


def _extent(space: Node) -> str:
    return spelled(extent) if (extent := extent_and_mark(space)[0]) else "1"


def dimensions_of(survey: Survey, name: str) -> tuple[str, str] | None:
    """The n and the m of a function that is declared once, as they are spelled."""
    found = [survey.marked.get(f"{end} of {name}", ()) for end in ("domain", "codomain")]
    return (min(found[0]), min(found[1])) if all(len(sizes) == 1 for sizes in found) else None


def is_on_space(survey: Survey, name: str) -> bool:
    """Whether it is declared as a function of several numbers."""
    return (dimensions_of(survey, name) or ("1",))[0] != "1"


def position(extent: str) -> Sym:
    """The argument of the functions on ℝⁿ that are written without one."""
    return Sym(rf"\mathbf{{r}}_{{{extent}}}")


@hooks.declaration(":")
def note_map(survey: Survey, subject: Node, _relation: str, signature: Node) -> None:
    if not _is_signature(signature) or subject.kind != "letter":
        return
    survey.functions.add(subject.text)
    for end, space in zip(("domain", "codomain"), signature.parts, strict=True):
        if _is_space(space):
            survey.marked[f"{end} of {subject.text}"].add(_extent(space))
            survey.sizes.update(letters(extent_and_mark(space)[0]))


def _space(reader: Reader, node: Node) -> Term:
    first = conjuncts(member_of(reader, ONE, node))[0]
    return first.set if isinstance(first, Member) else drafts.space(ONE, ONE)


def _declared(reader: Reader, name: str, domain: Node, codomain: Node) -> Term:
    arity = len(items(example)) if (example := reader.survey.called.get(name)) else 1
    points = tuple(Sym(f"x_{{{name},{place}}}") for place in range(1, arity + 1))
    call = Call(f"{name}({','.join(f'#{place}' for place in range(1, arity + 1))})", points)
    is_whole = _is_space(domain) and not extent_and_mark(domain)[1]
    if not is_whole and reader.context.premises_are_complete:
        reader.doubt(f"${latex(call)}$ is read as having a value outside ${spelled(domain)}$ too")
    arguments = (Sym(call.name), *points) if _is_space(domain) and arity == 1 else ()
    found: list[Term] = [Member(argument, _space(reader, domain)) for argument in arguments]
    if not _is_space(codomain) or extent_and_mark(codomain)[1]:
        found.append(ForAll(points, TRUE, member_of(reader, call, codomain)))
    if name not in reader.survey.called and _is_space(domain) and not _extent(domain).isdigit():
        point = position(_extent(domain))
        found += [
            Member(point, _space(reader, domain)),
            Member(Call(name, (point,)), _space(reader, codomain)),
        ]
    return all_of(*found, Member(call, _space(reader, codomain)))


@hooks.clause(":", ",")
def maps(reader: Reader, parts: list[Node], ops: list[str]) -> hooks.Taken | None:
    count = next((place for place, op in enumerate(ops, 1) if op != ","), 0)
    if not count or ops[count - 1] != ":" or not _is_signature(parts[count]):
        return None
    domain, codomain = parts[count].parts
    is_real = _is_space(codomain) or (codomain.kind == "group" and codomain.parts[0].ops == (",",))
    if not is_real or any(part.kind != "letter" for part in parts[:count]):
        return None
    declared = (_declared(reader, head(part), domain, codomain) for part in parts[:count])
    return hooks.Taken(all_of(*declared), count + 1)


def _argument_shape(kinds: Kinds, call: Call) -> Shape | None:
    """It is declared for the function's name without arguments."""
    return kinds.declared.get((call.name, 0)) if len(call.args) == 1 else None


@shape_hooks.evidence("Call")
def note_argument(kinds: Kinds, call: Call) -> None:
    if (outline := outline_of(shape := _argument_shape(kinds, call))) == SCALAR:
        return
    if isinstance(argument := call.args[0], Sym) and not kinds.context.letters_are_reused:
        kinds.declare(family(argument), shape)
    kinds.as_array(argument, outline)


@shape_hooks.sizes("Call")
def fit_argument(dimensions: Dimensions, call: Call) -> None:
    if outline_of(shape := _argument_shape(dimensions.kinds, call)) != SCALAR and shape:
        dimensions.same(dimensions.shape(call.args[0]), shape)


@shape_hooks.outline("hessian")
def hessian_outline(kinds: Kinds, term: Fn) -> Outline:
    return MATRIX if kinds.is_array(children(term.args[0])[0]) else SCALAR


@shape_hooks.sizes("hessian")
def hessian_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    dimensions.shape(term.args[0])
    size = dimensions.shape(children(term.args[0])[0])[0]
    return size, size


@shape_hooks.finish("hessian")
def finish_hessian(_: Shaper, term: Fn) -> Term:
    """∇²f at a point that is no letter."""
    (call,) = term.args
    shape = shape_of(children(call)[0])
    if shape_of(call) or (shape and shape[1] is not ONE):
        raise UnsupportedError("a Hessian is that of a scalar by a vector")
    return call.but(orders=(2,), shape=shape and (shape[0], shape[0]))
