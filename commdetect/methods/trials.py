"""Run a randomised method several times, keep the best partition, and say how much the runs agreed."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import TypeVar

import numpy as np

from commdetect.core.arrays import TIE_TOLERANCE, Array
from commdetect.core.choices import Method
from commdetect.core.errors import require_at_least, require_seed
from commdetect.core.parallel import map_chunks, thread_count
from commdetect.core.reporting import Advance, converging, log
from commdetect.graph.network import Network, refuse_lengths
from commdetect.kernels.moving.levels import Level, base_level
from commdetect.kernels.runtime.randomness import random_stream
from commdetect.results.agreement import agreement
from commdetect.results.objectives import Modularity, check_resolution
from commdetect.results.partition import Partition

Result = TypeVar("Result")

Search = Callable[[Level, Array, int, Advance], Array]
"""From the network's level, a random stream, a number of threads and a progress callback to each node's label."""

_EDGES_WORTH_A_THREAD = 2000
_COLLAPSED_SHARE = 0.9
_USUAL_SWEEPS = 8


def best_of_trials(
    network: Network, method: Method, search: Search, trials: int, seed: int, threads: int | None, **settings: float
) -> Partition:
    """The first partition of highest modularity, at the `resolution` among the `settings` if there is one."""
    resolution = settings.get("resolution", 1.0)
    check_resolution(resolution)
    require_at_least(1, trials=trials)
    require_seed(seed)
    refuse_lengths(network, method)
    level = base_level(network.adjacency, network.weights)
    parameters = {**settings, "trials": int(trials), "seed": int(seed)}

    def trial(stream: Array, its_threads: int) -> Partition:
        with converging(method if trials == 1 else None, _USUAL_SWEEPS * network.node_count) as advance:
            return Partition(network, search(level, stream, its_threads, advance), method.value, parameters)

    partitions = random_runs(trial, trials, network, seed, threads, f"{method} trials")
    best = next(partitions)
    if trials > 1 and network.edge_count:
        best = _best(best, partitions, resolution)
    _mention_collapse(best)
    return best


def random_runs(
    run: Callable[[Array, int], Result], count: int, network: Network, seed: int, threads: int | None, title: str
) -> Iterator[Result]:
    """Yield `run(stream, threads)` for `count` independent streams. The threads go to whole runs first."""
    threads = thread_count(threads)
    at_once = min(threads, int(count)) if network.edge_count >= _EDGES_WORTH_A_THREAD else 1
    return map_chunks(
        lambda number: run(random_stream(seed, number), threads // at_once),
        range(count),
        at_once,
        title if count > 1 else None,
    )


def _best(first: Partition, others: Iterator[Partition], resolution: float) -> Partition:
    """Each trial is compared with the one before, which estimates the mean over all pairs without keeping them all."""
    best = previous = first
    highest = first.score(Modularity(first.network, resolution))
    scores, similarities = [highest], []
    for partition in others:
        scores.append(partition.score(Modularity(first.network, resolution)))
        similarities.append(agreement(previous.labels, partition.labels).nmi)
        if scores[-1] > highest + TIE_TOLERANCE * abs(highest):
            best, highest = partition, scores[-1]
        previous = partition
    reached = sum(score >= highest - TIE_TOLERANCE * abs(highest) for score in scores)
    log.info(
        f"{best.method}: {len(scores):,} trials gave modularity {min(scores):z.4f} to {highest:z.4f} and {reached:,} "
        f"reached the best; their agreement (mean NMI) was {fmean(similarities):.3f}, where 1 is perfectly stable"
    )
    return best


def _mention_collapse(partition: Partition) -> None:
    network, largest = partition.network, partition.sizes.max(initial=0)
    if largest > max(_COLLAPSED_SHARE * np.count_nonzero(network.degrees), 1):
        extent = "everything" if len(partition.sizes) == 1 else "nearly everything"
        remedy = "leiden" if partition.method == Method.LABEL_PROPAGATION else "a higher --resolution"
        log.warning(
            f"{partition.method}: {extent} collapsed into one community ({largest:,} of {network.node_count:,} nodes); "
            f"{remedy} may find structure in it"
        )
