"""The evaluator: it tries claims at concrete points, and shares nothing with the prover.

Each layer imports only from those below it.

    sampling, screen   inputs for code, and many variants of a claim at one point
    search             many points, the simplest at which the claim fails, and how it is shown
    models             moving a point until it satisfies the premises
    theories           the twins: what each kind of term means
    closures           terms as Python closures over a point
    points             the unknowns, and the cells that are drawn for them as they are read
    numbers, hooks     exact numbers, balls, jets, matrices, estimates and enclosures; where twins register

The twin of a theory is a file or a folder in `theories`, and is found there. It decorates functions with
the `hooks`, whose docstrings give their arguments. They are called in this order:

    restates     a premise as simpler ones: X ~ Bernoulli(p) as a range and a mean
    averages     that a term, such as P(A), is taken over all outcomes. Without one nothing is random.
    surveys      traits that a subterm gives to unknowns: an index, a set, complex
    constructs   rules and traits by which a premise holds from the start
    plans        anything that needs the whole claim, such as the order in which recurrences unroll
    draws        the values of an unknown: a complex number of two cells, a term from the ones before it
    models       a concrete function for an unknown one: a convex one, made of cells
    refines      a special case of another twin's term: exp of a matrix. `compiler.plain` gives the usual.
    evaluates    a term of its own: a node class, or a name of `Fn`, `Property`, `Const`, `Big` or `Rel`
    judges       a claim or a premise with two sides to show, or with an order of its own
    shows        the rows of a counterexample for what it has constructed

    @hooks.evaluates(Fn, "softplus")
    def _softplus(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
        x = compiler.compile(term.args[0], scope)
        return lambda: log(1 + exp(x()))

What a twin must keep to:

- A subclass of `Call` is an unknown function until a twin evaluates it, and wherever that twin declines.
- Every free number is a `point.cell`, under a key that begins with an `unknown.part(tag)`, so that the solver
  and the shrinker can move it. Other choices go in `point.layout`, and come from `point.random`.
- A rule only guides the draw, and its premise is checked afterwards. A premise that cannot be checked, such
  as "f is convex", goes in `survey.guaranteed` if it holds by construction. If a point may fail to be a
  model, `survey.doubt` says why, and nothing is refuted.
- An estimate goes through `point.approximately`, with an enclosure if there is one: only that can refute.
  Code that computes with `numbers.scalars` and `numbers.special` can be enclosed as it stands.
- Loops pay with `point.spend`. Where there is no value, raise one of `numbers.signals`.
"""

from derivations.evaluate.sampling import Grid, samples, smallest_failure
from derivations.evaluate.screen import Screen
from derivations.evaluate.search.examination import Effort, Evidence, Suspect, examine, with_identities

__all__ = [
    "Effort",
    "Evidence",
    "Grid",
    "Screen",
    "Suspect",
    "examine",
    "samples",
    "smallest_failure",
    "with_identities",
]
