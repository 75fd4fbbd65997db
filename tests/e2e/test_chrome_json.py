"""Chrome's Trace Event JSON."""
import gzip
import json
import random

from harness import CASES
from synth.batch import metric_values, run_each

QUICK = "--set", "outputs=[]"
SLICES = "SELECT name, ts, dur, depth FROM track_slice ORDER BY ts, depth DESC"


def event(phase, name, ts, pid=1, tid=2, **more):
    return {"ph": phase, "name": name, "ts": ts, "pid": pid, "tid": tid, **more}


EVENTS = [
    event("M", "process_name", 0, args={"name": "game"}),
    event("M", "thread_name", 0, args={"name": "Main"}),
    event("B", "Frame", 1000, args={"n": 1, "at": {"xy": [0.5, "é\n😀"]}, "on": True}),
    event("X", "Draw", 2000, dur=3000, cat="gpu", bind_id="0x1f", flow_out=True),
    event("E", None, 9000, args={"n": 2}),
    event("b", "Load", 0, cat="io", id="0xa"), event("b", "Read", 1000, cat="io", id="0xa"),
    event("b", "Load", 500, cat="io", id="0xb"), event("e", "Read", 3000, tid=3, cat="io", id=10),
    event("e", "Load", 4000, cat="io", id="0xa"), event("e", "Load", 7500, cat="io", id="0xb"),
    event("i", "Go", 6000, s="g"), event("X", "Job", 7000, tid=3, dur=1000, bind_id=31,
                                         flow_in=True),
    event("C", "Heap", 0, args={"value": 4, "peak": "6.5"}),
    event("C", "Heap", 9000, args={"value": 8, "peak": 9}),
]
LINES = [json.dumps(one) for one in EVENTS]


def test_every_phase(sppipe):
    run = sppipe.analyse(json.dumps({"traceEvents": [*EVENTS, event("P", "Sample", 1)],
                                     "stackFrames": {"1": {"name": "}\"\\"}}, "metadata": {}}),
                         *QUICK, "--set", "phases={play: {marker: Go}}")
    assert run.values("timer.total") == {"Frame": 8, "Draw": 3, "Load": 11, "Read": 2, "Job": 1}
    assert (run.value("timer.self", "Frame"), run.value("timer.self", "Load")) == (5, 9)
    assert run.values("counter.max") == {"Heap": 8, "Heap peak": 9}
    assert run.sql("SELECT process, thread FROM slice_view WHERE name = 'Draw'") == \
        [("game", "Main")]
    assert dict(run.sql("SELECT key, value FROM track_slice JOIN arg USING (args)")) == \
        {"n": 2, "at.xy[0]": 0.5, "at.xy[1]": "é\n😀", "on": 1}
    assert run.sql("SELECT from_ts, to_ts FROM flow") == [(2_000_000, 7_000_000)]
    assert run["phases"][0]["duration"] == 0.003 and not run["issues"]
    assert {item["what"] for item in run["unread"]} == {"json.phase_P", "json.stackFrames"}


def test_every_form_and_order_gives_the_same(sppipe):
    whole = json.dumps({"otherData": {"a": "traceEvents"}, "traceEvents": EVENTS}, indent=2)
    long = {**EVENTS[3], "args": {"text": "x" * 300_000}}
    runs = run_each(sppipe, {
        "array": json.dumps(EVENTS), "object": whole, "packed": gzip.compress(whole.encode()),
        "sorted_keys": json.dumps(EVENTS, sort_keys=True, ensure_ascii=False),
        "shuffled": json.dumps(random.Random(1).sample(EVENTS, len(EVENTS))),
        "unclosed": "[" + ",\n".join(LINES), "unclosed_comma": "[\n" + ",\n".join(LINES) + ",\n",
        "stray_commas": '{"traceEvents":[{},,' + ",".join(LINES) + ",]}",
        "lines": "\n".join(LINES), "appended": json.dumps(EVENTS[:6]) + json.dumps(EVENTS[6:]),
        "console": "[info] saved\n$ cat trace.json\n" + whole + "\n$ exit\n",
        "quoted": json.dumps([{**one, "ts": f"{one['ts']:e}", "pid": "1"} for one in EVENTS]),
        "long_event": json.dumps([*EVENTS[:3], long, *EVENTS[4:]])}, *QUICK)
    for name, run in runs.items():
        assert not run["issues"] and metric_values(run) == metric_values(runs["array"]), name


def test_times_ids_and_nesting(sppipe):
    runs = run_each(sppipe, {
        "epoch": '[{"ph":"X","name":"C:\\dir","ts":1700000000123456.789,"dur":0.0016}]',
        # Durations that were cut to whole microseconds: a child juts out, a sibling starts early.
        "rounded": json.dumps([event("X", "child", 5.9, dur=5), event("X", "parent", 0.2, dur=10),
                               event("X", "last", 29.8, dur=1), event("X", "next", 20, dur=10)]),
        "tids": json.dumps([event("X", "a", 0, 1, 2, dur=9), event("X", "b", 1, 2, 1, dur=1),
                            event("X", "c", 2, 3, 2, dur=1),
                            event("X", "d", 3, "GPU", "Queue", dur=1)]),
        "crossed": json.dumps([event("b", "a", 0, id=1), event("b", "b", 1, id=1),
                               event("e", "a", 2, id=1), event("e", "b", 5, id=1)]),
        "local": json.dumps([event(phase, "a", ts, pid, id2={"local": "0x1"}) for phase, ts, pid in
                             [("b", 0, 1), ("b", 1, 5), ("e", 2, 1), ("e", 7, 5)]])}, *QUICK)
    assert runs["epoch"].sql(SLICES) == [("C:\\dir", 1700000000123456789, 2, 0)]
    assert [row[3] for row in runs["rounded"].sql(SLICES)] == [0, 1, 0, 0]
    assert runs["tids"].sql("SELECT process, thread, depth FROM slice_view ORDER BY ts") == [
        ("pid 1", "tid 2", 0), ("pid 2", "tid 1", 0), ("pid 3", "tid 2", 0), ("GPU", "Queue", 0)]
    assert runs["crossed"].values("timer.self") == {"a": 0.002, "b": 0.004}
    assert [row[2] for row in runs["local"].sql(SLICES)] == [2000, 6000]


def test_damage_is_placed_and_the_rest_is_kept(sppipe):
    good = json.dumps(event("X", "Tick", 0, dur=1000))
    at = len(good) + 2
    deep = '{"ph":"X","ts":1,"dur":1,"args":' + '{"a":' * 70 + "1" + "}" * 71
    cases = {
        "cut": (f"[{good},{good[:30]}", "truncated", f"event at offset {at}", 1),
        "open": (f'{{"traceEvents":[{good},', "truncated", "still open", 1),
        "torn": (f"[{good},{good[:16]}\0\0{good},{good}]", "corrupt", f"offset {at}", 3),
        "no_time": (f'[{good},{{"ph":"B","name":"a"}}]', "corrupt", f"offset {at}", 1),
        "backwards": (f'[{good},{{"ph":"X","ts":1,"dur":-5}}]', "corrupt", "duration", 1),
        "far": (f'[{good},{{"ph":"X","ts":1e30,"dur":5}}]', "corrupt", "time", 1),
        "closed_early": (f"[{good}] x {good}]", "corrupt", "after the trace's end", 2),
        "deep": (f"[{good},{deep},{good}]", "corrupt", "64 levels", 2),
        "empty": ('{"traceEvents":[]}', "empty", "no whole slice", None),
    }
    runs = run_each(sppipe, {name: case[0] for name, case in cases.items()}, *QUICK, code=3)
    for name, (_, kind, words, ticks) in cases.items():
        assert words in runs[name].issues(kind)[0], name
        assert runs[name].value("timer.count", "Tick") == ticks, name


def test_other_json_is_not_claimed(sppipe):
    runs = run_each(sppipe, {
        "water": json.dumps([{"name": "pond", "ph": 7}]),
        "nested": json.dumps({"notes": {"traceEvents": EVENTS}}, indent=0),
        "document": "An example:\n```json\n" + json.dumps(EVENTS) + "\n```\n"}, *QUICK, code=3)
    assert all("no known format" in run.issues("unsupported")[0] for run in runs.values())


def test_an_export_reads_back_to_the_same_timers(sppipe):
    rng = random.Random(3)
    marks = [rng.choice([f"B|7|{name}", "E|7", "E|7", f"S|7|{name}|{cookie}",
                         f"F|7|{name}|{cookie}"])
             for name, cookie in ((rng.choice('ab"\\é'), rng.randrange(3)) for _ in range(600))]
    text = "".join(f"app-{rng.choice([7, 8])} [000] .... {10 + i / 1e6:.6f}: "
                   f"tracing_mark_write: {mark}\n"
                   for i, mark in enumerate(marks))
    for path in sppipe.write("marks.txt", text), CASES / "unreal_minimal_exporter.csv":
        sppipe("export", "chrome", path, "back.json")
        first, back = ({key: value for key, value in metric_values(run).items()
                        if "timer." in key[0]}
                       for run in sppipe.runs(path, "back.json", *QUICK).values())
        assert first and first == back
