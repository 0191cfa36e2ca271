"""A Bayesian network that has the stated independences, and as few others as it can."""

from collections.abc import Collection, Hashable, Sequence
from itertools import combinations
from random import Random
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def _are_separated(
    parents: dict[Node, list[Node]],
    first: Collection[Node],
    second: Collection[Node],
    given: Collection[Node],
) -> bool:
    """Whether `given` cuts every path in the moral graph of the ancestors."""
    ancestors = [*first, *second, *given]
    for node in ancestors:
        ancestors += [parent for parent in parents[node] if parent not in ancestors]
    cliques = [{node, *parents[node]}.difference(given) for node in ancestors]
    reached, count = set(first).difference(given), -1
    while count < len(reached):
        count = len(reached)
        reached = reached.union(*(clique for clique in cliques if not clique.isdisjoint(reached)))
    return reached.isdisjoint(second)


def network(
    nodes: Sequence[Node], stated: Sequence[Sequence[Collection[Node]]], random: Random
) -> dict[Node, list[Node]]:
    """The parents of each node. In each of `stated`, two groups are independent given a third."""
    parents: dict[Node, list[Node]] = {node: [] for node in random.sample(nodes, len(nodes))}
    edges = [*combinations(parents, 2)]
    for parent, child in random.sample(edges, len(edges)):
        parents[child].append(parent)
        if not all(_are_separated(parents, *groups) for groups in stated):
            parents[child].pop()
    return parents
