"""Zip files: a workbook, SciPy's .npz, or an archive that holds a graph's file."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from commdetect.core.choices import InputFormat
from commdetect.core.errors import InputError
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source, read_within_limits, require_within_limit

_BESIDE_THE_POINT = re.compile(
    r"(?i)(.*/)?(__MACOSX/.*|\..*|(read_?me|licen[cs]e|citation)[^/]*)|.*(/|\.(html?|md|pdf|png|jpg|bib))"
)
_GRAPH_FILE = re.compile(r"(?i).*\.(edges|edgelist|gml|graphml|gexf|net|mtx|sif)|(.*/)?out\.[^/]*")


def opened(source: Source, settings: Settings, may_nest: bool = True) -> tuple[Source, InputFormat | None]:
    """A workbook or an .npz file as it is, with its format; or else the member that holds the graph."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            names = archive.namelist()
            is_workbook = "[Content_Types].xml" in names
            if is_workbook or (names and all(name.endswith(".npy") for name in names)):
                require_within_limit(sum(member.file_size for member in archive.infolist()), source.name)
                return source, InputFormat.XLSX if is_workbook else InputFormat.NPZ
            if "mimetype" in names or not may_nest:
                raise source.error("is OpenDocument or a zip in a zip, which is not read; save it as CSV or .xlsx")
            member = _chosen_member([name for name in names if not _BESIDE_THE_POINT.fullmatch(name)], source, settings)
            name = f"{source.name}/{member}"
            require_within_limit(archive.getinfo(member).file_size, name)
            with archive.open(member) as stream:
                return Source(name, read_within_limits(stream, name), source.notes), None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has its own kinds of error
        raise source.error(f"is not a sound .xlsx or .zip file ({error}); fetch it again, or unpack it") from error


def _chosen_member(names: list[str], source: Source, settings: Settings) -> str:
    if not names:
        raise source.error("is a zip file without a table or a graph in it")
    likely = [name for name in names if PurePosixPath(name).name.lower().startswith("edges.")]
    return names[source.chosen_part("file", names, settings.part, likely or list(filter(_GRAPH_FILE.fullmatch, names)))]
