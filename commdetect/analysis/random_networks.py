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
    def __init__(self, network: Network) -> None:
        self._network = network
        if network.weights is not None:
            self._sorted_weights, logs = np.sort(network.weights), np.log(network.weights)
            terms = self._degree_terms(network.sources, network.targets)
            with single_threaded_blas():
                self._slopes = np.linalg.lstsq(np.column_stack(terms), logs)[0]
            self._effects = _node_effects(network, logs - self._trend(network.sources, network.targets))
            self._noise = logs - self._predicted(network.sources, network.targets)

    def draw(self, stream: Array) -> Network:
        network = self._network
        keys = rewire(edge_keys(network.sources, network.targets), stream)
        sources, targets = key_ends(np.sort(keys))
        if network.weights is None:
            return network.derived(sources=sources, targets=targets)
        weights = np.empty(len(keys))
        weights[(self._predicted(*key_ends(keys)) + self._noise).argsort(kind="stable")] = self._sorted_weights
        return network.derived(sources=sources, targets=targets, weights=weights[keys.argsort()])

    def _degree_terms(self, sources: Array, targets: Array) -> list[Array]:
        """Enough to follow a power of the product, the sum, the smaller or the larger of the two degrees."""
        first, second = (np.log(self._network.degrees[ends]) for ends in (sources, targets))
        return [np.ones(len(first)), first + second, np.abs(first - second), np.logaddexp(first, second)]

    def _trend(self, sources: Array, targets: Array) -> Array:
        return sum(map(np.multiply, self._slopes, self._degree_terms(sources, targets)), np.zeros(len(sources)))

    def _predicted(self, sources: Array, targets: Array) -> Array:
        return self._trend(sources, targets) + self._effects[sources] + self._effects[targets]


def _node_effects(network: Network, residuals: Array) -> Array:
    """The best linear unbiased prediction (Henderson 1975): least squares, shrunk by the ratio of noise to effects.

    The effects' variance is the covariance of edges that share a node.
    """
    degrees, effects = np.maximum(network.degrees, 1), np.zeros(network.node_count)
    products = np.square(network.node_totals(residuals)) - network.node_totals(np.square(residuals))
    variance = (products / degrees).sum() / max((degrees - 1).sum(), 1)
    if variance > 0:
        shrinkage = max(np.square(residuals).mean() / variance - 2, 0)
        for _ in range(_FITTING_ROUNDS):  # Jacobi's method, damped since both ends answer for each edge
            left = network.node_totals(residuals - effects[network.sources] - effects[network.targets])
            effects += (left - shrinkage * effects) / (1.5 * degrees + shrinkage)
    return effects
