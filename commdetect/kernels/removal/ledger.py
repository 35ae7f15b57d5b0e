"""Every edge's current score, how far rounding may have carried it, and which edge is on top.

Updates add and subtract, so a score that was once large keeps the rounding error of a large number. Edges therefore
compete with the highest value that they could truly have, and a winner whose error is not negligible is scored afresh
before it is believed.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import TIE_TOLERANCE, Array
from commdetect.kernels.graph.tournament import ABSENT, enter, entered_value, first_reaching, new_tournament
from commdetect.kernels.paths.blocks import Blocks
from commdetect.kernels.runtime.jit import lean, signed

_ROUNDING = 2.0**-53
_NEGLIGIBLE = TIE_TOLERANCE / 1000


class Ledger(NamedTuple):
    """All by edge of the graph."""

    scores: Array  # ABSENT once the edge is removed
    errors: Array
    factors: Array  # an edge ranks by its score times this
    blocks: Array
    positions: Array
    contenders: Array  # a tournament of the edges that tie for the top of their own block


def new_ledger(factors: Array) -> Ledger:
    count = len(factors)
    blocks, positions = np.empty((2, count), np.uint32)
    return Ledger(np.zeros(count), np.zeros(count), factors, blocks, positions, new_tournament(count))


@lean
def post_credits(ledger: Ledger, blocks: Blocks, first: int, stop: int, credits: Array, afresh: bool) -> None:
    """Add `credits` to the scores at positions `first` to `stop`, or, `afresh`, take their halves as scores."""
    scores, errors, factors, contenders = ledger.scores, ledger.errors, ledger.factors, ledger.contenders
    block = first
    while block < stop:
        block_stop, is_bridge, top = block + blocks.edge_counts[block], blocks.node_counts[block] == 2, 0.0
        for position in range(block, block_stop):
            edge = blocks.edges[position]
            ledger.blocks[edge], ledger.positions[edge] = block, position
            old = score = scores[edge]
            error = 0.0
            if old == ABSENT:
                pass
            elif is_bridge:
                score = blocks.weights[2 * block] * blocks.weights[2 * block + 1]
            elif afresh:
                score = credits[position - first] / 2
            else:
                score = old + credits[position - first]
                error = errors[edge] + _ROUNDING * (abs(old) + abs(score))
            scores[edge], errors[edge] = score, error
            rank = (score + error) * factors[edge]
            top = rank if rank > top else top
        for position in range(block, block_stop):
            edge = signed(blocks.edges[position])
            rank = (scores[edge] + errors[edge]) * factors[edge]
            rank = rank if rank >= top * (1 - TIE_TOLERANCE) else ABSENT
            if rank != entered_value(contenders, edge):
                enter(contenders, edge, rank)
        block = block_stop


@lean
def top_edge(ledger: Ledger) -> tuple[int, bool]:
    """The earliest edge that ties for the top, and True; or an edge that must first be scored afresh, and False."""
    top = ledger.contenders[1]
    edge = first_reaching(ledger.contenders, top)
    if ledger.errors[edge] <= _NEGLIGIBLE * abs(ledger.scores[edge]):
        edge = first_reaching(ledger.contenders, top * (1 - TIE_TOLERANCE))
    return edge, ledger.errors[edge] <= _NEGLIGIBLE * abs(ledger.scores[edge])
