"""`sppipe compare`."""
import sqlite3
from contextlib import closing

import openpyxl
from pytest import approx

from harness import ROOT
from synth import dumpsys, ftrace
from synth.kernel import MS, Kernel, at
from synth.samples import GAME, busy_for


def rows(sppipe, sql):
    with closing(sqlite3.connect(sppipe.folder / "sppipe-compare/capture.db")) as database:
        return database.execute(sql).fetchall()


def test_the_planted_thread_moved_most(sppipe):
    nights = ROOT / "runs/game/battle"
    text = sppipe("compare", nights / "b108", nights / "b109").stdout
    out = sppipe.folder / "sppipe-compare"
    assert rows(sppipe, "SELECT thread FROM threads")[0] == ("com.example.game/RenderThread",)
    assert rows(sppipe, "SELECT timer FROM timers")[0] == ("Draw",)
    assert rows(sppipe, "SELECT remark FROM key_numbers WHERE metric = 'frames.fps'") == [
        ("worse",)
    ]
    assert rows(sppipe, "SELECT sum(after) FROM residency WHERE scope LIKE 'cpu7@%'") == [
        (approx(200),)
    ]
    assert "com.example.game/RenderThread" in text and "frames.p95" in text
    assert {"overview.png", "cpu_load.png", "threads.png", "residency_cpu_freq_cpu7.png"} <= {
        path.name for path in (out / "charts").iterdir()
    }
    workbook = openpyxl.load_workbook(out / "report.xlsx")
    assert {"key_numbers", "threads", "changes"} <= set(workbook.sheetnames)
    overview = dict(workbook["Overview"].iter_rows(max_col=2, values_only=True))
    assert overview["Status"] == "worse" and overview["Finding"].startswith("b109 looks worse")
    assert "RenderThread" in (out / "report.html").read_text(encoding="utf-8")


def test_timers_are_compared_per_frame_with_waits_apart(sppipe):
    table = (
        "Name,Count,Incl,I.Avg,Excl\nFEngineLoop::Tick,{0},{1},0,0.1\n"
        "Physics,{0},{2},0,{2}\nWaitForGPU,{0},9,0,9\n"
    )
    sppipe(
        "compare",
        sppipe.write("a.csv", table.format(1000, 16, 2)),
        sppipe.write("b.csv", table.format(500, 10, 2)),
    )
    assert rows(sppipe, "SELECT before, after FROM frame_time") == [(16, 20)]
    assert rows(sppipe, "SELECT timer, before, after, factor FROM timers")[0] == (
        "Physics",
        2,
        4,
        2,
    )
    assert rows(sppipe, "SELECT timer FROM waits") == [("WaitForGPU",)]


def test_unlike_things_are_not_set_against_each_other(sppipe):
    """Each side has frames from another capture, a counter of its own, and a number of its own."""
    for side, counter, frames, unit in (("a", "Draws", 10, "s"), ("b", "Heap", 100, "ms")):
        kernel = Kernel()
        kernel.run(at(0), at(2), 0, GAME)
        for second, mark in enumerate(("B|100|Draw", f"C|100|{counter}|1", f"C|100|{counter}|2")):
            kernel.marker(at(0.1 + second / 4), 0, mark)
        kernel.marker(at(1.1), 0, "E|100")
        sppipe.write(f"{side}/trace.txt", ftrace.write(kernel.events))
        sppipe.write(f"{side}/latency.txt",
                     dumpsys.latency([at(0) + 2000 * MS * i // frames for i in range(frames + 1)]))
        sppipe.write(f"{side}/own.csv", f"metric,value,unit\nload,{frames},{unit}\n")
    sppipe("compare", "a", "b")
    assert rows(sppipe, "SELECT timer, before, after FROM timers") == [("Draw", 500, 500)]
    assert rows(sppipe, "SELECT change, remark FROM changes WHERE metric = 'user.load'") == [
        (None, "measured differently")
    ]
    assert rows(sppipe, "SELECT name FROM view_chart WHERE name IN ('counters', 'frames')") == [
        ("frames",)
    ]


def test_self_time_is_not_set_against_total_time(sppipe):
    sppipe(
        "compare",
        sppipe.write("a.csv", "Name,Count,Incl,I.Avg,Excl\nPhysics,1,2,0,0.5\n"),
        sppipe.write("b.csv", "Name,Count,Incl,I.Avg\nPhysics,1,2,0\n"),
    )
    assert rows(sppipe, "SELECT timer, before, after FROM timers") == [("Physics", 2000, 2000)]


def test_profiles_give_a_differential_flame_graph(sppipe):
    def profile(name, leaves):
        return sppipe.write(
            name,
            "".join(
                f"game 100/100 [000] 1.{index:06}: 1 cycles:\n"
                f"\t10 {leaf} (game)\n\t30 run_{leaf} (game)\n\t20 main (game)\n\n"
                for index, leaf in enumerate(leaves)
            ),
        )

    sppipe(
        "compare",
        profile("a", ["draw"] * 2 + ["think"] * 2),
        profile("b", ["draw"] * 6 + ["think"] * 2),
    )
    assert sorted(rows(sppipe, "SELECT function, change FROM functions")) == [
        ("draw", 25),
        ("think", -25),
    ]
    ((boxes,),) = rows(sppipe, "SELECT boxes FROM view_chart WHERE name = 'hotspots_flame'")
    numbers = memoryview(boxes).cast("d")
    widths_and_changes = sorted(zip(numbers[1::4], numbers[2::4]))
    assert widths_and_changes == [(25, -25), (25, -25), (75, 25), (75, 25), (100, 0)]


def test_a_runs_reports_are_read_and_never_overwritten(sppipe):
    folder = (sppipe.out / sppipe.analyse(busy_for(1))["database"]).parent
    after = sppipe.write("after.txt", busy_for(2))
    assert (
        "choose another --out" in sppipe("compare", folder, after, "--out", folder, code=2).stderr
    )
    for _ in range(2):
        sppipe("compare", folder, after)
    assert rows(
        sppipe, "SELECT before, after, change FROM key_numbers WHERE metric = 'cpu_load.avg'"
    ) == [(25, 50, 100)]
    assert (
        "no data"
        in sppipe("compare", after, sppipe.write("none.csv", "metric,value\nx,\n"), code=3).stderr
    )
