"""The graphs to time: a folder of edge lists, or generated stand-ins."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import networkx as nx

import commdetect


@dataclass
class Case:
    name: str
    path: Path

    @cached_property
    def network(self) -> "commdetect.Network":
        return commdetect.read_network(self.path)


class Corpus:
    def __init__(self, folder: Path, only: list[str] | None = None) -> None:
        self.only = only
        self.cases = [Case(path.stem, path) for path in sorted(folder.iterdir()) if not only or path.stem in only]

    def where(self, fits: Callable[["commdetect.Network"], bool], named: tuple[str, ...] = ()) -> list[Case]:
        """The `named` graphs if the folder has any, else those that fit; smallest first. `--only` overrides both."""
        cases = self.cases
        if not self.only:
            cases = [case for case in cases if case.name in named] or [case for case in cases if fits(case.network)]
        return sorted(cases, key=lambda case: case.network.edge_count)


def generate(folder: Path) -> Path:
    graphs = {
        "grid": nx.grid_2d_graph(32, 32),
        "tree": nx.random_labeled_tree(2000, seed=1),
        "star": nx.star_graph(2000),
        "clique": nx.complete_graph(70),
        "small-components": nx.disjoint_union_all(nx.gnm_random_graph(10, 18, seed=seed) for seed in range(200)),
        "small-world": nx.connected_watts_strogatz_graph(1000, 6, 0.05, seed=1),
        "geometric": nx.random_geometric_graph(5000, 0.022, seed=1),
        "scale-free": nx.powerlaw_cluster_graph(12000, 5, 0.4, seed=1),
        "planted": nx.random_partition_graph([100] * 300, 0.12, 0.0001, seed=1),
    }
    for name, graph in graphs.items():
        nx.write_edgelist(nx.convert_node_labels_to_integers(graph), folder / f"{name}.tsv", delimiter="\t", data=False)
    return folder
