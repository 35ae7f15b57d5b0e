"""The picture of any result."""

from functools import singledispatch

from commdetect.pictures.communities import partition_picture
from commdetect.pictures.covers import cover_picture
from commdetect.pictures.scales import hierarchy_picture, scan_picture
from commdetect.pictures.style import Picture
from commdetect.pictures.tree import tree_picture
from commdetect.results.cover import Cover
from commdetect.results.dendrogram import Dendrogram
from commdetect.results.hierarchy import Hierarchy
from commdetect.results.partition import Partition
from commdetect.results.scan import Scan


@singledispatch
def picture_of(result: object, *owner: Partition) -> Picture:
    """A detail is drawn with the partition that owns it."""
    raise TypeError(f"a {type(result).__name__} cannot be drawn")


picture_of.register(Partition, partition_picture)
picture_of.register(Cover, cover_picture)
picture_of.register(Hierarchy, hierarchy_picture)
picture_of.register(Scan, scan_picture)
picture_of.register(Dendrogram, tree_picture)
