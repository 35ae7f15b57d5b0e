"""Write `compare --report`. The page is for other people, so it never says where on a disk the files were."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from commdetect.cli.job import Job

if TYPE_CHECKING:
    from commdetect.analysis.comparison import Comparison

_OPPOSITES = {"header": "--no-header", "bipartite": "--no-bipartite", "directed": "--undirected"}
_FILE_OPTIONS = ("partition", "truth", "report", "nodes", "only")


def write_report(job: Job, comparison: "Comparison", path: Path, **options: Any) -> None:
    """`options` are those of the command's own that shaped the results."""
    from commdetect.pictures.page.report import report_page

    partitions = {}
    for row, partition in comparison.partitions.items():
        name = _shareable(row)
        while name in partitions:
            name += "'"
        partitions[name] = partition
    source = _shareable(job.source or "-")
    command = _command_line(
        source, {**options, **vars(job.reading), **vars(job.nodes), "seed": job.options.seed, "report": path}
    )
    title = "standard input" if source == "-" else Path(source).name
    page = report_page(replace(comparison, partitions=partitions), title, command)
    with job.files.open(path) as stream:
        stream.write(page.encode())


def _shareable(path: str | Path) -> str:
    """A shell or Make may have put a home folder into an absolute path."""
    return Path(path).name if Path(path).is_absolute() else str(path)


def _command_line(source: str, options: Mapping[str, Any]) -> str:
    words = ["commdetect", "compare", source]
    for name, given in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(given, bool):
            words += [flag] if given else [_OPPOSITES[name]] if name in _OPPOSITES else []
        elif given is not None:
            for value in given if isinstance(given, list) else [given]:
                words += [flag, _shareable(value) if name in _FILE_OPTIONS else str(value)]
    return shlex.join(words)
