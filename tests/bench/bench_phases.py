"""Five phases beside none, on the three long traces."""
import json
import sqlite3
from contextlib import closing

from bench.measuring import BenchError, Row, at_most
from bench.traces import PIXEL_6A, PIXEL_7, SYSTRACE, tiled


def five_phases(out):
    """Four quarters of the run that is in `out`, and the time in its longest timer, if it has one.
    So every event is measured again, and some twice."""
    (run,) = json.loads((out / "summary.json").read_text(encoding="utf-8"))["runs"]
    with closing(sqlite3.connect(out / run["database"])) as database:
        (seconds,) = database.execute(
            "SELECT value FROM metric WHERE name = 'trace.duration'").fetchone()
        timer = database.execute(
            "SELECT scope FROM metric WHERE name = 'timer.max' AND caveat = ''"
            " ORDER BY value DESC").fetchone()
    phases = {f"quarter {n + 1}": {"from": f"{seconds * n / 4:f}s",
                                   "to": f"{seconds * (n + 1) / 4:f}s"} for n in range(4)}
    return {**phases, "fifth": {"marker": f"{timer[0]}*"} if timer
            else {"to": f"{seconds / 4:f}s"}}


def measure(bench):
    for capture, copies in ((PIXEL_7, 60), (PIXEL_6A, 100), (SYSTRACE, 700)):
        copies = bench.scaled(copies)
        path = tiled(bench, capture, copies)
        plain = bench.run(path)
        usage = bench.run(path, "--set", f"phases={json.dumps(five_phases(bench.out))}")
        (run,) = json.loads((bench.out / "summary.json").read_text(encoding="utf-8"))["runs"]
        if not all(phase["metrics"] for phase in run["phases"]):
            raise BenchError(f"a phase of {path} was not measured")
        yield Row(f"{capture.name} x{copies}, five phases", usage,
                  [at_most(1.5, "x the time with none", usage.wall_s / plain.wall_s),
                   at_most(1.5, "x the CPU time with none", usage.cpu_s / plain.cpu_s)])
