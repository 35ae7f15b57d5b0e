"""Arrows, squares and negative edges."""

import networkx as nx
import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection

import commdetect


def drawn(figure, kind):
    return [each for each in figure.axes[0].collections if type(each) is kind]


def test_an_arc_ends_in_an_arrowhead_at_its_target():
    figure = commdetect.draw(nx.DiGraph([(0, 1), (2, 1)]), [{0, 1, 2}])
    centres = drawn(figure, EllipseCollection)[0].get_offsets()
    tips = [path.vertices[0] for each in drawn(figure, PolyCollection) for path in each.get_paths()]
    assert [np.hypot(*(centres - tip).T).argmin() for tip in tips] == [1, 1]


def test_the_second_side_is_square():
    figure = commdetect.draw(nx.complete_bipartite_graph(2, 3), bipartite=True)
    assert len(drawn(figure, EllipseCollection)[0].get_offsets()) == 2
    assert len(drawn(figure, PolyCollection)[0].get_paths()) == 3


def test_negative_edges_are_red_even_inside_a_community():
    edges = [(0, 1, 1), (1, 2, 1), (0, 2, -1), (2, 3, -1)]
    figure = commdetect.draw(edges, [{0, 1, 2}, {3}], weight="weight", signed=True)
    red = [each for each in drawn(figure, LineCollection) if each.get_colors()[0, 0] > 4 * each.get_colors()[0, 1]]
    assert [len(each.get_segments()) for each in red] == [2]
