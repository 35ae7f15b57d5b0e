"""Which files a run will write, settled and checked before any work starts."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from commdetect.cli.job import kind_of
from commdetect.core.choices import PARTITION_FILES, PICTURE_FILES, OutputFormat
from commdetect.core.errors import UsageError

_COMPRESSED = (".gz", ".bz2", ".xz")


def check_kind(option: str, path: Path, kinds: Sequence[str], chosen: OutputFormat | None = None) -> None:
    """Refuse a file whose extension promises a format that it would not hold."""
    if chosen is None and kind_of(path) not in kinds:
        raise UsageError(f"{option} {path}: the name must end in one of .{', .'.join(kinds)}")
    if chosen and path.suffix.lower()[1:] in {*PARTITION_FILES, *PICTURE_FILES} - {chosen}:
        raise UsageError(f"{option} {path} contradicts --format {chosen}; drop --format or rename the file")


def result_stems(sources: Sequence[str]) -> list[str]:
    """A distinct name for each graph's results: its stem, or as much more of its path as tells it from the others."""
    spellings = [_spellings(Path("stdin" if source == "-" else source)) for source in sources]
    uses = Counter(name.casefold() for names in spellings for name in set(names))
    stems, fallbacks = [], Counter[str]()
    for names in spellings:
        stem = next((name for name in names if uses[name.casefold()] == 1), None)
        if stem is None:
            fallbacks[names[0].casefold()] += 1
            count = fallbacks[names[0].casefold()]
            stem = names[0] if count == 1 else f"{names[0]}~{count}"
        stems.append(stem)
    return stems


def _spellings(path: Path) -> list[str]:
    stem = (path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path).stem
    folders = [part for part in path.parent.parts if part not in (path.anchor, "..")]
    return ["-".join([*folders[start:], name]) for start in range(len(folders), -1, -1) for name in (stem, path.name)]
