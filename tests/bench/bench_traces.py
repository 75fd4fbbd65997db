"""The whole job on three long traces."""
import sqlite3
from contextlib import closing

from bench.measuring import Row, at_most
from bench.traces import MOST_MIB, PIXEL_6A, PIXEL_7, SYSTRACE, speed_targets, tiled

# The capture, its copies, and the least speed over the peer's.
TARGETS = ((PIXEL_7, 60, 10), (PIXEL_6A, 100, 7), (SYSTRACE, 700, 20))

# Late frames cannot be turned off by themselves, so all of `frames` is counted with them.
WAITING = {"thread_states", "waited_for", "frames", "startup"}


def modules_that_ran(bench):
    (path,) = bench.out.glob("runs/*/capture.db")
    with closing(sqlite3.connect(path)) as database:
        return {name for (name,) in database.execute(
            "SELECT module FROM metric UNION SELECT module FROM view_table")}


def without_waiting(bench, name, path, default):
    """What thread states, paths, late frames and start-up add to the job that has just run.
    `timers` also reads the thread states, and would hide their cost, so neither side has it."""
    modules = modules_that_ran(bench) - {"timers"}
    with_them, without = (bench.run(path, "--set", f"modules=[{', '.join(sorted(chosen))}]")
                          for chosen in (modules, modules - WAITING))
    added_s = with_them.wall_s - without.wall_s
    return Row(f"{name}, without waits or timers", without,
               [at_most(25, "% added by waits", 100 * added_s / (default.wall_s - added_s))])


def measure(bench):
    for capture, copies, speedup in TARGETS:
        copies = bench.scaled(copies)
        name, path = f"{capture.name} x{copies}", tiled(bench, capture, copies)
        usage, peer = bench.run(path), bench.peer(path)
        yield Row(f"{name}, {path.stat().st_size / 1e6:.0f} MB", usage,
                  [*speed_targets(speedup, usage, peer), at_most(MOST_MIB, "MiB", usage.peak_mib)],
                  bench.gzip_s(path), peer)
        if capture is PIXEL_6A:
            yield without_waiting(bench, name, path, usage)
