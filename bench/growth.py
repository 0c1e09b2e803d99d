"""How time and memory grow, from 16 million cells to a billion. The last needs 14 GB of memory and 4 GB of disk."""

from pathlib import Path
from typing import BinaryIO

import harness
import inputs
import numpy as np
from harness import Options, Ratio, Table


def mirrored(kind: str, side: int, seed: int) -> Path:
    """One landscape mirrored to any size, so that sizes differ in nothing else."""

    def write(file: BinaryIO) -> None:
        base = np.load(inputs.landscape(kind, 4000, seed=seed))
        index = np.pad(np.arange(4000), (0, max(side - 4000, 0)), "symmetric")[:side]
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (side, side)})
        for row in index:
            file.write(base[row, index].tobytes())

    return inputs.cached(f"mirrored-{kind}-{side}-{seed}.npy", write)


def tenfold(options: Options) -> Table:
    columns = ["job", "landscape", "16 million", "160 million", "times as long", "bytes a cell"]
    table = Table("Ten times the cells, as whole commands", columns)
    sides = 4000, 12650
    for kind in "terrain", "landcover":
        paths = [mirrored(kind, side, options.seed) for side in sides]
        for job, words in ("surface", ["distance", "--from", "top"]), ("side-to-side barrier", ["barrier"]):
            small, large = (harness.leastway(*words, path) for path in paths)
            table.add(job, kind, small, large, Ratio(large.seconds / small.seconds), large.peak_bytes / sides[1] ** 2)
    return table


def billion(options: Options) -> Table:
    table = Table("A surface of a billion cells, as a whole command", ["landscape", "time", "bytes a cell"])
    side = options.side or 31623
    path = mirrored("terrain", side, options.seed)
    run = harness.leastway("distance", path, "--from", f"cell:{side // 2},{side // 2}", runs=3)
    path.unlink()
    harness.agree("cells reached", int(run.answer.split()[1]), side**2)
    table.add("terrain", run, run.peak_bytes / side**2)
    return table


if __name__ == "__main__":
    harness.main(tenfold, billion)
