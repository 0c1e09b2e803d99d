"""Places as people give them, in the few forms that the solvers take."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, Cell, Shape, is_a, is_chunked, numbers
from ._geometry import cells_by_feature, is_geometry
from ._maps import Map, read_beside

Place: TypeAlias = Any
"""A name, a `(row, col)`, a mask, a geometry or a GeoDataFrame, or a list of those."""


@dataclass
class Listed:
    """One place of several cells."""

    cells: Array


Spot: TypeAlias = str | Cell | Listed | Array
"""One place. A mask may also be a Dask array."""

Start: TypeAlias = tuple[Spot, float, int | None]
"""A source, the cost already spent there, and its id unless its own values are its ids."""

_WHOLE = int, np.integer
_NUMBER = int, float, np.number, np.bool_


@dataclass
class Ground:
    """The raster that places lie on."""

    cost: Any
    where: Map | None
    most: float
    """The greatest cost that can be crossed."""

    def spots(self, place: Place, role: str) -> list[Spot]:
        """The places that have cells."""
        # The two commonest places come first, as on a small grid they should not take a tenth of the call.
        if type(place) is tuple and len(place) == 2 and type(place[0]) is type(place[1]) is int:
            (row, col), (rows, cols) = place, self.cost.shape
            if 0 <= row < rows and 0 <= col < cols:
                return [(row, col)]
        elif type(place) is np.ndarray and place.dtype.kind == "b" and place.shape == self.cost.shape:
            return [numbers(place, role)]
        return [spot for spot in self.numbered(place, role) if spot is not None]

    def numbered(self, place: Place, role: str) -> list[Spot | None]:
        """One entry for each name, cell, mask and feature: `None` for a feature that has no passable cell."""
        if isinstance(place, str):
            return [place]
        if isinstance(place, list | tuple):
            return self._sequence(place, role)
        if is_geometry(place):
            return self._features(place, role)
        if isinstance(place, np.ndarray) and not _is_mask(place, self.cost.shape, role):
            return self._sequence(place.tolist(), role)
        if is_a(place, "pandas.core.generic", "NDFrame") and place.shape != self.cost.shape:
            raise TypeError(
                f"the {role} is a {type(place).__name__} with no geometry of its own: for one row of a GeoDataFrame, "
                "use .iloc[[i]]; for coordinates, geopandas.GeoSeries.from_xy; for rows and columns, .to_numpy()"
            )
        if hasattr(place, "__array__") and np.ndim(place) > 0:
            if hasattr(place, "compute") and not is_chunked(self.cost):
                place = place.compute()  # It has no more cells than the costs, which fit.
            mask = read_beside(place, f"the {role} mask", self.cost.shape, self.where)
            # Gaps turn flags into numbers, which would count as ids.
            return [mask == 1 if getattr(place, "dtype", None) == np.bool_ != mask.dtype else mask]
        raise TypeError(
            f"the {role} must be a name, a (row, col), a mask, a geometry or a list of those, not {place!r:.80}"
        )

    def _sequence(self, items: Any, role: str) -> list[Spot | None]:
        shape = self.cost.shape
        if len(items) == 2 and isinstance(items[0], _NUMBER) and isinstance(items[1], _NUMBER):
            return [_cell(items[0], items[1], shape, role)]
        if _is_nested_mask(items, shape):
            return [read_beside(items, f"the {role} mask", shape, None)]
        if (
            type(items) is tuple
            and [getattr(item, "ndim", 0) for item in items] == [1, 1]
            and not is_geometry(items[0])
        ):
            raise TypeError(
                f"the {role} is a tuple of two arrays, which may be two cells or the rows and columns of many: "
                "give a list of cells, or np.argwhere(mask) in place of np.nonzero(mask)"
            )
        if items and all(is_a(item, "shapely", "Geometry") for item in items):
            return self._features(items, role)
        return [spot for item in items for spot in self.numbered(item, role)]

    def _features(self, geometries: Any, role: str) -> list[Spot | None]:
        features = cells_by_feature(geometries, role, self.cost, self.where, self.most)
        return [Listed(cells) if len(cells) else None for cells in features]

    def starts(self, place: Place, start_cost: Any) -> list[Start]:
        """The sources, numbered from 1."""
        spots = self.numbered(place, "source")
        if isinstance(start_cost, str):
            if start_cost not in getattr(place, "columns", ()):
                raise ValueError(f"the source has no column {start_cost!r} to take start costs from")
            start_cost = place[start_cost]
        costs: list[Any] = [start_cost] * len(spots) if isinstance(start_cost, _NUMBER) else list(start_cost)
        if len(costs) != len(spots):
            raise ValueError(f"there are {len(costs)} start costs for {len(spots)} sources")
        return [
            (spot, costs[index], index + 1 if getattr(spot, "dtype", bool) == bool else None)  # noqa: E721
            for index, spot in enumerate(spots)
            if spot is not None
        ]


def _cell(row: Any, col: Any, shape: Shape, role: str) -> Cell:
    if not (isinstance(row, _WHOLE) and isinstance(col, _WHOLE)) or isinstance(row, bool) or isinstance(col, bool):
        raise TypeError(
            f"the {role} ({row}, {col}) is no (row, col) of whole numbers; for map coordinates, use shapely.Point(x, y)"
        )
    if not (0 <= row < shape[0] and 0 <= col < shape[1]) and 0 not in shape:
        raise ValueError(
            f"cell {row},{col} is off the grid, whose rows are 0 to {shape[0] - 1} and columns 0 to {shape[1] - 1}"
        )
    return int(row), int(col)


def _is_mask(array: Array, shape: Shape, role: str) -> bool:
    """Else it lists cells, names or geometries."""
    if array.dtype.kind in "OU" or array.shape == (2,):
        return False
    if array.dtype.kind == "b" or array.ndim != 2 or array.shape[1] != 2:
        return True
    if array.shape == shape and array.dtype.kind in "iu":
        raise ValueError(
            f"the {role} may be a mask or a list of cells, as the costs have two columns: "
            "pass .tolist() for cells, and .astype(bool) or .astype(float) for a mask"
        )
    return array.shape == shape


def _is_nested_mask(items: Any, shape: Shape) -> bool:
    """Rows of numbers, unless they are pairs, which are cells."""
    first = items[0] if len(items) else None
    if not (isinstance(first, list | tuple) and first and isinstance(first[0], _NUMBER)):
        return False
    return isinstance(first[0], bool | np.bool_) or (len(first) != 2 and (len(items), len(first)) == shape)
