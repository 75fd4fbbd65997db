"""Trims, clusters, timers and charts."""
from PIL import Image
from pytest import approx

from harness import CASES
from synth import ftrace, perfetto
from synth.batch import run_each
from synth.kernel import Kernel, Task, at
from synth.samples import GAME


def marked(*sections):
    """A game that is busy from 0 to 6 s of 10, and marks each (name, start, end)."""
    kernel = Kernel()
    kernel.switch(at(0), 0, GAME)
    kernel.switch(at(0), 1, Task("ui", 101, 100))
    edges = [(start, f"B|100|{name}") for name, start, _ in sections]
    edges += [(end, "E|100") for _, _, end in sections if end is not None]
    for time, text in sorted(edges, key=lambda edge: edge[0]):
        kernel.marker(at(time), 1, text)
    kernel.switch(at(6), 0, None)
    kernel.switch(at(10), 0, GAME)
    return ftrace.write(kernel.events)


def test_trim_cuts_both_ends(sppipe):
    run = sppipe.analyse(marked(("Load", 1, 3)), "--set", "trim={start: 2s, end: 3s}")
    assert run.value("trace.duration") == 5
    assert run.value("cpu_load.avg", "cpu0") == 80
    assert run.value("event.count", "sched_switch") == 1
    assert run.value("timer.total", "Load") == 1000


def test_trim_keeps_the_time_inside_each_marker_and_never_guesses(sppipe):
    runs = run_each(
        sppipe,
        {
            "twice": marked(("Play", 1, 2), ("Play", 5, 8)),
            "absent": marked(("Menu", 1, 2)),
            "unfinished": marked(("Play", 1, None)),
        },
        "--set",
        "trim.marker=Play",
        code=3,
    )
    assert runs["twice"].value("trace.duration") == 4
    assert runs["twice"].value("cpu_load.avg", "cpu0") == 50
    for name in ("absent", "unfinished"):
        assert runs[name]["status"] == "failed" and not runs[name]["metrics"]
        assert any("marker: Play" in message for message in runs[name].issues("empty"))


def test_trim_runs_from_one_marker_until_another(sppipe):
    run = sppipe.analyse(
        marked(("Go", 4, 4.5), ("Stop", 8, 9)), "--set", "trim={marker: Go, until: Stop}"
    )
    assert run.value("cpu_load.avg", "cpu0") == 50


def test_recursion_counts_once_and_unfinished_slices_not_at_all(sppipe):
    run = sppipe.analyse(
        marked(("Outer", 1, 9), ("Walk", 2, 6), ("Walk", 3, 4), ("Open", 9.5, None))
    )
    assert run.values("timer.count") == {"Outer": 1, "Walk": 2}
    assert run.values("timer.total") == {"Outer": 8000, "Walk": 4000}
    assert run.values("timer.self") == {"Outer": 4000, "Walk": 4000}


def test_clusters_follow_the_frequency_domains(sppipe):
    kernel = Kernel()
    kernel.switch(at(0), 0, GAME)
    for second in range(5):
        for cpu in range(5):
            step = second % 2 if cpu < 2 else second // 2 if cpu < 4 else 3
            kernel.frequency(at(second) + 1000 * cpu, cpu, 500000 * (1 + step), logged_by=0)
    run = sppipe.analyse(ftrace.write(kernel.events))
    assert set(run.values("cpu_freq.avg")) == {f"cpu{n}" for n in range(5)} | {"cpu0-1", "cpu2-3"}
    assert run.value("cpu_load.avg", "cpu0-1") == 50
    assert run.value("cpu_freq.residency", "cpu2-3@1000000") == approx(50, abs=0.01)
    assert run.value("cpu_cycles.total", "game") == approx(3000, abs=0.01)


def test_the_app_is_kept_beyond_the_top_twenty(sppipe):
    kernel = Kernel()
    for number in range(30):
        kernel.switch(at(number), 0, Task(f"p{number}", 200 + number, 200 + number))
    kernel.run(at(30), at(30.001), 0, Task("example.mygame2", 100, 100))
    run = sppipe.analyse(ftrace.write(kernel.events), "--set", "app=com.example.mygame2")
    assert len(run.values("app_load.time")) == 21
    assert run.value("app_load.time", "com.example.mygame2") == approx(1)
    assert run.sql("SELECT count(*) FROM app_load") == [(31,)]


def test_counts_say_how_much_of_the_time_they_cover(sppipe):
    lost = Kernel()
    lost.switch(at(0), 0, GAME)
    lost.marker(at(1), 0, "B|100|Draw")
    lost.marker(at(2), 0, "E|100")
    lost.lose_events(at(5), 0)
    lost.run(at(8), at(10), 0, GAME)
    late = Kernel()
    for second in range(10):
        late.run(at(second), at(second + 0.5), 0, GAME)
    late.log(at(9), 1, ftrace.BUFFER_STARTED)
    late.run(at(9), at(10), 1, Task("ui", 101, 100))
    runs = run_each(sppipe, {"lost": ftrace.write(lost.events), "late": ftrace.write(late.events)})
    for key in (("cpu_load.avg", "all"), ("timer.total", "Draw"), ("event.count", "sched_switch")):
        assert runs["lost"].metrics[key]["coverage"] == approx(0.4)
    assert runs["late"].value("trace.duration") == 1
    assert runs["late"].sql("SELECT count, rate FROM events") == [(22, approx(2.2))]


def test_self_time_leaves_out_a_child_that_another_capture_names(sppipe):
    sppipe.write("run/a.txt", marked(("Inner", 1, 2)))
    sppipe.write("run/b.csv", "ThreadId,Name,Start,End,Duration,Depth,Metadata\n"
                              "1,Outer,0,5,5,0,\n1,Inner,1,3,2,1,\n")
    run = sppipe.run("run")
    assert run.values("timer.self") == {"Inner": 1000, "Outer": 3000}


def test_a_counter_that_the_core_lacks_gives_no_ratio(sppipe):
    def stat(cycles):
        return (f"1000.00,msec,task-clock,1000000000,100.00,,\n{cycles},,cycles,1000,100.00,,\n"
                f"{cycles},,instructions,1000,100.00,,\n0,,stalled-cycles-backend,1000,100.00,,\n")

    runs = run_each(sppipe, {"none": stat(0), "some": stat(2 * 10**9)})
    names = ("pmu.ghz", "pmu.mips", "pmu.stalled")
    assert [runs["none"].values(name) for name in names] == [{}, {}, {}]
    assert [runs["some"].values(name) for name in names] == [{"": 2}, {"": 2000}, {}]


def test_polls_are_told_from_events_and_charted_over_the_whole_trace(sppipe):
    kernel = Kernel()
    kernel.run(at(0), at(10), 0, GAME)
    polls = [perfetto.sys_stats(at(second), thermal={"skin": 40}) for second in (2, 3, 12)]
    run = sppipe.analyse(perfetto.write(kernel.events, extra=polls),
                         "--set", "charts=['cpu_load,thermal_zone']")
    assert run.sql("SELECT count() FROM metric WHERE fingerprint LIKE '%;from=polls'") == [(3,)]
    assert run.sql("SELECT min, max FROM view_axis JOIN view_chart ON id = chart"
                   " WHERE label = 'Time' AND name LIKE '%thermal_zone'") == [(0, 12)] * 2


def test_requested_charts_are_drawn_or_explained(sppipe):
    run = sppipe.run(
        CASES / "tracecat_run",
        "--set",
        "modules=[cpu_load, timers]",
        "--set",
        "charts=['cpu_load(0-1),gpu_freq', 'thermal_zone(77)']",
    )
    (overlay,) = [path for path in run["charts"] if "gpu_freq" in path]
    assert Image.open(sppipe.out / overlay).size[0] == 1400
    assert run.sql(
        "SELECT view_series.name, axis FROM view_series JOIN view_chart ON id = chart"
        " WHERE module IS NULL"
    ) == [("Load: cpu0-1", 0), ("GPU frequency: gpu", 1)]
    assert [message.split()[0] for message in run.issues("empty")] == ["timers", "no"]
    assert run["status"] == "degraded"
