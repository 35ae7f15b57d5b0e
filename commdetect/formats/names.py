"""Names on their way into and out of files: how they are quoted, kept from spreadsheets, and told apart."""

import re
import unicodedata

from commdetect.core.errors import some_of
from commdetect.formats.read.source import Source

COMMENT_MARKS = ("#", "%", "```")

# A name that already looks guarded is guarded again, so that reading can always take one apostrophe off.
_FORMULA = r"'*+(?:=|[-+@][^\0]*?[(|!])"
_STARTS_FORMULA = re.compile(_FORMULA)
_NEEDS_QUOTES = re.compile(rf"""\A(?:[ \t\u00a0\ufeff]|\{{'|{"|".join(COMMENT_MARKS)})|["\r\n]|[ \t\u00a0]\Z""")
_MAY_NEED_ESCAPES = "\"\r\n\t'=+@#%`{\u00a0\ufeff("
_SPOILT_BY_SPREADSHEET = re.compile(r"\0(\d\d?-(?:Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d|\d(?:\.\d+)?[eE]\+\d+)(?=\0)")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b\u2060")


def escaped(name: str, separator: str) -> str:
    """A name as a cell of CSV or TSV, which reads back as that name and which no spreadsheet will run."""
    if _STARTS_FORMULA.match(name):
        name = f"'{name}"
    return quoted(name) if separator in name or _NEEDS_QUOTES.search(name) else name


def all_escaped(names: list[str], separator: str) -> list[str]:
    joined = "\0" + "\0".join(names) + "\0"
    # A few scans of the whole are far quicker than a look at each name, and most often find nothing.
    if any(sign in joined for sign in (*_MAY_NEED_ESCAPES, separator, "\0-", "\0 ", " \0")):
        return [escaped(name, separator) for name in names]
    return names


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unguarded(name: str) -> str:
    """Take off the apostrophe that kept a spreadsheet from running a name."""
    return name[1:] if name.startswith("'") and _STARTS_FORMULA.match(name) else name


def appearance(name: str) -> str:
    """What names share if they differ only in ways that no screen shows."""
    if name.isascii():
        return name
    plain = name.translate(_INVISIBLE)
    return unicodedata.normalize("NFC", name if plain == name else plain.strip(" "))


def doubt_names(names: list[str], source: Source) -> None:
    """Point out the names that betray a damaged export. None is ever changed."""
    joined = "\0".join([*names, ""])
    if not joined.isascii() and appearance(joined) != joined and (twins := _lookalikes(names)):
        source.warn(f"{twins[0]!a} and {twins[1]!a} look alike but are two nodes; if they are one, spell them alike")
    if "\n" in joined:
        broken = [name[:40] for name in names if "\n" in name]
        source.warn(f"names hold line breaks ({some_of(broken, 1)}); if they should not, look for a stray quote")
    if "-" in joined or "+" in joined:
        spoilt = _SPOILT_BY_SPREADSHEET.findall("\0" + joined)
        if 0 < 2 * len(spoilt) <= len(names):
            source.warn(f"a spreadsheet may have turned names like SEPT2 into dates or numbers: {some_of(spoilt, 3)}")
    if "." in joined and ".0\0" in joined:
        known = set(names)
        if twins := [name for name in names if name.endswith(".0") and name[:-2].isdigit() and name[:-2] in known]:
            source.warn(f"{twins[0]!r} and {twins[0][:-2]!r} are two nodes; if they are one, write all names alike")


def _lookalikes(names: list[str]) -> list[str]:
    """Some names that share their appearance, if any do."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(appearance(name), []).append(name)
    return min((sorted(group) for group in spellings.values() if len(group) > 1), default=[])
