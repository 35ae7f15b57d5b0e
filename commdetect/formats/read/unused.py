"""Numbers that no option asked for. They get a note, or stop the reading if the graph needs them."""

import re

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import some_of
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells
from commdetect.formats.read.listing import Columns, Listing, column_label, is_value_title, main_column, squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.values import Selection
from commdetect.graph.builder import as_floats
from commdetect.graph.network import Network

_FEWEST_NODES = 10
_NEARLY_ALL = 0.9
_STRENGTH = re.compile(r".*(weight|score|count|strength|similarity|confidence|frequency)s?|value")
_DISTANCE = re.compile(r".*(length|distance|dist|cost)s?|km|miles")
_SIGNED = re.compile(r"(sign|weight|rating|trust|vote|sentiment|cor(r|relation)?)s?")
_PRESENCE = re.compile(r"(is|has)?(weight|value|edge|link|tie|connect(ed|ion)|adjacen(t|cy)|present|exists?)")


def account_for_unused(listing: Listing, rows: Selection, network: Network, source: Source, settings: Settings) -> None:
    columns = listing.columns
    if settings.value is not None or settings.shaping.count or not columns.numeric:
        return
    main = main_column(columns.titles, columns.numeric)
    label, title = column_label(columns.titles, main), squashed(columns.titles[main])
    values = _numbers(columns, main)[rows][(listing.tails != listing.heads)[rows]]
    if len(columns.numeric) == 1 and not (np.abs(values - 1) > 0).any():  # weights of 1 change nothing
        return
    has_zeros = bool((values == 0).any())
    if not settings.bounds:
        _refuse_all_pairs(listing, network, values, label, source)
        if has_zeros and _PRESENCE.fullmatch(title) and set(np.unique(values).tolist()) == {0, 1}:
            remedy = f"--min {label}=1 keeps the rows with 1, and --min {label}=0 all of them"
            raise source.error(f"column {label} has 0 or 1 for each pair, so its rows may not all be edges; {remedy}")

    is_strength = _STRENGTH.fullmatch(title) is not None
    option = "--weight" if is_strength else "--length" if _DISTANCE.fullmatch(title) else None
    if others := [column_label(columns.titles, column) for column in columns.numeric if column != main]:
        unused = f"columns {some_of([label, *others], 3)} are"
    else:
        unused = f"column {label} is"
    use = f"{option} uses it" if option and not others else "--weight uses strengths, and --length distances"
    source.notes.append(f"unweighted: numeric {unused} unused ({use})")
    if _SIGNED.fullmatch(title) and not settings.bounds and (negative := int(np.count_nonzero(values < 0))):
        remedies = f"--weight {label} --signed uses the signs, and --min {label}=0 drops such rows"
        source.warn(f"{counted(negative, 'row')} with a negative {label} will count as ordinary edges; {remedies}")
    if has_zeros and not settings.bounds:
        smallest = min(values[values > 0].min(initial=np.inf), 1.0)
        zeros = f"rows with 0 in column {label} count as edges (--min {label}={smallest:.15g} drops them)"
        (source.warn if is_strength and is_value_title(title) else source.notes.append)(zeros)


def _numbers(columns: Columns, column: int) -> Array:
    cells = columns.cells[column]()
    return cells.numbers() if isinstance(cells, Cells) else as_floats(cells)


def _refuse_all_pairs(listing: Listing, network: Network, values: Array, label: str, source: Source) -> None:
    """Correlations that were rounded have a few zeros, and so lack a few pairs."""
    size = network.node_count
    share = network.edge_count / max(size * (size - 1) // (2 - network.directed), 1)
    if size < _FEWEST_NODES or share < (_NEARLY_ALL if (values <= 0).any() else 1):
        return
    if len(distinct := np.unique(values[~np.isnan(values)])) < 2:
        return
    if len(distinct) == len(listing.tails) and (np.diff(distinct) == 1).all():  # row numbers
        return
    signs = " with --signed or --transform abs" if distinct[0] < 0 else ""
    raise source.error(
        f"has a number for {'every' if share == 1 else 'nearly every'} pair of its {size:,} nodes, so without the "
        f"numbers in column {label} all are joined alike; use them as --weight{signs}, or choose the edges with "
        f"--min {label}=VALUE"
    )
