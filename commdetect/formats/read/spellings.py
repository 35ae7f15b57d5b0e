"""Names in a file that are one node in two spellings, or that betray a damaged export."""

import re
import unicodedata
from collections.abc import Callable

from commdetect.core.errors import some_of
from commdetect.formats.names import appearance
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.source import Source

_SPOILT_BY_SPREADSHEET = re.compile(r"\0(\d\d?-(?:Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d|\d(?:\.\d+)?[eE]\+\d+)(?=\0)")
_WHOLE_NUMBERS = re.compile(r"(?:-?[0-9]++(?:\.0)?\0)*+")


def respelled(listing: Listing, source: Source) -> Listing:
    """Join the spellings that cannot be meant as two nodes, and point out those that only may not be."""
    joined = "\0".join([*listing.names, ""])
    if joined.isascii() and not joined.encode().translate(None, b"0123456789\0"):
        return listing
    if not unicodedata.is_normalized("NFC", joined):
        listing = _joined(listing, lambda name: unicodedata.normalize("NFC", name), source)
    # pandas writes a column of whole numbers with decimals as soon as one is missing.
    if ".0\0" in joined and _WHOLE_NUMBERS.fullmatch(joined) and joined.count(".0\0") < len(listing.names):
        listing = _joined(listing, lambda name: name.removesuffix(".0"), source, everywhere=True)
    _doubt(listing.names, joined, source)
    return listing


def _joined(listing: Listing, plain: Callable[[str], str], source: Source, everywhere: bool = False) -> Listing:
    if not (twins := _twins(listing.names, plain)):
        return listing
    source.notes.append(f"took spellings like {twins[0][0]!a} and {twins[0][1]!a} for one node")
    changed = {name for group in twins for name in group}
    return listing.renamed([plain(name) if everywhere or name in changed else name for name in listing.names])


def _twins(names: list[str], key: Callable[[str], str]) -> list[list[str]]:
    """The groups of names that share a key, in an order that does not depend on theirs."""
    keys = list(map(key, names))
    spellings: dict[str, list[str]] = {}
    if len(set(keys)) < len(keys):
        for shared, name in zip(keys, names, strict=True):
            spellings.setdefault(shared, []).append(name)
    return sorted(sorted(group) for group in spellings.values() if len(group) > 1)


def _doubt(names: list[str], joined: str, source: Source) -> None:
    """Each search of `joined` spares most files a look at every name."""
    suspects: dict[str, Callable[[str], str] | None] = {
        "look alike": appearance if not joined.isascii() and appearance(joined) != joined else None,
        "differ only in case": str.lower if joined.upper() != joined != joined.lower() else None,
        "are the same number": (lambda name: re.sub(r"(?<=[0-9])\.0$", "", name)) if ".0\0" in joined else None,
    }
    for likeness, key in suspects.items():
        if key and (twins := _twins(names, key)):
            more = f", as do {len(twins) - 1:,} more" if len(twins) > 1 else ""
            first, second = map(ascii if likeness == "look alike" else repr, twins[0][:2])
            source.warn(
                f"{first} and {second} {likeness} but count as two nodes{more}; if they are one, spell them alike"
            )
    if "\n" in joined:
        broken = [name[:40] for name in names if "\n" in name]
        source.warn(f"names hold line breaks ({some_of(broken, 1)}); if they should not, look for a stray quote")
    if "-" in joined or "+" in joined:
        spoilt = _SPOILT_BY_SPREADSHEET.findall("\0" + joined)
        if 0 < 2 * len(spoilt) <= len(names):
            source.warn(f"a spreadsheet may have turned names like SEPT2 into dates or numbers: {some_of(spoilt, 3)}")
