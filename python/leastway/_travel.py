"""Cost surfaces and routes."""

import sys
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, in_memory, is_chunked
from ._errors import NoRouteError
from ._maps import frame, geometry, read
from ._places import Ground, Place, Spot, Start
from ._progress import Progress, Running

Corners: TypeAlias = Literal["sealed", "leak", "clear"]
CellSize: TypeAlias = float | tuple[float, float] | None

Steps: TypeAlias = tuple[str, str, tuple[Any, Any]]
"""The moves, the corner rule, and a cell's width and height, or else each row's step lengths and whether rows wrap."""

_FINITE = sys.float_info.max


@dataclass(eq=False, repr=False)
class Route:
    """A cheapest way between two places."""

    cost: float
    """The cost of reaching its last cell."""
    length: float
    """The sum of its steps' lengths."""
    cells: NDArray[np.int64]
    """The row and column of each cell, from the source to the target."""
    costs: NDArray[np.float64]
    """The cost of reaching each of them."""
    _ground: Ground
    _source: list[Spot]
    _target: list[Spot]

    @property
    def mask(self) -> Any:
        """True on its cells: a NumPy array, or a DataArray if the costs were one."""
        mask, where = np.zeros(self._ground.cost.shape, bool), self._ground.where
        mask[tuple(self.cells.T)] = True
        return where.dress(mask, "route") if where else mask

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A line through the centres of its cells, in the raster's own coordinates."""
        return geometry(frame(self._ground.cost.shape, self._ground.where).line(self.cells))

    def picture(self) -> bytes:
        """Draws the route over its costs as a PNG file."""
        route = self.cost, self.length, self.cells, self.costs.tolist()
        return _native.route_picture(self._ground.cost, self._source, self._target, route)

    _repr_png_ = picture

    def __repr__(self) -> str:
        first, last = (tuple(self.cells[end].tolist()) for end in (0, -1))
        return f"<Route from {first} to {last}: cost {self.cost:g}, length {self.length:g}, {len(self.cells)} cells>"


@dataclass(eq=False, repr=False)
class Surface:
    """The least cost of reaching each cell. Its arrays are of the costs' kind: NumPy, Dask or DataArray."""

    cost: Any
    """The cost of each cell as `float64`; infinity where it is not reached."""
    nearest: Any
    """The id of the source that serves each cell as `int64`, or 0 if none does. `None` without `nearest=True`."""
    _values: Array
    _ground: Ground
    _starts: list[Start]
    _steps: Steps
    _max_cost: float | None

    def route_to(self, target: Place) -> Route:
        """The route to the cheapest cell of `target`, read off the surface with no new search.

        The costs and the surface must not have been changed since.

        Raises:
            NoRouteError: If the surface does not reach the target.

        >>> import leastway
        >>> leastway.distance([[1, 3, 1], [1, 9, 1]], (0, 0)).route_to("right")
        <Route from (0, 0) to (0, 2): cost 4, length 2, 3 cells>
        """
        cost, spots = in_memory(self._ground.cost, "route_to"), self._ground.spots(target, "target")
        try:
            found = _native.trace(cost, self._values, self._starts, spots, self._steps)
        except NoRouteError:
            if self._max_cost is None:
                raise
            raise NoRouteError(f"no route reaches the target within max_cost={self._max_cost}") from None
        return Route(*found, self._ground, [start[0] for start in self._starts], spots)

    def picture(self) -> bytes:
        """Draws the surface as a PNG file."""
        return _native.surface_picture(in_memory(self._ground.cost, "picture"), self._starts, self._values)

    def _repr_png_(self) -> bytes | None:
        return None if is_chunked(self._values) else self.picture()

    def __repr__(self) -> str:
        values: Any = self._values
        head = "<Surface of {} x {} cells".format(*values.shape)
        if is_chunked(values):
            return f"{head}, in {values.npartitions} chunks>"
        reached = values < np.inf
        return f"{head}: {reached.sum()} reached, at costs up to {values.max(initial=0, where=reached):g}>"


def distance(
    cost: ArrayLike,
    source: Place,
    *,
    start_cost: ArrayLike = 0.0,
    max_cost: float | None = None,
    nearest: bool = False,
    moves: Literal[4, 8] = 8,
    corners: Corners = "sealed",
    cell_size: CellSize = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Surface:
    """The least cost of reaching every cell from a source.

    A step costs the mean of its two cells times its length. The result has the very bits of Dijkstra's algorithm in
    `float64`. Time follows the cells reached; the result takes 8 bytes a cell, and `nearest` 8 more.

    Args:
        cost: The cost per unit of length on each cell. NaN, infinity, nodata and masked cells are impassable. A Dask
            array, or a DataArray backed by one, is solved in chunks.
        source: "top", "bottom", "left", "right" or "edge", a `(row, col)`, a mask, a geometry or a GeoDataFrame, or a
            list of those.
        start_cost: The cost already spent at the sources: one number, one for each name, cell, mask or feature, or
            the name of a GeoDataFrame's column.
        max_cost: Cells that cost more than this to reach count as unreached.
        nearest: Whether to find which source serves each cell. Sources count from 1 in their order, but a mask of
            numbers gives its own values.
        moves: 4, or 8 with diagonal steps.
        corners: A diagonal step needs one of the two cells that it brushes to be passable ("sealed"), neither
            ("leak") or both ("clear").
        cell_size: A cell's side, or its `(width, height)`. By default it is 1, or what a DataArray's coordinates
            give: map units, or metres for longitude and latitude.
        threads: The most threads to use; by default one for each core. The answer is the same with any number.
        progress: True for a bar, or a function that takes the share of the work that is done.

    Raises:
        ValueError: For a negative cost, or a source with no passable cell.

    >>> import leastway
    >>> surface = leastway.distance([[1, 3, 1, 1]], [(0, 0), (0, 3)], nearest=True)
    >>> surface.cost
    array([[0., 2., 1., 0.]])
    >>> surface.nearest
    array([[1, 1, 2, 2]])
    """
    ground = Ground(*read(cost, "cost"), _FINITE)
    steps, starts = _steps(ground, moves, corners, cell_size), ground.starts(source, start_cost)
    solve = _native.distance
    if is_chunked(ground.cost):
        from ._dask import distance as solve
    with Running(threads, progress) as run:
        values, ids = solve(ground.cost, starts, (steps, max_cost, bool(nearest)), run)
    if where := ground.where:
        ids = None if ids is None else where.dress(ids, "nearest")
        return Surface(where.dress(values, "cost"), ids, values, ground, starts, steps, max_cost)
    return Surface(values, ids, values, ground, starts, steps, max_cost)


def route(
    cost: ArrayLike,
    source: Place,
    target: Place,
    *,
    moves: Literal[4, 8] = 8,
    corners: Corners = "sealed",
    cell_size: CellSize = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Route:
    """The cheapest route from any cell of `source` to any cell of `target`.

    Among equally cheap routes, it takes the straighter. The search stops as soon as the answer is certain. Arguments
    are as in `distance`, but the costs must be in memory.

    Raises:
        NoRouteError: If impassable cells part the two places.
        ValueError: For a negative cost, or a place with no passable cell.

    >>> import leastway
    >>> found = leastway.route([[1, None, 1], [1, 1, 1]], (0, 0), (0, 2), moves=4)
    >>> found.cost, found.cells.tolist()
    (4.0, [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]])
    """
    values, where = read(cost, "cost")
    ground = Ground(in_memory(values, "route"), where, _FINITE)
    sources, targets = ground.spots(source, "source"), ground.spots(target, "target")
    steps = _steps(ground, moves, corners, cell_size)
    with Running(threads, progress) as run:
        return Route(*_native.route(values, sources, targets, steps, run), ground, sources, targets)


def _steps(ground: Ground, moves: int, corners: str, cell_size: Any) -> Steps:
    if cell_size is None:
        size = ground.where.cell_size(ground.cost.shape) if ground.where else (1.0, 1.0)
    elif np.shape(cell_size) in ((), (2,)):
        size = tuple(np.broadcast_to(cell_size, 2).tolist())
    else:
        raise ValueError(f"cell_size must be a number or a (width, height), not {cell_size!r:.80}")
    return str(moves), str(corners), size
