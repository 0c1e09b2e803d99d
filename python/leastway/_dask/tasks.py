"""What runs on the workers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _native
from .._arrays import Array, Cell
from .._places import Start
from .._travel import Steps

Rules: TypeAlias = tuple[Steps, float | None, bool]
"""The steps, the cost limit, and whether to find the nearest sources."""


@dataclass
class Sources:
    """The sources on one chunk, in its own rows and columns."""

    listed: list[Start]
    masks: list[tuple[float, int | None]]
    """The start cost and id of each mask, whose blocks come as the task's arguments."""

    def starts(self, blocks: tuple[Array, ...]) -> list[Start]:
        return self.listed + [(block, *rest) for block, rest in zip(blocks, self.masks, strict=True)]


class Survey(NamedTuple):
    tallies: list[tuple[int, bool, Cell, bool]]
    """For each source: its cells, whether any is passable, the last, and whether that is nodata."""
    least_start: float
    starts: tuple[Array, Array]
    """The least start cost on each cell of the top row and the left column."""
    costs: tuple[Array, Array]
    """The costs there."""


def survey(origin: Cell, sources: Sources, rules: Rules, cost: Array, *masks: Array) -> Survey:
    tallies, least_start, top, left = _native.survey(cost, origin, sources.starts(masks), rules)
    return Survey(tallies, least_start, (top, left), (cost[0].copy(), cost[:, 0].copy()))


class Window:
    """A chunk's costs, and its surface as far as it is solved.

    Each step gets all that is known of the rim, so it has the same result on a new window as on a solved one. Dask may
    therefore lose or recompute a window at any time, though steps change it in place. A window that is sent to
    another process or spilled to disk becomes `None`, and its chunk is read again.
    """

    def __init__(self, beyond: tuple[Array, Array], sources: Sources, rules: Rules, cost: Array, *masks: Array) -> None:
        below, right = beyond
        self._own = rows, cols = cost.shape
        kind = np.result_type(cost, *(line for line in beyond if line.size))
        padded = np.empty((rows + bool(below.size), cols + bool(right.size)), kind)
        padded[:rows, :cols] = cost
        if below.size:
            padded[rows] = below
        if right.size:
            padded[:, cols] = right
        self.solver = _native.Window(padded, self._own, sources.starts(masks), rules)
        self._bytes = padded.nbytes + padded.size * (16 if rules[2] else 8)

    def __reduce__(self) -> tuple[Any, ...]:
        return _nothing, ()

    def __sizeof__(self) -> int:
        return self._bytes

    def finish(self) -> tuple[Array, Array | None]:
        """The chunk's surface and ids."""
        (surface, ids), (rows, cols) = self.solver.finish(), self._own
        return surface[:rows, :cols], None if ids is None else ids[:rows, :cols]


def _nothing() -> None:
    pass


class Visit(NamedTuple):
    rim: Array
    overflow: str | None = None


Step: TypeAlias = Callable[[Window], Visit]


def lower(costs: Array, threads: int, window: Window) -> Visit:
    return Visit(*window.solver.lower(costs, threads))


def spread(costs: Array, live: Array, ids: Array, threads: int, window: Window) -> Visit:
    return Visit(window.solver.spread(costs, live, ids, threads))


def first_visit(make: Callable[..., Window], step: Step, *blocks: Array) -> tuple[Window, Visit]:
    window = make(*blocks)
    return window, step(window)


def next_visit(step: Step, first: tuple[Window | None, Visit]) -> Visit | None:
    return step(first[0]) if first[0] else None


def last_visit(make: Callable[..., Window], step: Step, *blocks: Array) -> tuple[Array, Array | None]:
    return first_visit(make, step, *blocks)[0].finish()


def beside(outside: Array, moves: str) -> Array:
    """The cells one move from those marked, in a block with a margin of one cell."""
    near = outside.copy()
    near[1:] |= outside[:-1]
    near[:-1] |= outside[1:]
    spread = near.copy() if moves == "8" else outside
    near[:, 1:] |= spread[:, :-1]
    near[:, :-1] |= spread[:, 1:]
    return near
