"""Names on their way into and out of files: how they are quoted, kept from spreadsheets, and told apart."""

import re
import unicodedata

COMMENT_MARKS = ("#", "%", "```")

# A name that already looks guarded is guarded again, so that reading can always take one apostrophe off.
_FORMULA = r"'*+(?:=|[-+@][^\0]*?[(|!])"
_STARTS_FORMULA = re.compile(_FORMULA)
_NEEDS_QUOTES = re.compile(rf"""\A(?:[ \t\u00a0\ufeff]|\{{'|{"|".join(COMMENT_MARKS)})|["\r\n]|[ \t\u00a0]\Z""")
_MAY_NEED_ESCAPES = "\"\r\n\t'=+@#%`{\u00a0\ufeff("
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
    """What names share if they differ only in ways that a screen hardly shows."""
    if name.isascii():
        return name
    plain = name.translate(_INVISIBLE)
    return unicodedata.normalize("NFKC", name if plain == name else plain.strip(" "))
