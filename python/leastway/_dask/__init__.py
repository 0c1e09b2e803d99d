"""`distance` on a Dask array."""

from typing import Any

import dask.array as da
import numpy as np

from .. import _native
from .._arrays import ones
from .._places import Listed, Start
from .._progress import Run
from . import runners, tasks
from .solve import Solve
from .sources import SIDES
from .tasks import Rules


def distance(cost: Any, starts: list[Start], rules: Rules, run: Run) -> tuple[Any, Any]:
    """As the compiled function of this name, but gives Dask arrays."""
    (moves, corners, size), max_cost, _ = rules
    # A solve on one cell checks every option before any chunk is read.
    probes: list[Start] = [(spot if isinstance(spot, str) else (0, 0), start, 1) for spot, start, _ in starts]
    steps = moves, corners, (1.0, 1.0) if isinstance(size[0], np.ndarray) else size
    _native.distance(ones((1, 1) if cost.size else cost.shape), probes, (steps, max_cost, False), (1, None))

    cost = cost.rechunk([[size for size in sizes if size] for sizes in cost.chunks])
    with runners.current(cost, run[0]) as runner:
        starts = [(_edge(cost, rules, runner) if _is_edge(spot) else spot, start, id) for spot, start, id in starts]
        solve = Solve(cost, starts, rules, runner)
        solve.check_sources()
        return solve.run(run[1] or _ignore)


def _is_edge(spot: object) -> bool:
    return isinstance(spot, str) and spot.lower() == "edge"


def _ignore(_: float) -> None:
    pass


def _edge(cost: Any, rules: Rules, runner: runners.Runner) -> Listed:
    """The data along the edge. The nodata that joins the border is what a search over nodata alone reaches."""
    nodata = cost.map_blocks(np.isnan, meta=np.empty((0, 0), bool))
    moves, _, size = rules[0]
    wraps = isinstance(size[0], np.ndarray) and bool(size[1]) and cost.shape[1] > 2
    sides: list[Start] = [(side, 0.0, 1) for side in (("top", "bottom") if wraps else SIDES)]
    free = da.where(nodata, np.float32(0), np.float32(np.nan))
    outside = Solve(free, sides, ((moves, "leak", size), None, False), runner).run(_ignore)[0] == 0
    beyond = {0: True, 1: "periodic" if wraps else True}
    near = da.map_overlap(tasks.beside, outside, depth=1, boundary=beyond, moves=moves, meta=nodata._meta)
    return Listed(da.argwhere(near & ~nodata).compute(scheduler=runner.get).astype(np.int64))
