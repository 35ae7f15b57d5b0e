"""Girvan and Newman's method (2002): remove the edge of highest betweenness, score again, and repeat."""

import time
from collections.abc import Callable

import numpy as np

from commdetect.arrays import Array
from commdetect.errors import require_at_least
from commdetect.hierarchy import MODULARITY_NOISE, Dendrogram, check_community_count
from commdetect.measures.edge_scores import Scoring
from commdetect.measures.paths.layout import Layout
from commdetect.methods.edge_removal import EdgeRemoval
from commdetect.network import Column, Graph, Network, as_network
from commdetect.parallel import thread_count
from commdetect.partition import Partition
from commdetect.reporting import LONG_WAIT_SECONDS, log, progress, rough_duration

_SECONDS_A_UNIT = 2.5e-11
_LEAST_SECONDS_BETWEEN_CHECKS = 0.01
_WORK_TO_CHECKS = 30


def girvan_newman(
    graph: Graph,
    *,
    communities: int | None = None,
    samples: int | None = None,
    weight: Column | None = None,
    length: Column | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Partition:
    """The level of highest modularity, or the one with so many `communities`. It stops as soon as that is known.

    With `samples`, each removal is judged by an estimate from that many freshly drawn roots.
    """
    network, scoring = as_network(graph, weight, length), Scoring(samples=samples, seed=seed, threads=threads)
    if communities is None:
        return _divide(network, scoring, _has_passed_best).best()
    require_at_least(1, communities=communities)
    check_community_count(network, communities)
    return _divide(network, scoring, lambda tree: tree.community_counts[-1] >= communities).cut(communities)


def dendrogram(
    graph: Graph,
    *,
    samples: int | None = None,
    weight: Column | None = None,
    length: Column | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Dendrogram:
    """Every level, down to the last edge."""
    return _divide(as_network(graph, weight, length), Scoring(samples=samples, seed=seed, threads=threads), None)


def expected_seconds(network: Network, threads: int | None = None) -> float:
    """The time that an exact run may take, to within a factor of about five."""
    return _expected_seconds(Layout(network), threads)


def _expected_seconds(layout: Layout, threads: int | None) -> float:
    return _work_left(*layout.block_sizes()) * _SECONDS_A_UNIT / thread_count(threads) ** 0.5


def _work_left(node_counts: Array, edge_counts: Array) -> float:
    """Each of a block's edges is removed in turn, and each removal searches the block from a share of its nodes."""
    return float((edge_counts.astype(float) ** 2 * (node_counts + 100.0)).sum())


def _has_passed_best(tree: Dendrogram) -> bool:
    return not tree.coverages[-1] > tree.modularities.max() + MODULARITY_NOISE


def _divide(network: Network, scoring: Scoring, is_enough: Callable[[Dendrogram], bool] | None) -> Dendrogram:
    def tree_of(removed: Array, scores: Array) -> Dendrogram:
        return Dendrogram(network, removed, scores, parameters=scoring.parameters())

    tree = tree_of(np.zeros(0, np.int64), np.zeros(0))
    if not network.edge_count or (is_enough and is_enough(tree)):
        return tree
    layout = Layout(network)
    scoring.mention_estimate()
    if scoring.samples is None and (seconds := _expected_seconds(layout, scoring.threads)) > LONG_WAIT_SECONDS:
        log.warning(
            f"exact Girvan-Newman may take {rough_duration(seconds)} here; "
            "--samples K estimates it, and leiden takes seconds"
        )

    removal, left = EdgeRemoval(layout, scoring), _work_left(*layout.block_sizes())
    next_check = time.monotonic() + _LEAST_SECONDS_BETWEEN_CHECKS
    with progress("Removing edges", left) as advance:
        for _ in removal.stretches():
            if (start := time.monotonic()) < next_check:
                continue
            if is_enough and is_enough(tree := tree_of(*removal.so_far())):
                return tree
            before, left = left, _work_left(*removal.blocks_left())
            advance(before - left)
            # A check looks at the whole graph, so they are spaced to take a small, fixed share of the time.
            next_check = start + max(_WORK_TO_CHECKS * (time.monotonic() - start), _LEAST_SECONDS_BETWEEN_CHECKS)
    return tree_of(*removal.so_far())
