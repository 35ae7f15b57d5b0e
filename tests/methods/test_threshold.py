import networkx as nx
import pytest

from commdetect import UsageError, aeb_cd, alcde
from tests import reference
from tests.graphs import WORKED_EXAMPLE, parsed, random_graph, with_values

METHODS = [(aeb_cd, reference.betweenness), (alcde, reference.load)]


def pieces(graph, removed):
    return list(nx.connected_components(nx.restricted_view(graph, [], removed)))


def as_set(communities):
    return set(map(frozenset, communities))


def rounds_of(graph, scorer, weight=None, length=None):
    left, strength = graph.copy(), reference.exact(graph, weight)
    yield pieces(left, [])
    while left.number_of_edges():
        ranks = {edge: score / strength(*edge) for edge, score in scorer(left, length).items()}
        left.remove_edges_from([edge for edge, rank in ranks.items() if rank * len(ranks) >= sum(ranks.values())])
        yield pieces(left, [])


@pytest.mark.parametrize(("method", "scorer"), METHODS)
@pytest.mark.parametrize("values", [{}, {"weight": "x"}, {"length": "x"}])
@pytest.mark.parametrize("seed", range(5))
def test_rounds(method, scorer, values, seed):
    graph = with_values(random_graph(seed, 22), "x", [0.1, 0.2, 0.3], seed)
    levels = list(rounds_of(graph, scorer, **values))
    for rounds, expected in enumerate([*levels, levels[-1]]):
        assert as_set(method(graph, rounds=rounds, **values).communities) == as_set(expected)
    best = max(levels, key=lambda level: reference.modularity(graph, level, values.get("weight")))
    assert as_set(method(graph, rounds="best", **values).communities) == as_set(best)


@pytest.mark.parametrize(("method", "scorer"), METHODS)
@pytest.mark.parametrize("seed", range(8))
def test_best_threshold(method, scorer, seed):
    graph = random_graph(seed)
    scores = scorer(graph)
    limits = [float("inf"), *sorted(set(scores.values()), reverse=True)]
    levels = [pieces(graph, [edge for edge in scores if scores[edge] >= limit]) for limit in limits]
    best = max(levels, key=lambda level: reference.modularity(graph, level))
    assert as_set(method(graph, threshold="best").communities) == as_set(best)


def test_the_worked_example():
    partition = aeb_cd(parsed(WORKED_EXAMPLE))
    assert partition.members() == [list("abcf"), list("gijk"), list("deh")]
    assert partition.edges.removed.tolist() == [True] * 6 + [False] * 10


def test_load_and_betweenness_differ():
    graph = parsed("a b\na d\na f\nb c\nc d\nd e\ne f")
    assert alcde(graph).members() == [["a", "d"], ["b", "c"], ["e", "f"]]
    assert aeb_cd(graph).members() == [["b", "c"], ["e", "f"], ["a"], ["d"]]


def test_a_number_removes_scores_that_reach_it():
    assert aeb_cd(nx.path_graph(4), threshold=4).communities == [{0, 1}, {2, 3}]
    assert aeb_cd(nx.path_graph(4), threshold="4.1", rounds=3).communities == [{0, 1, 2, 3}]


def test_says_when_all_scores_tie(caplog):
    assert len(aeb_cd(nx.hypercube_graph(3)).communities) == 8
    assert "all scores tie" in caplog.text


@pytest.mark.parametrize("options", [{}, {"rounds": "best"}, {"threshold": "best"}])
def test_no_edges(options):
    assert aeb_cd(nx.empty_graph(2), **options).communities == [{0}, {1}]


@pytest.mark.parametrize(
    "options", [{"threshold": "median"}, {"threshold": "nan"}, {"rounds": -1}, {"threshold": "best", "rounds": 2}]
)
def test_bad_options(options):
    with pytest.raises(UsageError):
        aeb_cd(nx.path_graph(3), **options)
