"""One integer an edge, which sorts in edge order."""

import numpy as np

from commdetect.core.arrays import Array


def edge_keys(first_ends: Array, second_ends: Array, directed: bool = False) -> Array:
    if directed:
        return (first_ends.astype(np.int64) << 32) | second_ends
    return (np.minimum(first_ends, second_ends).astype(np.int64) << 32) | np.maximum(first_ends, second_ends)


def key_ends(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)
