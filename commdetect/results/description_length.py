"""How much more briefly a partition describes its network than one group for each component does.

The model is the degree-corrected planted partition (compare Zhang and Peixoto 2020): edges fall inside communities at
one rate and between them at another, both relative to the configuration model. Knowing the communities saves the
log-likelihood ratio on the edges, and costs the labels. Each component is a network of its own.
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

    def divergence(inside: Array, volumes: Array) -> Array:
        """Of the share of weight inside from the share expected there, in nats an edge."""
        totals = by_component(volumes)
        totals[totals == 0] = 1
        share, expected = (
            (2 * by_component(inside) / totals).clip(max=1),
            by_component(np.square(volumes / totals[homes])),
        )
        both = _surprise(share, expected) + _surprise(1 - share, 1 - expected)
        return np.where(share > expected, both, 0)

    volumes = partition.totals(network.degrees)
    nats = by_component(volumes) / 2 * divergence(partition.inside_edge_counts, volumes)
    if network.scaled_weights is not None:
        strengths, squares = partition.totals(network.strengths), np.square(network.scaled_weights)
        squares = np.bincount(network.components.take(network.sources), squares, count)
        effective = np.square(by_component(strengths) / 2) / np.where(squares > 0, squares, np.inf)
        nats = np.maximum(nats, effective * divergence(partition.inside_weights, strengths))

    sizes = np.bincount(network.components)
    log_factorials = np.append(0, np.log(np.arange(1, sizes.max(initial=0) + 1)).cumsum())
    return (nats - log_factorials[sizes] + by_component(log_factorials[partition.sizes])) / log(2)


def _surprise(share: Array, expected: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((share > 0) & (expected > 0), share * np.log(share / expected), 0)
