"""Write any result, by its type."""

from functools import singledispatch
from typing import BinaryIO

from commdetect.formats.write.groupings import write_grouping
from commdetect.formats.write.tables import write_table
from commdetect.formats.write.trees import write_dendrogram, write_hierarchy
from commdetect.results.communities import Communities
from commdetect.results.dendrogram import Dendrogram
from commdetect.results.hierarchy import Hierarchy


@singledispatch
def write_result(result: object, stream: BinaryIO, kind: str) -> None:
    """`kind` is the extension of the format."""
    raise TypeError(f"a {type(result).__name__} cannot be written")


write_result.register(dict, write_table)
write_result.register(Communities, write_grouping)
write_result.register(Hierarchy, write_hierarchy)
write_result.register(Dendrogram, write_dendrogram)
