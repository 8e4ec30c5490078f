"""How many tokens so far have a type at least that of the present one, in logarithmic time."""

from santafe._kernels import kernel
from santafe._utils.arrays import Ints


@kernel
def count_at_least(tree: Ints, ranks: Ints, out: Ints) -> None:
    """Count for each token those so far, itself included, whose rank is at least its own.

    `tree` is a Fenwick tree of the counts by falling rank. It starts as zeros, one more than
    there are ranks, and carries the counts from one call to the next.
    """
    for t in range(ranks.size):
        node = leaf = tree.size - 1 - ranks[t]
        while node < tree.size:
            tree[node] += 1
            node += node & -node
        node, total = leaf, 0
        while node:
            total += tree[node]
            node &= node - 1
        out[t] = total
