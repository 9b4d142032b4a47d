"""Groups sentences by their meaning, for paragraphs that each make one point."""

from itertools import combinations

import numpy as np


def grouped(vectors: np.ndarray, size: int) -> list[list[int]]:
    """Positions, in groups of about `size`: Ward's method, in which no sentence stays alone and no group grows long.
    The sentences come best first, and so do the groups."""
    groups = [[n] for n in range(len(vectors))]

    def cost(one: list[int], other: list[int]) -> tuple[bool, float]:
        distance = float(np.sum((vectors[one].mean(axis=0) - vectors[other].mean(axis=0)) ** 2))
        return len(one + other) > size + 1, distance * len(one) * len(other) / len(one + other)

    while len(groups) > 1:
        is_few = len(groups) <= -(-len(vectors) // size)
        pairs = [pair for pair in combinations(groups, 2) if not is_few or min(map(len, pair)) == 1]
        if not pairs:
            break
        one, other = min(pairs, key=lambda pair: cost(*pair))
        groups = [group for group in groups if group not in (one, other)] + [sorted(one + other)]
    return [_threaded(group, vectors) for group in sorted(groups)]


def _threaded(group: list[int], vectors: np.ndarray) -> list[int]:
    """The best first, and after each the one most like it."""
    ordered, rest = group[:1], group[1:]
    while rest:
        ordered.append(rest.pop(int((vectors[rest] @ vectors[ordered[-1]]).argmax())))
    return ordered
