"""Where compiled kernels are kept between runs.

numba's own cache misses a change to a helper in another file, raises when nothing is writable or its index is cut
short, and lets two processes give different entries the same number. Here the folder is
keyed on every kernel's source and on the processor, and any trouble with it only costs a compilation.
"""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile, _CacheLocator
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from commdetect.core.reporting import log


def _private_temporary_folder() -> Path:
    """A folder of ours among the temporary files. Entries are pickles, so nobody else may be able to write there."""
    folder = Path(tempfile.gettempdir(), f"commdetect-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(folder)
    return folder


def _preferred_folder() -> Path:
    usual = Path(numba.config.CACHE_DIR, "commdetect") if numba.config.CACHE_DIR else user_cache_path("commdetect")
    return Path(os.environ.get("COMMDETECT_CACHE_DIR") or usual)


@cache
def cache_folder() -> Path | None:
    """The first usable folder for this code on this processor, if there is one."""
    target = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((sys.version, numba.__version__, target)).encode())
    here = Path(__file__).parents[1]
    for source in [*sorted(here.rglob("*.py")), here.parent / "core" / "arrays.py"]:
        digest.update(source.read_bytes())
    for find_parent in (_preferred_folder, _private_temporary_folder):
        with suppress(OSError, RuntimeError, AttributeError):  # read-only; no home at all; no user ids
            folder = find_parent() / digest.hexdigest()[:20]
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None


@cache
def _announce_compilation() -> None:
    kept = "later runs start at once" if cache_folder() else "set COMMDETECT_CACHE_DIR to a writable folder to keep it"
    log.info(f"compiling for this machine; {kept}")


class _Locator(_CacheLocator):
    def __init__(self, module: str) -> None:
        self._module = module

    @classmethod
    def from_function(cls, function: Any, source_file: str) -> "_Locator":
        return cls(function.__module__)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> None:
        """The folder's name stands for the source already."""

    def get_disambiguator(self) -> str:
        return self._module


class _Entries(CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class KernelCache(FunctionCache):
    _impl_class = _Entries

    def _use_files_of(self, signature: Any) -> None:
        """An index of its own for each signature, so that two processes can only ever race to write the same thing."""
        name = f"{self._impl.filename_base}-{hashlib.sha256(repr(signature).encode()).hexdigest()[:16]}"
        self._cache_file = IndexDataCacheFile(self._cache_path, name, None)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # The inherited method first imports the whole compiler and SciPy, which finished machine code has no use for.
        rtsys.initialize(target_context)
        self._use_files_of(signature)
        compiled = None
        if cache_folder():
            try:
                compiled = self._load_overload(signature, target_context)
            except Exception:  # a damaged pickle can raise anything
                with suppress(OSError):
                    self.flush()
        if compiled is None:
            _announce_compilation()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if cache_folder():
            self._use_files_of(signature)
            with suppress(OSError):
                super().save_overload(signature, compiled)
