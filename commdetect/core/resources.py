"""The cores and the memory that this process may use: the machine's, or less in a container or a batch job."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil, inf
from pathlib import Path, PurePosixPath

_MEMBERSHIP, _HIERARCHIES = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(ceil(min(cores, _cpu_quota())), 1)


@cache
def usable_memory() -> float:
    """In bytes, which are infinite where they cannot be found out."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else inf]
    for group in _control_groups("memory"):
        limits += _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    return min(limits)


@cache
def _cpu_quota() -> float:
    """In cores. A group gives its quota and then its period, or no quota."""
    settings = (_numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _control_groups("cpu"))
    return min((numbers[0] / numbers[1] for numbers in settings if len(numbers) == 2), default=inf)


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of those above it, whose limits bind too, in versions 1 and 2.

    A container may see its own group at the top, under a path that names the host's.
    """
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = PurePosixPath(path.lstrip("/"))
                yield from (_HIERARCHIES / (controllers and controller) / group for group in (own, *own.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in those of the files that exist. No limit is written as `max` or -1."""
    words = []
    for name in names:
        with suppress(OSError):
            words += (group / name).read_text().split()
    return [int(word) for word in words if word.isdigit()]
