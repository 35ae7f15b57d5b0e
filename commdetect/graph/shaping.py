"""The options that shape a graph from its rows, whatever they were read from."""

from dataclasses import dataclass

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.choices import Merge, Transform


@dataclass(frozen=True)
class Shaping:
    """The steps, in the order in which they apply, and the kind of graph."""

    count: bool = False
    merge: Merge | None = None
    transform: Transform | None = None
    min_weight: float | None = None
    largest_component: bool = False
    directed: bool = False
    signed: bool = False
    """Whether a weight may be negative."""

    def transformed(self, values: Array) -> Array:
        if self.transform != Transform.NEGLOG10:
            return values if self.transform is None else np.abs(values)
        with np.errstate(divide="ignore"):
            weights = np.maximum(-np.log10(values), 0)
        # An e-value of 0 is one too small to write: stronger than any other, by an unknown amount.
        weights[values == 0] = np.floor(weights[values > 0].max(initial=max(self.min_weight or 0, 0))) + 1
        return weights
