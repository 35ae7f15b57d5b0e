"""How each graphlet is drawn."""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.graphlets.catalogue import GRAPHLETS

_PENTAGON = "48 85 70 10 05"
_PLACES = {
    # the x and y, from 0 to 8, of the nodes a, b, c, d and e
    "edge": "41 47",
    "3-path": "11 47 71",
    "triangle": "11 47 71",
    "4-path": "11 17 77 71",
    "4-star": "43 48 00 80",
    "4-cycle": "11 17 77 71",
    "4-tailedtriangle": "44 10 70 48",
    "4-chordalcycle": "14 48 74 40",
    "4-clique": "11 17 77 71",
    "5-path": "10 05 48 85 70",
    "5-tailedstar": "43 10 70 46 88",
    "5-star": "44 11 17 77 71",
    "5-bull": "24 64 40 08 88",
    "5-tailedtriangle": "43 10 70 46 88",
    "5-cricket": "44 10 70 18 78",
    "5-cycle": _PENTAGON,
    "5-tailedcycle": "15 10 70 75 48",
    "5-dart": "45 03 40 83 48",
    "5-bowtie": "44 01 07 81 87",
    "5-kite": "03 45 83 40 48",
    "5-biclique": "48 40 04 44 84",
    "5-house": "15 75 70 10 48",
    "5-book": "28 20 04 54 84",
    "5-tailedclique": "15 10 70 75 48",
    "5-fan": "40 03 28 68 83",
    "5-chordalbiclique": "48 40 04 44 84",
    "5-hattedclique": "15 75 70 10 48",
    "5-wheel": "00 08 88 80 44",
    "5-nearclique": "48 85 05 70 10",
    "5-clique": _PENTAGON,
}


def drawing(name: str) -> tuple[Array, Array]:
    """The nodes of the shape of that name, as points from -1 - 1j to 1 + 1j, and its edges as pairs of points."""
    places = _PLACES.get(name, "44" if name == "single" else "").split()
    points = np.array([complex(int(x), int(y)) for x, y in map(tuple, places)], complex) / 4 - (1 + 1j)
    edges = [edge for graphlet in GRAPHLETS if graphlet.name == name for edge in graphlet.edges]
    return points, points[np.array(edges, int).reshape(-1, 2)]
