"""Hangs, pauses, ids in names, values that hold, and what the reports say beside a number."""
import email.policy
import sqlite3
from contextlib import closing

import pytest
from pytest import approx

from synth import dumpsys, ftrace, perfetto
from synth.batch import run_each
from synth.kernel import MS, Kernel, Task, at

APP = "com.example.game"
MAIN = Task(APP[-15:], 100, 100, APP)
LOGIC, LOADER = Task("Logic", 101, 100), Task("Loader", 102, 100)
OTHER = Task("launcher", 200, 200, "launcher")
WINDOW = f"{APP}/{APP}.Main"
QUICK = ("--set", "outputs=[]")


def recording(seconds):
    kernel = Kernel()
    kernel.run(at(0), at(0.001), 0, MAIN)
    kernel.run(at(seconds - 0.001), at(seconds), 0, OTHER)
    return kernel


def ticks(kernel, count, start=0.01, name=lambda _: "Tick"):
    for i in range(count):
        begin_ns = at(start) + i * 20 * MS
        kernel.switch(begin_ns, 1, LOGIC)
        kernel.marker(begin_ns, 1, f"B|100|{name(i)}")
        kernel.marker(begin_ns + 10 * MS, 1, "E|100")
        kernel.switch(begin_ns + 10 * MS, 1, None)
    return kernel


def left_open(kernel, seconds, state="S"):
    kernel.switch(at(seconds), 1, LOGIC)
    kernel.marker(at(seconds), 1, "B|100|Tick")
    kernel.switch(at(seconds + 0.001), 1, None, prev_state=state)
    return kernel


def presents(count, start):
    return [at(start) + i * 20 * MS for i in range(count)]


def timeline(ends_ns, layer=WINDOW, pid=100, jank_type=1, first_token=1):
    return [packet for i, end_ns in enumerate(ends_ns) for packet in perfetto.surface_frame(
        first_token + i, pid, f"TX - {layer}#7", end_ns - 5 * MS, end_ns, jank_type)]


def game(gap_ms, busy=None, more=()):
    """Two runs of 40 frames, each drawn by Logic, with a gap in which `busy` runs."""
    resumed = 0.8 + gap_ms / 1000
    ends = presents(40, 0.02) + presents(40, resumed)
    kernel = recording(resumed + 0.8)
    for end_ns in ends:
        kernel.run(end_ns - 5 * MS, end_ns - MS, 1, LOGIC)
    if busy:
        kernel.run(at(0.801), at(resumed - 0.006), 2, busy)
    return perfetto.write(kernel.events) + perfetto.trace(timeline(ends) + list(more))


def verdict(sppipe, content, budget, code, *arguments):
    sppipe.analyse(content, "--set", f"app={APP}", "--set", f"budgets=[{{{budget}}}]", *arguments,
                   *QUICK, code=code)
    return [(check["verdict"], approx(check["value"])) for check in sppipe.summary()["checks"]]


def test_a_slice_that_hangs_fails_its_budget(sppipe):
    budget = "metric: timer.max, scope: Tick, max: 50"
    healthy = left_open(ticks(recording(2), 99), 1.995)
    assert verdict(sppipe, ftrace.write(healthy.events), budget, 0) == [("pass", 10)]
    hung = ftrace.write(left_open(ticks(recording(60), 99), 2).events)
    assert verdict(sppipe, hung, budget, 1) == [("fail", 58000)]
    assert verdict(sppipe, hung, budget, 1, "--set", "trim={start: 10s}") == [("fail", 50000)]
    assert f"timer.max Tick: a hang: {APP}/Logic was still in it" in sppipe(
        "run", "capture", "--set", f"app={APP}", "--out", "again", *QUICK).stdout


def test_other_open_slices_are_no_hangs(sppipe):
    lossy = left_open(ticks(recording(9), 30), 2)
    lossy.lose_events(at(3), 0)
    lossy.run(at(4), at(4.1), 0, OTHER)
    kernels = {"rare": left_open(ticks(recording(9), 19), 2),
               "brief": left_open(ticks(recording(2.9), 30), 2),
               "end_lost": ticks(left_open(ticks(recording(9), 30), 2), 5, start=3),
               "killed": left_open(ticks(recording(9), 30), 2, state="X"),
               "events_lost": lossy}
    runs = run_each(sppipe, {name: ftrace.write(k.events) for name, k in kernels.items()}, *QUICK)
    assert {name: run.value("timer.max", "Tick") for name, run in runs.items()} == approx(
        dict.fromkeys(kernels, 10))


def test_a_busy_game_that_presents_nothing_fails_its_budget(sppipe):
    budget = "metric: frames.max, max: 50"
    assert verdict(sppipe, game(400), budget, 0) == [("pass", 20)]
    assert verdict(sppipe, game(400, LOGIC), budget, 1) == [("fail", 400)]


def test_the_mail_says_whose_frames_failed(sppipe):
    sppipe.analyse(game(400, LOGIC), "--set", "budgets=[{metric: frames.max, max: 50}]", *QUICK,
                   "--set", "mail={to: [qa@example.com], from: ci@example.com}", "--no-mail",
                   code=1)
    (path,) = sppipe.out.glob("*.eml")
    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    assert f"budget of 50 ms (of {WINDOW})" in mail.get_body(["plain"]).get_content()


def test_pauses_and_hangs(sppipe):
    covering = timeline(presents(19, 0.82), "Dialog", first_token=500)
    late = perfetto.surface_frame(500, 100, WINDOW, at(0.875), at(0.88), 64)
    traces = {"pause": game(80), "skip": game(40), "short_hang": game(80, MAIN),
              "loading_aside": game(400, LOADER), "covered": game(400, MAIN, covering),
              "late": game(100, more=late)}
    runs = run_each(sppipe, traces, "--set", f"app={APP}", *QUICK)
    assert {name: run.value("frames.max") for name, run in runs.items()} == approx(
        {"pause": 20, "skip": 40, "short_hang": 80, "loading_aside": 20, "covered": 20, "late": 80})


def test_frames_keep_their_types_and_times(sppipe):
    types = [1, 128, 512, 2048, 8192, 16384, 32768, 64, 512 | 16, 4096]
    packets = [packet for i, jank_type in enumerate(types) for packet in timeline(
        [at(1) + i * 20 * MS], jank_type=jank_type, first_token=70 + i)]
    run = sppipe.analyse(perfetto.trace(packets), *QUICK)
    assert run.value("frames.missed") == 3
    assert run.sql("SELECT jank_types, vsync_id, expected_end - intended_ts, actual_end - actual_ts"
                   " FROM frame ORDER BY ts") == [
        (jank_type, 70 + i, 16_666_667, 5 * MS) for i, jank_type in enumerate(types)]


def test_ids_leave_timer_names(sppipe):
    names = ["Choreographer#doFrame 7", "Choreographer#doFrame 8", "DrawFrames -1", "Worker 2",
             "GPU completion fence 31 has signaled", "commit 9 vsyncIn 15.20ms", "commit log 3"]
    trace = ftrace.write(ticks(recording(1), len(names), name=names.__getitem__).events)
    assert sppipe.analyse(trace, *QUICK).values("timer.count") == {
        "Choreographer#doFrame": 2, "DrawFrames": 1, "Worker 2": 1, "commit": 1, "commit log 3": 1,
        "GPU completion fence has signaled": 1}
    for scope, checks in (("doFrame 7", 1), ("doFrame *", 2)):
        budget = f"metric: timer.total, scope: 'Choreographer#{scope}', max: 15"
        assert verdict(sppipe, trace, budget, 0) == [("pass", 10)] * checks


def test_frame_timers_escape_the_top_20(sppipe):
    kernel = ticks(recording(2), 60, name=lambda i: f"Job {i // 2}")
    ticks(kernel, 1, start=1.5, name=lambda _: "DrawFrames 5")
    counts = sppipe.analyse(ftrace.write(kernel.events), *QUICK).values("timer.count")
    assert (len(counts), counts["DrawFrames"]) == (21, 1)


@pytest.mark.parametrize("front", ["", "ab12cd3 ", "99ff001 ", "* "])
def test_a_layer_s_id_is_no_part_of_its_scope(sppipe, front):
    trace = perfetto.trace(timeline(presents(60, 1), f"ab12cd3 {WINDOW}"))
    budget = f"metric: frames.fps, scope: '{front}{WINDOW}', min: 45"
    assert verdict(sppipe, trace, budget, 0) == [("pass", 50)]


def test_an_unfinished_row_is_a_gap_until_a_dump_has_it_whole(sppipe):
    rows = [dumpsys.row(at(0) + i * 20 * MS) for i in range(9)]
    cut = rows[:4] + [dumpsys.row(at(0.08), FrameCompleted=0)]
    logs = {name: "".join(dumpsys.gfxinfo(dumpsys.framestats(part)) for part in parts)
            for name, parts in {"reset": (cut, rows[5:]), "finished": (cut, rows)}.items()}
    runs = run_each(sppipe, logs, *QUICK)
    assert {name: (run.value("frames.count"), run.value("frames.max"))
            for name, run in runs.items()} == {"reset": (8, 20), "finished": (9, 20)}


def clocked(*changes):
    kernel = recording(4)
    for seconds, khz in changes:
        kernel.log(at(seconds), 0, "gpu_frequency", state=khz, gpu_id=0)
    return ftrace.write(kernel.events)


def test_a_change_holds_to_the_end(sppipe):
    metric = sppipe.analyse(clocked((0, 800000), (1, 400000)), *QUICK).metrics["gpu_freq.avg", ""]
    assert (metric["value"], metric["coverage"]) == approx((500, 1))


def test_a_gpu_event_in_hz_is_read_as_such(sppipe):
    run = sppipe.analyse(clocked((0, 800_000_000), (1, 400_000_000)), *QUICK)
    assert run.value("gpu_freq.avg") == approx(500)


def test_a_correction_restarts_only_the_baselines_that_it_changes(sppipe):
    watched = "regression={watch: [frames.max]}"

    def night(build, content, code=0):
        sppipe.analyse(content, "--set", f"app={APP}", "--set", watched, "--set", "history=h.db",
                       "--label", "scenario=a", "--label", f"build={build}", *QUICK,
                       name=f"b{build}/trace", code=code)
        return {check["metric"]: check["verdict"] for check in sppipe.summary()["checks"]}

    for build in range(1, 7):
        night(build, game(20 + build / 1000))
    history = sppipe.folder / "h.db"
    recorded = history.read_bytes()
    assert night(7, game(400, LOGIC), 1)["frames.max"] == "fail"
    for content, expected in ((game(20), "pass"), (game(80), "no_baseline")):
        history.write_bytes(recorded)
        with closing(sqlite3.connect(history)) as database, database:
            # Metrics that are newer than the correction never had its mark, and would collide.
            database.execute("UPDATE shape SET fingerprint = fingerprint || ';newer'"
                             " WHERE fingerprint LIKE '%;frames=frame timeline'")
            database.execute("UPDATE shape SET fingerprint = replace(fingerprint, ?, '')"
                             " WHERE unit = 'ms'", [";rule=unaffected"])
        assert night(7, content) == {"frames.max": expected}


def test_headlines_say_whose_they_are_and_what_they_rest_on(sppipe):
    bar = timeline(presents(40, 0.1), "NavigationBar0", 300, first_token=100)
    trace = perfetto.write(recording(3).events) + perfetto.trace(bar + timeline(presents(2, 1)))
    sppipe.write("capture", trace)
    note = f"rests on 1 frame time; known for 1% of the time; of {WINDOW}"
    assert note in sppipe("run", "capture", "--out", "out", "--set", "outputs=[html]").stdout
    for page in ("index.html", "runs/capture/report.html"):
        assert note in (sppipe.out / page).read_text().replace("\\/", "/")
    run = sppipe.run("capture", *QUICK)
    assert run.sql("SELECT name, caveat FROM metric WHERE scope = 'all' AND name IN"
                   " ('cpu_load.avg', 'cpu_load.max')") == [
        ("cpu_load.avg", ""), ("cpu_load.max", "rests on 3 windows")]
    alone = sppipe.analyse(perfetto.trace(bar), *QUICK)
    assert alone.sql("SELECT owner FROM metric WHERE name = 'frames.fps' AND scope = ''") == [
        ("NavigationBar0",)]
