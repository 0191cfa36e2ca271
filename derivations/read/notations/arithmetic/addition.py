"""Terms between +, - and ±, perhaps with an ellipsis."""

from derivations.read import drafts, hooks
from derivations.read.ellipsis import alternating, folded
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
from derivations.read.tex.syntax import Node, is_ellipsis
from derivations.terms.build import mul, neg
from derivations.terms.nodes import Add, Big, Term


@hooks.addition(precedence=FALLBACK)
def signed_terms(reader: Reader, node: Node) -> Term:
    signs = [sign or "+" for sign in node.ops]
    if is_ellipsis(node.parts[-1]) and len(signs) > 3 and {signs[-3], signs[-2]} == {"+", "-"}:
        return alternating([reader.value(part) for part in node.parts[:-1]], signs[:-1])
    terms: list[Term | None] = []
    for sign, part in zip(node.ops, node.parts, strict=True):
        term = None if is_ellipsis(part) else reader.value(part)
        if term and sign in (r"\pm", r"\mp"):
            reader.doubt(r"each $\pm$ is read as the same sign")
            term = mul(drafts.EITHER_SIGN, term)
        terms.append(neg(term) if term and sign in ("-", r"\mp") else term)
    whole = folded(terms, lambda run: Big("sum", run.var, run.domain, run.where, run.body))
    return Add(tuple(whole)) if len(whole) > 1 else whole[0]
