"""Run the chunks of a scoring on a Dask cluster."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import commdetect
from commdetect.betweenness.chunks import Chunk, Runner, Scorer
from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.parallel import results_in_order

_WAIT_SECONDS = 5
_QUEUED_PER_THREAD = 4


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at `address`, or None without one."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; install commdetect with its extra, as '.[cluster]'") from None
    try:
        client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers there ({error}); start one with `dask scheduler`", address
        ) from None
    with client:
        yield client


def on_cluster(client: Any) -> Runner:
    def run(scorer: Scorer, chunks: Sequence[Chunk]) -> Iterator[Array]:
        from distributed import KilledWorker

        try:
            _check_versions(client)
            yield from _in_order(client, scorer, chunks)
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(f"the cluster failed ({error}); check its logs and run again") from error

    return run


def _check_versions(client: Any) -> None:
    def installed_version() -> Any:  # a local function is sent whole, so it runs without commdetect too
        import importlib.util

        return importlib.util.find_spec("commdetect") and importlib.import_module("commdetect").__version__

    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError:
        raise InputError("the scheduler has no workers; start some with `dask worker ADDRESS`") from None
    versions = {f"worker {name}": found for name, found in client.run(installed_version, on_error="ignore").items()}
    for host, version in ({"scheduler": client.run_on_scheduler(installed_version)} | versions).items():
        if version != commdetect.__version__:
            found = f"commdetect {version}" if version else "no commdetect"
            raise InputError(f"the {host} has {found}; install version {commdetect.__version__} there")


def _in_order(client: Any, scorer: Scorer, chunks: Sequence[Chunk]) -> Iterator[Array]:
    """Send the graph once to each worker. If one dies, the scheduler gives its chunks to the others."""
    (shared,) = client.scatter([scorer], broadcast=True, hash=False)
    window = _QUEUED_PER_THREAD * sum(client.nthreads().values())
    return results_in_order((client.submit(_credits, shared, *chunk, pure=False) for chunk in chunks), window)


def _credits(scorer: Scorer, *chunk: Any) -> Array:
    return scorer.credits(Chunk(*chunk))
