"""How chunks lie, and which cells they share.

A chunk's *window* is the chunk with the first row and column of the chunks after it, so that every step, and each
cell that a diagonal brushes, lies within one window. A window's *rim* is its four outer lines. All the rims together
are the *skeleton*, which is all that the caller's process knows of the raster.

    +-------+-------+
    | A     | B     |     A's window takes in the lines marked | and - around it.
    +-------+-------+     It shares its right line with B and its bottom line with C.
    | C     | D     |
"""

from functools import lru_cache
from itertools import accumulate, product

import numpy as np

from .._arrays import Array, Cell, Shape

Chunk = tuple[int, int]


class Layout:
    def __init__(self, chunks: tuple[tuple[int, ...], ...], wraps: bool) -> None:
        self.cuts = [list(accumulate(sizes, initial=0)) for sizes in chunks]
        self.counts = len(chunks[0]), len(chunks[1])
        self.shape = self.cuts[0][-1], self.cuts[1][-1]
        # With fewer than three columns, those at the ends are neighbours already.
        self.wraps = wraps and self.shape[1] > 2
        self.chunks: list[Chunk] = list(product(range(self.counts[0]), range(self.counts[1])))
        self._line_numbers = [np.full(size, -1) for size in self.shape]
        for numbers, cuts in zip(self._line_numbers, self.cuts, strict=True):
            numbers[[*cuts[:-1], -1]] = range(len(cuts))
        self._across = len(self.cuts[0]) * self.shape[1]
        self.size = self._across + len(self.cuts[1]) * self.shape[0]
        """The length of an array with a value for each cell of the skeleton."""
        self.rim = lru_cache(256)(self._rim)

    def origin(self, chunk: Chunk) -> Cell:
        return self.cuts[0][chunk[0]], self.cuts[1][chunk[1]]

    def own(self, chunk: Chunk) -> Shape:
        (top, left), (bottom, right) = self.origin(chunk), self.origin((chunk[0] + 1, chunk[1] + 1))
        return bottom - top, right - left

    def window(self, chunk: Chunk) -> tuple[Array, Array]:
        """The raster's rows and columns that a window holds."""
        (top, left), (rows, cols) = self.origin(chunk), self.own(chunk)
        bottom, right = min(top + rows + 1, self.shape[0]), min(left + cols + 1, self.shape[1] + self.wraps)
        return np.arange(top, bottom), np.arange(left, right) % self.shape[1]

    def index(self, rows: Array, cols: Array) -> Array:
        """Where cells of the skeleton stand in its arrays."""
        across, down = self._line_numbers[0][rows], self._line_numbers[1][cols]
        index: Array = np.where(across >= 0, across * self.shape[1] + cols, self._across + down * self.shape[0] + rows)
        return index

    def _rim(self, chunk: Chunk) -> Array:
        rows, cols = self.window(chunk)
        lines = (rows[0], cols), (rows[-1], cols), (rows, cols[0]), (rows, cols[-1])
        return np.concatenate([self.index(*line) for line in lines])

    def around(self, chunk: Chunk) -> set[Chunk]:
        """The chunks whose windows may share a cell with this one's, itself included."""
        near = product(range(chunk[0] - 1, chunk[0] + 2), range(chunk[1] - 1, chunk[1] + 2))
        wrapped = ((row, col % self.counts[1] if self.wraps else col) for row, col in near)
        return {(row, col) for row, col in wrapped if 0 <= row < self.counts[0] and 0 <= col < self.counts[1]}
