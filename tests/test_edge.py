"""`edge` reaches in through nodata, but not through classes that a cost table calls impassable."""

import numpy as np
import pytest


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("price", [5, 5.1], ids=["f32", "f64"])
def test_an_impassable_class_serves_a_barrier_as_a_free_one_does(run, tmp_path, moves, price):
    rng = np.random.default_rng(moves)
    for water in "impassable", "0":
        (tmp_path / f"{water}.csv").write_text(f"class,cost\n1,{water}\n2,2\n3,{price}\n")
    for trial in range(40):
        cover = rng.choice([np.nan, 1, 2, 3], (14, 17), p=[0.15, 0.25, 0.3, 0.3])
        cover[:2, : trial % 9] = np.nan
        cover[5:8, 5:8] = cover[9:12, 11:14] = cover[-1, -1] = 3
        np.save(tmp_path / "cover.npy", cover)
        places = ["--from", "edge", "--to", "cell:6,6", *["--to", "cell:10,12"] * (trial % 2), "--moves", moves]
        costs = [run("barrier", "cover.npy", "--costs", table, *places).stdout for table in ("impassable.csv", "0.csv")]
        assert float(costs[0]) == pytest.approx(float(costs[1]))


@pytest.mark.parametrize(("river", "cost"), [("impassable", "3\n"), ("nodata", "0\n")])
def test_a_route_to_the_edge_does_not_end_at_an_impassable_river(run, tmp_path, river, cost):
    cover = np.ones((7, 7), int)
    cover[:3, 3] = 2
    np.save(tmp_path / "cover.npy", cover)
    (tmp_path / "costs.csv").write_text(f"1,1\n2,{river}\n")
    assert run("route", "cover.npy", "--costs", "costs.csv", "--from", "cell:3,3", "--to", "edge").stdout == cost
