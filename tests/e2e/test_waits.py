"""Thread states, binder calls and `sppipe explain`, on scenes whose answers are known."""
import json
import re

from pytest import approx

from harness import CASES, ROOT
from synth import ftrace, perfetto
from synth.batch import run_each
from synth.kernel import CLONE_THREAD, MS, Kernel, Task, at

GAME = Task("game", 100, 100, "game")
LOADER = Task("loader", 101, 100)
SERVER = Task("server", 200, 200, "server")
QUICK = ("--set", "outputs=[]")
MONITOR = ("monitor contention with owner loader (41) at void a.b.Cache.put(a.b.Key, int)(C.java:2)"
           " waiters=0 blocking from void a.b.Cache.get()(C.java:9)")


def ms(time):
    return at(0) + round(time * MS)


def wake(kernel, time, cpu, task):
    kernel.log(ms(time), cpu, "sched_waking", comm=task.comm, pid=task.tid, prio=120, target_cpu=0)


def loading():
    """The game waits for its loader, which waits for the disk; then for its CPU."""
    kernel = Kernel()
    kernel.frequency(ms(0), 0, 400_000)
    kernel.frequency(ms(0), 1, 1_800_000)
    kernel.switch(ms(0), 0, GAME)
    kernel.switch(ms(1), 1, LOADER)
    kernel.marker(ms(10), 0, "B|100|LoadLevel")
    kernel.marker(ms(15), 1, "B|100|Read")
    kernel.switch(ms(20), 0, SERVER)
    kernel.switch(ms(30), 1, None, "D")
    wake(kernel, 80, 1, LOADER)
    kernel.log(ms(80), 1, "sched_blocked_reason", pid=101, iowait=1, caller="folio_wait_bit")
    kernel.switch(ms(82), 1, LOADER)
    wake(kernel, 90, 1, GAME)
    kernel.marker(ms(91), 1, "E|100")
    kernel.switch(ms(100), 0, GAME, "R")
    kernel.marker(ms(110), 0, "E|100")
    kernel.switch(ms(120), 0, None)
    return kernel.events


def explain(sppipe, *arguments):
    (subject,) = json.loads(sppipe("explain", *arguments, "--format", "json").stdout)
    return subject


def path_of(subject, *keys):
    return [tuple(share[key] for key in ("thread", "state", "ms", *keys))
            for share in subject["path"]]


def test_the_manuals_example_from_a_capture_and_from_its_database(sppipe):
    shown = re.search(r"(?s)```text\n(LoadLevel on.*?)```",
                      (ROOT / "docs" / "why-slow.md").read_text())[1]
    run = sppipe.analyse(ftrace.write(loading()), *QUICK)
    for path in ("capture", (run.out / run["database"]).parent):
        assert sppipe("explain", path, "--slice", "Load*").stdout == shown
    assert run.sql("SELECT thread, function, dur FROM thread_state_view WHERE state = 'io'") == \
        [("loader", "folio_wait_bit", 50 * MS)]
    subject = explain(sppipe, "capture", "--thread", "game", "--from", "1000.095s", "--to",
                      "1000.105s", "--set", "clusters={little: 0, big: 1}")
    assert path_of(subject, "detail", "cluster", "mhz") == [
        ("game/game", "running", 5, "LoadLevel", "little", 400),
        ("game/game", "runnable", 5, "server/server", "little", None)]


def test_metrics_in_each_format_and_phase(sppipe):
    events = [event._replace(fields={**event.fields, "caller": 1}) if "caller" in event.fields
              else event for event in loading()]
    runs = run_each(sppipe, {"text": ftrace.write(events), "plain": perfetto.write(events),
                             "compact": perfetto.write(events, compact=True)},
                    *QUICK, "--set", "phases={late: {from: 93ms, to: 105ms}}")
    for run in runs.values():
        assert run.values("thread_state.runnable") == \
            {"game/game": 10, "game/loader": 2, "server/server": 20}
        assert run.values("thread_state.io")["game/loader"] == 50
        assert run.values("thread_state.sleeping")["game/game"] == 70
        assert run.values("wakeup.count") == {"game/game": 1, "game/loader": 1, "server/server": 0}
        assert run.values("wakeup.max") == {"game/game": 10, "game/loader": 2}
        late = {(m["name"], m["scope"]): m["value"] for m in run["phases"][0]["metrics"]}
        assert late["thread_state.io", "game/loader"] == 0
        assert late["thread_state.runnable", "game/game"] == 7
        assert late["wakeup.count", "game/game"] == 0


def test_binder_and_a_contended_lock(sppipe):
    kernel = Kernel()

    def message(sent, cpu, received, number, reply=0, flags=0):
        kernel.log(ms(sent), cpu, "binder_transaction", transaction=number, dest_node=1,
                   dest_proc=1, dest_thread=0, reply=reply, flags=flags, code=1)
        return lambda: kernel.log(ms(received), 1 - cpu, "binder_transaction_received",
                                  transaction=number)

    kernel.switch(ms(0), 0, GAME)
    kernel.switch(ms(0), 1, SERVER)
    message(1, 0, 2, 1, flags=1)()
    message(3, 0, 4, 2)()
    kernel.switch(ms(4), 0, None)
    receive = message(10, 1, 12, 3, reply=1)
    wake(kernel, 10, 1, GAME)
    kernel.switch(ms(11), 0, GAME)
    receive()
    kernel.switch(ms(13), 1, LOADER)
    kernel.marker(ms(14), 0, f"B|100|{MONITOR}")
    kernel.marker(ms(14), 0, "B|100|Lock contention on a monitor lock (owner tid: 101)")
    kernel.switch(ms(15), 0, None)
    wake(kernel, 23, 1, GAME)
    kernel.switch(ms(23), 0, GAME)
    kernel.switch(ms(24), 0, None)
    run = sppipe.analyse(ftrace.write(kernel.events), *QUICK, "--app", "server")
    assert (run.values("binder.count"), run.values("binder.time"), run.values("binder.max")) == \
        ({"game": 1, "server": 0}, {"game": 9, "server": 0}, {"game": 9})
    assert run.sql("SELECT caller, server, calls FROM binder_by_server") == [("game", "server", 1)]
    for path in ("capture", run.out / run["database"]):
        assert path_of(explain(sppipe, path, "--thread", "100"), "reason")[:3] == [
            ("game/loader", "running", 8, "monitor contention with owner loader at Cache.put"),
            ("game/game", "running", 7, ""), ("server/server", "running", 6, "binder call")]


def test_interrupts_forks_ties_and_suspend(sppipe):
    kernel = Kernel()
    kernel.switch(ms(0), 0, GAME)
    kernel.switch(ms(0), 1, SERVER)
    kernel.switch(ms(1), 0, None)
    kernel.suspend(ms(2), 1, True)
    kernel.suspend(ms(52), 1, False)
    wake(kernel, 56, 1, GAME)
    kernel.switch(ms(58), 0, GAME)
    kernel.log(ms(59), 0, "task_newtask", pid=101, comm="loader", clone_flags=CLONE_THREAD,
               oom_score_adj=0)
    kernel.switch(ms(62), 0, LOADER)
    wake(kernel, 62, 0, GAME)
    wake(kernel, 66, 1, LOADER)
    kernel.switch(ms(66), 0, GAME, "D")
    kernel.switch(ms(70), 0, None, "X")
    kernel.switch(ms(80), 1, None)
    in_interrupt = ftrace.write(kernel.events).replace(b"d..2. 1000.056", b"d.h2. 1000.056")
    run = sppipe.analyse(in_interrupt, *QUICK)
    assert run.values("thread_state.sleeping")["game/game"] == 5
    assert run.values("thread_state.runnable") == \
        {"game/game": 6, "game/loader": 3, "server/server": 0}
    assert (run.values("thread_state.blocked")["game/loader"], run.values("thread_state.io")) == \
        (14, {})
    assert dict(run.sql("SELECT thread, sum(dur) / 1e6 FROM thread_state_view"
                        " WHERE state = 'runnable' GROUP BY 1")) == {"game": 6, "loader": 3}
    assert path_of(explain(sppipe, "capture", "--thread", "game/game"), "detail")[:4] == [
        ("game/game", "sleeping", 50, "suspend"), ("game/game", "unknown", 10, ""),
        ("game/game", "running", 9, ""), ("game/game", "sleeping", 5, "")]


def test_lost_events_lower_the_coverage(sppipe):
    kernel = Kernel()
    kernel.run(ms(0), ms(10), 0, GAME)
    kernel.switch(ms(20), 1, SERVER)
    kernel.lose_events(ms(30), 1)
    kernel.switch(ms(30), 1, None)
    wake(kernel, 90, 0, GAME)
    kernel.run(ms(91), ms(100), 0, GAME)
    sleeping = sppipe.analyse(ftrace.write(kernel.events), *QUICK) \
        .metrics["thread_state.sleeping", "game/game"]
    assert (sleeping["value"], sleeping["coverage"]) == (10, approx(0.3))


def test_without_wakeups_it_says_what_to_record(sppipe):
    run = sppipe.run(CASES / "suspend.txt", "--set", "outputs=html")
    assert not [name for name, _ in run.metrics if name.startswith(("thread_state", "wakeup"))]
    assert not run.sql("SELECT * FROM thread_state") and run["status"] == "ok"
    assert "record sched_switch and sched_waking" in \
        (run.out / run["database"]).with_name("report.html").read_text()
    for flags in ([], ["--thread", "game"]):
        assert "sched_waking" in sppipe("explain", CASES / "suspend.txt", *flags, code=3).stderr


def test_an_apps_frames_are_its_own_though_surfaceflinger_ends_them(sppipe, captures):
    trace = captures / "sched" / "pf_x86_android12_frametimeline_jank.pftrace"
    subjects = json.loads(
        sppipe("explain", trace, "--app", "com.android.chrome", "--format", "json").stdout)
    assert subjects[0]["subject"].startswith("1085 ms frame")
    for subject in subjects:
        assert "com.android.chrome" in subject["subject"]
        assert sum(share["ms"] for share in subject["path"]) == approx(subject["ms"])


def test_mistakes_are_named(sppipe):
    sppipe.write("t", ftrace.write(loading()))
    for flags, words in {"--slice Read --app server": 'no finished slice of server matches "Read"',
                         "--thread gmae": 'no thread matches "gmae"',
                         "--thread game --from 5s": "outside the capture, which lasts 0.120 s",
                         "--thread game --from 2s --to 1s": "--to must come after --from",
                         "--from 1s": "need --thread"}.items():
        assert words in sppipe("explain", "t", *flags.split(), code=2).stderr
    done = sppipe("explain", "t", "--format", "json")
    assert (json.loads(done.stdout), "no slow frame or start-up" in done.stderr) == ([], True)
