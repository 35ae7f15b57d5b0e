"""The errors that users are meant to see.

Every message is written with the command line's flags, and `for_caller` turns those into keywords for Python.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real

OPTION_WORDS = {"utf-16-le"}
"""The words that are an option's value when they follow it. Each `Choice` adds its own."""

# Users' own text stands in quotes, or is part of a longer word or path, and so is stepped over.
_FLAG = re.compile(
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    r"""|(?<![^\s(])--(?P<flag>[a-z]+(?:-[a-z]+)*)(?![\w/-]|\.\w)(?P<next> (?:''|(?!--)[\w=-]+(?:[.,][\w-]+)*))?"""
)
_names_flags = False


@contextmanager
def naming_flags() -> Iterator[None]:
    """While a command runs, on any of its threads, messages stay as they are written."""
    global _names_flags
    before, _names_flags = _names_flags, True
    try:
        yield
    finally:
        _names_flags = before


def for_caller(message: str) -> str:
    """Outside a command, `--min-weight` reads `min_weight=`, and `--merge sum` reads `merge='sum'`."""
    return message if _names_flags else _FLAG.sub(_as_keyword, message)


def _as_keyword(found: re.Match[str]) -> str:
    if not found["flag"]:
        return found[0]
    keyword, rest = found["flag"].replace("-", "_").replace("undirected", "no_directed"), found["next"] or ""
    word = rest.strip()
    if keyword in ("header", "bipartite", "count", "directed", "signed") or keyword.startswith("no_"):
        return f"{keyword.removeprefix('no_')}={not keyword.startswith('no_')}{rest}"
    if word.isdigit() or word.isupper() or word == "''":
        return f"{keyword}={word}"
    return f"{keyword}={word!r}" if word in OPTION_WORDS or re.search("[=,]", word) else f"{keyword}={rest}"


class InputError(ValueError):
    """A file, graph or value cannot be used. The message gives the cause and the remedy."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {for_caller(message)}" if place else for_caller(message))
        self.source = source
        self.line = line


class UsageError(ValueError):
    """Options are out of range or contradict each other, whatever the input."""

    def __init__(self, message: str) -> None:
        super().__init__(for_caller(message))


def require_at_least(minimum: int, **options: int | None) -> None:
    """Refuse any of the named options that is given and is not a whole number of `minimum` or more."""
    for name, value in options.items():
        if value is not None and not (isinstance(value, Integral) and value >= minimum):
            raise UsageError(f"--{name.replace('_', '-')} must be a whole number of at least {minimum}, not {value!r}")


def require_seed(seed: int | None) -> None:
    if seed is None:
        raise UsageError("--seed must be a whole number, not None: every result is repeatable")
    require_at_least(0, seed=seed)


def some_of(names: Sequence[object], shown: int = 5) -> str:
    """List the first few names for a message."""
    listed = ", ".join(repr(name) for name in names[:shown])
    return listed if len(names) <= shown else f"{listed} and {len(names) - shown:,} more"


def require_share(**options: float) -> None:
    """Refuse any of the named options that is not a number from 0 to 1."""
    for name, value in options.items():
        if not (isinstance(value, Real) and 0 <= value <= 1):
            raise UsageError(f"--{name.replace('_', '-')} must be a number from 0 to 1, not {value!r}")
