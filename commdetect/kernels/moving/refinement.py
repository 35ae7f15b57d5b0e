"""Leiden's refinement (Traag, Waltman and van Eck 2019), in the greedy form of Sahu 2024.

Within each community, a node that is still alone joins the neighbouring piece that gains most. No node ever leaves a
piece, so every piece is connected. Communities do not affect each other, so threads cannot change the result.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.moving.levels import LEAST_GAIN, Groups, Level, look_ahead, over_groups, tally_neighbours
from commdetect.kernels.runtime.jit import kernel


def refine(level: Level, communities: Groups, resolution: float, threads: int) -> Array:
    """Label each node with the node that its piece grew from."""
    pieces, totals = level.singletons(), level.node_weights.copy()
    penalty = resolution / level.divisor
    over_groups(
        communities, lambda first, stop: _refine(level, communities, first, stop, penalty, pieces, totals), threads
    )
    return pieces


@kernel
def _refine(
    level: Level, communities: Groups, first: int, stop: int, penalty: float, pieces: Array, totals: Array
) -> None:
    tally = np.zeros(len(pieces), np.int64)
    touched = np.empty(len(pieces) + 1, np.uint32)
    for position in range(communities.offsets[first], communities.offsets[stop]):
        look_ahead(level, communities.members, position, pieces, tally, totals)
        node = communities.members[position]
        node_weight = level.node_weights[node]
        if totals[node] != node_weight:  # others have joined it
            continue
        count = tally_neighbours(level, node, pieces, tally, touched, 0)
        community = communities.labels[node]
        best, best_score = node, LEAST_GAIN * level.strengths[node]
        for index in range(count):
            piece = touched[index]
            # Another thread may be changing the pieces of other communities, but those score 0 whatever is read.
            score = tally[piece] - penalty * node_weight * totals[piece]
            score = score if communities.labels[piece] == community else 0.0
            tally[piece] = 0
            best = piece if score > best_score else best
            best_score = max(best_score, score)
        totals[node] -= node_weight
        totals[best] += node_weight
        pieces[node] = best
