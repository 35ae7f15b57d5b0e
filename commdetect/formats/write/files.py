"""Output files that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO

from commdetect.core.errors import InputError

_unfinished: set[Path] = set()
_ATTEMPTS = 3  # after a signal, another thread may still be adding files to a scratch folder


def discard_unfinished() -> None:
    """Remove every draft of this process, for an exit that cannot wait for the writers."""
    for draft in list(_unfinished):
        _discard(draft)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    for _ in range(_ATTEMPTS):
        if os.path.isdir(draft):  # noqa: PTH112, which never raises
            shutil.rmtree(draft, ignore_errors=True)
    _unfinished.discard(draft)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder for a library's temporary files, which goes with the drafts even on a signal."""
    folder = Path(tempfile.gettempdir(), f"commdetect-{os.urandom(6).hex()}.part")
    _unfinished.add(folder)
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _discard(folder)


def _real(path: Path) -> Path:
    """The file behind any links. A loop of links raises `OSError`, on every version of Python."""
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()
    return path.resolve()


def _inherit_access(original: Path, draft: Path) -> None:
    """A replaced file keeps its mode, and its owner and group as far as this user may give them."""
    status = original.stat()
    for owner in (status.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, status.st_gid)
    shutil.copymode(original, draft)


def _is_device_or_pipe(path: Path) -> bool:
    """Or the name of an open descriptor, behind which may be a file that the shell is appending to."""
    is_descriptor = str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (path.exists() and not path.is_file() and not path.is_dir())


def _new_draft(path: Path) -> Path:
    """A hidden name beside the real file, since a rename is atomic only within one file system."""
    draft = _real(path).with_name(f".commdetect-{os.urandom(6).hex()}.part")
    _unfinished.add(draft)
    return draft


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", str(path)) from error


def _identity(path: Path) -> object:
    """What two names of one file have in common, even when they are hard links or differ in case."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input or another output."""
    taken = dict.fromkeys(map(_identity, inputs), "is also an input")
    for path in outputs:
        with _blaming(path):
            if _is_device_or_pipe(path):
                continue
            if clash := taken.get(_identity(path)):
                raise InputError(f"{clash}; write the result to another file", str(path))
            taken[_identity(path)] = "is named for two results"
            if path.is_dir():
                raise InputError("is a folder; name a file inside it", str(path))
            if not _real(path).parent.is_dir():
                raise InputError("cannot be written: its folder does not exist; create it first", str(path))
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError("is read-only; write the result to another file", str(path))
            draft = _new_draft(path)
            draft.touch(exist_ok=False)
            _discard(draft)


class OutputFiles:
    """The files of one result. They are written as drafts, and take their real names together if nothing fails."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}

    def __enter__(self) -> "OutputFiles":
        return self

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        with _blaming(path):
            if _is_device_or_pipe(path):
                with suppress(BrokenPipeError), path.open("ab") as stream:
                    yield stream
                return
            draft = self._drafts[path] = _new_draft(path)
            with draft.open("xb") as stream:
                if path.exists():
                    _inherit_access(path, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            for path, draft in self._drafts.items() if error is None else ():
                with _blaming(path):
                    draft.replace(_real(path))
        finally:
            for draft in self._drafts.values():
                _discard(draft)
