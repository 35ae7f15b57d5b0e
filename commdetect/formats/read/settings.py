"""The options of reading, checked and brought from their command-line or Python spellings into one form."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict

from commdetect.core.choices import DecimalMark, InputFormat, Merge, Transform
from commdetect.core.errors import UsageError
from commdetect.graph.builder import Column
from commdetect.graph.network import chosen_column
from commdetect.graph.shaping import Shaping

Contents = Literal["edges", "communities", "nodes"]
"""What a file is read for."""
Bounds = str | Iterable[str] | Mapping[Column, float]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "comma": ",", "semicolon": ";", "bar": "|"}


class FileReading(TypedDict, total=False):
    """The commands' options for reading a graph, as keywords.

    A column is a name or a number from 1. `columns` may be a pair, and `min` a mapping like `{"combined_score": 700}`.
    """

    weight: Column | None
    length: Column | None
    count: bool
    merge: Merge | str | None
    transform: Transform | str | None
    min: Bounds | None
    max: Bounds | None
    min_weight: float | None
    largest_component: bool
    directed: bool | None
    bipartite: bool | None
    signed: bool
    columns: str | Sequence[Column] | None
    decimal: DecimalMark | str | None
    delimiter: str | None
    header: bool | None
    comment: str | None
    encoding: str | None
    input_format: InputFormat | str | None
    part: str | None


class Bound(NamedTuple):
    option: str
    """`--min` or `--max`."""
    column: Column
    value: float


@dataclass(frozen=True)
class Settings:
    value: Column | None = None
    """The column of `--weight`, or of `--length` if `is_length`."""
    is_length: bool = False
    bounds: tuple[Bound, ...] = ()
    shaping: Shaping = field(default_factory=Shaping)
    says_undirected: bool = False
    """Whether directions are dropped on request, and not by default."""
    bipartite: bool | None = None
    ends: tuple[Column, ...] = ()
    decimal: DecimalMark | None = None
    separator: str | None = None
    header: bool | None = None
    comment: str | None = None
    encoding: str | None = None
    input_format: InputFormat | None = None
    part: str | None = None
    keeps_edge_columns: bool = False
    """Whether an output will want every attribute of the edges."""

    @classmethod
    def of(cls, reading: FileReading) -> "Settings":
        if unknown := reading.keys() - FileReading.__annotations__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        given: Any = reading.get

        def choice(keyword: str, kind: type) -> Any:
            return None if given(keyword) is None else kind(given(keyword))

        merge, transform = choice("merge", Merge), choice("transform", Transform)
        least = None if given("min_weight") is None else _number(given("min_weight"))
        return cls(
            value=chosen_column(given("weight"), given("length")),
            is_length=given("length") is not None,
            bounds=(*_bounds("--min", given("min")), *_bounds("--max", given("max"))),
            shaping=Shaping(
                bool(given("count")),
                merge,
                transform,
                least,
                *(bool(given(key)) for key in ("largest_component", "directed", "signed")),
            ),
            says_undirected=choice("directed", bool) is False,
            bipartite=choice("bipartite", bool),
            ends=_ends(given("columns")),
            decimal=choice("decimal", DecimalMark),
            separator=_separator(given("delimiter")),
            header=given("header"),
            comment=given("comment"),
            encoding=given("encoding"),
            input_format=choice("input_format", InputFormat),
            part=choice("part", str),
        )

    def __post_init__(self) -> None:
        shaping, has_weight = self.shaping, self.value is not None and not self.is_length
        if shaping.count and self.value is not None:
            raise UsageError("--count makes the weights; drop it, or add up a column with --weight and --merge sum")
        if shaping.merge and self.value is None:
            raise UsageError("--merge combines the values of --weight or --length; give one of those, or drop it")
        if shaping.transform and not has_weight:
            raise UsageError("--transform turns the values of --weight into strengths; give that, or drop it")
        if shaping.signed and (not has_weight or shaping.transform):
            raise UsageError("--signed keeps the negative values of --weight; give that, and no --transform")
        if shaping.directed and self.bipartite:
            raise UsageError("--bipartite edges all run from one side to the other; drop it or --directed")
        if shaping.min_weight is not None and not (math.isfinite(shaping.min_weight) and (has_weight or shaping.count)):
            raise UsageError("--min-weight takes a finite number, and needs the weights of --weight or --count")
        if self.decimal and not self.value_columns:
            raise UsageError("--decimal is for the numbers of --weight, --length, --min or --max; give one, or drop it")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise UsageError(f"--encoding {self.encoding!r} is unknown; try a name like utf-8 or cp1250") from None

    @property
    def value_columns(self) -> list[Column]:
        """Every column whose numbers are asked for."""
        return [bound.column for bound in self.bounds] + ([] if self.value is None else [self.value])

    def first_given(self, *options: str) -> str | None:
        """The first of some options that has a value, for readers that have no use for them."""
        values: dict[str, object] = {"--columns": self.ends or None, "--delimiter": self.separator}
        values |= {"--count": self.shaping.count or None, "--merge": self.shaping.merge}
        values |= {f"--{name.replace('_', '-')}": value for name, value in vars(self).items()}
        return next((option for option in options if values[option] is not None), None)


def _number(value: object) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan


def _bounds(option: str, given: Bounds | None) -> Iterable[Bound]:
    texts = [given] if isinstance(given, str) else map(str, given or ())
    for column, value in given.items() if isinstance(given, Mapping) else (text.rpartition("=")[::2] for text in texts):
        if column == "" or not math.isfinite(_number(value)):
            typed = f"{column}={value}".removeprefix("=")
            raise UsageError(f"{option} takes COLUMN=VALUE, such as combined_score=700, not {typed!r}")
        yield Bound(option, column, _number(value))


def _ends(given: str | Sequence[Column] | None) -> tuple[Column, ...]:
    if given is None:
        return ()
    parts = given.split(",") if isinstance(given, str) else given
    ends = tuple(part.strip() if isinstance(part, str) else operator.index(part) for part in parts)
    if len(ends) != 2 or ends[0] == ends[1] or "" in ends:
        raise UsageError(f"--columns takes two different columns, such as from,to or 1,3, not {given!r}")
    return ends


def _separator(given: str | None) -> str | None:
    if given is None:
        return None
    separator = _SEPARATOR_NAMES.get(given.lower(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UsageError(f"--delimiter takes one ASCII character other than a quote, or tab or space, not {given!r}")
    return separator
