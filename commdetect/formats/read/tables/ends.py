"""Which two columns are the ends of the edges, where no title or option says so.

The ends are two columns that draw on the same names. The first two need no such proof, as their sides may be baits and
preys, but a row counter, a time or a constant is no end. If more than one pair is left standing, the reading stops.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, starmap

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.formats.cells import holds_numbers, is_missing
from commdetect.formats.read.listing import squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.titles import is_nameless_title, names_two_kinds

_MOST_COLUMNS, _FEWEST_COUNTED, _MOST_KINDS = 30, 10, 12
_LEAST_OVERLAP = 0.1
_FRACTION = re.compile(r"[-+]?[0-9]*[.,][0-9]*[1-9][0-9]*(?![0-9]|[eE]\+).*|[0-9]+[eE]-[0-9]+")
_TIME = r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\d\d?[/.-]\d{2,4}\b.*|\d\d?:\d\d.*|([3-9]|1\d)\d{8}(000|\.0)?|1\d{12}"
_RELATION = r"<?[-=\u2013\u2192]+>?|>|p[pdrm]|rc|cr|gl|mp|interact(s|s.?with|ion)"
_NO_NAME = re.compile(rf"{_TIME}|{_RELATION}|\{{.*\}}")


def holds_no_names(title: str, sample: Sequence[str]) -> bool:
    """Whether a column holds measurements, times or relations."""
    cells = [cell for cell in sample if not is_missing(cell)]
    has_fractions = holds_numbers(cells) and any(map(_FRACTION.fullmatch, cells))
    return (
        is_nameless_title(title)
        or has_fractions
        or not any(sample)
        or set(map(bool, map(_NO_NAME.fullmatch, cells))) == {True}
    )


def candidate_columns(titles: Sequence[str], samples: Sequence[Sequence[str]], first: int) -> list[int]:
    others = range(first + 2, min(len(samples), _MOST_COLUMNS))
    return [first, first + 1, *(column for column in others if not holds_no_names(titles[column], samples[column]))]


class Candidate:
    """A column whose cells are `places` among the names of all the candidates, or -1 where they are empty."""

    def __init__(self, column: int, title: str, sample: Sequence[str], places: Array) -> None:
        self.column, self.title, self.places = column, title, places
        self.is_numeric, self.is_nameless = holds_numbers(sample, 0.9), holds_no_names(title, sample)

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

    def beats(self, other: "Pair", front: "Pair") -> bool:
        if set(self.columns).isdisjoint(other.columns):
            return self._beats_separate(other)
        if not (self.is_numeric and other.is_numeric):
            return self.overlap > 2 * other.overlap
        if (self.avoids_loops and other.is_chance) or (other.avoids_loops and self.is_chance):
            return self.avoids_loops
        if self is front:  # whole weights and ratings fall among the numbers of nodes
            is_rating = other.ends[1].size <= _MOST_KINDS and (other.is_chance or other.ends[0] is self.ends[0])
            return is_rating or other.overlap <= (0.8 if other.avoids_loops else 2) * self.overlap
        is_sure = self.avoids_loops or (self.columns[1] - self.columns[0] == 1 and not self.is_chance)
        return is_sure and self.overlap > 2 * other.overlap

    def _beats_separate(self, other: "Pair") -> bool:
        explains, is_explained = self.determines(other), other.determines(self)
        if explains or is_explained:  # of two that name the same things, the first
            return explains and (not is_explained or self.columns < other.columns)
        if other.is_chance != self.is_chance:
            return other.is_chance and (self.fits or not self.is_numeric)
        is_rich = self.size > 2 * _MOST_KINDS or 2 * self.size >= other.size
        if other.is_numeric and not self.is_numeric:  # positions or counts beside names
            return is_rich if self.fits else self.size >= other.size and not other.avoids_loops
        if not other.fits:
            return self.fits and is_rich and (self.avoids_loops or not self.is_numeric or other.is_numeric)
        return (
            self.fits
            and 2 * other.size <= self.size
            and (other.is_numeric or other.size <= 2 * _MOST_KINDS or not self.is_numeric)
        )


def evident_ends(
    candidates: list[Candidate], error: Callable[[str], InputError], by_title: bool = False
) -> tuple[int, int]:
    first, second, *others = candidates
    if not (others or first.is_nameless or second.is_nameless):
        return first.column, second.column
    front, usable = Pair(first, second), [each for each in candidates if each.may_be_end]
    alike = (
        ends for ends in combinations(usable, 2) if ends != front.ends and ends[0].is_numeric == ends[1].is_numeric
    )
    rivals = [pair for pair in starmap(Pair, alike) if pair.fits]
    # A single bait is a constant, and still an end.
    is_sound = all(each in usable or (each.size == 1 and not each.is_nameless) for each in front.ends)
    if is_sound and not (first.is_numeric or second.is_numeric) and sum(pair.is_numeric for pair in rivals) > 2:
        rivals = [pair for pair in rivals if not pair.is_numeric]  # many measurements of one range, as BLAST gives
    pairs = [front] * is_sound + rivals
    standing = [pair for pair in pairs if not any(other.beats(pair, front) for other in pairs if other is not pair)]
    if not pairs or standing == [front]:
        if not (doubt := _doubt_about(front, others)):
            return front.columns
        cause = f"column {doubt.title or doubt.column + 1!r} does not seem to hold nodes"
        choices = list(
            combinations(
                [
                    each
                    for each in candidates
                    if each is not doubt
                    and (each in usable or each.size == 1)
                    and not each.is_nameless
                    and not each.size == doubt.size == len(each.places) > 1
                ],
                2,
            )
        )[:1]
    elif len(standing) == 1 and not standing[0].is_chance:
        return standing[0].columns
    else:
        cause = "more than one pair of columns could be the ends of the edges"
        choices = [pair.ends for pair in (standing if len(standing) > 1 else dict.fromkeys([*pairs, front]))][:3]
    spelled = (",".join(each.title if by_title else str(each.column + 1) for each in ends) for ends in choices)
    raise error(f"{cause}; name the two ends with --columns {' or '.join(spelled)}".rstrip())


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
