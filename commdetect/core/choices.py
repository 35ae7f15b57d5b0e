"""The fixed sets of values that options take. `--help` imports this, so it imports nothing heavy."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NoReturn

from commdetect.core.errors import UsageError


class Choice(StrEnum):
    """A set of words, whose error lists them."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise UsageError(f"{value!r} is not one of {', '.join(cls)}")


class Measure(Choice):
    SHORTEST_PATH = "shortest-path"
    LOAD = "load"
    RANDOM_WALK = "random-walk"
    NETWORKX_LOAD = "networkx-load"


class Method(Choice):
    GIRVAN_NEWMAN = "girvan-newman"
    AEB_CD = "aeb-cd"
    ALCDE = "alcde"
    LOUVAIN = "louvain"
    LEIDEN = "leiden"
    LABEL_PROPAGATION = "label-propagation"


EDGE_REMOVAL_METHODS = (Method.GIRVAN_NEWMAN, Method.AEB_CD, Method.ALCDE)


def chosen_methods(names: str | Iterable[str] | None) -> list[Method]:
    """The methods in `A,B` or in a list, each once: all of them by default, and no method for `none`."""
    if names is None:
        return list(Method)
    listed = names.split(",") if isinstance(names, str) else names
    words = [name.strip().lower().replace("_", "-") for name in listed]
    return [] if words == ["none"] else list(dict.fromkeys(Method(word) for word in words if word))


class InputFormat(Choice):
    EDGE_LIST = "edgelist"
    ADJACENCY_LIST = "adjlist"
    MATRIX = "matrix"
    SIF = "sif"
    MATRIX_MARKET = "mtx"
    METIS = "metis"
    PAJEK = "pajek"
    GML = "gml"
    GRAPHML = "graphml"
    GEXF = "gexf"
    JSON = "json"
    XLSX = "xlsx"


class Merge(Choice):
    SUM = "sum"
    MAX = "max"
    MIN = "min"
    MEAN = "mean"


class OutputFormat(Choice):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"


TABLE_FILES = ("csv", "tsv", "json", "xlsx")
PARTITION_FILES = (*TABLE_FILES, "graphml", "gexf")
TREE_FILES = ("json", "nwk", "newick", "csv")
PICTURE_FILES = ("png", "svg", "pdf")
