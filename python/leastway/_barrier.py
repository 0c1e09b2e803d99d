"""Cheapest barriers."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, Cell, in_memory, is_a, is_chunked, ones, with_gaps
from ._errors import NoBarrierError
from ._geometry import is_geometry, parcels
from ._maps import Map, frame, geometry, nodata, read, read_beside
from ._places import Ground, Place, Spot
from ._progress import Progress, Running

Problem: TypeAlias = tuple[Array, Array | None, list[Spot], list[Spot]]
"""The costs, the regions' labels, the source and the target."""


class Region(NamedTuple):
    """A region, or a piece of one, that a barrier buys."""

    label: Any
    """Its number in a raster, its character on a board, or its index in a GeoDataFrame."""
    first: Cell
    """Its first cell in reading order."""
    cells: int
    """How many cells it has."""
    cost: float
    """The sum of their prices."""


@dataclass(eq=False, repr=False)
class Barrier:
    """The cheapest cells that stop every crossing."""

    cost: float
    """The sum of their prices; 0, with no cells, if the places are already apart."""
    mask: Any
    """True on the cells to block: a NumPy array, or a DataArray if the raster was one."""
    regions: list[Region]
    """The regions bought; empty without `regions`."""
    _bought: list[tuple[int, Cell, int, float]]
    _problem: Problem
    _where: Map | None

    @property
    def cells(self) -> NDArray[np.int64]:
        """The row and column of each cell to block, in reading order."""
        return np.argwhere(np.asarray(self.mask)).astype(np.int64, copy=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The cells as a MultiPolygon, in the raster's own coordinates."""
        return geometry(frame(self.mask.shape, self._where).polygons(self.cells))

    def picture(self) -> bytes:
        """Draws the barrier over its regions or costs as a PNG file."""
        return _native.barrier_picture(self._problem, (self.cost, np.asarray(self.mask), self._bought))

    _repr_png_ = picture

    def __repr__(self) -> str:
        regions = f" in {len(self.regions)} regions" if self.regions else ""
        return f"<Barrier: cost {self.cost:g}, {np.count_nonzero(self.mask)} cells{regions}>"


def barrier(
    cost: ArrayLike | None = None,
    source: Place = "top",
    target: Place = "bottom",
    *,
    regions: Any = None,
    moves: Literal[4, 8] = 4,
    split_regions: bool = False,
    threads: int | None = None,
    progress: Progress = False,
) -> Barrier:
    """The cheapest cells, or whole regions, that stop every crossing from `source` to `target`.

    Args:
        cost: The price of blocking each cell; 1 by default. Nothing passes NaN, nodata or a masked cell. A cell of
            infinite price can be crossed and cannot be blocked.
        source: "top", "bottom", "left", "right" or "edge", a `(row, col)`, a mask, a geometry or a GeoDataFrame, or a
            list of those. The barrier may use cells along a side or the edge, but none of another place.
        target: The same, for where a crossing ends.
        regions: Cells that are bought together: an array of labels, a board as a list of strings, or geometries.
        moves: How the thing to be stopped moves: 4, or 8 to slip between cells that touch at a corner.
        split_regions: Sells each piece of a region on its own, where a region in pieces is otherwise an error.
        threads: The most threads to use; by default one for each core. The answer is the same with any number.
        progress: True for a bar, or a function that takes the share of the work that is done.

    Raises:
        NoBarrierError: If some way cannot be blocked.
        ValueError: For a negative price, a region in pieces, or a place with no passable cell.

    >>> import leastway
    >>> leastway.barrier([[5, 1, 5], [1, 5, 1]]).cells.tolist()
    [[0, 1], [1, 0], [1, 2]]
    >>> found = leastway.barrier(regions=["AAB", "ACB", "DDD"])
    >>> found.cost, [region.label for region in found.regions]
    (3.0, ['D'])
    """
    if _is_board(cost):
        raise TypeError("cost must hold numbers; pass a board as regions=...")
    values, where = (None, None) if cost is None else read(cost, "cost")
    in_memory(values, "barrier")
    labels = None
    name: Callable[[int], Any] = int
    if regions is not None:
        values, where, labels, name = _read_regions(regions, values, where, bool(split_regions))
    if values is None:
        raise TypeError("barrier needs costs, regions or both")
    if where:
        frame(values.shape, where).check_barrier()
    ground = Ground(values, where, math.inf)
    problem = values, labels, ground.spots(source, "source"), ground.spots(target, "target")
    try:
        with Running(threads, progress) as run:
            total, mask, bought = _native.barrier(problem, str(moves), bool(split_regions), run)
    except NoBarrierError as error:
        error.picture = partial(_native.open_way_picture, problem, error.way)
        raise
    named = [Region(name(label), first, cells, price) for label, first, cells, price in bought]
    return Barrier(total, where.dress(mask, "barrier") if where else mask, named, bought, problem, where)


def _is_board(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and isinstance(value[0], str)


def _read_regions(
    regions: Any, cost: Array | None, where: Map | None, split: bool
) -> tuple[Array, Map | None, Array, Callable[[int], Any]]:
    """The costs and their place, which the regions give where there are none, the labels, and each label's name."""
    if is_geometry(regions) or (isinstance(regions, list) and regions and is_geometry(regions[0])):
        if cost is None:
            raise TypeError("geometries as regions need a raster of costs to lie on")
        labels, features, hidden = parcels(regions, cost, where)
        if hidden:
            warnings.warn(f"{hidden} regions got no cell, as others hold all that they touch", stacklevel=3)
        return cost, where, labels, lambda label: features[label - 1]

    name: Callable[[int], Any] = int
    if isinstance(regions, str) or _is_board(regions):
        regions, name = _native.parse_regions(regions if isinstance(regions, str) else "\n".join(regions), split), chr
    elif not is_chunked(regions.data if is_a(regions, "xarray", "DataArray") else regions):
        regions, name = _numbered(regions)
    if cost is not None:
        return cost, where, in_memory(read_beside(regions, "regions", cost.shape, where), "barrier"), name
    labels, where = read(regions, "regions")
    cost = ones(in_memory(labels, "barrier").shape)
    return with_gaps(cost, np.isnan(labels)) if labels.dtype.kind == "f" else cost, where, labels, name


def _numbered(regions: Any) -> tuple[Any, Callable[[int], Any]]:
    """Counts off labels that are text, or that would lose digits in the floats that gaps need."""
    if isinstance(regions, list | tuple) and len({np.size(row) for row in regions}) > 1:
        return regions, int
    raw = np.asarray(regions)
    is_long = raw.dtype.kind in "iu" and raw.itemsize == 8 and type(regions) is not np.ndarray
    if not (raw.dtype.kind in "SUT" or (is_long and max(raw.max(initial=0), -int(raw.min(initial=0))) > 2**53)):
        return regions, int
    names, inverse = np.unique(raw, return_inverse=True)
    labels = inverse.reshape(raw.shape)
    if is_a(regions, "xarray", "DataArray"):
        numbered = regions.copy(data=np.where(np.isin(raw, nodata(regions.attrs)), np.nan, labels))
        return numbered.drop_attrs(deep=False), names.tolist().__getitem__
    return np.ma.array(labels, mask=np.ma.getmask(regions)), names.tolist().__getitem__
