"""Geometry on arrays of points, which are complex numbers. `groups` gives each point a number from 0."""

import numpy as np

from commdetect.core.arrays import Array


def pairs(points: Array) -> Array:
    """Complex numbers as the x, y pairs that matplotlib takes."""
    return np.stack([points.real, points.imag], axis=-1)


def greatest(groups: Array, values: Array) -> Array:
    found = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(found, groups, values)
    return found


def sums(groups: Array, points: Array, count: int = 0) -> Array:
    return np.bincount(groups, points.real, count) + 1j * np.bincount(groups, points.imag, count)


def corners(groups: Array, points: Array, radii: Array | float = 0) -> tuple[Array, Array]:
    """Each group's lower left and upper right corners."""
    low, high = (
        sign * (greatest(groups, sign * points.real + radii) + 1j * greatest(groups, sign * points.imag + radii))
        for sign in (-1, 1)
    )
    return low, high


def centred(groups: Array, points: Array) -> Array:
    """Each group round the origin, with its principal axis level."""
    points = points - (sums(groups, points) / np.bincount(groups))[groups]
    points *= np.exp(-0.5j * np.angle(sums(groups, points**2)))[groups]
    low, high = corners(groups, points)
    return points - ((low + high) / 2)[groups]
