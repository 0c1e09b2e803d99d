"""Shapely geometries and GeoPandas frames, as cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import Array, is_a, is_chunked, ones
from ._maps import Map, frame

_NO_CELLS = np.empty((0, 2), np.int64)


def is_geometry(value: object) -> bool:
    """A DataFrame or a Series must hold geometries to have this attribute, and asking the class computes nothing."""
    return hasattr(type(value), "__geo_interface__") or is_a(value, "geopandas.array", "GeometryArray")


def _features(value: Any, name: str, where: Map | None) -> tuple[str, list[bytes], str | None]:
    """As the compiled module takes them."""
    import shapely

    crs = None
    if hasattr(value, "crs") and hasattr(value, "to_crs"):
        if value.crs is None and where and where.crs:
            raise ValueError(f"{name} names no coordinate system, but the costs do: name it with .set_crs(...)")
        if value.crs is not None:
            if not (where and where.crs and where.transform):
                raise ValueError(
                    f"{name} is in {value.crs.name}, but the costs name no coordinate system: "
                    "open them with rioxarray, or name theirs with .rio.write_crs(...)"
                )
            crs = None if value.crs.equals(where.crs, ignore_axis_order=True) else value.crs.to_wkt()
        shapes = np.asarray(getattr(value, "geometry", value))
    else:
        listed = value if isinstance(value, list | tuple | np.ndarray) else [value]
        shapes = np.array([one if is_a(one, "shapely", "Geometry") else shapely.geometry.shape(one) for one in listed])
    shapes = np.where(shapely.is_missing(shapes) | shapely.is_empty(shapes), shapely.GeometryCollection(), shapes)
    return name, shapely.to_wkb(shapes, output_dimension=2).tolist(), crs


def cells_by_feature(value: Any, name: str, cost: Any, where: Map | None, most: float) -> list[Array]:
    """The cells that each feature touches, and whose cost is at most `most`."""
    features, grid = _features(value, name, where), frame(cost.shape, where)
    if not is_chunked(cost):
        return grid.burn(features, cost, most, _NO_CELLS)
    # Only the chunks that the features touch are read.
    touched = np.concatenate(grid.burn(features, ones(cost.shape), most, _NO_CELLS))
    passable = cost.astype(np.float64).vindex[touched[:, 0], touched[:, 1]].compute() <= most
    return grid.burn(features, ones(cost.shape), most, touched[~passable])


def parcels(value: Any, cost: Array, where: Map | None) -> tuple[Array, Sequence[Any], int]:
    """Each cell's feature, counted from 1, the name of each, and how many are too small to get a cell."""
    features = _features(value, "regions", where)
    labels, hidden = frame(cost.shape, where).parcels(features)
    names = value.index.tolist() if is_a(value, "pandas.core.generic", "NDFrame") else range(len(features[1]))
    return labels, names, hidden
