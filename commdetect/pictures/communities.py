"""The network coloured by community and, for AEB-CD and ALCDE, the scores that divided it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from commdetect.core.reporting import counted
from commdetect.pictures.maps import LEAST_NUMBERED, NodeMap, map_of
from commdetect.pictures.palette import BLUE, GREY, HEX, INK, community_colours
from commdetect.pictures.sheet import Sheet, dot
from commdetect.pictures.style import KEY_HEIGHT, MAP_HEIGHT, PAGE_WIDTH, Picture, house_style
from commdetect.pictures.text import label, number
from commdetect.results.communities import Communities
from commdetect.results.partition import Partition
from commdetect.results.threshold import ThresholdPartition

_HISTOGRAM_HEIGHT = 125.0
_BINS = 40


@house_style()
def partition_picture(partition: Partition) -> Picture:
    layout = map_of(partition, PAGE_WIDTH, MAP_HEIGHT)
    colours = community_colours(partition, layout.points)
    scored = partition if isinstance(partition, ThresholdPartition) and partition.network.edge_count else None
    histogram_height = _HISTOGRAM_HEIGHT if scored else 0.0
    below = histogram_height + (KEY_HEIGHT if isinstance(layout, NodeMap) else 0.0)
    picture = Picture.headed(PAGE_WIDTH, layout.height + below, title_of(partition), layout.note)
    sheet = Sheet(picture.sheet(0, below, PAGE_WIDTH, layout.height))
    layout.paint(sheet, partition, colours)
    layout.name(sheet, partition, colours)
    if isinstance(layout, NodeMap):
        _key(Sheet(picture.sheet(0, histogram_height, PAGE_WIDTH, KEY_HEIGHT)), partition)
    if scored:
        _histogram(picture.chart(52, 30, PAGE_WIDTH - 68, _HISTOGRAM_HEIGHT - 48), scored)
    return picture


def title_of(partition: Partition) -> str:
    estimate = " (from sampled scores)" if partition.parameters.get("samples") else ""
    return (
        partition.summary() if partition.method == "given" else f"{partition.method}{estimate}: {partition.summary()}"
    )


def community_key(grouping: Communities, otherwise: str) -> dict[str, dict[str, Any]]:
    """The entries of a key to the colours, or a remark where there are too many for one."""
    coloured = np.count_nonzero(grouping.sizes > 1)
    if coloured > GREY:
        return {otherwise: {}}
    names = [label(grouping.name_of(community)) for community in range(coloured)]
    # A zero-width space keeps apart two long names that were shortened alike.
    entries = {name + "\u200b" * names[:at].count(name): dot(HEX[at]) for at, name in enumerate(names)}
    return ({"Community": {}} if entries and grouping.names is None else {}) | entries


def _key(sheet: Sheet, partition: Partition) -> None:
    entries = community_key(
        partition, "Colours repeat" + "; #N marks community N" * (partition.sizes >= LEAST_NUMBERED).any().item()
    )
    if singles := int(np.count_nonzero(partition.sizes == 1)):
        entries[counted(singles, "singleton")] = dot(HEX[GREY])
    sheet.key(entries, handlelength=0.8)


def _histogram(axes: Axes, partition: ThresholdPartition) -> None:
    rounds, threshold, scores, removed = partition.cut
    positive = scores[scores > 0]
    low, high = (positive.min(), positive.max()) if len(positive) else (1.0, 1.0)
    if high > 20 * low:
        # A sampled score can be 0, which a logarithmic axis lacks; it joins the first bar.
        bins, scores = np.geomspace(low, high, _BINS + 1), scores.clip(low)
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 2000 * low else (1,)))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        bins = np.linspace(0, 1.05 * high, _BINS + 1)
    kept, gone = (np.histogram(scores[which], bins)[0] for which in (~removed, removed))
    bars: dict[str, Any] = {
        "x": bins[:-1],
        "width": np.diff(bins),
        "align": "edge",
        "edgecolor": "white",
        "linewidth": 0.4,
    }
    axes.bar(height=kept, color=BLUE, label=f"{kept.sum():,} kept", **bars)
    axes.bar(height=gone, bottom=kept, color="#AAAAAA", label=f"{gone.sum():,} removed", **bars)
    if np.isfinite(threshold):
        name = "mean" if partition.parameters["threshold"] == "mean" else "threshold"
        text = f"{name} {number(threshold)}" + f" in round {rounds}" * (rounds > 1)
        axes.axvline(np.clip(threshold, bins[0], bins[-1]), color=INK, linestyle="--", linewidth=0.9, label=text)
    per_weight = " / weight" * (partition.network.weights is not None)
    measure = partition.parameters["measure"].replace("shortest-path", "betweenness")
    axes.set(xlabel=f"Edge score: {measure}{per_weight}", ylabel="Edges", ylim=(0, 1.05 * (kept + gone).max()))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: number(value))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0)
