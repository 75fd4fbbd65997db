"""`export chrome` and `export folded`, read back with Python's own JSON reader."""
import json
import random
from decimal import Decimal

from synth.stack_samples import sample_text

MS = 10**6


def export(sppipe, content, *arguments):
    raw = content.encode(errors="surrogateescape")
    done = sppipe("export", "chrome", "-", "-", *arguments, input=raw, errors=None)
    return json.loads(done.stdout.decode(), parse_float=Decimal)["traceEvents"]


def spans(events):
    return [(event["name"], event["ts"] * 1000, event["dur"] * 1000)
            for event in events if event["ph"] == "X"]


def test_equal_frames_merge_and_gaps_stay_empty(sppipe):
    start = 1234567890123456789
    events = export(sppipe, "".join(
        sample_text("Render", 8, start + at * MS, frames, pid=7, cpu=3) for at, frames in
        [(0, ["main", "draw"]), (1, ["main", "draw"]), (2, ["main", "swap"]), (50, ["main"])])
        + sample_text("game", 7, 0, []))
    assert spans(events) == [("main", start, 3 * MS), ("draw", start, 2 * MS),
                             ("swap", start + 2 * MS, MS), ("main", start + 50 * MS, MS),
                             ("cpu-clock", 0, MS)]
    assert {(event["name"], event["pid"], event["tid"], event["args"]["name"])
            for event in events if event["ph"] == "M"} == {
        ("process_name", 7, 7, "game"), ("thread_name", 7, 7, "game"),
        ("thread_name", 7, 8, "Render")}
    assert next(event for event in events if event["name"] == "draw")["args"] == {
        "event": "cpu-clock", "period": 2 * MS, "samples": 2, "cpu": 3, "address": "0x1001",
        "library": "/lib/libgame.so"}


def test_nesting_gives_back_every_stack_with_awkward_names(sppipe):
    chance = random.Random(2)
    names = ['say "hi"', "back\\slash", "bad\udcffbyte", "f(a; b)", "\x01漢字"]
    stacks = {(tid, step * MS + chance.randrange(1000)):
              ["root", *chance.choices(names, k=chance.randint(0, 5))]
              for tid in (1, 2) for step in range(1500) if step < 1200 or chance.random() < 0.5}
    order = chance.sample(list(stacks), len(stacks))
    events = export(sppipe, "".join(sample_text("game", *key, stacks[key]) for key in order))
    for tid in (1, 2):
        calls = spans(event for event in events if event["tid"] == tid)[::-1]
        open_calls = []
        for ts in sorted(ts for thread, ts in stacks if thread == tid):
            open_calls = [(name, end) for name, end in open_calls if end > ts]
            while calls and calls[-1][1] == ts:
                name, _, dur = calls.pop()
                assert not open_calls or ts + dur <= open_calls[-1][1]
                open_calls.append((name, ts + dur))
            assert [name for name, _ in open_calls] == [
                name.replace("\udcff", "\ufffd") for name in stacks[tid, ts]]
        assert not calls


def test_events_that_are_not_clocks_last_their_usual_interval(sppipe):
    text = "".join(sample_text("game", 7, at * 500, ["main"], 77, "cycles") for at in (0, 1, 2, 90))
    text += sample_text("game", 7, 10**6, ["main", "a;b"], 5, "faults")
    assert spans(export(sppipe, text, "--event", "cycles")) == [("main", 0, 1500),
                                                                ("main", 45000, 500)]
    assert sppipe("export", "folded", "-", "-", input=text).stdout == "game;main 308\n"
    assert sppipe("export", "folded", "-", "-", "--event", "faults",
                  input=text).stdout == "game;main;a:b 5\n"
    assert "cycles, faults" in sppipe("export", "folded", "-", "-", "--event", "x", input=text,
                                      code=2).stderr


def test_slices_and_counters_of_another_capture(sppipe):
    marks = ["B|7|Frame", "S|7|Load|1", "C|7|Draws|12", "E|7", "F|7|Load|1", "B|7|Open"]
    text = "# tracer: nop\n" + "".join(
        f"  game-7 [000] ...1 1.00000{at}: tracing_mark_write: {mark}\n"
        for at, mark in enumerate(marks))
    text += "  game-7 [000] ...1 1.000009: cpu_frequency: state=300000 cpu_id=2\n"
    events = [event for event in export(sppipe, text) if event["ph"] != "M"]
    assert [(event["ph"], event["name"], event["ts"] - 10**6, event.get("dur"), event.get("args"))
            for event in events] == [
        ("X", "Frame", 0, 3, None), ("B", "Open", 5, None, None), ("b", "Load", 1, None, None),
        ("e", "Load", 4, None, None), ("C", "Draws", 2, None, {"value": 12}),
        ("C", "cpu_freq cpu2 (kHz)", 9, None, {"value": 300000})]
    assert "no stack samples" in sppipe("export", "folded", "-", "-", input=text, code=3).stderr
