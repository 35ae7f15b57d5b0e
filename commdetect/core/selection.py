"""The value of `--only`, which the commands need before any heavy import."""

import os

from commdetect.core.errors import UsageError


def split_only(text: str) -> tuple[str, list[str]]:
    """The file and the communities in `P:C,D`. Either may hold colons, so the file is the first part that exists."""
    cuts = [at for at, letter in enumerate(text) if letter == ":" and 0 < at < len(text) - 1]
    if not cuts:
        raise UsageError(f"--only takes a grouping and its communities, such as communities.csv:0,3, not {text!r}")
    cut = next((at for at in cuts if text[:at] == "-" or os.path.exists(text[:at])), cuts[-1])  # noqa: PTH110, which never raises
    return text[:cut], text[cut + 1 :].split(",")
