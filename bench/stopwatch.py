"""`stopwatch.py RUNS INPUT OUTPUT COMMAND...` runs a command and prints each run's seconds and peak kilobytes.

A child's peak memory starts from its parent's, so the benchmarks launch commands through this small process.
"""

import os
import sys
import time

runs, stdin, stdout, *command = sys.argv[1:]
for _ in range(int(runs)):
    with open(stdin, "rb") as source, open(stdout, "wb") as sink:
        streams = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        child = os.posix_spawnp(command[0], command, os.environ, file_actions=streams)
        _, status, usage = os.wait4(child, 0)
        print(time.perf_counter() - start, usage.ru_maxrss)
    if status:
        sys.exit(f"exit status {os.waitstatus_to_exitcode(status)}")
