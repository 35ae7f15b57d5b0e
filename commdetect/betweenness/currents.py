"""Random-walk betweenness, as electrical current (Newman and Girvan 2004).

With G the inverse of a block's grounded Laplacian, the current on edge a-b for the pair s, t is its conductance times
F[s] - F[t], where F = G[a] - G[b]. Sorting F turns the sum of absolute values over all pairs into one pass (Brandes and
Fleischer 2005). Blocks of equal size are solved together, as one stack of matrices.
"""

from collections.abc import Iterator

import numpy as np

from commdetect.betweenness.decomposition import Decomposition
from commdetect.betweenness.inversion import TILE, invert_in_place
from commdetect.core.arrays import TIE_TOLERANCE, Array, offsets_of
from commdetect.core.errors import InputError
from commdetect.core.parallel import map_chunks, single_threaded_blas
from commdetect.core.reporting import Advance, log, progress
from commdetect.kernels.flow.spread import sort_keys, weighted_spreads

MOST_BLOCK_NODES = 20_000
_CELLS_A_STACK = 1 << 22
_CELLS_A_CHUNK = 1 << 17
_WORST_ERROR = 1e-4


def current_scores(decomposition: Decomposition, threads: int | None) -> Array:
    if decomposition.workspace_size.nodes > MOST_BLOCK_NODES:
        raise InputError(
            f"random-walk is limited to {MOST_BLOCK_NODES:,} nodes in one biconnected block, and this graph has one of "
            f"{decomposition.workspace_size.nodes:,}; use --measure load or shortest-path"
        )
    scores, errors = np.zeros(decomposition.network.edge_count), [0.0]
    with single_threaded_blas(), progress("Scoring edges", len(scores) - len(decomposition.bridges)) as advance:
        errors += [_score_stack(decomposition, *stack, scores, threads, advance) for stack in _stacks(decomposition)]
    if max(errors) > TIE_TOLERANCE:
        log.warning(f"the weights span so wide a range that random-walk scores are good only to {max(errors):.0e}")
    return decomposition.edge_scores(scores)


def _stacks(decomposition: Decomposition) -> Iterator[tuple[int, Array]]:
    sizes = decomposition.blocks.node_counts[decomposition.block_starts]
    for size in sorted(set(sizes.tolist()) - {2}):
        blocks, height = decomposition.block_starts[sizes == size], max(_CELLS_A_STACK // size**2, 1)
        for start in range(0, len(blocks), height):
            yield size, blocks[start : start + height]


def _score_stack(
    decomposition: Decomposition, size: int, blocks: Array, scores: Array, threads: int | None, advance: Advance
) -> float:
    """Fill in the `scores` of blocks of `size` nodes. Returns a bound on their relative error."""
    edge_counts = decomposition.blocks.edge_counts[blocks]
    layers = np.repeat(np.arange(len(blocks)), edge_counts)
    starts = offsets_of(edge_counts)[:-1]
    positions = np.arange(len(layers)) + (blocks - starts)[layers]
    tails, heads = (layers * size + decomposition.blocks.links.tails[2 * positions + end] for end in (0, 1))
    strengths = decomposition.network.weights
    conductances = np.ones(len(positions)) if strengths is None else strengths[decomposition.blocks.edges[positions]]
    conductances /= np.maximum.reduceat(conductances, starts)[layers]
    potentials, error = _potentials(len(blocks), size, tails, heads, conductances, threads)
    weights = decomposition.blocks.weights[2 * blocks[:, None] + np.arange(size)]

    def spreads(rows: slice) -> Array:
        keys = sort_keys(potentials, tails[rows], heads[rows])
        keys.sort()
        return weighted_spreads(potentials, tails[rows], heads[rows], keys, weights)

    step = max(_CELLS_A_CHUNK // size, 1)
    chunks = [slice(start, start + step) for start in range(0, len(positions), step)]
    for rows, sums in zip(chunks, map_chunks(spreads, chunks, threads), strict=True):
        scores[positions[rows]] = sums * conductances[rows]
        advance(len(sums))
    return error


def _potentials(
    height: int, size: int, tails: Array, heads: Array, conductances: Array, threads: int | None
) -> tuple[Array, float]:
    """The inverse Laplacians, with a row for each node of each block, and the relative error to expect from them."""
    laplacians = np.zeros((height * size, size))
    laplacians[tails, heads % size] = laplacians[heads, tails % size] = -conductances
    nodes = np.arange(height * size)
    laplacians[nodes, nodes % size] = -laplacians.sum(axis=1)
    # Earthing one node through a wire adds the same to every potential, and makes the matrix invertible.
    laplacians[::size, 0] += 1
    try:
        if size <= TILE:
            inverses = np.linalg.inv(laplacians.reshape(height, size, size)).reshape(-1, size)
        else:
            inverses = laplacians
            for matrix in inverses.reshape(height, size, size):
                invert_in_place(matrix, threads)
        error = np.finfo(float).eps * np.abs(inverses[nodes, nodes % size]).max()
    except np.linalg.LinAlgError:
        error = np.inf
    if not error < _WORST_ERROR:
        raise InputError("the weights span too wide a range for random-walk; drop the weakest edges with --min")
    return inverses, float(error)
