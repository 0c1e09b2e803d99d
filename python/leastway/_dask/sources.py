"""Deals the sources out to the chunks that they lie on."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import dask.array as da
import numpy as np

from .. import _native
from .._places import Listed, Spot, Start
from .layout import Chunk, Layout
from .tasks import Sources, Survey

SIDES = {"top": (0, 0), "bottom": (0, -1), "left": (1, 0), "right": (1, -1)}
"""Each side's axis, and its end of that axis."""


class Deal:
    def __init__(self, starts: list[Start], layout: Layout, chunks: Any) -> None:
        self.masks: list[Any] = []
        """As Dask arrays, in the costs' chunks."""
        self._count = len(starts)
        self._listed: dict[Chunk, dict[int, Start]] = defaultdict(dict)
        self._masks: dict[int, tuple[float, int | None]] = {}
        for number, (spot, start, id) in enumerate(starts):
            if isinstance(spot, str | tuple | Listed):
                for chunk, piece in _pieces(spot, layout):
                    self._listed[chunk][number] = piece, start, id
            else:
                mask = spot if isinstance(spot, da.Array) else da.from_array(spot, chunks, name=False)
                self.masks.append(mask.rechunk(chunks))
                self._masks[number] = start, id

    def on(self, chunk: Chunk) -> Sources:
        return Sources(list(self._listed[chunk].values()), list(self._masks.values()))

    def check(self, surveys: dict[Chunk, Survey]) -> None:
        """Raises the error for the first source that has no passable cell."""
        totals = [(0, False, (0, 0), False)] * self._count
        for chunk, survey in surveys.items():
            numbers = *self._listed[chunk], *self._masks
            for number, (cells, passable, last, is_nodata) in zip(numbers, survey.tallies, strict=True):
                if cells:
                    totals[number] = totals[number][0] + cells, totals[number][1] or passable, last, is_nodata
        for number, total in enumerate(totals):
            _native.check_source(total, number, self._count)


def _pieces(spot: Spot, layout: Layout) -> Iterator[tuple[Chunk, Spot]]:
    if isinstance(spot, str):
        axis, end = SIDES[spot.lower()]
        yield from ((chunk, spot) for chunk in layout.chunks if chunk[axis] == end % layout.counts[axis])
    elif isinstance(spot, tuple):
        chunk = bisect(layout.cuts[0], spot[0]) - 1, bisect(layout.cuts[1], spot[1]) - 1
        top, left = layout.origin(chunk)
        yield chunk, (spot[0] - top, spot[1] - left)
    elif isinstance(spot, Listed):
        homes = [np.searchsorted(layout.cuts[axis], spot.cells[:, axis], "right") - 1 for axis in (0, 1)]
        numbers = homes[0] * layout.counts[1] + homes[1]
        order = np.argsort(numbers, kind="stable")
        found, firsts = np.unique(numbers[order], return_index=True)
        for number, cells in zip(found, np.split(spot.cells[order], firsts[1:]), strict=False):
            yield layout.chunks[number], Listed(cells - layout.origin(layout.chunks[number]))
