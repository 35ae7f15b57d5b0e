"""Load: walkers head for the root, each step to a parent picked uniformly (Goh, Kahng and Kim 2001)."""

from typing import Any

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.links import HALF, ONE
from commdetect.kernels.runtime.jit import lean
from commdetect.kernels.runtime.lanes import load, store, total, where


@lean
def send_walkers(
    arcs: Array,
    tails: Array,
    root_weights: Any,
    weights: Array,
    chances: Array,
    walkers: Array,
    credits: Array,
    first_position: int,
) -> None:
    """Add to `credits`, which starts at `first_position`, the crossings of walkers from nodes of these `weights`.

    `chances` comes in as each node's number of parents.
    """
    for node in range(len(weights)):
        store(chances, node, 1.0 / load(chances, node))
        store(walkers, node, root_weights * weights[node])
    for index in range(len(arcs)):
        arc = arcs[len(arcs) - 1 - index]
        parent, child = tails[arc >> HALF], tails[arc >> HALF ^ ONE]
        crossing = where(arc, load(walkers, child) * load(chances, child), 0.0)
        store(walkers, parent, load(walkers, parent) + crossing)
        credits[(arc >> HALF >> ONE) - np.uint64(first_position)] += total(crossing)
