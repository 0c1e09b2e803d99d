"""Runs each test in a folder of its own, on rasters that it saves there."""

import numpy as np
import pytest
from raster_files import START


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
