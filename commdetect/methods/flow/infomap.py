"""Infomap (Rosvall and Bergstrom 2008)."""

from copy import copy
from functools import partial
from numbers import Real
from typing import Any, Unpack

import numpy as np

from commdetect.core.errors import UsageError
from commdetect.graph.network import Network, refuse_lengths, refuse_signs
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.flow.map_equation import Flows, codelength, unbroken_codelength
from commdetect.kernels.flow.pagerank import directed_level
from commdetect.kernels.moving.levels import base_level
from commdetect.methods.ensemble import Ensemble
from commdetect.methods.flow.modules import find_modules
from commdetect.methods.flow.nesting import nested_modules
from commdetect.methods.trials import best_by, mention_collapse, trials_of
from commdetect.results.hierarchy import reported_hierarchy
from commdetect.results.partition import Partition

_LONGEST_MARKOV_TIME = 1e6


def infomap(
    graph: Graph,
    *,
    trials: int = 1,
    markov_time: float = 1.0,
    hierarchy: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Partition:
    """Find the communities that describe a random walk most briefly, by the two-level map equation.

    Returns the one of `trials` with the shortest `codelength`. A longer `markov_time` gives larger communities.
    `hierarchy` gives the result an attribute of that name, which minimises the multilevel equation.
    """
    if not (isinstance(markov_time, Real) and 1 / _LONGEST_MARKOV_TIME <= float(markov_time) <= _LONGEST_MARKOV_TIME):
        raise UsageError(f"--markov-time must be a number from 0.000001 to 1000000, not {markov_time!r}")
    network = as_network(graph, **reading)
    refuse_lengths(network, "infomap")
    refuse_signs(network, "infomap")
    flows, ensemble = flows_of(network, float(markov_time)), Ensemble(network, seed, threads)

    found = trials_of("infomap", partial(find_modules, flows), network, trials, ensemble)
    best = best_by(found, "codelength", lambda partition: codelength(flows, partition.labels), lowest=True)
    bits = codelength(flows, best.labels)
    # No single move or merger need lead to whole components, even where those are shorter.
    if bits > (unbroken := unbroken_codelength(flows, network.components)):
        best, bits = Partition(network, network.components, "infomap"), unbroken
    details: dict[str, Any] = {}
    if hierarchy:
        levels, nested_bits = nested_modules(flows, best.labels.astype(np.uint32), ensemble.run(trials))
        nested = reported_hierarchy([Partition(network, each, "infomap") for each in levels], nested_bits)
        details["hierarchy"] = partial(copy, nested)
    parameters = {"markov_time": flows.markov_time, "trials": int(trials), "seed": ensemble.seed}
    best = best.recording(parameters, codelength=bits, **details)
    mention_collapse(best, "a shorter --markov-time")
    return best


def flows_of(network: Network, markov_time: float) -> Flows:
    """Without directions, the flow on an edge is its share of the weight."""
    if network.directed and network.edge_count:
        level, surpluses = directed_level(network.adjacency, network.sources, network.targets, network.weights)
    else:
        level, surpluses = base_level(network.adjacency, network.weights), np.zeros(network.node_count, np.int64)
    return Flows.on(level, surpluses, markov_time)
