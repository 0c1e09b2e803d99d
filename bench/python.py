"""Calls from Python: what the package adds to the crate's time, and small grids against the peers."""

from functools import partial

import barriers
import harness
import inputs
import numpy as np
import routes
from harness import Options, Table, Timing, agree, speedup

import leastway


def overhead(options: Options) -> Table:
    side = options.side or 4096
    table = Table(f"A surface from Python, {side} x {side}", ["landscape", "crate", "Python", "Python / crate"])
    for kind in "terrain", "landcover":
        path = inputs.landscape(kind, side, seed=options.seed)
        cost = np.load(path)
        source = inputs.mainland_cell(cost)
        # In turns, as the difference is smaller than the machine's drift.
        solve = partial(leastway.distance, cost, source)
        turns = [(routes.crate("surface", path, source), harness.call(solve)) for _ in range(3)]
        crate, ours = (min(side, key=lambda timing: timing.seconds) for side in zip(*turns, strict=True))
        agree(kind, routes.total(ours.answer.cost), crate.answer, 1e-9)
        table.add(kind, crate, ours, speedup(crate, ours))
    table.add_mean()
    return table


def small_calls(options: Options) -> Table:
    side = options.side or 64
    table = Table(f"One call from Python, {side} x {side}", ["job", "fastest peer", "its time", "leastway", "speed-up"])
    time = partial(harness.call, runs=9, batch=20)

    def add(job: str, ours: Timing, peers: dict[str, Timing]) -> None:
        best = min(peers, key=lambda name: peers[name].seconds)
        table.add(job, best, peers[best], ours, speedup(ours, peers[best]))

    for kind in "terrain", "landcover", "noise":
        path = inputs.landscape(kind, side, seed=options.seed)
        cost = np.load(path)
        source = inputs.mainland_cell(cost)
        peers = {
            "dijkstra3d": time(routes.dijkstra3d_field(path, source)),
            "scikit-image": time(routes.scikit_image_field(path, source)),
        }
        agree(kind, leastway.distance(cost, source, corners="leak").cost, peers["scikit-image"].answer, 1e-6)
        add(f"surface, {kind}", time(partial(leastway.distance, cost, source)), peers)

        ends = inputs.mainland_cell(cost, (0, 0)), inputs.mainland_cell(cost, (side, side))
        peers = {
            "dijkstra3d": time(routes.dijkstra3d_route(path, *ends)),
            "pyastar2d": time(routes.pyastar2d_route(path, *ends)),
        }
        least = leastway.route(cost, *ends, corners="leak").cost
        agree(kind, least, min(least, *(routes.price(cost, peer.answer) for peer in peers.values())), 1e-9)
        add(f"route, {kind}", time(partial(leastway.route, cost, *ends)), peers)

        ours, network = time(partial(leastway.barrier, cost)), barriers.network(cost, "top", "bottom", 4)
        for name, build in barriers.PEERS.items():
            # A graph can be solved only once. Building it is not counted.
            solves = sorted((harness.call(build(*network), runs=1) for _ in range(5)), key=lambda run: run.seconds)
            agree(kind, ours.answer.cost, solves[0].answer / barriers.scale_of(cost), 1 / barriers.SCALE)
            peers[name] = solves[2]
        add(f"barrier, {kind}", ours, {name: peers[name] for name in barriers.PEERS})
    table.add_mean()
    return table


if __name__ == "__main__":
    harness.main(overhead, small_calls)
