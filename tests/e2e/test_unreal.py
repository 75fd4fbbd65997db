"""Unreal's text exports, and the timers module."""
import math
import random

from pytest import approx

from harness import CASES
from synth.batch import metric_values, run_each

SLICES = "SELECT name, depth, metadata FROM slice_view ORDER BY tid, ts, depth"


def test_exporter_rows_in_any_form(sppipe):
    header, *rows = (CASES / "unreal_minimal_exporter.csv").read_text().splitlines()

    def without(*positions):
        names = ["ThreadId", "Name", "Start", "End", "Duration"]
        return "\n".join(",".join(cell for at, cell in enumerate(row) if at not in positions)
                         for row in [names + [""], *(row.split(",")[:5] for row in rows)])

    runs = run_each(sppipe, {
        "plain": "\n".join([header, *rows]),
        "no_depth": without(),
        "no_thread_or_end": without(0, 3),
        "no_start": without(2),
        "reversed": "\n".join([header, *reversed(rows)]),
        "resaved": "Name\n;;\n" + "\r\n".join([header, *rows]).replace(",", ";").replace(".", ","),
    })
    for name, run in runs.items():
        assert (name, metric_values(run), run["issues"]) == (name, metric_values(runs["plain"]), [])
    assert runs["plain"].sql(SLICES)[1] == ("LoadAsset", 1, "Path:/Game/Hero, Size:2048")
    assert runs["resaved"].sql(SLICES) == runs["plain"].sql(SLICES)


def test_the_exporters_defects_and_parts(sppipe):
    name, metadata = 'say "a", "b\\q"', 'Path:"x, y:{z}, "open'
    times = '"start":1.000000000,"end":1.004000000,"duration":0.004000000'
    header = "ThreadId,Name,Start,End,Duration,DepthMetadata\n"
    row = '2,"{}",1.000000000,1.004000000,0.004000000,{},{}\n'
    sppipe.write("runs/csv/x.csv", header + row.format("Root", 0, ""))
    sppipe.write("runs/csv/x_part2.csv", header + row.format(name, 1, metadata))
    sppipe.write("runs/csv/x_part3.csv", header)
    sppipe.write("runs/json/x.json",
                 f'{{"name":"Root",{times},"depth":0,"threadId":2,"children":[{{"name":"{name}",'
                 f'{times},"depth":1,"threadId":2,"metadata":{metadata}}}]}}\n')
    sppipe.write("runs/json/x_part2.json", "")
    runs = sppipe.runs("runs")
    assert len(runs) == 2
    for run in runs.values():
        assert (run.sql(SLICES), run["issues"]) == ([("Root", 0, None), (name, 1, metadata)], [])


def test_damaged_rows_and_trees_are_reported(sppipe):
    tree = '{"name":"A","start":1,"end":2}\n'
    runs = run_each(sppipe, {
        "csv": "ThreadId,Name,Start,End,Depth\n1,A,1,2,0\n1,A,3,2,0\n1,A,4,5,0\n1,A,6,7",
        "json": tree + "{oops\n" + tree + tree[:20]})
    for run, line in (runs["csv"], 3), (runs["json"], 2):
        assert run.value("timer.count", "A") == 2
        assert run.issues("corrupt")[0].endswith(f"line {line}") and run.issues("truncated")


def test_insights_events_with_their_names(sppipe):
    events = ("ThreadId\tTimerId\tStartTime\tEndTime\tDuration\tDepth\n"
              "2\t1\t1000\t1000.00001\t8e-06\t0\n2\t2\t1000.00001\t1000.00001\t2e-06\t1\n"
              "2\t1\t1001\tinf\tinf\t0\n"
              "9\t3\t1000\t1000.02\t0.02\t1\n9\t4\t1000.02\t1000.05\t0.03\t1\n")
    sppipe.write("night/events.tsv", events)
    sppipe.write("night/threads.csv", "Id,Name,Group\n2,GameThread,\n9,Game Frames,\n")
    sppipe.write("night/timers.csv", "Id,Type,Name,File,Line\n1,CPU,Tick,a.cpp,1\n2,CPU,Step,,0\n"
                 "3,CPU,Game Frame 1,,0\n4,CPU,Game Frame 2,,0\n")
    run = sppipe.run("night")
    assert run["issues"] == []
    assert run.values("timer.self") == approx({"Tick": 0.006, "Step": 0.002})
    assert run.sql("SELECT DISTINCT thread FROM timers_by_thread") == [("GameThread",)]
    assert run.value("frames.fps") == approx(40)

    alone = run_each(sppipe, {"ids": events, "names": "ThreadName,TimerName,StartTime,EndTime\n"
                              "GameThread,Tick,1,1.5\nRHI,Tick,1.25,1.5\n"})
    assert "ExportTimers" in alone["ids"].issues("data_loss")[0]
    assert alone["names"].sql("SELECT thread, total FROM timers_by_thread") == [
        ("GameThread", 500), ("RHI", 250)]


def test_timer_statistics(sppipe):
    content = ('Name,Count,C.Avg,Incl,I.Max,I.Med,Excl\n"Tick, late",4,1,0.1,0.04,0.02,0.025\n'
               "Draw,1,1,1,1,1,1\nDraw,2,1,3,2,1,2\nUnused,0,0,0,nan,0,0\nBad,1,1,x,1,1,1\n")
    run = sppipe.analyse(content, "--set", "trim.start=1s")
    assert run.sql("SELECT * FROM timers") == [("Draw", 3, 4000, 3000, None, None, None, 2000),
                                               ("Tick, late", 4, 100, 25, 20, None, None, 40)]
    assert run.issues("corrupt") == ['line 6: "x" is not a number']
    assert "given whole" in run.issues("unsupported")[0]


PROFILE = ("EVENTS,Draws,FrameTime,Log\n,100,10,1\nGameplay##0.01;Other,200,20,1\n,400,20,1,7,5\n"
           "EVENTS,Draws,FrameTime,Log,Log,Late MB\n"
           '[HasHeaderRowAtEnd],1,[platform],Android,[loginid],someone,[commandline]," "a,b" -x"')


def test_csv_profiler(sppipe):
    runs = run_each(sppipe, {"whole": PROFILE, "cut": PROFILE[:PROFILE.rindex("EVENTS")] + ",1,2"})
    run = runs["whole"]
    assert run["issues"] == []
    assert run.values("counter.avg") == approx(
        {"Draws": 260, "FrameTime": 18, "Log": 1, "Log (column 5)": 7, "Late MB": 5})
    assert run.sql("SELECT key, value FROM source_info") == [("platform", "Android")]
    assert runs["cut"].issues("truncated") and runs["cut"].issues("data_loss")
    assert run.value("frames.fps") == runs["cut"].value("frames.fps") == approx(60)
    trimmed = sppipe.analyse(PROFILE, "--set", "trim.marker=Gameplay")
    assert trimmed.value("counter.avg", "Draws") == approx(300)


def test_other_tables_are_not_claimed(sppipe):
    sppipe.write("night/capture.csv", PROFILE)
    sppipe.write("night/plan.csv", "Name,Start,End\nlobby,1,2\n")
    sppipe.write("night/people.csv", "Id,Name,Group,Type\n1,Someone,QA,staff\n")
    sppipe.write("night/limits.tsv", "file\tmetric\tvalue\na.trace\tfps\t60\n")
    sppipe.write("night/notes.txt", "Exports\nKeep, Name,Count,Incl, ..\nare seconds\n")
    sppipe.write("night/package.json", '{"name":"game","version":"1"}\n')
    assert [source["path"] for source in sppipe.run("night")["sources"]] == ["capture.csv"]


def test_percentiles_are_exact(sppipe):
    chance = random.Random(2)
    scopes = [(chance.randrange(1, 4), chance.choice("AAAB"), int(10 ** chance.uniform(-1, 11)))
              for _ in range(3000)]
    run = sppipe.analyse("ThreadId,Name,Start,Duration,Depth\n" + "".join(
        f"{thread},{name},{100 * at},{ns / 1e9:.9f},0\n"
        for at, (thread, name, ns) in enumerate(scopes)))
    rows = run.sql("SELECT timer, thread, p50, p95, p99, max FROM timers_by_thread UNION ALL "
                   "SELECT timer, NULL, p50, p95, p99, max FROM timers")
    assert len(rows) == 8
    for timer, label, *found in rows:
        times = sorted(ns for thread, name, ns in scopes
                       if name == timer and label in (None, f"tid {thread}"))
        ranks = [math.ceil(len(times) * percent / 100) for percent in (50, 95, 99, 100)]
        assert found == [times[rank - 1] / 1e6 for rank in ranks]
