"""Launches: which there are, their type, times, stages and path."""
import json

from pytest import approx

from synth import ftrace, perfetto
from synth.batch import run_each
from synth.launches import MAIN, PACKAGE, Launches
from synth.nights import Nights

QUICK = ("--set", "outputs=[]", "--set", "modules=[startup]")


def traces(**launches):
    return {name: perfetto.write(each.events()) for name, each in launches.items()}


def listed(run, columns="type, time, ttid"):
    return run.sql(f"SELECT {columns} FROM startup")


def test_every_version_and_type_in_each_format(sppipe):
    captures = {}
    for android in (9, 10, 12, 13, 16):
        events = Launches(android).launch(1).launch(2, "warm", 30).launch(3, "hot", 70).events()
        captures[f"{android}.txt"] = ftrace.write(events)
        captures[f"{android}.pftrace"] = perfetto.write(events)
    for name, run in run_each(sppipe, captures, *QUICK, "--app", PACKAGE).items():
        # Android 9 traces no intent, and a hot start only in the app.
        expected = ([("cold", 90, 88), ("warm", 100, 98), ("hot", 88, 88)] if name[0] == "9" else
                    [("cold", 100, 98), ("warm", 110, 108), ("hot", 150, 148)])
        assert listed(run) == expected, name
        assert run.value("startup.count", PACKAGE) == 3
        assert run.value("startup.time", PACKAGE) == sorted(row[1] for row in expected)[1]


def test_stages_and_states_add_up_and_the_sentence_names_the_sleep(sppipe):
    run = sppipe.analyse(traces(one=Launches(14).launch(1, sleep_ms=300))["one"], *QUICK)
    assert {scope.split("/")[1]: ms for scope, ms in run.values("startup.stage").items()} == {
        "system": 12, "process_start": 8, "bind_application": 20, "activity_start": 15,
        "activity_resume": 305, "first_frame": 8, "other": 12}
    assert [run.value(f"startup.{state}", PACKAGE) for state in
            ("time", "running", "runnable", "io", "blocked", "sleeping")] == [380, 79, 1, 0, 0, 300]
    assert listed(run, "why") == [("Of 380 ms, the main thread slept for 300 ms in sleep.",)]
    (subject,) = json.loads(sppipe("explain", "capture", "--format", "json").stdout)
    assert (subject["subject"], subject["ms"]) == (f"launch 1 of {PACKAGE}, cold", 380)


def test_a_cold_start_is_the_system_s_until_the_main_thread_is_made(sppipe):
    runs = run_each(sppipe, traces(woken=Launches(13, "woken").launch(1),
                                   unwoken=Launches(13, "no wake-up").launch(1)), *QUICK)
    for name, system_ms in (("woken", 15), ("unwoken", 16)):
        path = runs[name].sql("SELECT what, time FROM startup_path")
        assert sum(ms for what, ms in path if what.startswith("system_server")) >= system_ms - 3
        assert [what for what, _ in path if "no record" in what] == []
        assert sum(ms for _, ms in path) == approx(100)
        assert runs[name].value("startup.running", PACKAGE) == 63
        assert runs[name].sql("SELECT DISTINCT awaited, reason FROM explanation_path "
                              "WHERE thread LIKE 'system_server%'") == [
            ("system_server/system_server", "process start")]


def test_full_display(sppipe):
    runs = run_each(sppipe, traces(
        drawn=Launches(13).launch(1).fully_drawn(500, frame_ms=510),
        no_frame=Launches(13).launch(1).fully_drawn(500, frame_ms=4000),
        early=Launches(13).launch(1).fully_drawn(56),
        only_second=Launches(13).launch(1).launch(3).fully_drawn(200, frame_ms=202)), *QUICK)
    assert {name: listed(run, "ttfd") for name, run in runs.items()} == {
        "drawn": [(518,)], "no_frame": [(500,)], "early": [(98,)], "only_second": [(None,), (210,)]}


def test_what_is_no_finished_launch(sppipe):
    own = Launches(9)
    own.mark(MAIN, 10, "S", "launching: rocket", 0)
    own.mark(MAIN, 20, "F", "launching: rocket", 0)
    runs = run_each(sppipe, traces(
        failed_10=Launches(10).launch(1, outcome="failed"),
        failed_13=Launches(13).launch(1, outcome="canceled"),
        same_process=Launches(14).launch(1, outcome="completed-same-process"),
        unfinished=Launches(13).launch(1, outcome=None), own=own), "--set", "outputs=[]")
    assert [name for name, run in runs.items() if run.values("startup.time")] == []
    assert runs["unfinished"].values("startup.count") == {PACKAGE: 0}
    assert "not finished" in listed(runs["unfinished"], "why")[0][0]


def test_a_phase_has_the_launches_that_end_in_it(sppipe):
    content = traces(two=Launches(13).launch(1).launch(5, sleep_ms=120))["two"]
    run = sppipe.analyse(content, *QUICK, "--set", "phases={late: {from: 5.1s, to: 9s}}")
    assert run.value("startup.time", PACKAGE) == 150
    late = {metric["name"]: metric["value"] for metric in run["phases"][0]["metrics"]}
    assert (late["startup.count"], late["startup.time"]) == (1, 200)


def test_without_wake_ups_it_says_what_to_record(sppipe):
    events = [event for event in Launches(13).launch(1).events() if event.name != "sched_waking"]
    run = sppipe.analyse(perfetto.write(events), *QUICK)
    assert run.value("startup.time", PACKAGE) == 100
    assert run.values("startup.sleeping") == {}
    assert "sched_waking" in listed(run, "why")[0][0]


def test_auto_watches_it_and_names_the_wait(sppipe):
    nights = Nights(sppipe, outputs=[], modules=["startup"], regression={"watch": "auto"})

    def record(night, **how):
        events = Launches(14).launch(night, **how).events()
        sppipe.write(f"runs/start/b{night}/trace", perfetto.write(events))

    def check(night, code, **how):
        record(night, **how)
        return next(each for each in nights.judge(code=code) if each["metric"] == "startup.time")

    for night in range(1, 7):
        record(night, sleep_ms=20 + night % 3)
    slow = check(7, 1, sleep_ms=120)
    assert [(cause["metric"], cause["scope"]) for cause in slow["causes"][:2]] == [
        ("startup.wait", f"{PACKAGE} for a timer or interrupt in sleep"),
        ("startup.stage", f"{PACKAGE}/activity_resume")]
    assert check(8, 0, kind="warm", sleep_ms=120)["verdict"] == "no_baseline"


def test_the_pixel_6a_slept_for_100_ms(sppipe, captures):
    run = sppipe.run(captures / "sched/pf_pixel6a_android13_startup.perfetto-trace", *QUICK)
    ((kind, time_ms, why),) = listed(run, "type, time, why")
    assert (kind, time_ms) == ("warm", approx(156.5, abs=.1))
    assert "the main thread slept for 100 ms in sleep" in why
    told = sppipe("explain", run.out / run["database"]).stdout
    assert why in told and "  sleeping  the main thread  in sleep\n" in told
    assert not any(word in told for word in ("/bin/", "behind idle", "/enchmark.target"))
