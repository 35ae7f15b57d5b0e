"""The errors that users are meant to see."""

from collections.abc import Sequence


class InputError(ValueError):
    """A file, graph or value cannot be used. The message gives the cause and the remedy."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)
        self.source = source
        self.line = line


class UsageError(ValueError):
    """Options are out of range or contradict each other, whatever the input."""


def require_at_least(minimum: int, **options: float | None) -> None:
    """Refuse any of the named options that is given and is below `minimum`."""
    for name, value in options.items():
        if value is not None and not value >= minimum:
            raise UsageError(f"--{name.replace('_', '-')} must be at least {minimum}, not {value}")


def some_of(names: Sequence[object], shown: int = 5) -> str:
    """List the first few names for a message."""
    listed = ", ".join(repr(name) for name in names[:shown])
    return listed if len(names) <= shown else f"{listed} and {len(names) - shown:,} more"
