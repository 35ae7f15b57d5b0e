"""The Louvain method (Blondel et al. 2008), with multilevel refinement (Rotta and Noack 2011)."""

from commdetect.core.arrays import Array
from commdetect.kernels.moving.levels import Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes
from commdetect.kernels.moving.splitting import connected_parts
from commdetect.methods.ensemble import Run
from commdetect.methods.multilevel.driver import optimise, public_function
from commdetect.methods.multilevel.start import Start


def louvain_labels(level: Level, resolution: float, run: Run, start: Start | None = None) -> Array:
    """Move nodes, then whole communities, and leave every community connected."""
    start, climbed = start or Start.alone(level), []
    while True:
        labels, order = start.labels.copy(), visiting_order(level, run.stream, True)
        move_nodes(level, labels, start.movable(order), resolution, run.stream, run.advance)
        communities = group_nodes(level, labels, order)
        if communities.size == len(labels):
            break
        climbed.append((level, start.movable(order), communities.labels))
        level = aggregate(level, communities, run.threads)
        start = start.above(communities, level.singletons())
    # On the way back down, nodes that were merged too early get the chance to move again.
    for level, order, parents in reversed(climbed):
        labels = labels.take(parents)
        move_nodes(level, labels, order, resolution, run.stream, run.advance)
    return connected_parts(level, labels)


louvain = public_function(optimise, "louvain", louvain_labels)
