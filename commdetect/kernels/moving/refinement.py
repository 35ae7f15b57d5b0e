"""Leiden's refinement (Traag, Waltman and van Eck 2019), in the greedy form of Sahu 2024.

Within each community, a node that is still alone joins the neighbouring piece that gains most. No node ever leaves a
piece, so every piece is connected. Communities do not affect each other, so threads cannot change the result.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.moving.levels import (
    LEAST_GAIN,
    Groups,
    Level,
    add_terms,
    look_ahead,
    over_groups,
    penalty_in,
    set_penalties,
    tally_neighbours,
)
from commdetect.kernels.runtime.jit import kernel


def refine(level: Level, communities: Groups, resolution: float, threads: int) -> Array:
    """Label each node with the node that its piece grew from."""
    pieces, totals = level.singletons(), level.node_weights.copy()
    over_groups(
        communities, lambda first, stop: _refine(level, communities, first, stop, resolution, pieces, totals), threads
    )
    return pieces


@kernel
def _refine(
    level: Level, communities: Groups, first: int, stop: int, resolution: float, pieces: Array, totals: Array
) -> None:
    tally = np.zeros(len(pieces), np.int64)
    touched, penalties = np.empty(len(pieces) + 1, np.uint32), np.empty(len(level.divisors))
    is_joined = np.zeros(len(pieces), np.bool_)
    for position in range(communities.offsets[first], communities.offsets[stop]):
        look_ahead(level, communities.members, position, pieces, tally, totals, len(level.divisors))
        node = communities.members[position]
        if is_joined[node]:
            continue
        penalty = set_penalties(level, node, resolution, penalties)
        count = tally_neighbours(level, node, pieces, tally, touched, 0)
        community = communities.labels[node]
        best, best_score = node, LEAST_GAIN * level.strengths[node]
        for index in range(count):
            piece = touched[index]
            # Another thread may be changing the pieces of other communities, but those score 0 whatever is read.
            score = tally[piece] - penalty_in(level, penalty, penalties, totals, piece)
            score = score if communities.labels[piece] == community else 0.0
            tally[piece] = 0
            best = piece if score > best_score else best
            best_score = max(best_score, score)
        add_terms(level, totals, node, node, -1)
        add_terms(level, totals, best, node, 1)
        pieces[node], is_joined[best] = best, True
