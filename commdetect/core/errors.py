"""The errors that users are meant to see."""

from collections.abc import Sequence
from numbers import Integral


class InputError(ValueError):
    """A file, graph or value cannot be used. The message gives the cause and the remedy."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)
        self.source = source
        self.line = line


class UsageError(ValueError):
    """Options are out of range or contradict each other, whatever the input."""


def require_at_least(minimum: int, **options: int | None) -> None:
    """Refuse any of the named options that is given and is not a whole number of `minimum` or more."""
    for name, value in options.items():
        if value is not None and not (isinstance(value, Integral) and value >= minimum):
            raise UsageError(f"--{name.replace('_', '-')} must be a whole number of at least {minimum}, not {value!r}")


def require_seed(seed: int | None) -> None:
    if seed is None:
        raise UsageError("seed must be a whole number, not None: every result is repeatable")
    require_at_least(0, seed=seed)


def some_of(names: Sequence[object], shown: int = 5) -> str:
    """List the first few names for a message."""
    listed = ", ".join(repr(name) for name in names[:shown])
    return listed if len(names) <= shown else f"{listed} and {len(names) - shown:,} more"
