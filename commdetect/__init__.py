"""Find communities in networks.

Each public name is imported on first use, so that `commdetect --help` never waits for numba or pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from commdetect.comparison import Comparison as Comparison
    from commdetect.comparison import compare as compare
    from commdetect.errors import InputError as InputError
    from commdetect.errors import UsageError as UsageError
    from commdetect.formats.partitions import read_partition as read_partition
    from commdetect.formats.reading import read_graph as read_graph
    from commdetect.formats.reading import read_network as read_network
    from commdetect.hierarchy import Dendrogram as Dendrogram
    from commdetect.measures.betweenness import edge_betweenness as edge_betweenness
    from commdetect.measures.graphlets.counts import graphlet_counts as graphlet_counts
    from commdetect.measures.graphlets.counts import orbit_counts as orbit_counts
    from commdetect.measures.graphlets.properties import graphlet_catalog as graphlet_catalog
    from commdetect.measures.metrics import metrics as metrics
    from commdetect.measures.modularity import modularity as modularity
    from commdetect.methods.girvan_newman import dendrogram as dendrogram
    from commdetect.methods.girvan_newman import girvan_newman as girvan_newman
    from commdetect.methods.label_propagation import label_propagation as label_propagation
    from commdetect.methods.leiden import leiden as leiden
    from commdetect.methods.louvain import louvain as louvain
    from commdetect.methods.null_model import modularity_significance as modularity_significance
    from commdetect.methods.threshold import aeb_cd as aeb_cd
    from commdetect.methods.threshold import alcde as alcde
    from commdetect.network import Network as Network
    from commdetect.partition import Partition as Partition
    from commdetect.pictures.communities import draw as draw

_HOMES = {
    "Comparison": "comparison",
    "Dendrogram": "hierarchy",
    "InputError": "errors",
    "Network": "network",
    "Partition": "partition",
    "UsageError": "errors",
    "aeb_cd": "methods.threshold",
    "alcde": "methods.threshold",
    "compare": "comparison",
    "dendrogram": "methods.girvan_newman",
    "draw": "pictures.communities",
    "edge_betweenness": "measures.betweenness",
    "girvan_newman": "methods.girvan_newman",
    "graphlet_catalog": "measures.graphlets.properties",
    "graphlet_counts": "measures.graphlets.counts",
    "label_propagation": "methods.label_propagation",
    "leiden": "methods.leiden",
    "louvain": "methods.louvain",
    "metrics": "measures.metrics",
    "modularity": "measures.modularity",
    "modularity_significance": "methods.null_model",
    "orbit_counts": "measures.graphlets.counts",
    "read_graph": "formats.reading",
    "read_network": "formats.reading",
    "read_partition": "formats.partitions",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'commdetect' has no attribute {name!r}")
    return getattr(import_module(f"commdetect.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
