"""Label propagation (Raghavan, Albert and Kumara 2007). A node keeps its label on a tie, so a run always ends."""

from commdetect.arrays import Array
from commdetect.choices import Method
from commdetect.kernels.levels import Level, visiting_order
from commdetect.kernels.moving import move_nodes
from commdetect.methods.trials import best_of_trials, connected_parts
from commdetect.network import Column, Graph, as_network
from commdetect.partition import Partition


def label_propagation(
    graph: Graph,
    *,
    trials: int = 1,
    seed: int = 0,
    weight: Column | None = None,
    length: Column | None = None,
    threads: int | None = None,
) -> Partition:
    """Let nodes adopt the label with most weight among their neighbours until none would change.

    Returns the one of `trials` with the highest modularity. Each connected part of a label is a community.
    """
    network = as_network(graph, weight, length)

    def search(level: Level, stream: Array, threads: int) -> Array:
        labels = level.singletons()
        move_nodes(level, labels, visiting_order(level, stream, False), resolution=0.0, stream=stream, tolerance=0.0)
        return connected_parts(network, labels)

    return best_of_trials(network, Method.LABEL_PROPAGATION, search, trials, seed, threads)
