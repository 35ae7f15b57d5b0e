"""What a method finds over a range of resolutions."""

from commdetect.core.table import Table


class Scan(Table):
    """A table with a row for each resolution, in rising order. Its type is what chooses its picture."""
