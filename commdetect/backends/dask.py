"""Run chunks of work on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

import commdetect
from commdetect.core.errors import InputError
from commdetect.core.parallel import Chunk, Result, results_in_order

_WAIT_SECONDS = 5
_QUEUED_PER_THREAD = 4


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`."""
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
    except Exception as error:  # each protocol has its own, such as for tls:// without certificates
        raise InputError(f"cannot be used ({error}); check the address and Dask's settings", address) from None
    with client:
        yield client


def map_on_cluster(client: Any, work: Callable[[Chunk], Result], chunks: Sequence[Chunk]) -> Iterator[Result]:
    """As `map_chunks`. `work` goes once to each worker; if one dies, the scheduler gives its chunks to the others."""
    from distributed import KilledWorker

    try:
        _check_versions(client)
        (shared,) = client.scatter([work], broadcast=True, hash=False)
        futures = (client.submit(partial(_work_on, chunk), shared, pure=False) for chunk in chunks)
        yield from results_in_order(futures, _QUEUED_PER_THREAD * sum(client.nthreads().values()))
    except (CancelledError, KilledWorker, OSError) as error:
        raise InputError(f"the cluster failed ({error}); check its logs and run again") from error


def _work_on(chunk: Chunk, work: Callable[[Chunk], Result]) -> Result:
    return work(chunk)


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
