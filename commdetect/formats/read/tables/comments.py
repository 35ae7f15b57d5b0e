"""Which rows hold data: not the empty ones, nor comments, unless a "comment" is a hashtag."""

from collections import Counter
from collections.abc import Callable, Container

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, is_number
from commdetect.formats.read.tables.rows import Rows

DataTest = Callable[[Rows, Array], Array]
"""Given rows and the mask of those that start with a comment mark, tells for each of the latter if it is data."""


def data_rows(rows: Rows, is_data: DataTest | None = None) -> Rows:
    """Drop empty rows and comments, and count them in the account."""
    empty = rows.filled == 0
    if count := int(np.count_nonzero(empty)):
        rows.source.notes.append(f"skipped {counted(count, 'empty row')}")
        rows = rows.without(empty)
    comments = rows.marked()
    if is_data and comments.any():
        comments[np.flatnonzero(comments)[is_data(rows, comments)]] = False
    if count := int(np.count_nonzero(comments)):
        has_tags = is_data and any(_is_tag(text, rows) for text in rows[comments].column(0).interned()[0])
        remedy = " (--comment '' reads them as data)" if has_tags else ""
        rows.source.notes.append(f"skipped {counted(count, 'comment line')}{remedy}")
        rows = rows.without(comments)
    if rows.dialect.separator != "\t":  # there, a stray quote is part of its cell
        rows.require_sound_quotes()
    return rows


def starts_with_one_of(names: Container[str]) -> DataTest:
    return lambda rows, marked: np.array([text in names for text in rows[marked].column(0).texts()])


def hashtag_rows(ends: tuple[int, int] | None) -> DataTest:
    """The test for rows whose names are in the columns `ends`, or else in every cell.

    A row is data if it starts with a name that is used elsewhere. Once a file has such names, so is a row that joins
    another of their kind to any known name.
    """

    def names_in(rows: Rows, after_first: bool = False) -> Cells:
        if ends is None:
            return rows.flattened(int(after_first))[0]
        first, second = (rows.column(column) for column in sorted(ends))
        return second if after_first and 0 in ends else first + second

    def is_data(rows: Rows, marked: Array) -> Array:
        plain, doubtful, marks = rows.without(marked), rows[marked], rows.dialect.comment_marks
        firsts = doubtful.column(0).texts()
        fits = np.ones(len(doubtful), bool)
        if ends is not None and len(plain):
            fits = doubtful.filled <= max(plain.widths.max(), max(ends) + 1)
        tagged = fits & np.array([_is_tag(text, rows) for text in firsts])
        plain_names, later_names = names_in(plain), names_in(doubtful[tagged], after_first=True)
        tags = set(plain_names[plain_names.starting_with(marks)].interned()[0])
        tags.update(name for name in later_names.interned()[0] if name.startswith(marks) and _is_tag(name, rows))
        if not tags and not (tagged & (doubtful.filled > 1)).any():
            return np.zeros(len(doubtful), bool)
        used = fits & np.array([text in tags for text in firsts])
        known = tags.union(plain_names.interned()[0], names_in(doubtful[used]).interned()[0])
        partners = doubtful.column(max(ends or (1,))).texts()
        joins_known = tagged & np.array([text in known for text in partners])
        if tags:
            unsure = tagged & ~used & ~joins_known & (doubtful.filled > 1)
        else:  # an edge that someone commented out starts with a name, and a remark like `#nodes 34` stands alone
            uses = Counter(firsts)
            is_new = [
                text[1:] not in known and (uses[text] > 1 or not is_number(partner))
                for text, partner in zip(firsts, partners, strict=True)
            ]
            unsure = joins_known & np.array(is_new) & np.array([not is_number(text[1:]) for text in firsts])
        if unsure.any():
            remedy = f"--comment '' reads such lines as data, and --comment {firsts[unsure.argmax()][0]!r} skips them"
            raise doubtful.error(int(unsure.argmax()), f"the line may be a comment, or start with a hashtag; {remedy}")
        return (used | joins_known) & bool(tags)

    return is_data


def _is_tag(text: str, rows: Rows) -> bool:
    """Whether a word follows the comment mark at once, as in `#python` but not `# note` or `###`."""
    return text.lstrip("".join(rows.dialect.comment_marks))[:1].strip() != "" and not text.startswith(("%%", "```"))
