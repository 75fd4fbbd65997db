"""Perfetto's track events, and the drivers' markers."""
import csv
import json
import struct

from synth import perfetto
from synth.batch import run_each
from synth.kernel import Kernel, Task, at
from synth.perfetto import MONOTONIC, PREVIOUS_DROPPED, SEQUENCE, TIMESTAMP
from synth.protobuf import Packed
from synth.track_events import (BEGIN, CLEARED, END, EVENT, FLAGS, INSTANT, INTERNED, Writer,
                                process, track)

QUICK = "--set", "outputs=[]"
MS = 1000
GAME, LOADER, DRAWS = 1, 2, 3
SLICES = "SELECT name, ts / 1000, dur / 1000, depth FROM track_slice ORDER BY ts, depth DESC"


def main_thread(**options):
    return Writer(2, 100, 100, "Main", **options)


def trace(*parts):
    return perfetto.trace([process(GAME, 100, "game"), *(one for part in parts for one in part)])


def timers(run):
    return {key: metric["value"] for key, metric in run.metrics.items() if "timer." in key[0]}


def game():
    """Loading is on a named track, begun by one thread and ended by another."""
    main, worker = main_thread(), Writer(3, 100, 101, "Worker")
    return trace(
        [track(LOADER, "Loader", GAME), track(DRAWS, "Draws", GAME, {3: 3, 4: 2})],
        main.start(0), worker.start(0),
        worker.slice(2 * MS, 6 * MS, "Unpack", LOADER), worker.event(10 * MS, END, uuid=LOADER),
        main.event(0, BEGIN, "Load level", LOADER), main.count(0, DRAWS, 5),
        main.slice(1 * MS, 3 * MS, "Tick", category="engine", fields={47: struct.pack("<Q", 9)}),
        main.event(20 * MS, INSTANT, "Go", 0), main.count(20 * MS, DRAWS, 50.5),
        main.event(21 * MS, BEGIN, "Tick"), main.slice(22 * MS, 23 * MS, "Physics"),
        main.event(26 * MS, END),
        worker.slice(24 * MS, 30 * MS, "Job", fields={48: struct.pack("<Q", 9)}),
        # Two requests at once, the second described only after it began.
        [track(50, None, GAME)], main.event(11 * MS, BEGIN, "Fetch", 50),
        main.event(12 * MS, BEGIN, "Fetch", 51), [track(51, None, GAME)],
        main.event(14 * MS, END, uuid=50), main.event(19 * MS, END, uuid=51))


def test_tracks_give_timers_counters_flows_and_phases(sppipe):
    run = sppipe.analyse(game(), *QUICK, "--set",
                         'phases={loading: {marker: "Load*"}, play: {marker: Go}}')
    assert not run["issues"] and not run["unread"]
    assert run.values("timer.total") == {"Load level": 10, "Unpack": 4, "Tick": 7, "Physics": 1,
                                         "Job": 6, "Fetch": 10}
    assert [run.value("timer.self", name) for name in ("Load level", "Tick", "Fetch")] == [6, 6, 10]
    assert run.value("timer.max", "Fetch") == 7
    assert set(run.sql("SELECT timer, thread FROM timers_by_thread")) == {
        ("Load level", "game/Loader"), ("Unpack", "game/Loader"), ("Tick", "game/Main"),
        ("Physics", "game/Main"), ("Job", "game/Worker"), ("Fetch", "game/async")}
    assert (run.value("counter.min", "Draws"), run.value("counter.max", "Draws")) == (10, 101)
    assert run.metrics["counter.max", "Draws"]["unit"] == "B"
    assert run.sql("SELECT a.name, a.category, b.name FROM flow JOIN track_slice a ON a.id ="
                   " from_slice JOIN track_slice b ON b.id = to_slice") == \
        [("Tick", "engine", "Job")]
    ticks = {phase["name"]: [metric["value"] for metric in phase["metrics"]
                             if (metric["name"], metric["scope"]) == ("timer.total", "Tick")]
             for phase in run["phases"]}
    assert ticks == {"loading": [2], "play": [5]}


def test_a_slice_on_a_named_track_trims(sppipe):
    run = sppipe.analyse(game(), *QUICK, "--set", "trim.marker=Unpack")
    assert run.values("timer.total") == {"Load level": 4, "Unpack": 4, "Tick": 1}


def test_exports_keep_named_tracks_and_read_back(sppipe):
    path = sppipe.write("game.pftrace", game())
    sppipe("export", "chrome", path, "back.json")
    events = json.loads((sppipe.folder / "back.json").read_text())["traceEvents"]
    lanes = {event["tid"]: event["args"]["name"] for event in events
             if event["name"] == "thread_name"}
    assert [lanes[event["tid"]] for event in events if event["name"] == "Unpack"] == ["Loader"]
    assert [event["ph"] for event in events if event["name"] == "flow"] == ["s", "f"]
    runs = sppipe.runs(path, "back.json", *QUICK)
    first, back = runs["game.pftrace"], runs["back.json"]
    assert timers(back) == timers(first) and not back["issues"]
    assert back.values("counter.max") == first.values("counter.max")
    assert back.sql("SELECT from_ts, to_ts FROM flow") == [(10**6, 24 * 10**6)]
    sppipe("export", "timing", path, "rows.csv", "--thread", "Loader")
    rows = list(csv.reader((sppipe.folder / "rows.csv").read_text().splitlines()))
    assert [row[1] for row in rows[1:]] == ["Load level", "Unpack"]


def test_the_kernels_name_of_a_process_wins(sppipe):
    kernel = Kernel()
    kernel.switch(at(0), 0, Task("kart", 100, 100))
    kernel.switch(at(1), 0, None)
    run = sppipe.analyse(trace(perfetto.bundles(kernel.events)), *QUICK)
    assert run.sql("SELECT name FROM process WHERE pid = 100") == [("kart",)]


def test_clocks(sppipe):
    steps = main_thread()
    mono, alone = (main_thread(builtin_clock=MONOTONIC) for _ in range(2))
    snapshot = [perfetto.clock_snapshot({MONOTONIC: 0, perfetto.BOOT: 10**6})]
    old = [{SEQUENCE: 2, FLAGS: CLEARED, 44: {1: 100, 2: 100, 6: 4}},
           *({SEQUENCE: 2, EVENT: event} for event in [
               {1: 1, 23: "A", 6: {2: ord("B")}}, {16: 6, 23: "B", 6: {2: ord("X"), 3: 1}},
               {1: 4, 6: {2: ord("E")}}])]
    runs = run_each(sppipe, {
        # A packet that nothing reads is a step too.
        "steps": trace(steps.start(1), steps.event(5, BEGIN, "A"), [{**steps.stamp(7), 39: {}}],
                       steps.event(9, END), steps.slice(2, 3, "B"), steps.slice(10, 11, "C")),
        "mono": trace(snapshot, mono.start(1), mono.slice(5, 9, "A")),
        "alone": trace(alone.start(1), alone.slice(5, 9, "A")), "old": trace(snapshot, old)},
                    *QUICK)
    assert {name: run.sql(SLICES) for name, run in runs.items()} == {
        "steps": [("B", 2, 1, 0), ("A", 5, 4, 0), ("C", 10, 1, 0)], "mono": [("A", 1005, 4, 0)],
        "alone": [("A", 5, 4, 0)], "old": [("A", 1005, 4, 0), ("B", 1006, 1, 1)]}
    assert [runs[name].sql("SELECT clock FROM source") for name in ("mono", "alone")] == \
        [[("boot",)], [("own",)]]


def test_legacy_phases(sppipe):
    main = main_thread()
    run = sppipe.analyse(trace(
        main.start(0), main.legacy(1, "X", "Whole", {3: 20}), main.legacy(2, "s", "Post", {6: 7}),
        main.legacy(3, "b", "Outer", {10: 1}, "net"), main.legacy(4, "b", "Other", {10: 1}, "disk"),
        main.legacy(5, "b", "Inner", {10: 1}, "net"), main.legacy(6, "e", None, {10: 1}, "net"),
        main.legacy(7, "e", "Outer", {10: 1}, "net"), main.legacy(9, "e", None, {10: 1}, "disk"),
        main.legacy(10, "S", "Old", {6: 1}), main.legacy(13, "F", "Old", {6: 1}),
        main.legacy(14, "R", "Mark"), main.legacy(15, "X", "Far", {3: 2, 19: 102}),
        main.legacy(16, "f", "Post", {6: 7, 19: 102}), main.legacy(17, "O", "Object", {6: 1}),
        main.legacy(18, "M", "thread_name", {19: 102}, annotations={10: "name", 6: "Audio"}),
        main.legacy(19, "C", "Heap", annotations=[{10: "value", 4: 3}, {10: "peak", 5: 4.5}])),
        *QUICK)
    assert run.sql(SLICES) == [("Whole", 1, 20, 0), ("Outer", 3, 4, 0), ("Other", 4, 5, 0),
                               ("Inner", 5, 1, 1), ("Old", 10, 3, 0), ("Mark", 14, 0, -2),
                               ("Far", 15, 2, 0)]
    assert run.sql("SELECT thread FROM slice_view WHERE name = 'Far'") == [("Audio",)]
    assert run.sql("SELECT name, from_ts, to_ts FROM flow") == [("Post", 2000, 16000)]
    assert run.sql("SELECT name, value FROM counter_view") == [("Heap", 3), ("Heap peak", 4.5)]
    assert [item["what"] for item in run["unread"]] == ["track_event.phase_O"]


def test_arguments(sppipe):
    main = main_thread()
    annotations = [{1: 1, 17: 1}, {10: "on", 2: True}, {10: "n", 4: -3}, {10: "x", 5: 0.5},
                   {10: "map", 11: [{10: "list", 12: [{3: 1}, {6: "b"}]}]},
                   {10: "old", 8: {1: 1, 2: ["k", "l"], 3: [{5: 1}, {1: 2, 4: [{8: "s"}]}]}},
                   {10: "json", 9: '{"a": [2.5]}'}]
    interned = {3: {1: 1, 2: "level"}, 29: {1: 1, 2: "Docks"}, 4: {1: 1, 2: "a.cc", 4: 12}}
    run = sppipe.analyse(trace(
        main.start(0), [{SEQUENCE: 2, INTERNED: interned}],
        main.event(1, BEGIN, fields={23: "Load", 22: ["a", "b"], 4: annotations, 34: 1,
                                     29: {1: 1}}),
        main.event(2, END, fields={4: {10: "n", 4: 8}})), *QUICK)
    assert dict(run.sql("SELECT key, value FROM track_slice JOIN arg USING (args)"
                        " WHERE category = 'a,b'")) == {
        "level": "Docks", "on": 1, "n": 8, "x": 0.5, "map.list[0]": 1, "map.list[1]": "b",
        "old.k": 1, "old.l[0]": "s", "json.a[0]": 2.5, "source.file_name": "a.cc",
        "source.line_number": 12}
    assert [item["what"] for item in run["unread"]] == ["track_event.typed_fields"]


def test_counters(sppipe):
    main = main_thread()
    run = sppipe.analyse(trace(
        main.start(0), [track(4, "Sent", GAME, {5: True}), track(5, "Queue", 100, {}),
                        track(6, None, 100, {1: 1}), track(7, "Heat", None, {6: "C"})],
        main.count(1, 4, 10), main.count(2, 4, 5), main.start(3), main.count(4, 4, 20),
        main.event(5, INSTANT, "Poll", fields={31: Packed([6, 5]), 12: [99, 7], 45: 7, 46: 36.5}),
        main.count(6, 8, 1)), *QUICK)
    assert run.sql("SELECT name, value FROM counter_view ORDER BY ts, name") == [
        ("Sent", 10), ("Sent", 15), ("Sent", 20), ("Heat", 36.5), ("Main/Queue", 7)]
    assert "counter track was not described" in run.issues("data_loss")[0]
    assert [item["what"] for item in run["unread"]] == ["track_event.thread_usage"]


def test_a_loss_pairs_no_end_with_an_older_begin(sppipe):
    main, worker = main_thread(), Writer(3, 100, 101, "Worker")
    before = [*main.start(0), *worker.start(0), *main.slice(1, 2, "Whole"),
              *main.event(3, BEGIN, "Cut"), *main.event(4, BEGIN, "Cut", LOADER),
              *worker.event(1, BEGIN, "Elsewhere")]
    stale = main.slice(50, 60, "Stale")
    stale[0][PREVIOUS_DROPPED] = True
    run = sppipe.analyse(trace(before, stale, main.start(70), main.event(71, END),
                               main.event(71, END, uuid=LOADER), main.slice(72, 75, "After"),
                               worker.event(80, END)), *QUICK)
    assert run.values("timer.total") == {"Whole": 0.001, "After": 0.003, "Elsewhere": 0.079}
    assert run["status"] == "degraded" and len(run.issues("data_loss")) == 2


def test_an_end_that_was_never_handed_over_is_no_hang(sppipe):
    def ending(*last):
        main, worker = main_thread(), Writer(3, 100, 101, "Worker")
        return trace(main.start(0), *(main.slice(i * MS, (i + 1) * MS, "Tick") for i in range(20)),
                     main.event(20 * MS, BEGIN, "Tick"), *(more(main) for more in last),
                     worker.start(0), worker.event(5020 * MS, INSTANT, "Stop"))

    def wait(main):
        return main.event(21 * MS, BEGIN, "Wait")

    def lose(main):
        return [{SEQUENCE: main.sequence, PREVIOUS_DROPPED: True}, *main.start(21 * MS)]

    sppipe("export", "chrome", sppipe.write("idle", ending()), "back.json")
    runs = run_each(sppipe, {"idle": ending(), "hung": ending(wait), "lost": ending(lose, wait),
                             "back": (sppipe.folder / "back.json").read_bytes()}, *QUICK)
    assert {name: run.value("timer.max", "Tick") for name, run in runs.items()} == \
        {"idle": 1, "hung": 5000, "lost": 1, "back": 1}


def test_many_tracks_share_few_lanes(sppipe):
    main = main_thread()
    runs = run_each(sppipe, {
        name: trace(main.start(0), *(main.slice(2 * i, 2 * i + us, "Job", 1000 + i)
                                     for i in range(300)))
        for name, us in {"in_turn": 3, "at_once": MS}.items()}, *QUICK)
    lanes = "SELECT count(*) FROM slice_track WHERE name = 'async'"
    assert [runs[name].sql(lanes) for name in ("in_turn", "at_once")] == [[(2,)], [(256,)]]
    assert runs["at_once"].value("timer.total", "Job") == 300


def test_drivers_markers(sppipe):
    markers = [(80, {2: "mdss", 3: 1}), (80, {3: 0}), (333, {2: "sde_old", 5: 1}), (333, {5: 0}),
               (333, {2: "sde", 3: ord("B")}), (333, {3: ord("E")}),
               (484, {2: "samsung", 4: ord("B")}), (484, {4: ord("E")}),
               (467, {4: "lwis", 2: ord("B")}), (467, {2: ord("E")}),
               (333, {2: "bw", 3: ord("C"), 4: -7}), (484, {2: "clk", 4: ord("C"), 5: 9}),
               (348, {4: "vsync", 5: ord("I")})]
    events = [{1: 10**6 * i, 2: 300, number: fields} for i, (number, fields) in enumerate(markers)]
    run = sppipe.analyse(perfetto.trace([{TIMESTAMP: 0, SEQUENCE: 2, 1: {1: 0, 2: events}}]),
                         *QUICK)
    assert run.values("timer.total") == dict.fromkeys(["mdss", "sde_old", "sde", "samsung", "lwis"],
                                                      1)
    assert run.sql("SELECT name, value FROM counter_view ORDER BY ts") == [("bw", -7), ("clk", 9)]
    assert run.sql("SELECT name FROM track_slice WHERE depth = -2") == [("vsync",)]
