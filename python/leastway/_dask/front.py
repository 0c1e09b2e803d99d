"""Visits windows, cheapest first, until no rim changes."""

import heapq
from collections.abc import Callable
from itertools import islice
from queue import SimpleQueue
from typing import Any

import numpy as np

from .._arrays import Array
from .layout import Chunk, Layout
from .runners import Load, Runner
from .tasks import Step

_CANDIDATES = 64
"""How many of the least recently used windows are weighed for dropping."""


class Front:
    def __init__(self, layout: Layout, runner: Runner, load: Callable[[Chunk], Load], bytes_a_cell: int) -> None:
        self._layout, self._runner, self._load, self._bytes_a_cell = layout, runner, load, bytes_a_cell
        self.held: dict[Chunk, Any] = {}
        """The windows that are kept for their next visit, the least recently used first."""
        self._held_bytes = 0

    def settle(
        self,
        first: dict[Chunk, float],
        values: Array,
        order: Array,
        step: Callable[[Array, int], Step],
        report: Callable[[float], object],
    ) -> set[Chunk]:
        """Lowers the skeleton's `values` to their end, and gives the chunks that were visited.

        The chunks of `first` have sources, at these keys. Any other chunk waits from when a cell of its rim falls
        below what it last saw, and its key is the least `order` among such cells. Windows that are held go first:
        they are cheap to visit, and what they pass on saves repeat work on the next to be read.

        `step` makes a visit from the indices of a rim and a number of threads.
        """
        layout, runner = self._layout, self._runner
        waiting = dict(first)
        queue = sorted((chunk not in self.held, key, chunk) for chunk, key in first.items())
        seen: dict[Chunk, Array] = {}
        overflows: dict[Chunk, str | None] = {}
        running: dict[Chunk, Any] = {}
        ended: SimpleQueue[Chunk] = SimpleQueue()

        def launch(chunk: Chunk, threads: int) -> None:
            running[chunk] = self._start(chunk, step(layout.rim(chunk), threads))
            running[chunk].add_done_callback(lambda _: ended.put(chunk))

        while waiting or running:
            while waiting and len(running) < runner.slots:
                _, key, chunk = heapq.heappop(queue)
                if waiting.get(chunk) != key:
                    continue
                del waiting[chunk]
                # Cores that no other chunk can use help with this one.
                threads = runner.slots if runner.is_shared and runner.cache and not waiting and not running else 1
                launch(chunk, threads)

            chunk = ended.get()
            if (visit := running.pop(chunk).result()) is None:
                self._drop(chunk)
                launch(chunk, 1)
                continue
            seen[chunk], overflows[chunk] = visit
            np.minimum.at(values, layout.rim(chunk), seen[chunk])
            for other in layout.around(chunk) - running.keys():
                rim = layout.rim(other)
                fallen = rim[values[rim] < seen.get(other, np.inf)]
                if fallen.size and (key := order[fallen].min()) < waiting.get(other, np.inf):
                    waiting[other] = key
                    heapq.heappush(queue, (other not in self.held, key, other))
            self._forget(running, waiting)
            report(len(seen) / (len(layout.chunks) + 1))
        if overflow := next(filter(None, overflows.values()), None):
            raise ValueError(overflow)
        return set(seen)

    def _start(self, chunk: Chunk, step: Step) -> Any:
        if chunk not in self.held:
            self._held_bytes += self._bytes(chunk)
        self.held[chunk], future = self._runner.start(self.held.pop(chunk, None), self._load(chunk), step)
        return future

    def _forget(self, running: dict[Chunk, Any], waiting: dict[Chunk, float]) -> None:
        """Drops windows until the rest fit in the cache: first those that are least likely to be visited again."""

        def prospects(chunk: Chunk) -> tuple[bool, int]:
            active = (other for other in self._layout.around(chunk) if other in waiting or other in running)
            # A neighbour along a side shares a line, and one at a corner just a cell.
            return chunk in waiting, sum(3 if row == chunk[0] or col == chunk[1] else 1 for row, col in active)

        while self._held_bytes > self._runner.cache and len(self.held) > len(running):
            self._drop(min(islice((one for one in self.held if one not in running), _CANDIDATES), key=prospects))

    def _drop(self, chunk: Chunk) -> None:
        del self.held[chunk]
        self._held_bytes -= self._bytes(chunk)

    def _bytes(self, chunk: Chunk) -> int:
        rows, cols = self._layout.own(chunk)
        return (rows + 1) * (cols + 1) * self._bytes_a_cell
