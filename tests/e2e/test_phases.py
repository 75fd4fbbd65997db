"""A phase gives what the same trim gives, and reports and comparisons show it."""
import json
from random import Random

from pytest import approx, mark

from harness import Run
from synth import perfetto, tracecat, xctrace
from synth.game import Session
from synth.kernel import MS, Kernel, Task, at
from synth.launches import Launches
from synth.phased import PHASES, phased_trace
from synth.text_samples import SAMPLES

NO_REPORTS = ("--set", "outputs=[]")
UNTIMED = {"benchmark", "cpuinfo", "time_in_state", "heap", "ir", "own_metrics", "queries"}
# Of two modules that give one metric only the first counts, so these run without the first.
SECOND_GIVERS = {"cpu_load2", "cpu_freq2", "cpu_freq_stat2", "gpu_freq_stat", "ddr_freq_stat",
                 "ios_app_load", "cpu_load_summary"}
THIRD_GIVERS = {"ios_cpu_load"}


def with_phases(phases):
    return "--set", f"phases={json.dumps(phases)}"


def facts(metrics):
    return {(m["name"], m["scope"]): (m["value"], m["unit"], m["coverage"]) for m in metrics}


def phase_of(run, name):
    (phase,) = [phase for phase in run["phases"] if phase["name"] == name]
    return phase


def calls_and_limits(random):
    """Binder calls, and a frequency limit that comes and goes."""
    client, server = Task("game", 100, 100), Task("server", 200, 200)
    kernel = Kernel()
    for call in range(40):
        start_ns = at(call / 10)
        end_ns = start_ns + random.randint(5, 80) * MS
        kernel.switch(start_ns, 0, client)
        kernel.log(start_ns, 0, "cpu_frequency", state=900000, cpu_id=0)
        kernel.log(start_ns, 0, "cpu_frequency_limits", min=300000, cpu_id=0,
                   max=random.choice((900000, 2000000)))
        for ts_ns, reply, task in ((start_ns + MS, 0, server), (end_ns, 1, client)):
            kernel.log(ts_ns, 0, "binder_transaction", transaction=2 * call + reply + 1,
                       dest_node=1, dest_proc=task.pid, dest_thread=task.tid * reply, reply=reply,
                       code=1, flags=0)
            kernel.switch(ts_ns + 1000, 0, task)
            kernel.log(ts_ns + 2000, 0, "binder_transaction_received",
                       transaction=2 * call + reply + 1)
        kernel.switch(end_ns + MS, 0, None)
    return perfetto.write(kernel.events)


def instruments(random):
    """What each module of Instruments' data reads."""
    game, idle = ("Main Thread", 700, "Game", 500), ("Idle", 1, "kernel", 0)
    starts = range(0, 4000 * MS, 100 * MS)
    rows = {
        "cpu-state": [row for ns in starts for row in (
            xctrace.core_row(ns, 100, 0, None, "Handling Interrupt"),
            xctrace.core_row(ns + 100, random.choice((167, 334)), 0, idle, priority=0),
            xctrace.core_row(ns + MS, random.randint(1, 90) * MS, 0, game))],
        "time-profile": [xctrace.sample_row(ns, game, [random.choice("abc"), "main"])
                         for ns in starts],
        "hitches": [[xctrace.cell("start-time", ns), xctrace.cell("duration", 20 * MS),
                     xctrace.process(game), None] for ns in starts],
        "core-animation-fps-estimate": [
            [xctrace.cell("start-time", ns), xctrace.cell("duration", 100 * MS),
             xctrace.cell("fps", random.randint(30, 60)), None] for ns in starts]}
    return {f"{name}.xml": xctrace.export(xctrace.table(name, table))
            for name, table in rows.items()}


def sampled_nodes(random):
    samples, busy = [], 0
    for step in range(40):
        ts_ns, busy = at(step / 10), busy + random.randint(0, 10)
        samples.append(tracecat.stat(ts_ns, {0: {"user": busy, "idle": 10 * step + 10 - busy}}))
        samples += [(node, ts_ns, {0: random.choice((300000, 900000))})
                    for node in ("cpu_freq", "dsu_freq")]
        samples += [(node, ts_ns, random.choice((300000, 900000)))
                    for node in ("gpu_freq", "ddr_freq")]
    return tracecat.write(samples, period_ms=100)


def synthetic_runs(random):
    session = Session("battle", "phases", 2)
    launches = Launches(14).launch(1).launch(3, "warm").launch(5, "hot").launch(7, "warm")
    return {"game": {"trace": perfetto.trace(session.packets()), "sysfs.data": session.sysfs()},
            "launches": {"trace": perfetto.write(launches.events())},
            "calls": {"trace": calls_and_limits(random)},
            "instruments": instruments(random), "nodes": {"samples": sampled_nodes(random)},
            **{name.replace("/", "_"): {"capture": SAMPLES[name].text} for name in (
                "surfaceflinger", "perf_stat/csv", "snapdragon_realtime", "unreal_timing_csv")}}


def random_trims(random, seconds, markers):
    def time(low, high):
        return f"{random.uniform(low, high) * seconds:.9f}s"

    return [{"from": time(0, .4), "to": time(.6, 1)},
            {"marker": random.choice(markers), "start": "1us"} if markers
            else {"start": time(0, .3), "end": time(0, .3)}]


def check_phases_equal_trims(sppipe, runs, random, **keys):
    """Each run is analysed with its phases, and again under each as a trim. Returns the modules
    that gave values in phases."""
    for name, files in runs.items():
        for file, content in files.items():
            sppipe.write(f"runs/{name}/{file}", content)
    config = {"runs": "runs", "layout": "{scenario}", "outputs": [], **keys}

    def job(per_run):
        overrides = [{"where": {"scenario": name}, **given} for name, given in per_run.items()]
        path = sppipe.write("job.yaml", json.dumps({**config, "overrides": overrides}))
        done = sppipe.shell(f"sppipe run {path} --out {sppipe.out}")
        assert done.returncode in (0, 3), done.stderr  # 3: a trim can leave a run nothing
        return {entry["name"]: entry for entry in sppipe.summary()["runs"]}

    whole = job({})
    trims = {}
    for name, entry in whole.items():
        values = facts(entry["metrics"])
        markers = [f"{scope[:-1]}*" for metric, scope in values if metric == "timer.total"]
        assert ("trace.duration", "") in values, (name, entry["issues"])
        trims[name] = random_trims(random, values["trace.duration", ""][0], markers[:5])
    phased = job({name: {"phases": dict(enumerate(own))} for name, own in trims.items()})
    modules = {module for entry in phased.values()
               for (module,) in Run(sppipe.out, entry).sql("SELECT module FROM phase_metric")}
    for name, entry in phased.items():
        assert entry["metrics"] == whole[name]["metrics"]
        assert entry["issues"] == whole[name]["issues"]
    for place in range(2):
        trimmed = job({name: {"trim": own[place]} for name, own in trims.items()})
        for name, entry in phased.items():
            assert facts(entry["phases"][place]["metrics"]) == facts(trimmed[name]["metrics"]), \
                (name, trims[name][place])
    return modules


def test_a_phase_equals_its_trim_in_every_module(sppipe):
    listing = sppipe("modules").stdout.split("Modules:\n")[1].split("\n\n")[0]
    modules = [name for name, *_ in map(str.split, listing.splitlines())
               if name not in SECOND_GIVERS | THIRD_GIVERS]
    random = Random(18)
    seen = check_phases_equal_trims(sppipe, synthetic_runs(random), random,
                                    app="com.example.game", modules=modules)
    assert set(modules) - seen == UNTIMED | {"profiler"}  # its metrics are those of `counters`


@mark.parametrize("modules", [SECOND_GIVERS, THIRD_GIVERS])
def test_a_phase_equals_its_trim_in_the_modules_that_come_later(sppipe, modules):
    random = Random(19)
    runs = {"instruments": instruments(random), "nodes": {"samples": sampled_nodes(random)}}
    seen = check_phases_equal_trims(sppipe, runs, random, modules=[*sorted(modules), "events"])
    assert seen == modules | {"events"}


def test_occurrences_add_up_and_wildcards_match(sppipe):
    kernel = Kernel()
    kernel.switch(at(0), 0, Task("game", 100, 100))
    for second, text in ((1, "I|100|LoadA"), (2, "I|100|LoadEnd"), (3, "B|100|What?"), (4, "E|100"),
                         (4.5, "B|100|Whats"), (4.75, "E|100"), (5, "I|100|LoadB"),
                         (7, "I|100|LoadEnd"), (8, "B|100|a*b"), (8.5, "E|100"),
                         (9, "B|100|aXb"), (9.25, "E|100"), (9.5, "B|100|Hung")):
        kernel.marker(at(second), 0, text)
    kernel.switch(at(10), 0, None)
    run = sppipe.analyse(perfetto.write(kernel.events), *NO_REPORTS, "--set", "trim.start=5s",
                         *with_phases({
                             "loads": {"marker": "Load*", "until": "*End"},
                             "first seconds": {"marker": "L*d*", "until": "LoadEnd", "to": "1s"},
                             "question": {"marker": "*t?"}, "star": {"marker": "a*b"},
                             "past the end": {"from": "9s", "to": "1min"},
                             "too late": {"from": "11s"}, "hung": {"marker": "Hung"}}))
    assert [(phase["duration"], phase["occurrences"], bool(phase["metrics"]))
            for phase in run["phases"]] == [
        (3, 2, True), (2, 2, True), (1, 1, True), (.5, 1, True), (1, 1, True), (None, 0, False),
        (None, 0, False)]
    assert (run["status"], run.value("trace.duration")) == ("ok", 5)


def test_a_slice_that_began_many_slices_earlier_is_in_the_phase(sppipe):
    kernel = Kernel()
    kernel.switch(at(0), 0, Task("game", 100, 100))
    kernel.marker(at(0), 0, "B|100|Level")
    for ms in range(1, 4000):
        kernel.marker(at(0) + ms * MS, 0, "B|100|Tick")
        kernel.marker(at(0) + ms * MS + MS // 4, 0, "E|100")
    kernel.marker(at(4), 0, "E|100")
    kernel.switch(at(4), 0, None)
    run = sppipe.analyse(perfetto.write(kernel.events), *NO_REPORTS,
                         *with_phases({"late": {"from": "3.5s"}}))
    late = facts(phase_of(run, "late")["metrics"])
    assert [late[key][0] for key in (("timer.count", "Tick"), ("timer.total", "Level"),
                                     ("timer.self", "Level"))] == [500, 500, 375]


def test_what_has_no_times_is_in_no_phase(sppipe):
    for name in ("cpuinfo", "time_in_state", "heap_dump", "own_metrics", "ark_log", "meminfo",
                 "simpleperf_report", "unreal_timer_statistics"):
        sppipe.write(f"run/{name}.txt", SAMPLES[name].text)
    sppipe.write("run/trace.txt", phased_trace(1))
    plain = sppipe.run("run", *NO_REPORTS)
    run = sppipe.run("run", *NO_REPORTS, *with_phases({**PHASES, "late": {"from": "1s"}}))
    assert not run["cached"] and run["issues"] == plain["issues"]
    sources = "SELECT DISTINCT substr(fingerprint, 1, instr(fingerprint, ';')) FROM "
    assert len(run.sql(sources + "metric")) >= 8
    assert run.sql(sources + "phase_metric") == [("source=ftrace;",)]


def test_reports_have_the_table_and_the_shades(sppipe, browser):
    phases = {**PHASES, "<i>late": {"from": "4s"}, "menu": {"marker": "Menu"}}
    arguments = (sppipe.write("trace.txt", phased_trace(3)), *with_phases(phases),
                 "--set", "modules=[cpu_load, events]", "--set", "outputs=[html]")
    printed = sppipe("run", *arguments, "--out", sppipe.out).stdout
    assert ["battle", "3", "s", "40.00"] in map(str.split, printed.splitlines())
    run = sppipe.run(*arguments)
    assert run.sql('SELECT phase, duration, "cpu_load.avg all", note FROM phases') == [
        ("loading", 1, approx(20), ""), ("battle", 3, approx(40), ""),
        ("<i>late", 2, approx(30), ""), ("menu", None, None, "not in the capture (marker: Menu)"),
        ("(whole)", 6, approx(30), "")]
    assert run.sql("SELECT s.name, start, stop, depth FROM view_shade s JOIN view_chart c"
                   " ON c.id = chart WHERE c.name = 'cpu_load'") == [
        ("loading", .1, 1.1, 0), ("battle", 2, 5, 0), ("<i>late", 4, 6, 1)]
    browser.open((run.out / run["database"]).with_name("report.html"))
    labels = browser.all("[data-chart=cpu_load] .shades button")
    assert [label.get_attribute("textContent") for label in labels] == list(phases)[:3]
    browser.driver.execute_script("arguments[0].click()", labels[1])
    assert browser.all("[data-chart=cpu_load] .range")[0].get_attribute("textContent") == "2 to 5"


def test_a_phase_is_compared_from_captures_or_stored_runs(sppipe):
    sppipe.write("a.txt", phased_trace(3))
    sppipe.write("b.txt", phased_trace(6, work_ms=60, battle_ms=2000))
    sppipe.runs("a.txt", "b.txt", *NO_REPORTS, *with_phases({**PHASES, "menu": {"marker": "Menu"}}))
    stored = ("out/runs/a.txt", "out/runs/b.txt")
    for sides in (stored, ("a.txt", "b.txt", *with_phases(PHASES))):
        sppipe("compare", *sides, "--phase", "battle", "--out", "c", *NO_REPORTS)
        result = json.loads((sppipe.folder / "c/compare.json").read_text())
        changes = {(c["metric"], c["scope"]): (c["before"], c["after"]) for c in result["changes"]}
        assert (result["phase"], result["issues"]) == ("battle", [])
        assert changes["cpu_load.avg", "all"] == approx((40, 60))
        assert changes["trace.duration", ""] == (3, 2)
        threads = sppipe("query", "c/capture.db", "SELECT thread, before, after FROM threads",
                         "--format", "json").stdout
        assert json.loads(threads) == [
            {"thread": "game/game", "before": approx(40), "after": approx(60)}]
    for phase, why in (("menu", "is not in the capture"), ("boss", "analysed with no phase boss")):
        assert why in sppipe("compare", *stored, "--phase", phase, "--out", "c", code=3).stderr
