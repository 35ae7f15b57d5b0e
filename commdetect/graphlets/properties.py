"""The catalogue as a table of each graphlet's own properties."""

from itertools import combinations
from math import comb, nan

import numpy as np

from commdetect.core.table import Table, returns_frame
from commdetect.graphlets.catalogue import LARGEST, NODE_LETTERS, Graphlet, graphlets_up_to, identity_columns


@returns_frame
def graphlet_catalog(*, size: int = LARGEST) -> Table:
    """Describe the graphlets of up to `size` nodes. `orbits` lists the orbits of the nodes a, b, ... of `edge_list`."""
    graphlets = graphlets_up_to(size)
    rows = [_properties(graphlet) for graphlet in graphlets]
    return identity_columns(graphlets) | {
        name: np.array([row[name] for row in rows], object if isinstance(cell, str) else None)
        for name, cell in rows[0].items()
    }


def _properties(graphlet: Graphlet) -> dict[str, object]:
    nodes = graphlet.node_count
    adjacent = np.zeros((nodes, nodes), np.int64)
    adjacent[tuple(zip(*graphlet.edges, strict=True))] = 1
    adjacent += adjacent.T
    degrees = adjacent.sum(axis=1)
    end_degrees = degrees[np.array(adjacent.nonzero())]

    # The shortest walks between two nodes are their shortest paths.
    walks = np.array([np.linalg.matrix_power(adjacent, length) for length in range(LARGEST)])
    distances = (walks > 0).argmax(axis=0)
    paths = np.take_along_axis(walks, distances[None], axis=0)[0]
    betweenness = [
        sum(
            paths[start, node] * paths[node, end] / paths[start, end]
            for start, end in combinations(set(range(nodes)) - {node}, 2)
            if distances[start, node] + distances[node, end] == distances[start, end]
        )
        for node in range(nodes)
    ]
    return {
        "density": len(graphlet.edges) / comb(nodes, 2),
        "diameter": distances.max(),
        "assortativity": np.corrcoef(end_degrees)[0, 1] if np.ptp(degrees) else nan,
        "min_degree": degrees.min(),
        "mean_degree": degrees.mean(),
        "max_degree": degrees.max(),
        "max_betweenness": float(max(betweenness)),
        "triangles": np.trace(walks[3]) // 6,
        "orbits": " ".join(map(str, graphlet.orbits)),
        "edge_list": " ".join(f"{NODE_LETTERS[u]}-{NODE_LETTERS[v]}" for u, v in graphlet.edges),
    }
