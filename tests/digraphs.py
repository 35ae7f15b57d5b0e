"""Directed graphs that several tests share."""

import random
from functools import cache
from itertools import compress, permutations, product

import networkx as nx


@cache
def small_digraphs():
    """All 218 digraphs on four nodes, up to isomorphism. Those with isolated nodes stand for the smaller ones."""
    pairs, renamings = list(permutations(range(4), 2)), list(permutations(range(4)))
    seen, graphs = set(), []
    for chosen in product((0, 1), repeat=len(pairs)):
        if (arcs := frozenset(compress(pairs, chosen))) not in seen:
            seen.update(frozenset((names[u], names[v]) for u, v in arcs) for names in renamings)
            graphs.append(nx.DiGraph({node: [v for u, v in sorted(arcs) if u == node] for node in range(4)}))
    return graphs


def random_digraph(seed, most_nodes=14):
    """From scattered trees to dense, and from no mutual arcs to many."""
    rng = random.Random(seed)
    nodes = rng.randint(3, most_nodes)
    graph = nx.gnm_random_graph(nodes, round(nodes * rng.choice([0.7, 1.2, 1.8, 3])), seed=seed, directed=True)
    mutual = rng.choice([0, 0.3, 0.8])
    graph.add_edges_from([(v, u) for u, v in graph.edges if rng.random() < mutual])
    return graph


def chain_of_diamonds(count, width=2):
    """There are width ** count shortest paths from the first node to the last."""
    step = width + 1
    middles = [(first, first + side) for first in range(0, count * step, step) for side in range(1, step)]
    return nx.DiGraph(arc for first, middle in middles for arc in [(first, middle), (middle, first + step)])
