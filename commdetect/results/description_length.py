"""How much more briefly a partition describes its network than one group for each component does.

The model is the degree-corrected planted partition (compare Zhang and Peixoto 2020): edges fall inside communities at
one rate and between them at another, both relative to the configuration model. Knowing the communities saves the
log-likelihood ratio on the edges, and costs the labels. Each component is a network of its own. Negative
edges have two rates of their own, and are evidence where they avoid the communities.
"""

from math import log

import numpy as np

from commdetect.core.arrays import Array
from commdetect.results.partition import Partition

BITS_OF_EVIDENCE = 2.0
"""What a partition must save to be believed. The best of many partitions of a tiny random graph can save a little."""


def bits_saved(partition: Partition) -> Array:
    """For each component. A community must lie within one.

    Weights count as multiples of an edge, and a component has as many edges as their spread is worth (Kish's effective
    size). Where very uneven weights leave few, the edges alone may say more, and then they are believed.
    """
    network = partition.network
    count = int(network.components.max(initial=-1)) + 1
    homes = np.empty(len(partition), np.int64)
    homes[partition.labels] = network.components

    def by_component(values: Array) -> Array:
        return np.bincount(homes, values, count)

    def nats_saved(weights: Array | None, sign: int) -> Array:
        """The divergence of the share of weight inside from the share expected there, times the number of edges."""
        inside = partition.inside_edge_counts if weights is None else partition.inside_totals(weights)
        tails, heads = map(partition.totals, network.out_and_in(weights))
        totals = by_component(tails)
        divisors = np.where(totals > 0, totals, 1)
        share = (by_component(inside) / divisors).clip(max=1)
        expected = by_component(tails / divisors[homes] * (heads / divisors[homes]))
        divergence = (_surprise(share, expected) + _surprise(1 - share, 1 - expected)) * (sign * (share - expected) > 0)
        if weights is None:
            return totals * divergence
        squares = np.bincount(network.components.take(network.sources), np.square(weights), count)
        return np.square(totals) / np.where(squares > 0, squares, np.inf) * divergence

    def evidence(weights: Array | None) -> Array:
        if weights is None or not network.is_signed:
            return nats_saved(weights, 1)
        return nats_saved(weights.clip(min=0), 1) + nats_saved((-weights).clip(min=0), -1)

    if (weights := network.scaled_weights) is None:
        nats = evidence(None)
    else:
        nats = np.maximum(evidence(np.sign(weights) if network.is_signed else None), evidence(weights))

    sizes = np.bincount(network.components)
    log_factorials = np.append(0, np.log(np.arange(1, sizes.max(initial=0) + 1)).cumsum())
    return (nats - log_factorials[sizes] + by_component(log_factorials[partition.sizes])) / log(2)


def _surprise(share: Array, expected: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((share > 0) & (expected > 0), share * np.log(share / expected), 0)
