"""Frames from traces: buffer swaps, the frame timeline, and the rules that all sources share."""
import struct
from itertools import accumulate

from pytest import approx

from synth import dumpsys, ftrace, perfetto, protobuf
from synth.batch import run_each
from synth.kernel import MS, US, Kernel, Task, at

APP = "com.example.game"
MAIN = Task(APP[-15:], 100, 100, APP)
RENDER, WORKER = Task("Render", 101, 100), Task("Worker", 102, 100)
OTHER = Task("launcher", 200, 200, "launcher")
WINDOW = f"{APP}/{APP}.Main"


def presents(times_ms, start=0.01):
    return list(accumulate((round(ms * MS) for ms in times_ms), initial=at(start)))


def recording(seconds):
    kernel = Kernel()
    for task, start in ((MAIN, 0), (OTHER, seconds - 0.001)):
        kernel.run(at(start), at(start + 0.001), 0, task)
    return kernel


def sections(kernel, ends_ns, *names, task=RENDER, cpu=1):
    """Nested sections, of which the outermost ends at each time."""
    marks = [*(f"B|{task.pid}|{name}" for name in names), *[f"E|{task.pid}"] * len(names)]
    for end_ns in ends_ns:
        kernel.switch(end_ns - 100 * US, cpu, task)
        for i, mark in enumerate(marks, 1):
            kernel.marker(end_ns - (len(marks) - i) * US, cpu, mark)
        kernel.switch(end_ns + US, cpu, None)
    return kernel


def timeline(ends_ns, layer=WINDOW, pid=100, janks=()):
    return [packet for i, end_ns in enumerate(ends_ns) for packet in perfetto.surface_frame(
        1000 * pid + i, pid, f"TX - {layer}#7", end_ns - 5 * MS, end_ns, dict(janks).get(i, 1))]


def figures(run, *names):
    return [run.value(f"frames.{name}") for name in names]


def coverage(run):
    return run.metrics["frames.fps", ""]["coverage"]


def test_the_rules(sppipe):
    calm = [10] * 3
    times_ms = [200, *calm, 84, *calm, 90, 300, *calm, 126, 60, 60, 60, 120]
    run = sppipe.analyse(dumpsys.latency(presents(times_ms)))
    assert figures(run, "count", "jank", "big_jank") == [19, 2, 1]
    assert figures(run, "p50", "p90", "max") == [10, 200, 300]
    total_s = sum(times_ms) / 1000
    assert figures(run, "fps", "low1", "stutter", "jank_per_10min") == approx(
        [18 / total_s, 1000 / 300, 21.6 / total_s, 1200 / total_s])
    assert run.value("frames.missed") is None


def test_each_swap_counts_once(sppipe):
    ends = presents([20] * 99)
    kernels = {
        "gl": sections(recording(2), ends, "eglSwapBuffersWithDamageKHR", "queueBuffer"),
        "layered": sections(recording(2), ends, "eglSwapBuffers", "vkQueuePresentKHR"),
        "vulkan": sections(recording(2), ends, "vkQueuePresentKHR", "QueuePresentKHR"),
        "queue": sections(recording(2), ends, "queueBuffer", "queueBuffer"),
        "driver": sections(sections(recording(2), ends, "eglSwapBuffers"), ends, "queueBuffer",
                           task=WORKER, cpu=2),
        "pool": sections(sections(recording(2), ends[::2], "QueuePresentKHR"), ends[1::2],
                         "QueuePresentKHR", task=WORKER, cpu=2)}
    for kernel in kernels.values():
        sections(kernel, presents([10] * 190), "Choreographer#doFrame", task=MAIN, cpu=3)
        sections(kernel, presents([10] * 190), "queueBuffer", task=Task("Binder:9_1", 10, 9), cpu=4)
    runs = run_each(sppipe, {name: ftrace.write(kernel.events) for name, kernel in kernels.items()},
                    "--set", f"app={APP}")
    for name, run in runs.items():
        stream = f"{APP}/{'Vulkan' if name == 'pool' else 'Render'}"
        assert run.values("frames.count") == {"": 100, stream: 100}, name
        assert (run.value("frames.fps"), coverage(run)) == approx((50, 0.99))


def test_the_main_stream(sppipe):
    ends = presents([20] * 99)
    launcher = timeline(presents([10] * 190), "Home", 200)
    game = sections(recording(2), ends, "eglSwapBuffers").events
    window = sections(recording(2), ends, "DrawFrames 1", "eglSwapBuffers").events
    runs = run_each(sppipe, {
        "game": perfetto.write(game, extra=launcher + timeline(ends[:5])),
        "window": perfetto.write(window, extra=launcher + timeline(ends[:70])),
        "absent": perfetto.write(recording(2).events, extra=launcher),
    }, "--set", f"app={APP}", "--set", "modules=[frames]")
    assert runs["game"].values("frames.count") == {
        "": 100, f"{APP}/Render": 100, "Home": 191, WINDOW: 5}
    assert runs["window"].value("frames.count") == 70
    assert runs["absent"].values("frames.count") == {"Home": 191}
    assert "Home has the most" in runs["absent"].issues("empty")[0]


def test_coverage_tells_an_idle_screen_from_an_unseen_game(sppipe):
    bursts = presents([20] * 50) + presents([20] * 50, start=8)
    busy = recording(20)
    busy.run(at(1), at(19), 2, WORKER)
    runs = run_each(sppipe, {
        "idle": perfetto.write(recording(20).events, extra=timeline(bursts)),
        "idle_swaps": perfetto.write(
            sections(recording(20), bursts, "DrawFrame", "eglSwapBuffers").events),
        "busy": perfetto.write(busy.events, extra=timeline(bursts)),
        "sliver": perfetto.write(recording(20).events, extra=timeline(bursts[:11])),
        "stopped": perfetto.write(sections(recording(20), bursts[:51], "eglSwapBuffers").events)})
    assert {name: coverage(run) for name, run in runs.items()} == approx(
        {"idle": 1, "idle_swaps": 1, "busy": 0.1, "sliver": 0.01, "stopped": 0.05})
    assert {run.value("frames.max") for run in runs.values()} == {20}


def test_timeline_presents_are_the_ends_of_display_frames(sppipe):
    packets = timeline(presents([19, 21] * 3), janks={1: 128, 2: 64, 3: 192})
    for i, end_ns in enumerate(presents([20] * 6, start=0.03)):
        packets += [{perfetto.TIMESTAMP: end_ns - MS, 76: {2: {1: i + 1, 2: 100_000 + i}}},
                    {perfetto.TIMESTAMP: end_ns, 76: {5: {1: i + 1}}}]
    run = sppipe.analyse(perfetto.trace(packets), "--set", f"app={APP}")
    assert figures(run, "count", "max", "missed") == [7, 20, 2]


def test_lost_events_and_the_trim_make_no_long_frame(sppipe):
    kernel = sections(recording(4), presents([20] * 20 + [300] + [20] * 60), "eglSwapBuffers")
    kernel.lose_events(at(2.5), 1)
    sections(kernel, presents([20] * 50, start=2.51), "eglSwapBuffers")
    run = sppipe.analyse(ftrace.write(kernel.events), "--set", "trim.start=500ms")
    assert figures(run, "count", "max", "jank") == [112, 20, 0]


def test_the_pauses_between_lives_of_a_stream_are_no_frames(sppipe):
    kernel = recording(6)
    lives = [Task("Render", tid, 100) for tid in (101, 102, 103)]
    for task, start in zip(lives, (4, 0.1, 2)):
        kernel.run(at(0.002) + task.tid * US, at(0.002) + task.tid * US + 500, 1, task)
        sections(kernel, presents([20] * 10, start), "eglSwapBuffers", task=task)
    assert figures(sppipe.analyse(ftrace.write(kernel.events)), "count", "max") == [33, 20]


def test_the_worst_frame_is_explained(sppipe):
    kernel = sections(recording(2), presents([20] * 40 + [150] + [20] * 50), "eglSwapBuffers")
    kernel.run(at(0.7), at(0.91), 2, WORKER)
    kernel.run(at(0.82), at(0.95), 3, OTHER)
    kernel.frequency(at(0), 2, 2_000_000)
    kernel.frequency(at(0.885), 2, 1_000_000)
    polls = [perfetto.sys_stats(at(second), thermal={"skin": 40, "soc": degrees})
             for second, degrees in ((0, 50), (0.8, 70), (1, 60))]
    run = sppipe.analyse(perfetto.write(kernel.events, extra=polls), "--set", "clusters.big=2",
                         "--set", "charts=['frames(*Render)']")
    assert run.sql("SELECT time, frame_time, jank, busiest_threads, big, temperature, hottest_zone"
                   " FROM frames_worst")[0] == (
        0.81, 150, "big jank", "Worker 100.0 ms, Render 0.1 ms", 1500, 70, "soc")
    assert run.sql("SELECT fps FROM frames_fps") == [(approx(43 / 0.99),), (approx(50),)]
    assert run.sql("SELECT name FROM view_chart WHERE overview_rank ORDER BY overview_rank")[0] == (
        "frames",)
    assert run.sql("SELECT count() FROM view_chart WHERE title = 'Frame rate'") == [(2,)]


def test_gpu_counters(sppipe):
    specs = [{1: 1, 2: "Read", 7: 7, 8: 22}, {1: 2, 2: "Busy", 7: 37}]
    packets = [{perfetto.TIMESTAMP: 0, 52: {1: {1: specs}}}]
    for second in range(3):
        busy = protobuf.encode({1: 2}) + b"\x19" + struct.pack("<d", second + 0.5)
        packets.append({perfetto.TIMESTAMP: at(second), 52: {2: [{1: 1, 2: 10 * second}, busy]}})
    run = sppipe.analyse(perfetto.trace(packets))
    assert run.sql("SELECT counter, avg, max, unit FROM counters") == [
        ("Busy", 1, 2.5, "%"), ("Read", 5, 20, "B/s")]


def test_public_frame_timeline(sppipe, captures):
    run = sppipe.run(captures / "sched" / "pf_pixel7pro_android13_frames_only.perfetto-trace")
    assert figures(run, "count", "missed") == [739, 16]
