"""Find and take the i-th free position of a window, in logarithmic time.

Positions are bits, 64 to a word. Above the words stands a binary tree, stored as a heap, in
which each node counts the free positions under its left child.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from santafe._kernels import inlined

Tree = NDArray[np.int32]
Words = NDArray[np.uint64]

_U = np.uint64
_BYTES = _U(0x0101010101010101)
_TOP_BITS = _U(0x8080808080808080)
# Entry 8 b + i is the position of the i-th set bit of the byte b.
_SET_BITS = np.argsort(
    1 - np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little"),
    kind="stable",
).astype(np.uint8).ravel()  # fmt: skip


def all_free(size: int) -> tuple[Tree, Words]:
    """At least `size` positions, all free."""
    depth = (max(size - 1, 0) // 64).bit_length()
    tree = np.empty(2**depth, dtype=np.int32)
    for row in range(depth):
        tree[2**row : 2 ** (row + 1)] = 32 << (depth - row)
    return tree, np.full(2**depth, 2**64 - 1, dtype=np.uint64)


@inlined
def _select(word: Any, rank: Any) -> Any:
    """The position of the set bit that has `rank` set bits below it."""
    pairs = word - ((word >> _U(1)) & _U(0x5555555555555555))
    nibbles = (pairs & _U(0x3333333333333333)) + ((pairs >> _U(2)) & _U(0x3333333333333333))
    running = ((nibbles + (nibbles >> _U(4))) & _U(0x0F0F0F0F0F0F0F0F)) * _BYTES
    # Each byte of `running` counts the bits so far; compare all eight with `rank` at once.
    passed = (((rank * _BYTES) | _TOP_BITS) - running) & _TOP_BITS
    shift = (((passed >> _U(7)) * _BYTES) >> _U(56)) * _U(8)
    rank -= ((running << _U(8)) >> shift) & _U(255)
    return shift + _U(_SET_BITS[((word >> shift) & _U(255)) * _U(8) + rank])


@inlined
def take(tree: Tree, words: Words, rank: int) -> Any:
    """Take the free position that has `rank` free positions before it, and return its index."""
    node, leaves = _U(1), _U(words.size)
    while node < leaves:
        on_left = tree[node]
        # A mask in place of a branch, which would be mispredicted every other time.
        go_left = (rank - on_left) >> 63
        tree[node] = on_left + go_left
        rank -= on_left & ~go_left
        node = node + node + _U(1 + go_left)
    word = node - leaves
    bit = _select(words[word], _U(rank))
    words[word] ^= _U(1) << bit
    return word * _U(64) + bit


@inlined
def free_all(tree: Tree, words: Words) -> None:
    """`all_free`, in place."""
    words[:] = _U(2**64 - 1)
    row = 1
    while row < tree.size:
        tree[row : 2 * row] = 32 * tree.size // row
        row *= 2
