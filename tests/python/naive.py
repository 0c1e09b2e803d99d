"""Slow solvers that share nothing with the package."""

import heapq
import itertools
import math

import numpy as np

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
MOVES = {4: STRAIGHT, 8: [*STRAIGHT, (1, 1), (1, -1), (-1, 1), (-1, -1)]}


def surface(cost, starts, moves=8, corners="sealed", cell_size=(1, 1)):
    """Dijkstra's algorithm. `starts` maps cells to their start costs."""
    cost = np.pad(np.array(cost, float), (0, 1), constant_values=np.nan)
    passable = np.isfinite(cost)
    best = np.full(cost.shape, np.inf)
    queue = sorted((start, cell) for cell, start in starts.items())
    while queue:
        value, (row, col) = heapq.heappop(queue)
        if value >= best[row, col]:
            continue
        best[row, col] = value
        for down, across in MOVES[moves]:
            to = row + down, col + across
            brushed = int(passable[row, to[1]]) + int(passable[to[0], col])
            if passable[to] and brushed >= {"leak": 0, "sealed": 1, "clear": 2}[corners]:
                length = math.sqrt((across * cell_size[0]) ** 2 + (down * cell_size[1]) ** 2)
                heapq.heappush(queue, (value + (cost[row, col] / 2 + cost[to] / 2) * length, to))
    return best[:-1, :-1]


def crosses(cost, blocked, moves):
    """Whether a walk joins the top to the bottom."""
    free = np.where(np.isnan(cost) | blocked, np.nan, 0)
    starts = {(0, col): 0 for col in np.flatnonzero(free[0] == 0)}
    return np.isfinite(surface(free, starts, moves, "leak")[-1]).any()


def barrier(cost, moves):
    """The least price of all the sets of cells that part the top from the bottom."""
    masks = (np.reshape(flags, cost.shape) for flags in itertools.product([False, True], repeat=cost.size))
    by_price = sorted(masks, key=lambda mask: np.nansum(cost[mask]))
    return next(np.nansum(cost[mask]) for mask in by_price if not crosses(cost, mask, moves))


def landscape(rng, shape):
    """Costs with ties, free plateaus and gaps, in random shares."""
    cost = rng.choice([0, 0.1, 1, 3, np.nan, np.inf], shape, p=rng.dirichlet([2, 1, 3, 1, 1.5, 0.3]))
    return cost * rng.uniform(1, 2, shape) if rng.random() < 0.4 else cost


def passable_cells(rng, cost, count):
    cells = np.argwhere(np.isfinite(cost))
    return [tuple(cell) for cell in rng.choice(cells, count).tolist()] if len(cells) else []
