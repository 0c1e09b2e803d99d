"""Our rasters read back in rasterio, and lie where their inputs lie."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import rasterio
from raster_files import ALBERS, CLASSES, PLACE, START, contents, create, put, save, with_gaps
from rasterio.crs import CRS
from rasterio.shutil import copy
from rasterio.transform import Affine

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.mark.parametrize("name", ["out.tif", "out.asc"])
def test_outputs_read_back(run, name):
    cost = np.tile(with_gaps(CLASSES / 7), (8, 6))
    save("cost.tif", cost)
    places = *START, "--from", "bottom"
    run("distance", "cost.tif", *places, "-o", "out.npy", "-o", "out.csv", "--nearest", "near-out.npy")
    run("distance", "cost.tif", *places, "-o", name, "--nearest", f"near-{name}")
    run("barrier", "cost.tif", "-o", f"wall-{name}", "-o", "wall-out.npy")
    np.testing.assert_array_equal(np.loadtxt("out.csv", delimiter=","), np.load("out.npy"))
    for prefix, unreached in ("", np.inf), ("near-", 0), ("wall-", 2):
        expected = np.load(f"{prefix}out.npy")
        with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(prefix + name) as made:
            assert (made.transform, made.crs) == (PLACE, CRS.from_epsg(32618))
            assert name == "out.asc" or (made.profile["tiled"], made.profile["compress"]) == (True, "deflate")
            np.testing.assert_array_equal(made.read(1, masked=True).filled(unreached), expected)
            np.testing.assert_array_equal(made.read_masks(1) == 0, expected == unreached)


def test_output_bytes_do_not_depend_on_threads(run):
    save("cost.tif", np.tile(with_gaps(CLASSES), (15, 11)))
    for threads in 1, 7:
        run("distance", "cost.tif", *START, "--threads", threads, "-o", f"{threads}.tif", "-o", f"{threads}.asc")
    assert (contents("1.tif"), contents("1.asc")) == (contents("7.tif"), contents("7.asc"))


@pytest.mark.parametrize(
    "transform",
    [PLACE, Affine(30, 0, 5e5, 0, 20, 43e5), PLACE @ Affine.rotation(30)],
    ids=["north-up", "south-up", "rotated"],
)
@pytest.mark.parametrize("form", ["Area", "Point", "world file", "aux.xml"])
def test_transforms(run, transform, form):
    with create("cost.tif", CLASSES, transform=transform) as dataset:
        dataset.update_tags(AREA_OR_POINT="Point" if form == "Point" else "Area")
    if form in ("world file", "aux.xml"):
        os.rename("cost.tif", "placed.tif")
        with rasterio.Env(GDAL_PAM_ENABLED=form == "aux.xml"):
            copy("placed.tif", "cost.tif", profile="BASELINE", tfw=form == "world file")
    x, y = transform @ (7.1, 5.9)
    run("distance", "cost.tif", f"--from={x},{y}", "-o", "out.tif")
    with rasterio.open("out.tif") as made:
        assert made.transform.almost_equals(transform, 1e-7)
        assert made.read(1)[5, 7] == 0


def test_ascii_output_turns_south_up_maps_and_refuses_rotated_ones(run, refusal):
    run("distance", save("cost.tif", CLASSES, transform=Affine(30, 0, 0, 0, 20, 0)), *START, "-o", "out.asc")
    with rasterio.open("out.asc") as made:
        assert next(made.sample([(15, 10)])) == 0
    assert "rotated" in refusal(save("cost.tif", CLASSES, transform=PLACE @ Affine.rotation(30)), "-o", "new.asc")


@pytest.mark.parametrize(
    "crs",
    [
        *("EPSG:4326", "EPSG:5070", "EPSG:3035", "EPSG:2263", "EPSG:3413", "EPSG:2056", "ESRI:54009", ALBERS),
        "+proj=sinu +R=6371007.181",
        "+proj=utm +zone=33 +south +ellps=intl",
    ],
)
@pytest.mark.parametrize(("given", "made"), [("tif", "tif"), ("tif", "asc"), ("asc", "tif")])
def test_coordinate_systems_survive(run, crs, given, made):
    save(f"cost.{given}", CLASSES, crs=crs, transform=Affine(0.5, 0, 10, 0, -0.5, 50))
    run("distance", f"cost.{given}", *START, "-o", f"out.{made}")
    with rasterio.open(f"cost.{given}") as before, rasterio.open(f"out.{made}") as after:
        assert after.crs == before.crs or (given != made and after.crs.to_dict() == pytest.approx(before.crs.to_dict()))
    # However each file spells its system, the two line up.
    run("distance", f"cost.{given}", "--from", f"out.{made}")
    run("distance", f"cost.{given}", "--from", save("mask.tif", CLASSES, crs=crs, transform=before.transform))


@pytest.mark.parametrize("crs", ["EPSG:4087", "EPSG:32662", "ESRI:54001", "+proj=eqc +datum=WGS84"])
def test_a_projection_that_programs_disagree_on_is_not_reprojected(run, refusal, crs):
    save("cost.tif", CLASSES, crs=crs, transform=Affine(3000, 0, 1_050_000, 0, -3000, 5_600_000))
    assert "is not supported" in refusal("cost.tif", "--from", put("town.csv", "lon,lat\n10,50\n"))
    run("distance", "cost.tif", "--from", "1113195,5565975", "-o", "out.tif")
    run("distance", "cost.tif", "--from", "out.tif")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"transform": PLACE @ Affine.translation(0.5, 0)}, "position"),
        ({"transform": PLACE @ Affine.scale(2), "cells": CLASSES[:9, :9]}, "size"),
        ({"crs": "EPSG:4326", "transform": Affine(0.001, 0, -75.01, 0, -0.001, 38.86)}, "coordinate system"),
    ],
)
@pytest.mark.parametrize(
    "reference",
    [
        {},
        {"crs": "+proj=tmerc +lon_0=-75 +x_0=500000 +k=0.9996 +datum=WGS84"},
        {"transform": PLACE @ Affine.rotation(9)},
    ],
)
def test_mismatches_come_with_a_line_that_mends_them(run, refusal, change, cause, reference):
    save("the cost.tif", CLASSES, **reference)
    message = refusal("the cost.tif", "--from", save("mask.tif", **{"cells": CLASSES} | change))
    assert f"differ in {cause}" in message
    assert "37 rows, 53 columns, origin (500000.0, 4300000.0)" in message
    if not shutil.which("gdalwarp"):
        pytest.skip("GDAL's programs are not installed")
    subprocess.run(message.splitlines()[-1], shell=True, check=True, capture_output=True)
    run("distance", "the cost.tif", "--from", "mask-aligned.tif")
