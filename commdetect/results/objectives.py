"""What a partition is scored by: the weight inside its communities, less `resolution` times what a null model expects.

A null model gives each node a weight, and expects two nodes to share the product of theirs over a divisor (Reichardt
and Bornholdt 2006). The kernels know only that form, so a new objective needs no new kernel.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import isfinite, nan
from typing import Any, ClassVar

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.choices import ObjectiveName
from commdetect.core.errors import UsageError
from commdetect.graph.network import Network
from commdetect.kernels.moving.levels import Level, base_level

_USUAL_DENSITY = 0.3


@dataclass(frozen=True, eq=False)
class Objective(ABC):
    """Edge weights are the network's `scaled_weights` throughout."""

    network: Network
    resolution: float = 1.0
    name: ClassVar[str]

    def __post_init__(self) -> None:
        check_resolution(self.resolution)
        object.__setattr__(self, "resolution", float(self.resolution))

    @classmethod
    def usual_resolution(cls, network: Network) -> float:
        return 1.0

    def at(self, resolution: float) -> "Objective":
        return type(self)(self.network, resolution)

    def parameters(self) -> dict[str, Any]:
        """What a result records. Modularity goes without saying."""
        return ({} if self.name == Modularity.name else {"objective": self.name}) | {"resolution": self.resolution}

    @property
    @abstractmethod
    def node_weights(self) -> Array: ...

    @abstractmethod
    def expected(self, totals: Array) -> Array:
        """The weight expected inside groups whose node weights have these totals."""

    @abstractmethod
    def value(self, inside: Any, expected: Any) -> Any:
        """The score of a community, or of many, from the weight inside and the weight expected there."""

    @abstractmethod
    def level(self) -> Level:
        """The network and this null model, as the multilevel kernels take them."""


class Modularity(Objective):
    """Newman and Girvan 2004: the null model keeps each node's strength. Undefined (NaN) without edges."""

    name = "modularity"

    @property
    def node_weights(self) -> Array:
        return self.network.strengths

    def expected(self, totals: Array) -> Array:
        return self.expected_between(np.square(totals)) / 2

    def expected_between(self, products: Array) -> Array:
        """The weight expected between two groups, from the product of their totals."""
        return products / (2 * self.network.total_weight or 1)

    def value(self, inside: Any, expected: Any) -> Any:
        total = self.network.total_weight or nan
        return inside / total - self.resolution * (expected / total)

    def level(self) -> Level:
        return base_level(self.network.adjacency, self.network.weights)


class ConstantPotts(Objective):
    """Traag, Van Dooren and Nesterov 2011: every pair is expected to share the same weight, the resolution.

    A community is then denser than the resolution whatever the rest of the graph holds. The score and the resolution
    are in the units of the weights.
    """

    name = "cpm"

    @property
    def node_weights(self) -> Array:
        return np.ones(self.network.node_count)

    def expected(self, totals: Array) -> Array:
        return totals * (totals - 1) / 2

    def value(self, inside: Any, expected: Any) -> Any:
        return self.network.unscaled(inside) - self.resolution * expected

    def level(self) -> Level:
        network = self.network
        level = base_level(network.adjacency, network.weights)
        unit = network.unscaled(np.float64(2 * network.total_weight / level.divisor)) or 1.0
        return level._replace(node_weights=np.ones(network.node_count, np.int64), divisor=float(unit))

    @classmethod
    def usual_resolution(cls, network: Network) -> float:
        return _USUAL_DENSITY * network.mean_weight


def objective_named(name: str, network: Network, resolution: float | None) -> Objective:
    kind = {each.name: each for each in (Modularity, ConstantPotts)}[ObjectiveName(name)]
    return kind(network, kind.usual_resolution(network) if resolution is None else resolution)


def check_resolution(resolution: float) -> None:
    if not (isfinite(resolution) and resolution >= 0):
        raise UsageError(f"--resolution must be a finite number of 0 or more, not {resolution}")
