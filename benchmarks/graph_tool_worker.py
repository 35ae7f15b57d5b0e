"""Time graph-tool on a saved graph. This runs under graph-tool's own Python, which needs nothing else but numpy."""

import sys

import graph_tool
import numpy as np
from graph_tool.centrality import betweenness
from harness import timed

saved = np.load(sys.argv[1])
graph = graph_tool.Graph(directed=bool(saved["directed"]))
graph.add_vertex(int(saved["node_count"]))
graph.add_edge_list(saved["edges"])
lengths = graph.new_edge_property("double", vals=saved["lengths"]) if "lengths" in saved else None
seconds, (_, scores) = timed(lambda: betweenness(graph, weight=lengths, norm=False))
np.savez(sys.argv[1], seconds=seconds, scores=scores.a)
