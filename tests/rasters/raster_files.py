"""The rasters that these tests start from, and ways to save them."""

import numpy as np
import rasterio
from rasterio.transform import Affine

PLACE = Affine(30, 0, 500000, 0, -30, 4300000)
ALBERS = "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=WGS84"
CLASSES = np.random.default_rng(0).integers(1, 100, (37, 53), dtype="u1")
GAPS = np.random.default_rng(1).random(CLASSES.shape) < 0.1
GAPS[:2] = False
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}
START = "--from", "cell:0,0"
GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n1 2.5 3\n4 -1 0.1\n"


def create(name, cells, **options):
    """An open dataset that holds `cells`, one band or several."""
    bands = cells.reshape(-1, *cells.shape[-2:])
    count, height, width = bands.shape
    options = {"crs": "EPSG:32618", "transform": PLACE} | options
    dataset = rasterio.open(name, "w", count=count, height=height, width=width, dtype=cells.dtype, **options)
    dataset.write(bands)
    return dataset


def save(name, cells, **options):
    create(name, cells, **options).close()
    return name


def put(name, contents):
    with open(name, "wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
    return name


def contents(name):
    with open(name, "rb") as file:
        return file.read()


def with_gaps(cells, value=np.nan):
    return np.where(GAPS, value, cells)
