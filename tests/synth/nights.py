"""A team's nightly job on small synthetic captures, for tests of the verdicts."""
import json
import shutil
import sqlite3
from contextlib import closing

NOISE = (100.4, 99.2, 100.9, 99.6, 100.1, 99.8)  # six quiet nights around 100


def thread_trace(times_ms):
    """Ftrace text of a second in which the game's threads run in turn on one CPU."""
    def switch(at_ms, before, after):
        return (f"{before[0]}-{before[1]} ({100 if before[1] else '-------'}) [000] d..2. "
                f"{1000 + at_ms / 1000:.6f}: sched_switch: prev_comm={before[0]} "
                f"prev_pid={before[1]} prev_prio=120 prev_state=S ==> next_comm={after[0]} "
                f"next_pid={after[1]} next_prio=120\n")

    idle = ("swapper/0", 0)
    text, at_ms, before = "# tracer: nop\n", 0, idle
    for tid, (name, time_ms) in enumerate(times_ms.items(), 100):
        text += switch(at_ms, before, (name, tid))
        at_ms, before = at_ms + time_ms, (name, tid)
    return text + switch(at_ms, before, idle) + switch(1000, idle, before)


def trace_of_work(game_ms, draw_ms=100, other_ms=50, khz=2000000, celsius=35):
    """Ftrace text of a second in which the game runs and draws, and then another process runs."""
    def switch(before, after):
        return (f"sched_switch: prev_comm={before[0]} prev_pid={before[1]} prev_prio=120 "
                f"prev_state=S ==> next_comm={after[0]} next_pid={after[1]} next_prio=120")

    idle, game, other = ("swapper/0", 0), ("game", 100), ("other", 200)
    heat = f"thermal_temperature: thermal_zone=skin id=1 temp_prev=0 temp={celsius}000"
    events = [(0, idle, f"cpu_frequency: state={khz} cpu_id=0"), (0, idle, heat),
              (0, idle, switch(idle, game)), (0, game, "tracing_mark_write: B|100|Draw"),
              (draw_ms, game, "tracing_mark_write: E|100"), (game_ms, game, switch(game, other)),
              (game_ms + other_ms, other, switch(other, idle)), (1000, idle, heat),
              (1000, idle, switch(idle, game))]
    return "# tracer: nop\n" + "".join(
        f"{name}-{pid} ({pid or '-------'}) [000] d..2. {1000 + at_ms / 1000:.6f}: {event}\n"
        for at_ms, (name, pid), event in events)


class Nights:
    """Captures go in runs/SCENARIO/BUILD, and the history in a folder of its own."""

    def __init__(self, sppipe, **keys):
        self.sppipe = sppipe
        self.history = sppipe.folder / "kept" / "history.db"
        self.keys = {"runs": "runs", "layout": "{scenario}/{build}", "output": "out",
                     "history": "kept/history.db", "regression": {"watch": ["user.ms"]}}
        self.configure(**keys)

    def configure(self, **keys):
        """Changes the config. None removes a key."""
        self.keys = {key: value for key, value in {**self.keys, **keys}.items()
                     if value is not None}
        self.sppipe.write("job.yaml", json.dumps(self.keys))

    def add(self, name, labels=None, threads=None, **metrics):
        if metrics:
            rows = "".join(f"{key},{value}\n" for key, value in metrics.items())
            self.sppipe.write(f"runs/{name}/own.csv", "metric,value\n" + rows)
        if threads:
            self.sppipe.write(f"runs/{name}/trace.txt", thread_trace(threads))
        if labels:
            self.sppipe.write(f"runs/{name}/run.yaml", json.dumps(labels))

    def add_many(self, values=NOISE, first=1, scenario="battle", labels=None, **metrics):
        for number, value in enumerate(values, first):
            self.add(f"{scenario}/b{number}", labels, ms=value, **metrics)

    def delete(self, name=""):
        shutil.rmtree(self.sppipe.folder / "runs" / name)

    def judge(self, *flags, code=0):
        """Does the job, and returns its checks."""
        self.messages = self.sppipe("run", "job.yaml", *flags, code=code).stderr
        summary = self.sppipe.summary()
        assert summary["status"] == {0: "pass", 1: "fail", 3: "incomplete"}[code]
        return summary["checks"]

    def check(self, *flags, code=0):
        """The same, for a job of one check."""
        (check,) = self.judge(*flags, code=code)
        return check

    def sql(self, query):
        with closing(sqlite3.connect(self.history)) as database, database:
            return database.execute(query).fetchall()


def pick(check, *keys):
    return tuple(check[key] for key in keys)
