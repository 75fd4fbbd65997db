"""Every path that starts a thread. ./dev test runs these on a build with ThreadSanitizer, whose
report changes the exit code."""
from harness import CASES, ROOT

CONFIG = """\
runs: runs
layout: "{scenario}/{build}"
budgets: [{metric: trace.duration, max: 0}]
tables: [{metric: trace.duration}]
queries: [{name: switches, sql: SELECT count(*) FROM sched}]
"""


def link(sppipe, name, target):
    path = sppipe.folder / "runs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def test_runs_side_by_side(sppipe):
    # Long enough to spill to the scratch file, which the writer and the modules then both read.
    link(sppipe, "battle/b1", ROOT / "runs/game/battle/b109")
    link(sppipe, "sampled/b1", CASES / "tracecat_run")
    # Repeats share the folder's other capture.
    for case in ("suspend.txt", "lost_events.txt", "own_metrics.csv"):
        link(sppipe, f"repeated/b1/{case}", CASES / case)
    config = sppipe.write("job.yaml", CONFIG)

    first = sppipe.runs(config, "--jobs", "4", code=1)
    again = sppipe.runs(config, "--jobs", "4", code=1)
    assert [run["cached"] for run in (*first.values(), *again.values())] == [False] * 4 + [True] * 4
    assert all(run.metrics and run.metrics == again[name].metrics for name, run in first.items())


def test_one_runs_reports_are_the_same_on_any_number_of_threads(sppipe):
    def reports(jobs):
        sppipe("run", ROOT / "runs/game/battle/b109", "--jobs", jobs, "--out", f"out{jobs}")
        runs = sppipe.folder / f"out{jobs}" / "runs"
        return {path.name: path.read_bytes() for path in runs.rglob("*.*")
                if path.suffix in (".png", ".xlsx", ".html")}

    alone = reports(1)
    assert {"report.xlsx", "report.html", "overview.png"} <= set(alone)
    assert reports(4) == alone


def test_compare(sppipe):
    sppipe("compare", CASES / "suspend.txt", CASES / "lost_events.txt", "--out", "out")
    assert list((sppipe.out / "charts").glob("*.png"))
