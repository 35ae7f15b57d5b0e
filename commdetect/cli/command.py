"""Turn a function of a `Job` into a command with the shared options, batches, checked outputs and exit codes."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from commdetect.cli.destinations import check_kind, result_stems
from commdetect.cli.job import Job, Result
from commdetect.cli.options import GroupingOptions, Reads, RunOptions, Writes
from commdetect.cli.read_options import ReadOptions
from commdetect.cli.terminal import listening, say
from commdetect.core.choices import TABLE_FILES, OutputFormat
from commdetect.core.errors import InputError, UsageError, naming_flags
from commdetect.formats.write.files import OutputFiles, check_outputs

Body = Callable[..., "Result | None"]

_SHARED = ReadOptions, GroupingOptions, RunOptions
_FILES = "A network file, or - for standard input."
ONE_GRAPH = Annotated[str, typer.Argument(metavar="GRAPH", help=_FILES)]
GRAPHS = Annotated[list[str] | None, typer.Argument(metavar="GRAPH", help=f"{_FILES} Several need --output-dir.")]


@dataclass(frozen=True)
class Command:
    """`body` takes a `Job` and its own options, and returns the result, or None if it wrote `--output` itself."""

    body: Body
    example: str
    outputs: tuple[str, ...]
    graph: Any
    """The annotation of the argument or option that names the graph."""
    needs_graph: bool

    @property
    def name(self) -> str:
        return self.body.__name__.replace("_", "-")

    @property
    def batches(self) -> bool:
        return self.graph is GRAPHS

    def add_to(self, app: typer.Typer) -> None:
        def callback(**arguments: Any) -> None:
            self._run(arguments)

        default = inspect.Parameter.empty if self.needs_graph else None
        graphs = inspect.Parameter("graph", inspect.Parameter.KEYWORD_ONLY, default=default, annotation=self.graph)
        parameters = [graphs, *_parameters(self.body)[1:], *chain.from_iterable(map(_parameters, _SHARED))]
        parameters = [parameter for parameter in parameters if self.batches or parameter.name != "output_dir"]
        vars(callback)["__signature__"] = inspect.Signature(parameters)
        callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        epilog = f"\b\nExample: commdetect {self.name} {self.example}"  # \b keeps it on one line
        text = inspect.getdoc(self.body)
        app.command(self.name, help=text, short_help=text, epilog=epilog)(callback)

    def _marked(self, marker: type) -> dict[str, Any]:
        """The body's parameters that carry a `marker`, each with that marker."""
        return {
            parameter.name: mark
            for parameter in _parameters(self.body)
            for mark in getattr(parameter.annotation, "__metadata__", ())
            if isinstance(mark, marker)
        }

    def _run(self, arguments: dict[str, Any]) -> None:
        sources = _listed(arguments.pop("graph"))
        reading, grouping, options = (_take(arguments, group) for group in _SHARED)
        statuses: list[int] = []
        with naming_flags(), listening(options.quiet), _reporting_failure(statuses):
            self._refuse_idle(sources, reading, grouping, arguments)
            for source, its_options, its_arguments in self._plan(sources, options, arguments):
                with _reporting_failure(statuses, source if options.output_dir else None), OutputFiles() as files:
                    job = Job(source, reading, grouping, its_options, files)
                    if (result := self.body(job, **its_arguments)) is not None:
                        job.deliver(result)
                if 2 in statuses:
                    break
        if statuses:
            raise typer.Exit(max(statuses))

    def _refuse_idle(
        self, sources: list[str], reading: ReadOptions, grouping: GroupingOptions, arguments: dict[str, Any]
    ) -> None:
        """No option is ever ignored."""
        if not sources and (option := _first_given(reading)):
            raise UsageError(f"{option} says how to read a graph, and there is no graph; add one, or drop it")
        if not any(arguments[name] for name in self._marked(Reads)) and (option := _first_given(grouping)):
            files = " or ".join([*(f"--{name}" for name in self._marked(Reads)), "--only"])
            raise UsageError(f"{option} says how to read a file of communities; add one ({files}), or drop it")

    def _plan(
        self, sources: list[str], options: RunOptions, arguments: dict[str, Any]
    ) -> list[tuple[str | None, RunOptions, dict[str, Any]]]:
        """Each graph with its own output paths, all of them checked."""
        inputs = sources + [source for name in self._marked(Reads) for source in _listed(arguments[name])]
        if inputs.count("-") > 1:
            raise UsageError("only one input can be -, the standard input")
        if len(sources) > 1 and "-" in inputs[len(sources) :]:
            raise UsageError("standard input can be read only once; for several graphs, put the partition in a file")
        if str(options.output) == "-":
            options = replace(options, output=None)
        if options.output:
            check_kind("--output", options.output, self.outputs, options.format)
        extras = {name: mark for name, mark in self._marked(Writes).items() if arguments[name]}
        for name, mark in extras.items():
            check_kind(f"--{name}", arguments[name], mark.kinds)

        runs: list[tuple[str | None, RunOptions, dict[str, Any]]] = []
        if folder := options.output_dir:
            if options.output or not sources:
                raise UsageError("--output-dir takes one or more graphs, and no --output")
            _make_folder(folder)
            extension = "txt" if options.format == OutputFormat.TABLE else options.format or self.outputs[0]
            for source, stem in zip(sources, result_stems(sources), strict=True):
                renamed = {name: folder / f"{stem}.{arguments[name].name}" for name in extras}
                runs.append((source, replace(options, output=folder / f"{stem}.{extension}"), arguments | renamed))
        elif len(sources) > 1:
            raise UsageError("several graphs need --output-dir DIR, which gets one result file each")
        else:
            runs.append((sources[0] if sources else None, options, arguments))
        outputs = [path for _, run, own in runs for path in (run.output, *(own[name] for name in extras)) if path]
        check_outputs(outputs, [Path("/dev/stdin" if source == "-" else source) for source in inputs])
        return runs


def command(
    example: str, outputs: tuple[str, ...] = TABLE_FILES, graph: Any = GRAPHS, needs_graph: bool = True
) -> Callable[[Body], Command]:
    """Declare a command. `outputs` are the extensions that `-o` accepts."""
    return lambda body: Command(body, example, outputs, graph, needs_graph)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(function).parameters.values()]


def _take(arguments: dict[str, Any], group: Any) -> Any:
    return group(**{field.name: arguments.pop(field.name, field.default) for field in fields(group)})


def _first_given(options: Any) -> str | None:
    given = (field.name for field in fields(options) if getattr(options, field.name) != field.default)
    return next((f"--{name.replace('_', '-')}" for name in given), None)


def _listed(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be used as a folder: {error.strerror}", str(folder)) from error


@contextmanager
def _reporting_failure(statuses: list[int], source: str | None = None) -> Iterator[None]:
    """Turn a failure that is no fault of ours into a message, and add its exit status to `statuses`."""
    try:
        yield
    except (InputError, UsageError, OSError, MemoryError) as error:
        message = str(error)
        if isinstance(error, MemoryError):
            message = "out of memory; try fewer --threads, a smaller graph (--min) or a larger machine"
        elif isinstance(error, OSError):
            message = f"{error.filename or 'standard output'}: {error.strerror or error}"
        say(f"error: {message}" if source is None or message.startswith(source) else f"error: {source}: {message}")
        statuses.append(2 if isinstance(error, UsageError) else 1)
