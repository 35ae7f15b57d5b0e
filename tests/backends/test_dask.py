"""A real scheduler and real worker processes, all on the loopback address."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import networkx as nx
import pytest
from distributed import Client

from commdetect import InputError, Network, aeb_cd, edge_betweenness
from commdetect.backends import dask as cluster
from commdetect.core import reporting
from tests.graphs import SAMPLES, with_values

LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.meeting = "--scheduler-file", str(folder / "scheduler.json")
        self._start("scheduler", "--port", "0")
        self.client = Client(scheduler_file=self.meeting[1], set_as_default=False, timeout=60)

    def _start(self, *arguments, env=None):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL, *self.meeting]
        settings = {"cwd": self.folder, "env": os.environ | (env or {}), "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, **settings))

    def add_workers(self, count, env=None):
        for _ in range(count):
            self._start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", str(self.folder), env=env)
        self.client.wait_for_workers(count, timeout=60)


@pytest.fixture
def dask(tmp_path):
    started = Cluster(tmp_path)
    yield started
    started.client.close()
    for each in started.processes:
        each.kill()
        each.wait()


def test_results_are_identical_even_if_a_worker_is_killed(dask, cli):
    dask.add_workers(2)
    network = Network.from_networkx(nx.powerlaw_cluster_graph(4000, 4, 0.3, seed=1))
    expected = edge_betweenness(network)
    assert edge_betweenness(network, client=dask.client).equals(expected)
    assert aeb_cd(network, samples=99, client=dask.client).edges.equals(aeb_cd(network, samples=99).edges)
    measured = with_values(nx.karate_club_graph(), "km", [1, 2])
    assert edge_betweenness(measured, length="km", client=dask.client).equals(edge_betweenness(measured, length="km"))
    arcs = nx.gnm_random_graph(900, 3000, seed=1, directed=True)
    assert edge_betweenness(arcs, per_node=True, client=dask.client).equals(edge_betweenness(arcs, per_node=True))
    arguments = "alcde", SAMPLES / "karate.tsv"
    assert cli(*arguments, "--scheduler", dask.client.scheduler.address).stdout == cli(*arguments).stdout

    @contextmanager
    def kill_at_first_progress(title, total):
        yield lambda amount: dask.processes[-1].kill()

    token = reporting.display.set(kill_at_first_progress)
    try:
        assert edge_betweenness(network, client=dask.client).equals(expected)
    finally:
        reporting.display.reset(token)
    assert dask.processes[-1].wait() < 0


def test_a_cluster_without_workers_or_with_another_version(dask, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="no workers"):
        patch.setattr(cluster, "_WAIT_SECONDS", 0.2)
        edge_betweenness(nx.cycle_graph(5), client=dask.client)
    (tmp_path / "old").mkdir()
    (tmp_path / "old/commdetect.py").write_text("__version__ = '0.0.1'")
    dask.add_workers(1, env={"PYTHONPATH": str(tmp_path / "old")})
    with pytest.raises(InputError, match=r"worker .* has commdetect 0\.0\.1"):
        edge_betweenness(nx.cycle_graph(5), client=dask.client)


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        message = cli("betweenness", SAMPLES / "karate.tsv", "--scheduler", address, status=1).stderr
    assert f"{address}: no Dask scheduler" in message


def test_tls_without_certificates_is_a_plain_error(cli):
    assert "tls://" in cli("betweenness", "-", "--scheduler", "tls://127.0.0.1:1", stdin="a b", status=1).stderr
