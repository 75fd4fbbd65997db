"""Late frames: overrun, CPU time, jank types, and the explanation of the worst and of them all."""
import zipfile

from pytest import approx

from synth import ftrace, perfetto
from synth.batch import run_each
from synth.kernel import MS, Kernel, Task, at

APP = "com.example.game"
MAIN, RENDER = Task(APP[-15:], 100, 100, APP), Task("RenderThread", 101, 100)
LOADER = Task("<i>Loader", 102, 100)
COMPOSITOR = Task("surfaceflinger", 300, 300, "/system/bin/surfaceflinger")
CPUS = {MAIN: 0, RENDER: 1, LOADER: 2, COMPOSITOR: 3}
QUICK = ("--set", "outputs=[]", "--app", APP)
BY_APP, BY_SURFACEFLINGER, BY_DISPLAY = 64, 16, 8
PERIOD = 25  # 40 Hz, in ms
WORST = "SELECT frame_time, why FROM frames_late"
PATH = "SELECT thread, state, length, detail FROM frames_late_path"


def ms(time):
    return at(0) + round(time * MS)


class Scene:
    def __init__(self, slices=True, wakeups=True):
        self.kernel, self.packets = Kernel(), []
        self.slices, self.wakeups = slices, wakeups
        for task in CPUS:
            self.work(task, -2, -1)

    def work(self, task, start, end, *names, wakes=None):
        """The task runs in nested slices. A timer wakes it, unless another task just did."""
        kernel, cpu = self.kernel, CPUS[task]
        self.wake(task, start, cpu)
        kernel.switch(ms(start), cpu, task)
        for name in names if self.slices else ():
            kernel.marker(ms(start), cpu, f"B|{task.pid}|{name}")
        for _ in names if self.slices else ():
            kernel.marker(ms(end), cpu, f"E|{task.pid}")
        if wakes:
            self.wake(wakes, end - 1e-6, cpu)
        kernel.switch(ms(end), cpu, None)

    def wake(self, task, time, cpu):
        if self.wakeups:
            self.kernel.log(ms(time), cpu, "sched_waking", comm=task.comm, pid=task.tid, prio=120,
                            target_cpu=CPUS[task])

    def frame(self, start, ui=2, draw=3, gpu=0, show=5, jank=1, resynced=False):
        """A frame of the timeline, whose steps take that many ms."""
        token = 1000 + start
        drawn, ready = start + ui + draw, start + ui + draw + gpu
        names = [f"Choreographer#doFrame {token - resynced}",
                 f"Choreographer#doFrame - resynced to {token} in 1.5ms" if resynced else "layout"]
        self.work(MAIN, start, start + ui, *names, wakes=RENDER)
        self.work(RENDER, start + ui, drawn, f"DrawFrames {token}", "eglSwapBuffers")
        self.work(COMPOSITOR, ready, ready + show, "composite")
        expected, due, actual, end = perfetto.surface_frame(
            token, 100, f"{APP}/Main", ms(start), ms(ready), jank, 10 * MS)
        shown = [{**actual, perfetto.TIMESTAMP: ms(ready), 76: {2: {1: 9 * token, 2: token}}},
                 {**end, perfetto.TIMESTAMP: ms(ready + show), 76: {5: {1: 9 * token}}}]
        self.packets += [expected, due, actual, end, *shown]

    def perfetto(self):
        for task in CPUS:
            self.work(task, 2000, 2001)
        return perfetto.write(self.kernel.events, extra=self.packets)


def window(scene=None, **late):
    """Eight frames on time, then that one."""
    scene = scene or Scene()
    for i in range(8):
        scene.frame(i * PERIOD)
    scene.frame(8 * PERIOD, **late)
    return scene.perfetto()


def game(hitches=(10, 20)):
    """It only swaps buffers, and in some frames waits 60 ms for its loader."""
    scene, now = Scene(), 0
    for i in range(30):
        if i in hitches:
            scene.work(LOADER, now, now + 60, "Unzip", wakes=RENDER)
        now += 60 if i in hitches else 20
        scene.work(RENDER, now, now + 4, "Scene")
        scene.work(RENDER, now + 4, now + 5, "eglSwapBuffers")
        now += 5
    return scene


def test_who_made_a_frame_late(sppipe):
    slow_ui = dict(ui=40, jank=BY_APP)
    runs = run_each(sppipe, {
        "ui": window(**slow_ui),
        "resynced": window(**slow_ui, resynced=True),
        "no_slices": window(Scene(slices=False), **slow_ui),
        "no_wakeups": window(Scene(wakeups=False), **slow_ui),
        "draw": window(draw=50, jank=BY_APP),
        "gpu": window(gpu=50, jank=BY_APP),
        "compositor": window(show=80, jank=BY_SURFACEFLINGER),
        "display": window(show=80, jank=BY_DISPLAY),
        "both": window(ui=8, show=90, jank=BY_APP | BY_SURFACEFLINGER),
        "stuffed": window(show=40, jank=128)}, *QUICK)
    late = "The app was 33.0 ms past its deadline"
    composed = ("after it was ready: of {0} ms, surfaceflinger/surfaceflinger ran for {0} ms in "
                "composite.")
    assert {name: run.sql(WORST) for name, run in runs.items()
            if name not in ("stuffed", "resynced")} == {
        "ui": [(63, f"{late}: of 43.0 ms, the main thread ran for 40.0 ms in layout.")],
        "no_slices": [(63, f"{late}: of 43.0 ms, the main thread ran for 40.0 ms.")],
        "no_wakeups": [(63, f"{late}.")],
        "draw": [(72, "The app was 42.0 ms past its deadline: of 52.0 ms, RenderThread ran for "
                      "50.0 ms in eglSwapBuffers.")],
        "gpu": [(75, "The app was 45.0 ms past its deadline: the GPU or the buffer queue held it "
                     "for 50.0 ms after it was drawn.")],
        "compositor": [(100, "The app was on time, but SurfaceFlinger was late and showed the "
                             "frame 80.0 ms " + composed.format("80.0"))],
        "display": [(100, "The app was on time, but the display was late and showed the frame "
                          "80.0 ms " + composed.format("80.0"))],
        "both": [(116, "The app was 1.0 ms past its deadline, but SurfaceFlinger was late and "
                       "showed the frame 90.0 ms " + composed.format("90.0"))]}
    titles = "SELECT title FROM view_table WHERE name = 'frames_late'"
    assert runs["stuffed"].sql(titles) == []
    assert "sched_waking" in runs["no_wakeups"].sql(titles)[0][0]
    explained = sppipe("explain", runs["ui"].out / runs["ui"]["database"]).stdout
    assert runs["ui"].sql(WORST)[0][1] in explained
    assert runs["ui"].sql(PATH) == [
        (f"{APP}/{MAIN.comm}", "running", 40, "layout"),
        ("/system/bin/surfaceflinger/surfaceflinger", "running", 5, "composite"),
        (f"{APP}/RenderThread", "running", 3, "eglSwapBuffers")]

    for name in ("ui", "resynced", "no_wakeups"):
        assert [runs[name].value(f"frames.{metric}") for metric in (
            "overrun_p50", "overrun_max", "cpu_p50", "cpu_p99")] == [-5, 33, 5, 43], name
    assert runs["gpu"].value("frames.cpu_p99") == 5
    assert runs["no_slices"].values("frames.cpu_p50") == {}
    assert runs["both"].values("frames.missed_by") == dict(
        app=1, surfaceflinger=1, display=0, prediction=0, dropped=0, other=0)


def test_a_hang_is_late_though_its_frame_was_on_time(sppipe):
    scene = Scene()
    for start in (0, 25, 50, 75, 600):
        if start == 600:
            scene.work(MAIN, 85, 595, "ParseLevel")
        scene.frame(start)
    assert sppipe.analyse(scene.perfetto(), *QUICK).sql(WORST) == [
        (525, "The app asked for no frame for 515 ms: of 520 ms, the main thread ran for 512 ms in "
              "ParseLevel.")]


def test_each_jank_type_has_its_culprit(sppipe):
    scene = Scene()
    for i, jank in enumerate((1, 2, 32, 8, 4, 4 | 128, 1024, 256, 1 << 20, 4096, 512, 64)):
        scene.frame(i * PERIOD, jank=jank)
    run = sppipe.analyse(scene.perfetto(), *QUICK, "--set", "phases={early: {from: 0s, to: 0.1s}}")
    assert run.values("frames.missed_by") == dict(
        app=2, surfaceflinger=2, display=1, prediction=2, dropped=1, other=2)
    assert {metric["scope"]: metric["value"] for metric in run["phases"][0]["metrics"]
            if metric["name"] == "frames.missed_by" and metric["value"]} == dict(
        surfaceflinger=2, display=1)


def test_a_game_that_only_swaps_is_held_to_its_budget(sppipe):
    scene = game()
    text = ftrace.write(scene.kernel.events)
    runs = run_each(sppipe, {"perfetto": scene.perfetto(), "text": text}, *QUICK)
    for name, run in runs.items():
        assert run.sql(WORST) == 2 * [(65, "It took 65.0 ms against a budget of 25.0 ms: of 65.0 "
                                           "ms, <i>Loader ran for 60.0 ms in Unzip.")], name
        rows = run.sql("SELECT thread, state, late, on_time, extra, details, late_frames"
                       " FROM frames_late_sum")
        assert rows[0][0].endswith("/<i>Loader")
        assert rows[0][1:] == ("running", approx(60), 0, approx(60), "Unzip +60.0 ms", 2)
        assert [sum(row[column] for row in rows) for column in (2, 3)] == approx([65, 25])
        assert run.sql("SELECT s.name, length(points) / 16 FROM view_series s JOIN view_chart c"
                       " ON c.id = chart WHERE c.name = 'frames_time' AND style > 1") == [
            ("Budget: 25.0 ms (40 Hz)", 1), ("Over budget", 2)]
        assert run.values("frames.overrun_max") == {}


def test_the_budget_holds_when_swaps_are_uneven_or_mostly_slow(sppipe):
    def swaps(times):
        scene, now = Scene(), 0
        for time in times:
            now += time
            scene.work(RENDER, now - 1, now, "eglSwapBuffers")
        return scene.perfetto()

    runs = run_each(sppipe, {"uneven": swaps([11, 22.4] * 20),
                             "mostly_slow": swaps([16.7] * 15 + [33.3] * 25),
                             "frequent": swaps([16.7, 16.7, 50] * 12),
                             "thirty": swaps([33.3] * 30)}, *QUICK)
    notes = "SELECT note FROM view_chart WHERE name = 'frames_time'"
    assert {name: run.sql(notes)[0][0].split("; ")[1] for name, run in runs.items()} == {
        "uneven": "over budget: 0 of 40", "mostly_slow": "over budget: 25 of 40",
        "frequent": "over budget: 12 of 36", "thirty": "over budget: 0 of 30"}


def test_timelines_are_few_and_in_every_report(sppipe, browser):
    run = sppipe.analyse(game(hitches=range(3, 30, 4)).perfetto(), "--app", APP,
                         "--set", "modules=[frames]")
    assert len(run.sql(WORST)) == 5
    folder = (run.out / run["database"]).parent
    assert sorted(path.stem for path in folder.glob("charts/frames_late*")) == [
        "frames_late", "frames_late_1", "frames_late_2", "frames_late_3"]
    with zipfile.ZipFile(folder / "report.xlsx") as book:
        assert sum(b"The 65.0 ms frame at" in book.read(name) for name in book.namelist()
                   if name.startswith("xl/charts/")) == 3
    browser.open(folder / "report.html")
    plot = browser.plot("[data-chart=frames_late_1]")
    browser.mouse(plot, down=-plot.size["height"] // 4).perform()
    assert f"<i>Loader · {APP}: Running Unzip (on the path)" in browser.tip()


def test_public_traces(sppipe, captures):
    """The times of running and of waiting for a CPU were added up from the raw events."""
    run = sppipe.run(captures / "sched" / "pf_x86_android12_frametimeline_jank.pftrace",
                     "--set", "outputs=[]", "--set", "modules=[frames]")
    why = {round(time): text for time, text in run.sql(WORST) if time}
    assert "1464 ms past its deadline" in why[1085]
    assert "the main thread waited for a CPU for 547 ms" in why[1085]
    assert "of 281 ms, RenderThread waited for a CPU for 264 ms" in why[291]
    assert "SurfaceFlinger was late" in why[302]
    assert "waited 290 ms for …composer@2.3-service/HwBinder:363_2," in why[302]
    assert run.value("frames.overrun_max", "NavigationBar0") == approx(368.473394)
