"""Take an unweighted star apart in constant time an edge.

Each removal lowers every score in it by one, which would make the whole quadratic. But its edges all tie, so only the
earliest need have its score and its entry among the contenders.
"""

from commdetect.core.arrays import Array
from commdetect.kernels.graph.tournament import ABSENT, enter
from commdetect.kernels.paths.links import HALF, LOW, ONE, Links
from commdetect.kernels.removal.ledger import Ledger
from commdetect.kernels.runtime.jit import lean, signed


@lean
def shrink_star(graph: Links, ledger: Ledger, is_hub: Array, edge: int) -> bool:
    """If the `edge` just removed was part of a star, post that star's next edge and return True."""
    starts, stops, slots, tails = graph
    hub, leaf = tails[2 * edge], tails[2 * edge + 1]
    if starts[hub] == stops[hub]:
        hub, leaf = leaf, hub
    if starts[leaf] != stops[leaf]:
        return False
    if not is_hub[hub]:
        for slot in range(starts[hub], stops[hub]):
            if stops[slots[slot] & LOW] - starts[slots[slot] & LOW] > 1:
                return False
        for slot in range(starts[hub], stops[hub]):
            enter(ledger.contenders, signed(slots[slot] >> HALF >> ONE), ABSENT)
        is_hub[hub] = True
    if starts[hub] != stops[hub]:
        earliest = signed(slots[starts[hub]] >> HALF >> ONE)
        ledger.scores[earliest] = stops[hub] - starts[hub]
        enter(ledger.contenders, earliest, ledger.scores[earliest] * ledger.factors[earliest])
    return True
