"""The commands that find communities by moving nodes: Louvain, Leiden and label propagation."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import commdetect
from commdetect.cli.command import command
from commdetect.cli.job import Job
from commdetect.cli.options import Resolution
from commdetect.core.choices import PARTITION_FILES

if TYPE_CHECKING:
    from commdetect.results.partition import Partition

Trials = Annotated[
    int, Option(min=1, metavar="N", help="Keep the best of N runs by modularity, and say how much they agreed.")
]


@command(example="network.tsv --resolution 1.5 -o communities.csv", outputs=PARTITION_FILES)
def louvain(job: Job, resolution: Resolution = 1.0, trials: Trials = 1) -> "Partition":
    """Maximise modularity by the Louvain method."""
    return commdetect.louvain(
        job.network, resolution=resolution, trials=trials, seed=job.options.seed, threads=job.options.threads
    )


@command(example="network.tsv --weight score --trials 20 -o communities.csv", outputs=PARTITION_FILES)
def leiden(job: Job, resolution: Resolution = 1.0, trials: Trials = 1) -> "Partition":
    """Maximise modularity by the Leiden method. A good first choice."""
    return commdetect.leiden(
        job.network, resolution=resolution, trials=trials, seed=job.options.seed, threads=job.options.threads
    )


@command(example="network.tsv --trials 10 -o communities.csv", outputs=PARTITION_FILES)
def label_propagation(job: Job, trials: Trials = 1) -> "Partition":
    """Let each node adopt its neighbours' commonest label until none would change."""
    return commdetect.label_propagation(job.network, trials=trials, seed=job.options.seed, threads=job.options.threads)
