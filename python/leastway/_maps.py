"""Rasters, and where they lie: what a DataArray's coordinates and attributes say."""

import json
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, Shape, check_dimensions, is_a, is_chunked, numbers, with_gaps

Pair = tuple[float, float]

Transform = tuple[Pair, Pair, Pair]
"""The first cell's outer corner, the step to the next column and the step to the next row, each as (x, y)."""

_BARE: Transform = (0.0, 0.0), (1.0, 0.0), (0.0, 1.0)

_TOLERANCE = 0.01
"""How far, in cells, a coordinate may lie from its place. Files round them."""

_NAMES = {"X": ("x", "lon", "long", "longitude", "easting"), "Y": ("y", "lat", "latitude", "northing")}


@dataclass(frozen=True)
class Map:
    """The place of a DataArray."""

    dims: tuple[Hashable, ...]
    coords: Mapping[Hashable, Any]
    transform: Transform | None
    crs: str | None
    grid_mapping: str | None

    def cell_size(self, shape: Shape) -> tuple[Any, Any]:
        """A cell's width and height, or else each row's step lengths and whether rows wrap."""
        try:
            return frame(shape, self).cell_size()
        except ValueError:
            if self.transform and self.transform[1][0] == self.transform[2][1] == 0:
                raise ValueError("cost must have latitude as its first dimension: call .transpose() on it") from None
            raise

    def dress(self, values: Any, name: str) -> Any:
        """A result as a DataArray on these coordinates."""
        import xarray

        dressed = xarray.DataArray(values, self.coords, self.dims, name)
        if self.grid_mapping:
            dressed.encoding["grid_mapping"] = self.grid_mapping
        return dressed


def frame(shape: Shape, where: Map | None) -> _native.Frame:
    """On a bare array, x counts columns and y rows from the top left corner."""
    if where is None or where.transform is None:
        return _native.Frame(shape, _BARE, None)
    return _native.Frame(shape, where.transform, where.crs)


def geometry(text: str) -> dict[str, Any]:
    return dict(json.loads(text))


def read(raster: Any, name: str) -> tuple[Any, Map | None]:
    """A NumPy or Dask array with NaN for nodata, and its place if it has one."""
    if type(raster) is np.ndarray:
        return numbers(raster, name), None
    if is_a(raster, "xarray", "Dataset"):
        raise TypeError(f"{name} is a Dataset: pick one of its variables, {', '.join(map(str, raster.data_vars))}")
    if not is_a(raster, "xarray", "DataArray"):
        return _values(raster, name, {}), None
    spare = [dim for dim in raster.dims if raster.sizes[dim] == 1 and not _axis(raster, dim)]
    raster = raster.squeeze(spare[: max(raster.ndim - 2, 0)])
    if raster.ndim > 2:
        raise ValueError(f"{name} has the dimensions {dict(raster.sizes)}: pick one layer, with .sel or .isel")
    if _lacks_its_mask(raster.encoding):
        raise ValueError(f"{name} comes from a file that marks its gaps with a mask band: open it with masked=True")
    return _values(raster.data, name, raster.attrs), _locate(raster, name)


def read_beside(raster: Any, name: str, shape: Shape, where: Map | None) -> Any:
    """A mask or labels, which must lie on the costs."""
    if where and is_a(raster, "xarray", "DataArray") and set(where.dims) <= set(raster.dims):
        raster = raster.transpose(..., *where.dims)
    values, own = read(raster, name)
    if values.shape != shape:
        raise ValueError(
            "{} has {} rows and {} columns, but the costs have {} and {}".format(name, *values.shape, *shape)
        )
    if own and where and own.transform and where.transform:
        if own.crs and not frame(shape, where).is_in(own.crs):
            fault = "coordinate system"
        elif not _coincide(own.transform, where.transform, shape):
            fault = f"position or cell size: {own.transform} against {where.transform}"
        else:
            return values
        raise ValueError(
            f"{name} does not line up with the costs: they differ in {fault}. Use .rio.reproject_match(cost) on it"
        )
    return values


def _lacks_its_mask(encoding: Mapping[str, Any]) -> bool:
    """Whether rioxarray left a file's mask band unread. It notes the stored "dtype" only when it masks."""
    if "dtype" in encoding or not {"rasterio_dtype", "source"} <= encoding.keys():
        return False
    import rasterio

    try:
        with warnings.catch_warnings(action="ignore"), rasterio.open(encoding["source"]) as file:
            return any(rasterio.enums.MaskFlags.per_dataset in flags for flags in file.mask_flag_enums)
    except OSError:
        return False


def nodata(attrs: Mapping[str, Any]) -> list[Any]:
    """The values, other than NaN, that mark cells with no data."""
    marks = [mark for key in ("_FillValue", "missing_value", "nodata") for mark in np.ravel(attrs.get(key, ()))]
    return [mark for mark in marks if mark is not None and not np.isnan(mark)]


def _values(values: Any, name: str, attrs: Mapping[str, Any]) -> Any:
    """Applies the nodata value, scale and offset, which stay among the attributes only while they are unapplied."""
    marks = nodata(attrs)
    decode = partial(_decoded, name, marks, float(attrs.get("scale_factor", 1)), float(attrs.get("add_offset", 0)))
    if not is_chunked(values):
        return decode(values)
    check_dimensions(values.shape, name)
    if np.isnan(values.shape).any():
        raise ValueError(f"the chunk sizes of {name} are unknown: call .compute_chunk_sizes() on it")
    meta = decode(np.zeros((0, 0), values.dtype))
    if marks or is_a(values._meta, "numpy.ma", "MaskedArray"):
        # Blocks must have one type, whether or not they have gaps.
        meta = meta.astype(np.promote_types(meta.dtype, np.float32))
    return values.map_blocks(decode, meta=meta).map_blocks(_widened, meta.dtype, meta=meta)


def _widened(values: Array, kind: np.dtype[Any]) -> Array:
    return values.astype(np.promote_types(values.dtype, kind), copy=False)


def _decoded(name: str, marks: list[Any], scale: float, offset: float, stored: Any) -> Array:
    values = numbers(stored, name)
    for mark in marks if values.dtype != bool else ():
        values = with_gaps(values, _marked(values, mark))
    return values if (scale, offset) == (1, 0) else values.astype(np.float64) * scale + offset


def _marked(values: Array, mark: Any) -> Any:
    if values.dtype.kind != "f":
        return values == mark
    with np.errstate(over="ignore"):
        if 3.4e38 <= abs(float(mark)) < 3.403e38:
            # The extremes of float32 are usual as nodata, and are often written with too few digits.
            return np.isclose(values, values.dtype.type(np.copysign(3.4015e38, mark)), rtol=4.5e-4)
        return values == values.dtype.type(mark)


def _axis(raster: Any, name: Hashable) -> str | None:
    """Whether a dimension or coordinate is "X" or "Y"."""
    attrs = raster.coords[name].attrs if name in raster.coords else {}
    named = (axis for axis, names in _NAMES.items() if str(name).lower() in names)
    return next(named, attrs.get("axis") if attrs.get("axis") in _NAMES else None)


def _locate(raster: Any, name: str) -> Map:
    mapping = raster.encoding.get("grid_mapping") or raster.attrs.get("grid_mapping")
    if mapping and mapping not in raster.coords:
        raise ValueError(
            f"{name} keeps its coordinate system in {mapping!r}, which is not among its coordinates: "
            'open it with decode_coords="all"'
        )
    mapping = mapping or next((key for key in raster.coords if "crs_wkt" in raster.coords[key].attrs), None)
    attrs = raster.coords[mapping].attrs if mapping else {}
    crs = attrs.get("crs_wkt") or attrs.get("spatial_ref") or raster.attrs.get("crs")
    stated: Transform | None = None
    if "GeoTransform" in attrs:
        x, across_x, down_x, y, across_y, down_y = map(float, attrs["GeoTransform"].split())
        stated = (x, y), (across_x, across_y), (down_x, down_y)

    transform = stated
    if raster.size and (centres := _centres(raster)):
        transform = _fit(centres, raster.shape, stated, name)
        key, centre = centres[0]
        if not crs and (key.lower().startswith("lon") or str(centre.attrs.get("units")).startswith("degree")):
            crs = "EPSG:4326"
        may_be_degrees = np.abs(centre.values).max() <= 360 and np.abs(centres[1][1].values).max() <= 90
        is_emptied = "spatial_ref" in raster.coords and not raster.coords["spatial_ref"].attrs
        if name == "cost" and not crs and is_emptied and may_be_degrees:
            raise ValueError(
                "cost has lost its coordinate system, as happens in xarray.where, and its coordinates may be degrees: "
                'name it again with .rio.write_crs(...), or use .drop_vars("spatial_ref") if they are lengths'
            )
    return Map(raster.dims, raster.coords.to_dataset().coords, transform, str(crs) if crs else None, mapping)


def _centres(raster: Any) -> list[tuple[str, Any]]:
    """The names and variables of the x and y coordinates, each with both dimensions."""
    y, x = raster.dims
    if _axis(raster, y) == "X" or _axis(raster, x) == "Y":
        x, y = y, x
    # A rotated raster has no coordinates along its dimensions, and rioxarray gives it these.
    for keys in (x, y), ("xc", "yc"):
        if all(key in raster.coords and raster.coords[key].dtype.kind in "iuf" for key in keys):
            found = [raster.coords[key].variable for key in keys]
            return [
                (str(key), one.set_dims(raster.dims).transpose(*raster.dims))
                for key, one in zip(keys, found, strict=True)
            ]
    return []


def _fit(centres: list[tuple[str, Any]], shape: Shape, stated: Transform | None, name: str) -> Transform:
    """The transform that the coordinates follow. The stated one has more exact steps, but slicing leaves it stale."""
    fitted, slack = np.empty((3, 2)), np.empty(2)
    for axis, (key, centre) in enumerate(centres):
        values = centre.values.astype(np.float64)
        steps = []
        for term, line, size in (1, values[0], shape[1]), (2, values[:, 0], shape[0]):
            steps.append((line[-1] - line[0]) / (size - 1) if size > 1 else (stated or _BARE)[term][axis])
        slack[axis] = 2 * np.spacing(np.abs(centre.values).max())
        rows, cols = np.ogrid[: values.shape[0], : values.shape[1]]
        error = np.abs(values - (values[0, 0] + cols * steps[0] + rows * steps[1])).max()
        if not (any(steps) and error <= _TOLERANCE * np.abs(steps).max() + slack[axis]):
            raise ValueError(f"the {key} coordinates of {name} are not evenly spaced: resample it, or pass its .data")
        fitted[:, axis] = values[0, 0] - sum(steps) / 2, *steps
    if stated:
        spans = np.array([[1], [max(shape[1] - 1, 1)], [max(shape[0] - 1, 1)]])
        agree = np.abs(fitted - stated) * spans <= 1e-6 * np.abs(fitted[1:]).max() + slack
        fitted = np.where(agree, stated, fitted)
    x, y, across_x, across_y, down_x, down_y = fitted.ravel().tolist()
    return (x, y), (across_x, across_y), (down_x, down_y)


def _coincide(ours: Transform, theirs: Transform, shape: Shape) -> bool:
    corners = np.array([(1, cols, rows) for rows in (0, shape[0]) for cols in (0, shape[1])])
    gaps = corners @ np.subtract(ours, theirs)
    return bool((np.abs(gaps) <= _TOLERANCE * np.abs(theirs[1:]).max(axis=0)).all())
