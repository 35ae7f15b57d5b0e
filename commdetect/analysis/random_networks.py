"""Random networks like a given one: every node keeps its degree, and its tendency to have heavy or light edges.

Weights often follow their ends, as cosines and counts of shared work do. Left on rewired edges they would lose that,
and scaled until each strength is exact they would pile up on a few edges; either way a graph without communities would
stand out from its own rewirings. So log weights are modelled as a function of the ends' degrees, plus an effect of each
end, plus noise. A rewired edge is scored by its new ends and its old noise, and the weights are dealt out by that rank.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import single_threaded_blas
from commdetect.graph.edge_keys import edge_keys, key_ends
from commdetect.graph.network import Network
from commdetect.kernels.graph.rewiring import rewire

_FITTING_ROUNDS = 40


class RandomNetworks:
    """They also keep directions, sides and signs: each node's degrees out and in, and positive and negative."""

    def __init__(self, network: Network) -> None:
        self._network, order = network, network.negative_edges.argsort(kind="stable")
        tails, heads = (ends[order] for ends in network.oriented_ends())
        self._keys = edge_keys(tails, heads, network.is_oriented)
        self._positive_count = count = int(np.count_nonzero(~network.negative_edges))
        self._models = []
        if network.weights is not None:
            for edges, sign in (slice(count), 1), (slice(count, None), -1):
                if len(sizes := sign * network.weights[order[edges]]):
                    self._models.append((edges, sign, _WeightModel(*self._ends(self._keys[edges]), sizes, network)))

    def _ends(self, keys: Array) -> tuple[Array, Array]:
        """To the model of weights, a node that sends and the same node that receives are two."""
        tails, heads = key_ends(keys)
        return tails, heads + self._network.node_count * self._network.directed

    def draw(self, stream: Array) -> Network:
        network = self._network
        keys = rewire(self._keys, stream, network.is_oriented, self._positive_count)
        weights = [sign * model.dealt_to(*self._ends(keys[edges])) for edges, sign, model in self._models]
        keys = edge_keys(*key_ends(keys), network.directed)
        sources, targets = key_ends(np.sort(keys))
        in_order = np.concatenate(weights)[keys.argsort()] if weights else None
        return network.derived(sources=sources, targets=targets, weights=in_order)


class _WeightModel:
    def __init__(self, tails: Array, heads: Array, weights: Array, network: Network) -> None:
        self._is_oriented = network.is_oriented
        self._degrees = np.bincount(np.append(tails, heads))
        self._sorted_weights, logs = np.sort(weights), np.log(weights)
        with single_threaded_blas():
            self._slopes = np.linalg.lstsq(np.column_stack(self._degree_terms(tails, heads)), logs)[0]
        self._effects = self._node_effects(tails, heads, logs - self._trend(tails, heads))
        self._noise = logs - self._predicted(tails, heads)

    def dealt_to(self, tails: Array, heads: Array) -> Array:
        weights = np.empty(len(tails))
        weights[(self._predicted(tails, heads) + self._noise).argsort(kind="stable")] = self._sorted_weights
        return weights

    def _degree_terms(self, tails: Array, heads: Array) -> list[Array]:
        """Enough to follow a power of the product, the sum, the smaller or the larger of the two degrees, or of one."""
        first, second = (np.log(self._degrees[ends]) for ends in (tails, heads))
        terms = [np.ones(len(first)), first + second, np.abs(first - second), np.logaddexp(first, second)]
        return terms + [first] * self._is_oriented

    def _trend(self, tails: Array, heads: Array) -> Array:
        return sum(map(np.multiply, self._slopes, self._degree_terms(tails, heads)), np.zeros(len(tails)))

    def _predicted(self, tails: Array, heads: Array) -> Array:
        return self._trend(tails, heads) + self._effects[tails] + self._effects[heads]

    def _node_effects(self, tails: Array, heads: Array, residuals: Array) -> Array:
        """The best linear unbiased prediction (Henderson 1975): least squares, shrunk by the ratio of noise to effects.

        The effects' variance is the covariance of edges that share a node.
        """
        degrees, effects = np.maximum(self._degrees, 1), np.zeros(len(self._degrees))

        def totals(values: Array) -> Array:
            return np.bincount(tails, values, len(degrees)) + np.bincount(heads, values, len(degrees))

        products = np.square(totals(residuals)) - totals(np.square(residuals))
        variance = (products / degrees).sum() / max((degrees - 1).sum(), 1)
        if variance > 0:
            shrinkage = max(np.square(residuals).mean() / variance - 2, 0)
            for _ in range(_FITTING_ROUNDS):  # Jacobi's method, damped since both ends answer for each edge
                left = totals(residuals - effects[tails] - effects[heads])
                effects += (left - shrinkage * effects) / (1.5 * degrees + shrinkage)
        return effects
