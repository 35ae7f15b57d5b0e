"""Slow definitions in exact fractions, written for clarity and sharing nothing with the package.

Graphs are networkx graphs whose nodes sort in node order. Edges are keyed with their smaller node first, and
arcs with their source first.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, permutations

import networkx as nx

TIE = Fraction(1, 10**9)


def key(u, v):
    return (u, v) if u < v else (v, u)


def _key_in(graph, edge):
    return edge if graph.is_directed() else key(*edge)


def exact(graph, attribute):
    """Each edge's value as the decimal that was typed, or 1."""
    return lambda u, v, data=None: Fraction(str(graph[u][v][attribute])) if attribute else 1


def _shortest_paths(graph, length):
    for source, target in (permutations if graph.is_directed() else combinations)(graph, 2):
        if nx.has_path(graph, source, target):
            yield list(nx.all_shortest_paths(graph, source, target, weight=exact(graph, length)))


def betweenness(graph, length=None):
    scores = {_key_in(graph, edge): Fraction(0) for edge in graph.edges}
    for paths in _shortest_paths(graph, length):
        for path in paths:
            for edge in pairwise(path):
                scores[_key_in(graph, edge)] += Fraction(1, len(paths))
    return scores


def load(graph, length=None):
    scores = {_key_in(graph, edge): Fraction(0) for edge in graph.edges}
    for paths in _shortest_paths(graph, length):
        ways = [paths] if graph.is_directed() else [paths, [path[::-1] for path in paths]]
        for directed in ways:
            choices = Counter(node for node, _ in {step for path in directed for step in pairwise(path)})
            for path in directed:
                chance = Fraction(1, len(ways))
                for node in path[:-1]:
                    chance /= choices[node]
                for edge in pairwise(path):
                    scores[_key_in(graph, edge)] += chance
    return scores


def random_walk(graph, weight=None):
    conductance, scores = exact(graph, weight), {}
    for component in nx.connected_components(graph):
        ground, *nodes = component
        rows = [
            [
                Fraction(
                    sum(conductance(u, w) for w in graph[u]) if u == v else -conductance(u, v) if v in graph[u] else 0
                )
                for v in nodes
            ]
            + [Fraction(u == v) for v in nodes]
            for u in nodes
        ]
        for pivot in range(len(nodes)):
            rows[pivot] = top = [cell / rows[pivot][pivot] for cell in rows[pivot]]
            rows = [row if row is top else [a - row[pivot] * b for a, b in zip(row, top, strict=True)] for row in rows]
        voltage = {
            u: Counter(dict(zip(nodes, row[len(nodes) :], strict=True))) for u, row in zip(nodes, rows, strict=True)
        }
        voltage[ground] = Counter()
        for u, v in graph.subgraph(component).edges:
            drops = [voltage[u][node] - voltage[v][node] for node in component]
            scores[key(u, v)] = conductance(u, v) * sum(abs(a - b) for a, b in combinations(drops, 2))
    return scores


def modularity(graph, communities, weight=None, resolution=1):
    value = exact(graph, weight)
    total = Fraction(sum(value(u, v) for u, v in graph.edges))
    return sum(
        sum(value(u, v) for u, v in graph.subgraph(nodes).edges) / total
        - resolution * (sum(value(u, v) for u in nodes for v in graph[u]) / (2 * total)) ** 2
        for nodes in communities
    )


def girvan_newman(graph, weight=None, length=None, scorer=betweenness):
    """Yield (edge, score, components) for each removal, scoring everything anew each time."""
    left, strength = graph.copy(), exact(graph, weight)
    while left.number_of_edges():
        scores = scorer(left, length)
        ranks = {edge: score / strength(*edge) for edge, score in scores.items()}
        bar = max(ranks.values()) * (1 - TIE)
        edge = min(edge for edge, rank in ranks.items() if rank >= bar)
        left.remove_edge(*edge)
        yield edge, scores[edge], list(nx.connected_components(left.to_undirected(as_view=True)))
