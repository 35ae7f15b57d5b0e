"""Run a randomised method several times, keep the best partition, and say how much the runs agreed."""

from collections.abc import Callable, Iterator
from statistics import fmean

import numpy as np

from commdetect.core.arrays import TIE_TOLERANCE, Array
from commdetect.core.errors import require_at_least
from commdetect.core.reporting import converging, log
from commdetect.graph.network import refuse_lengths
from commdetect.kernels.moving.levels import Level
from commdetect.methods.ensemble import Ensemble, Run
from commdetect.results.agreement import agreement
from commdetect.results.objectives import Objective
from commdetect.results.partition import Partition

Search = Callable[[Level, float, Run], Array]
"""One run of a method on a level at a resolution, which gives each node's label."""

_COLLAPSED_SHARE = 0.9
_USUAL_SWEEPS = 8


def best_of_trials(
    method: str,
    search: Search,
    objective: Objective,
    trials: int,
    seed: int,
    threads: int | None,
    /,
    **settings: object,
) -> Partition:
    """The first partition of the highest score. `settings` are recorded in it."""
    network = objective.network
    require_at_least(1, trials=trials)
    refuse_lengths(network, method)
    ensemble, level = Ensemble(network, seed, threads), objective.level()
    parameters = {**settings, "trials": int(trials), "seed": int(seed)}

    def trial(number: int, run: Run) -> Partition:
        with converging(method if trials == 1 else None, _USUAL_SWEEPS * network.node_count) as advance:
            return Partition(
                network, search(level, objective.resolution, run._replace(advance=advance)), method, parameters
            )

    partitions = ensemble.map(trial, range(trials), f"{method} trials")
    best = next(partitions)
    if trials > 1 and network.edge_count:
        best = _best(best, partitions, objective)
    _mention_collapse(best)
    return best


def _best(first: Partition, others: Iterator[Partition], objective: Objective) -> Partition:
    """Each trial is compared with the one before, which estimates the mean over all pairs without keeping them all."""
    best = previous = first
    highest = first.score(objective)
    scores, similarities = [highest], []
    for partition in others:
        scores.append(partition.score(objective))
        similarities.append(agreement(previous.labels, partition.labels).nmi)
        if scores[-1] > highest + TIE_TOLERANCE * abs(highest):
            best, highest = partition, scores[-1]
        previous = partition
    reached = sum(score >= highest - TIE_TOLERANCE * abs(highest) for score in scores)
    log.info(
        f"{best.method}: {len(scores):,} trials gave {objective.name} {min(scores):z.4f} to {highest:z.4f} and "
        f"{reached:,} reached the best; their agreement (mean NMI) was {fmean(similarities):.3f}, "
        "where 1 is perfectly stable"
    )
    return best


def _mention_collapse(partition: Partition) -> None:
    network, largest = partition.network, partition.sizes.max(initial=0)
    if largest > max(_COLLAPSED_SHARE * np.count_nonzero(network.degrees), 1):
        extent = "everything" if len(partition.sizes) == 1 else "nearly everything"
        remedy = "a higher --resolution" if "resolution" in partition.parameters else "leiden"
        log.warning(
            f"{partition.method}: {extent} collapsed into one community ({largest:,} of {network.node_count:,} nodes); "
            f"{remedy} may find structure in it"
        )
