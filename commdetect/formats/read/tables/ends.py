"""Which two columns are the ends of the edges, where no title or option says so.

The ends are two columns that draw on the same names. The first two need no such proof, as their sides may be baits and
preys, but a row counter, a time or a constant is no end. If more than one pair is left standing, the reading stops.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.formats.cells import DATE_OR_TIME, holds_numbers, is_missing
from commdetect.formats.read.listing import squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.titles import is_nameless_title, names_two_kinds

_MOST_COLUMNS, _FEWEST_COUNTED, _MOST_KINDS = 30, 10, 12
_LEAST_OVERLAP = 0.1
_FRACTION = re.compile(r"[-+]?[0-9]*[.,][0-9]*[1-9][0-9]*(?![0-9]|[eE]\+).*|[0-9]+[eE]-[0-9]+")
_TIME = rf"{DATE_OR_TIME.pattern}|([3-9]|1\d)\d{{8}}(000|\.0)?|1\d{{12}}"
_RELATION = r"<?[-=\u2013\u2192]+>?|>|p[pdrm]|rc|cr|gl|mp|interact(s|s.?with|ion)"
_NO_NAME = re.compile(rf"{_TIME}|{_RELATION}|\{{.*\}}")


def _holds_values(title: str, sample: Sequence[str]) -> bool:
    return is_nameless_title(title) or (any(map(_FRACTION.fullmatch, sample)) and holds_numbers(sample))


def _holds_no_names(title: str, sample: Sequence[str]) -> bool:
    """Whether a column holds measurements, times, relations or nothing."""
    are_signs = {bool(_NO_NAME.fullmatch(cell)) for cell in sample if not is_missing(cell)} == {True}
    return are_signs or not any(sample) or _holds_values(title, sample)


def candidate_columns(titles: Sequence[str], samples: Sequence[Sequence[str]], first: int) -> list[int]:
    others = range(first + 2, min(len(samples), _MOST_COLUMNS))
    return [first, first + 1, *(column for column in others if not _holds_no_names(titles[column], samples[column]))]


class Candidate:
    """A column whose cells are `places` among the names of all the candidates, or -1 where they are empty."""

    def __init__(self, column: int, title: str, sample: Sequence[str], places: Array) -> None:
        self.column, self.title, self.sample, self.places = column, title, sample, places

    @cached_property
    def is_numeric(self) -> bool:
        return holds_numbers(self.sample, 0.9)

    @cached_property
    def is_nameless(self) -> bool:
        return _holds_no_names(self.title, self.sample)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.places + 1, minlength=1)[1:]

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def is_counter(self) -> bool:
        is_titled = squashed(self.title) in ("id", "index", "no", "row", "edge", "edgeid", "link", "linkid")
        return self.size == len(self.places) and (is_titled or (self.is_numeric and self.size >= _FEWEST_COUNTED))

    @property
    def may_be_end(self) -> bool:
        return not (self.is_nameless or self.is_counter or self.size == 1)

    def determines(self, other: "Candidate") -> bool:
        """Whether the other column says something about this one's names, as a class or an alias does."""
        return len(np.unique(self.places.astype(np.int64) << 32 | other.places + 1)) <= 1.1 * self.size + 0.5


class Pair:
    def __init__(self, first: Candidate, second: Candidate) -> None:
        self.ends, self.columns = (first, second), (first.column, second.column)
        self.is_numeric = first.is_numeric and second.is_numeric
        common = min(len(first.counts), len(second.counts))
        meetings = first.counts[:common] * second.counts[:common]
        shared = int(np.count_nonzero(meetings))
        self.size = first.size + second.size - shared
        self.overlap = shared / max(self.size, 1)
        # Unrelated numbers of one range are equal in some rows by chance, and the ends of edges seldom are.
        loops = int(np.count_nonzero((first.places == second.places) & (first.places >= 0))) if shared else 0
        by_chance = float(meetings.sum()) / max(len(first.places), 1)
        self.avoids_loops = by_chance >= 5 and 10 * loops <= by_chance
        self.is_chance = self.is_numeric and loops > 0 and by_chance / 3 <= loops <= 3 * by_chance + 3
        self.fits = self.overlap >= _LEAST_OVERLAP and 2 * loops <= len(first.places)

    def determines(self, other: "Pair") -> bool:
        return any(all(map(Candidate.determines, self.ends, ends)) for ends in (other.ends, other.ends[::-1]))

    def explains(self, other: "Pair") -> bool:
        """Whether the other holds the classes, roles or aliases of these ends. Of two equals, the first explains."""
        if not set(self.columns).isdisjoint(other.columns):
            return False
        if self.determines(other):
            return self.columns < other.columns or not other.determines(self)
        return self.fits and not other.determines(self) and other.size <= min(_MOST_KINDS, self.size / 2)


def evident_ends(
    candidates: list[Candidate], error: Callable[[str], InputError], by_title: bool = False
) -> tuple[int, int]:
    first, second, *others = candidates
    if not others and not any(_holds_values(each.title, each.sample) for each in candidates):
        return first.column, second.column
    front = Pair(first, second)
    pairs = _possible_pairs(front, candidates)
    if pairs in ([], [front]):
        if not (doubt := _doubt_about(front, others)):
            return front.columns
        cause = f"column {doubt.title or doubt.column + 1!r} does not seem to hold nodes"
        rest = [each for each in candidates if each is not doubt and not each.is_nameless]
        is_node_table = first.is_counter and second.size == first.size
        choices = [] if is_node_table else list(combinations(rest, 2))[:1]
    else:
        if (best := _clear_best(pairs)) is not None:
            return best.columns
        cause = "more than one pair of columns could be the ends of the edges"
        choices = [pair.ends for pair in dict.fromkeys([*pairs[:3], front])][: max(len(pairs[:3]), 2)]
    spelled = (",".join(each.title if by_title else str(each.column + 1) for each in ends) for ends in choices)
    raise error(f"{cause}; name the two ends with --columns {' or '.join(spelled)}".rstrip())


def _possible_pairs(front: Pair, candidates: list[Candidate]) -> list[Pair]:
    usable = combinations([each for each in candidates if each.may_be_end], 2)
    pairs = [Pair(*ends) for ends in usable if ends != front.ends and ends[0].is_numeric == ends[1].is_numeric]
    pairs = [pair for pair in pairs if pair.fits]
    if all(each.may_be_end or (each.size == 1 and not each.is_nameless) for each in front.ends):  # as one bait is
        numeric = sum(pair.is_numeric for pair in pairs)
        pairs = [front, *(pair for pair in pairs if not (pair.is_numeric and _are_measurements(pair, front, numeric)))]
    return [pair for pair in pairs if not any(other.explains(pair) for other in pairs)]


def _are_measurements(pair: Pair, front: Pair, numeric_pairs: int) -> bool:
    """Whether two columns share numbers only as weights, ratings or positions do, with each other or with nodes."""
    if not front.is_numeric:
        is_poor = pair.is_chance or (pair.size <= front.size and not pair.avoids_loops)
        return front.fits or is_poor or (numeric_pairs > 2 and not any(end.is_numeric for end in front.ends))
    if pair.avoids_loops and (front.is_chance or pair.overlap > 0.8 * front.overlap):
        return False
    is_rating = pair.ends[1].size <= _MOST_KINDS and (pair.is_chance or pair.ends[0] is front.ends[0])
    return is_rating or pair.overlap <= 2 * front.overlap or (pair.is_chance and front.fits and not front.is_chance)


def _clear_best(pairs: list[Pair]) -> Pair | None:
    """The pair that shares far more than any other. Numbers may do that by chance, and a few names as kinds."""
    if any(pair.avoids_loops for pair in pairs):
        pairs = [pair for pair in pairs if not pair.is_chance]
    best, *rest = sorted(pairs, key=lambda pair: -pair.overlap)
    for pair in rest:
        is_separate = set(pair.columns).isdisjoint(best.columns)
        is_small = best.size <= min(2 * _MOST_KINDS, pair.size / 2)
        if 2 * pair.overlap >= best.overlap or (is_separate and (pair.fits or is_small)):
            return None
    are_adjacent = best.columns[1] - best.columns[0] == 1
    return best if not best.is_numeric or best.avoids_loops or (are_adjacent and not best.is_chance) else None


def _doubt_about(front: Pair, others: list[Candidate]) -> Candidate | None:
    """The one of the first two columns that is no end, or is a worse one than a later column."""
    for end, partner in front.ends, front.ends[::-1]:
        if is_nameless_title(end.title) or (end.is_nameless and not front.fits):
            return end
        is_relation = end is front.ends[1] and not (end.is_numeric or end.title) and end.size <= _MOST_KINDS
        if (
            front.overlap < _LEAST_OVERLAP
            and (is_relation or not end.may_be_end)
            and (partner.size > 1 or not end.is_counter)
        ):
            least = max(min(partner.size / 2, _MOST_KINDS), 2 if end.is_counter else 2 * end.size)
            if (end.is_counter and partner.size == end.size) or any(
                other.size >= least and (partner.is_numeric or not other.is_numeric) for other in others
            ):
                return end
    return None


def refuse_two_kinds(titles: list[str], tails: Array, heads: Array, source: Source, settings: Settings) -> None:
    """For ends that are numbers: under titles like `userId` and `movieId`, the same number is two nodes."""
    if settings.bipartite is not None or (are_two := names_two_kinds(titles)) is False:
        return
    pair = Pair(Candidate(0, "", ["0"], tails), Candidate(1, "", ["0"], heads))
    if pair.overlap and (pair.is_chance if are_two is None else not pair.avoids_loops):
        raise source.error(
            f"{titles[0]!r} and {titles[1]!r} seem to number two kinds of thing, and share numbers; give --bipartite "
            "to keep the two apart, or --no-bipartite if a number is the same node in both"
        )
