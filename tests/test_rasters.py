"""Raster files through the command: rasterio writes each form, and reads our outputs back."""

import os
import resource
import shutil
import signal
import struct
import subprocess
import sys
import time
import zlib

import numpy as np
import pytest
import rasterio
from rasterio.crs import CRS
from rasterio.shutil import copy
from rasterio.transform import Affine

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and unnamed files")

PLACE = Affine(30, 0, 500000, 0, -30, 4300000)
ALBERS = "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=WGS84"
CLASSES = np.random.default_rng(0).integers(1, 100, (37, 53), dtype="u1")
GAPS = np.random.default_rng(1).random(CLASSES.shape) < 0.1
GAPS[:2] = False
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}
START = "--from", "cell:0,0"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


@pytest.fixture
def reads(run):
    """Checks that a file gives the very surface that the expected costs give."""

    def reads(name, expected, *options, stdin=b""):
        np.save("expected.npy", np.array(expected, "f8"))
        run("distance", "expected.npy", *START, "-o", "wanted.npy")
        run("distance", name, *START, "--cell-size", 1, *options, "-o", "found.npy", stdin=stdin)
        np.testing.assert_array_equal(np.load("found.npy"), np.load("wanted.npy"))

    return reads


@pytest.fixture
def refusal(run):
    """The message with which `distance` refuses its arguments."""
    return lambda *words: run("distance", *words, *START, status=2).stderr


@pytest.mark.parametrize("dtype", ["u1", "i1", "<u2", ">i2", ">u4", "i4", "u8", ">i8", "f2", ">f2", ">f4", "f8", "g"])
@pytest.mark.parametrize("order", "CF")
def test_npy_of_any_type_and_order(reads, dtype, order):
    np.save("cost.npy", CLASSES.astype(dtype, order=order))
    reads("cost.npy", CLASSES)
    np.save("bands.npy", np.stack([CLASSES + 1, CLASSES, CLASSES + 2]).astype(dtype, order=order))
    reads("bands.npy", CLASSES, "--band", 2)


@pytest.mark.parametrize(
    ("array", "cause"),
    [(np.ones(3), "shape"), (np.ones((0, 3)), "no cells"), (np.ones((2, 2), "c8"), "c8"), (np.array([["a"]]), "U1")],
)
def test_npy_that_is_no_raster(refusal, array, cause):
    np.save("cost.npy", array)
    assert cause in refusal("cost.npy")


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"])
@pytest.mark.parametrize(
    "options", [{"blockysize": 5}, {"compress": "lzw", "predictor": 2, "endianness": "big"} | TILES]
)
def test_geotiff_number_types_with_nodata(reads, dtype, options):
    reads(save("cost.tif", with_gaps(CLASSES, 0).astype(dtype), nodata=0, **options), with_gaps(CLASSES))


@pytest.mark.parametrize(
    "codec",
    [{}, {"compress": "packbits"}]
    + [{"compress": name, "predictor": number} for name in ("lzw", "deflate", "zstd") for number in (1, 2, 3)],
    ids=str,
)
@pytest.mark.parametrize("layout", [{"blockysize": 7}, TILES | {"bigtiff": "yes", "endianness": "big"}], ids=str)
@pytest.mark.parametrize(("dtype", "interleave"), [("f4", "band"), ("f8", "pixel")])
def test_geotiff_codecs_and_bands(reads, codec, layout, dtype, interleave):
    bands = np.stack([CLASSES / 3, CLASSES / 7, CLASSES / 9]).astype(dtype)
    reads(save("cost.tif", bands, interleave=interleave, **codec, **layout), bands[1], "--band", 2)


def test_a_band_is_never_guessed(refusal):
    save("cost.tif", np.stack([CLASSES] * 3))
    assert "3 bands" in refusal("cost.tif")
    assert "only bands 1 to 3" in refusal("cost.tif", "--band", 4)


@pytest.mark.parametrize(("dtype", "bits"), [("u1", 1), ("u1", 4), ("u2", 12), ("u4", 17), ("f4", 16)])
@pytest.mark.parametrize("layout", [{}, TILES | {"compress": "deflate", "endianness": "big"}])
def test_geotiff_of_odd_bit_counts(reads, dtype, bits, layout):
    cells = (CLASSES.astype(int) * (1 if dtype == "f4" else 1237) % 2**bits).astype(dtype)
    reads(save("cost.tif", cells, nbits=bits, **layout), cells)


def test_cloud_optimised_geotiff_with_palette_and_overviews(reads):
    with create("plain.tif", CLASSES) as dataset:
        dataset.write_colormap(1, {code: (255 - code, 7, 7) for code in range(256)})
        dataset.write_mask(~GAPS)
    copy("plain.tif", "cog.tif", driver="COG", overview_count=2)
    reads("cog.tif", with_gaps(CLASSES))


@pytest.mark.parametrize("internal", [True, False])
def test_geotiff_masks(reads, internal):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal), create("cost.tif", CLASSES) as dataset:
        dataset.write_mask(~GAPS)
    assert os.path.exists("cost.tif.msk") != internal
    reads("cost.tif", with_gaps(CLASSES))


@pytest.mark.parametrize("dtype", ["u1", "f4"])
def test_geotiff_alpha(reads, dtype):
    reads(save("cost.tif", np.stack([CLASSES, ~GAPS * 255]).astype(dtype), alpha="yes"), with_gaps(CLASSES))


@pytest.mark.parametrize("nodata", [None, 255])
def test_sparse_tiles_are_nodata_where_there_is_such_a_value(reads, nodata):
    cells = CLASSES.copy()
    cells[16:, 32:] = nodata or 0
    with rasterio.open(save("cost.tif", cells, nodata=nodata, sparse_ok=True, **TILES)) as dataset:
        assert dataset.get_tag_item("BLOCK_OFFSET_2_1", "TIFF", bidx=1) is None
    reads("cost.tif", np.where(cells == 255, np.nan, cells))


@pytest.mark.parametrize(
    ("dtype", "stored", "declared"),
    [
        ("f4", 1e38, "1e38"),
        ("f4", -9999.9, "-9999.9"),
        ("f4", np.finfo("f4").min, "-3.40282e+38"),
        ("f4", np.finfo("f4").max, "3.402823466e+38"),
        ("f8", np.finfo("f8").min, "-1.79769313486232e+308"),
        ("f4", -np.inf, "-inf"),
        ("u8", 2**64 - 1, "18446744073709551615"),
        ("i8", -(2**63), "-9.2233720368547758e+18"),
    ],
)
def test_extreme_nodata_values(reads, dtype, stored, declared):
    cells = CLASSES.astype(dtype)
    cells[GAPS] = stored
    band = f'<PAMRasterBand band="1"><NoDataValue>{declared}</NoDataValue></PAMRasterBand>'
    save("cost.tif", cells)
    put("cost.tif.aux.xml", f"<PAMDataset>{band}</PAMDataset>")
    reads("cost.tif", with_gaps(CLASSES))


def test_large_integers_beside_nodata_are_not_rounded(reads):
    cells = CLASSES.astype("i4") + 2**30
    reads(save("cost.tif", with_gaps(cells, -1), nodata=-1), with_gaps(cells))


@pytest.mark.parametrize("profile", ["GDALGeoTIFF", "BASELINE"])
def test_scale_and_offset_in_the_file_or_beside_it(reads, profile):
    with create("plain.tif", np.stack([with_gaps(CLASSES, 0)] * 2), nodata=0) as dataset:
        dataset.scales, dataset.offsets = (3, 0.1), (1, 5)
    copy("plain.tif", "cost.tif", profile=profile)
    reads("cost.tif", with_gaps(CLASSES * 0.1 + 5), "--band", 2)


@pytest.mark.parametrize("form", ["tif", "tif with nodata", "npy", "asc", "csv"])
def test_labels_of_64_bits_stay_apart(run, form):
    labels = np.array([[0, 0, 0], [0, 1, 1], [2, 2, 3], [2, 2, 3]]) + 2**62 + 1
    name = f"labels.{form[:3]}"
    if form == "npy":
        np.save(name, labels)
    elif form in ("asc", "csv"):
        header = "ncols 3\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 1" if form == "asc" else ""
        np.savetxt(name, labels, "%d", header=header, comments="")
    else:
        labels[0, 2] = -1 if "nodata" in form else labels[0, 2]
        save(name, labels, nodata=-1)
    printed = run("barrier", "--regions", name, "--json").stdout
    assert str(2**62 + 1) in printed
    assert str(2**62 + 3) not in printed


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_grey_png(reads, dtype):
    cells = CLASSES.astype(dtype) * (np.iinfo(dtype).max // 100)
    reads(save("plain.png", cells), cells)
    reads(save("keyed.png", with_gaps(cells, 0), nodata=0), with_gaps(cells))
    reads(save("alpha.png", np.stack([cells, cells, cells, (~GAPS).astype(dtype)])), with_gaps(cells))


def test_png_of_few_bits_or_of_colours(reads, refusal):
    reads(save("small.png", CLASSES % 4, nbits=2), CLASSES % 4)
    assert "colour" in refusal(save("photo.png", np.stack([CLASSES, CLASSES, CLASSES + 1])))


GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n1 2.5 3\n4 -1 0.1\n"
MATRIX = "1,2.5,3\n4,,0.1\n"
SMALL = [[1, 2.5, 3], [4, np.nan, 0.1]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.asc", GRID),
        ("a.ASC", GRID.upper().replace("\n", "\r\n").encode("utf-16")),
        ("a.txt", GRID.replace(".", ",").replace(" ", "\t")),
        ("a.asc", GRID.replace("3\n4", "3 4").replace("NODATA_value -1\n", "").replace("-1", "-9999")),
        ("a.asc", GRID.replace("-1", "nan")),
        ("a.csv", MATRIX),
        ("a.csv", MATRIX + ",,\n,,\n"),
        ("a.csv", "\ufeffCosts\r\n\r\n1;2,5;3;\r\n4;NA;0,1;\r\n"),
        ("a.csv", ",0,1,2\n0,1,2.5,3\n1,4,,0.1\n"),
        ("a.csv", '"","V1","V2","V3"\n"1",1,2.5,3\n"2",4,NA,0.1\n'),
        ("a.csv", '1,"2,5",3\r4,nan,"0,1"'),
        ("a.txt", "# made by hand\n 1  2.5 3\n 4  nan 1e-1\n"),
    ],
)
def test_text_as_people_save_it(reads, name, text):
    reads(put(name, text), SMALL)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.asc", GRID.replace("2.5", "2.5.1"), 'line 7, column 2: "2.5.1" is not a number'),
        ("a.asc", GRID.replace(" 0.1", ""), "line 8: the header says 2 rows of 3 values, but there are 5"),
        ("a.asc", GRID.replace("cellsize 1\n", ""), "no cellsize"),
        ("a.asc", GRID.replace("ncols 3", "ncols 1e18"), "there are 6 values"),
        ("a.csv", "1,2,3\n4,5\n", "line 2: this row has 2 fields, but the first has 3"),
        ("a.csv", "1x,2,3\n4,5,6\n", 'line 1, column 1: "1x" is not a number'),
        ("a.csv", "#DIV/0!,2,3\n4,5,6\n", "line 1, column 1"),
        ("a.csv", "1;2\n3;1,234\n", "1,234 may be 1234 or a fraction"),
        ("a.csv", "1,2\n,\n3,4\n", "line 2: this row is empty"),
        ("a.csv", "0,1,2\n5,5,5\n", "column numbers"),
        ("a.csv", "", "empty"),
        ("a.img", "EHFA_HEADER_TAG", "gdal_translate a.img a-converted.tif"),
        ("a.npy", GRID, "rename it to .asc"),
    ],
)
def test_bad_text_is_located(refusal, name, text, cause):
    assert cause in refusal(put(name, text))


def test_an_empty_column_with_a_name_is_nodata(reads):
    reads(put("a.csv", ",0,1\n0,4,\n1,5,\n"), [[4, np.nan], [5, np.nan]])


def test_text_of_several_megabytes(run, reads):
    cost = np.random.default_rng(2).random((400, 400))
    np.save("cost.npy", cost)
    run("distance", "cost.npy", *START, "-o", "s.npy", "-o", "s.asc", "-o", "s.csv")
    for name in "s.asc", "s.csv":
        reads(name, np.load("s.npy"))


def test_standard_input(reads):
    np.save("cost.npy", CLASSES)
    np.savetxt("cost.csv", CLASSES, delimiter=",")
    for name in "cost.npy", "cost.csv", save("cost.tif", CLASSES), save("cost.asc", CLASSES), save("cost.png", CLASSES):
        reads("-", CLASSES, stdin=contents(name))


@pytest.mark.parametrize(
    "table",
    [
        "class,cost\n1,0.1\n2,7\n70000,impassable\n",
        "1 0.1\n2 7\n70000 NaN\n",
        "Costs of 2024\n\nName;Cost (min);Code\nfield;0,1;1\n;;\nwood;7;2\nlake;Impassable;70000\n",
        "value\tlabel\tminutes\n1.0\tfield\t0.1\n2.0\twood\t7\n70000\tlake\tNA\n2\twood\t7\n",
        "ID,Value,Count,Cost per cell\n0,1,55,$0.10\n1,2,9,$7.00\n2,70000,4,impassable\n",
    ],
)
@pytest.mark.parametrize("dtype", ["i4", "f4"])
def test_cost_tables(reads, table, dtype):
    save("cover.tif", np.array([[1, 2, 70000], [2, -1, 1]], dtype), nodata=-1)
    reads("cover.tif", [[0.1, 7, np.nan], [7, np.nan, 0.1]], "--costs", put("costs.csv", table))


def test_costs_as_a_spreadsheet_shows_them(reads, refusal):
    sums = {"$1,500": 1500, "1,500.25": 1500.25, "1.500,5 €": 1500.5, "2\u00a0000": 2000, "1,000,000": 1e6, "£3": 3}
    np.save("cover.npy", [range(len(sums))])
    table = "class,cost\n" + "".join(f'{code},"{text}"\n' for code, text in enumerate(sums))
    reads("cover.npy", [list(sums.values())], "--costs", put("costs.csv", table))
    for doubtful in "1.500 €", "1,500", "$1,50,0", "$-3":
        assert "line 2" in refusal("cover.npy", "--costs", put("costs.csv", table.replace("$1,500", doubtful)))


def test_a_comma_that_may_split_a_cost_is_refused(reads, refusal):
    np.save("cover.npy", [[11]])
    reads("cover.npy", [[2]], "--costs", put("costs.csv", "class,cost,name\n11,2,forest, mixed\n"))
    for row in "11,2,5,water", "11,$1,500,water":
        assert "decimal mark" in refusal("cover.npy", "--costs", put("costs.csv", f"class,cost,name\n{row}\n"))


def test_unbuildable_classes_are_crossed_and_impassable_ones_are_not(run):
    np.save("cover.npy", [[1, 2, 1]])
    assert run("barrier", "cover.npy", "--costs", put("c.csv", "1,4\n2,impassable")).stdout == "8\n"
    run("barrier", "cover.npy", "--costs", put("c.csv", "1,4\n2,unbuildable"), status=1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("class,cost\n2,1\n", "costs.csv has no cost for its classes 1, 3"),
        ("class,cost\n1,1\n2,-1\n", "line 3, column 2: a cost is a number from 0 up"),
        ("class,cost\n1,1\n2,\n", "line 3, column 2"),
        ("class,cost\n1,1\n1,2\n", "class 1 has another cost on line 2"),
        ("class,cost\n1,2,5\n", "decimal mark"),
        ("class,walk,drive\n1,2,3\n", "which two columns"),
        ("class,cost\n1,1\nNaN,5\n", "nodata stays impassable"),
        ("class,cost\n", "no classes"),
    ],
)
def test_bad_cost_tables(refusal, table, cause):
    np.save("cover.npy", [[1, 2, 3]])
    assert cause in refusal("cover.npy", "--costs", put("costs.csv", table))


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


def test_inputs_are_never_overwritten(refusal, program):
    before = contents(save("cost.asc", CLASSES)), contents("cost.prj")
    os.symlink("cost.asc", "link.asc")
    os.link("cost.asc", "hard.asc")
    os.link("cost.prj", "system.csv")
    os.symlink(".", "here")
    for name in "cost.asc", "./here/cost.asc", "link.asc", "hard.asc", "system.csv":
        assert "is an input" in refusal("cost.asc", "-o", name)
    with open("cost.asc") as given:
        assert subprocess.run([program, "distance", "-", *START, "-o", "cost.asc"], stdin=given, check=False).returncode
    assert (contents("cost.asc"), contents("cost.prj")) == before


def test_unusable_outputs(refusal):
    save("cost.tif", CLASSES)
    os.mkdir("folder.tif")
    os.symlink("out.tif", "link.tif")
    put("parcels.prj", CRS.from_epsg(4326).to_wkt())
    before = sorted(os.listdir())
    assert "folder does not exist" in refusal("cost.tif", "-o", "nowhere/out.tif")
    assert "directory" in refusal("cost.tif", "-o", "folder.tif")
    assert "must end in" in refusal("cost.tif", "-o", "out.img")
    assert "two outputs" in refusal("cost.tif", "-o", "out.tif", "--nearest", "link.tif")
    assert "belongs to another file" in refusal("cost.tif", "-o", "parcels.asc")
    assert sorted(os.listdir()) == before


def test_replacing_a_raster_removes_its_sidecars(run):
    np.save("cost.npy", CLASSES)
    save("out.asc", CLASSES)
    put("out.asc.aux.xml", "<PAMDataset/>")
    os.chmod("out.asc", 0o640)
    run("distance", "cost.npy", *START, "-o", "out.asc")
    assert sorted(os.listdir()) == ["cost.npy", "out.asc"]
    assert os.stat("out.asc").st_mode & 0o777 == 0o640


def limited(program, limit, size, *words):
    def impose():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(limit, (size, size))

    command = [program, "distance", *words, *START]
    return subprocess.run(command, preexec_fn=impose, capture_output=True, text=True, timeout=20, check=False)


@linux
@pytest.mark.parametrize("name", ["out.npy", "out.tif", "out.asc", "out.csv"])
def test_a_write_that_runs_out_of_room_keeps_the_old_file(program, refusal, name):
    save("cost.tif", np.tile(CLASSES, (9, 9)))
    done = limited(program, resource.RLIMIT_FSIZE, 4096, "cost.tif", "-o", put(name, "old"))
    assert (done.returncode, contents(name), sorted(os.listdir())) == (2, b"old", ["cost.tif", name])
    assert f"{name}: cannot be written" in done.stderr
    os.symlink("/dev/full", f"full-{name}")
    assert "the disk is full" in refusal("cost.tif", "-o", f"full-{name}")


@linux
@pytest.mark.parametrize("death", [signal.SIGINT, signal.SIGKILL])
def test_death_in_mid_write_leaves_nothing(program, death):
    np.save("cost.npy", np.tile(CLASSES, (40, 40)))
    process = subprocess.Popen([program, "distance", "cost.npy", *START, "--threads=1", "-o", put("out.csv", "old")])
    while int(contents(f"/proc/{process.pid}/io").split()[3]) < 100_000 and process.poll() is None:
        time.sleep(0.001)
    process.send_signal(death)
    assert process.wait() == -death
    assert (contents("out.csv"), sorted(os.listdir())) == (b"old", ["cost.npy", "out.csv"])


@pytest.mark.parametrize("name", ["cost.npy", "cost.tif", "cost.png", "cost.asc"])
def test_truncated_files(refusal, name):
    np.save("cost.npy", CLASSES)
    whole = contents(name if name == "cost.npy" else save(name, CLASSES))
    for length in 1, 7, 20, 100, len(whole) // 2, len(whole) - 8:
        assert name in refusal(put(name, whole[:length]))


def test_a_corrupt_tile_is_noticed(refusal):
    whole = contents(save("cost.tif", CLASSES, compress="deflate", **TILES))
    assert "damaged" in refusal(put("cost.tif", whole[:-300] + bytes(20) + whole[-280:]))


@linux
@pytest.mark.parametrize("name", ["a.asc", "a.csv"])
def test_text_that_does_not_fit_in_memory(program, name):
    header = GRID.replace("ncols 3\nnrows 2", "ncols 5000\nnrows 5000").split("1 2.5")[0] if name == "a.asc" else ""
    done = limited(program, resource.RLIMIT_AS, 200 << 20, put(name, header + ("1 " * 5000 + "\n") * 5000))
    assert (done.returncode, "not enough memory" in done.stderr) == (2, True), done.stderr


def huge_files(side):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({side}, {side})}}".encode()
    yield "a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header
    yield "a.asc", GRID.replace("ncols 3\nnrows 2", f"ncols {side}\nnrows {side}")
    for strip_bytes in 0, 8:
        tags = {256: side, 257: side, 258: 32, 259: 8, 273: strip_bytes, 279: strip_bytes}
        entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
        yield "a.tif", b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(bytes(99)), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    yield "a.png", b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@linux
@pytest.mark.parametrize("side", [40_000, 2**31 - 1])
def test_small_files_that_claim_huge_sizes(program, side):
    for name, data in huge_files(side):
        done = limited(program, resource.RLIMIT_AS, 2**30, put(name, data))
        assert (done.returncode, name in done.stderr) == (2, True), done.stderr
