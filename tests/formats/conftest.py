import logging

import pytest

from commdetect import read_network
from commdetect.core.errors import naming_flags


@pytest.fixture(autouse=True)
def messages_as_commands_print_them():
    with naming_flags():
        yield


@pytest.fixture
def saved(tmp_path):
    """Put text or bytes in a file, and return its path."""

    def save(content, name="g.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved, caplog):
    """Read text or bytes as a file. Afterwards `caplog.text` holds the account and the warnings."""
    caplog.set_level(logging.INFO, "commdetect")
    return lambda content, name="g.txt", **options: read_network(saved(content, name), **options)


@pytest.fixture
def drawn(read):
    """Read a file and spell out its graph, as in `a~b=0.5; b~c=2; lone`."""

    def draw(content, name="g.txt", **options):
        network = read(content, name, **options)
        values = network.weights if network.lengths is None else network.lengths
        ends = zip(network.nodes[network.sources], network.nodes[network.targets], strict=True)
        edges = [
            f"{u}~{v}" + ("" if values is None else f"={values[e]}".removesuffix(".0")) for e, (u, v) in enumerate(ends)
        ]
        return "; ".join([*edges, *network.nodes[network.degrees == 0]])

    return draw
