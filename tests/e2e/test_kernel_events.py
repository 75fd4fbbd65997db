"""Kernel events in every format: the causes that are kept, and records not to be believed."""
import pytest
from pytest import approx

from harness import CASES
from synth import ftrace, perfetto
from synth.batch import metric_values, run_each
from synth.kernel import CLONE_THREAD, MS, SECOND, Kernel, Task, at
from synth.perfetto import BUNDLE, COMPACT, EVENTS, SEQUENCE
from synth.protobuf import Packed

GAME = Task("game", 100, 100, "game")
WORKER = Task("worker", 101, 100)
SERVER = Task("server", 200, 200, "server")
QUICK = ("--set", "outputs=[]")
WAKEUPS = """SELECT (ts - ?) / 1000000, cpu, woken.tid, ifnull(waker.tid, wakeup.waker),
             in_interrupt FROM wakeup JOIN thread woken ON woken.id = wakeup.thread
             LEFT JOIN thread waker ON waker.id = wakeup.waker ORDER BY ts"""


def ms(time):
    return at(0) + time * MS


def wake(kernel, time, task, name="sched_waking", cpu=0):
    kernel.log(ms(time), cpu, name, comm=task.comm, pid=task.tid, prio=120, target_cpu=1)


def without_flags(text):
    return text.replace(b" d..2. ", b" ")


def in_each_format(sppipe, events, text=None):
    return run_each(sppipe, {"plain": perfetto.write(events),
                             "compact": perfetto.write(events, compact=True),
                             "text": text or ftrace.write(events)}, *QUICK)


def test_wakeups_have_their_waker_and_context(sppipe):
    kernel = Kernel()
    kernel.switch(ms(0), 0, GAME)
    wake(kernel, 1, WORKER)
    wake(kernel, 2, WORKER, "sched_wakeup")
    kernel.log(ms(3), 0, "softirq_entry", vec=1)
    kernel.log(ms(4), 0, "irq_handler_entry", irq=5, name="gpu")
    kernel.log(ms(5), 0, "irq_handler_exit", irq=5, ret=1)
    wake(kernel, 6, SERVER)
    kernel.log(ms(7), 0, "softirq_exit", vec=1)
    wake(kernel, 8, Task("new", 102), "sched_wakeup_new")
    kernel.log(ms(9), 0, "irq_handler_entry", irq=5, name="its exit is lost")
    kernel.switch(ms(10), 0, None)
    wake(kernel, 11, GAME)
    kernel.switch(ms(0), 1, SERVER)
    wake(kernel, 12, WORKER, cpu=1)
    events = kernel.events
    for name, run in in_each_format(sppipe, events, without_flags(ftrace.write(events))).items():
        assert run.sql(WAKEUPS, at(0)) == [(1, 0, 101, 100, 0), (6, 0, 200, 100, 1),
                                           (8, 0, 102, 100, 0), (11, 0, 100, 0, 0),
                                           (12, 1, 101, 200, None)], name


def test_flags_say_whether_in_an_interrupt(sppipe):
    kernel = Kernel()
    kernel.switch(ms(0), 0, GAME)
    for time in (1, 2, 3):
        wake(kernel, time, WORKER)
    flags = (0x01, 0x09, 0x10)
    plain, compact = perfetto.bundle(kernel.events), perfetto.bundle(kernel.events, compact=True)
    for event, bits in zip(plain[BUNDLE][EVENTS][1:], flags):
        event[5] = bits
    compact[BUNDLE][COMPACT][12] = Packed(flags)
    text = ftrace.write(kernel.events).replace(b"d..2. 1000.002", b"dNh2 1000.002")
    runs = run_each(sppipe, {
        "plain": perfetto.trace([plain]), "compact": perfetto.trace([compact]),
        "text": text.replace(b"d..2. 1000.003", b"..s1. 1000.003"),
        "only_wakeup": text.replace(b"waking", b"wakeup").replace(b"d..2. 1000.003",
                                                                  b"d.H3 1000.003")}, *QUICK)
    for name, run in runs.items():
        assert [row[-1] for row in run.sql(WAKEUPS, at(0))] == [0, 1, 1], name


def test_states_and_blocked_functions(sppipe):
    def schedule(caller):
        kernel = Kernel()
        for time, state in enumerate(("S", "R+", "D", "I")):
            kernel.switch(ms(2 * time), 0, GAME)
            kernel.switch(ms(2 * time + 1), 0, None, state)
        kernel.log(ms(6), 0, "sched_blocked_reason", pid=100, iowait=1, caller=caller)
        return kernel.events

    packet = {**perfetto.bundle(schedule(7)), 13: 1, 12: {26: {1: 7, 2: "filemap_fault"}}}
    runs = run_each(sppipe, {
        "new": perfetto.trace([packet, perfetto.system_info("a/b", "5.10.1", "")]),
        "old": perfetto.trace([packet, perfetto.system_info("a/b", "4.9.1", "")]),
        "text": ftrace.write(schedule("filemap_fault+0x18/0x24")),
        "hidden": ftrace.write(schedule("0xffffffc0001a"))}, *QUICK)
    states = {name: [state for state, in run.sql(
        "SELECT state FROM sched JOIN end_state USING (source, end_state) WHERE thread > 0"
        " ORDER BY ts")] for name, run in runs.items()}
    assert states["new"] == states["text"] == ["sleeping", "preempted", "uninterruptible", "idle"]
    assert states["old"] == ["sleeping", "waking", "uninterruptible", None]
    for name, run in runs.items():
        assert run.sql("SELECT tid, io_wait, text FROM blocked_reason b JOIN thread ON thread.id ="
                       " b.thread LEFT JOIN name ON name.id = function") == [
            (100, 1, None if name == "hidden" else "filemap_fault")]


def test_events_that_a_vendor_numbers_differently(sppipe):
    run = sppipe.run(CASES / "switch_without_pids.pftrace", *QUICK)
    assert run.values("cpu_load.avg") == {}
    assert "lack the fields of their kind" in str(run.issues("corrupt"))


def quarter_busy():
    kernel = Kernel()
    kernel.frequency(at(0), 0, 1000000)
    for second in range(4):
        kernel.switch(at(second), 0, GAME)
        kernel.marker(at(second), 0, "B|100|Tick")
        kernel.marker(at(second + .25), 0, "E|100")
        kernel.switch(at(second + .25), 0, None)
    kernel.frequency(at(4), 0, 1000000)
    return kernel


def test_an_event_of_two_data_sources_counts_once(sppipe):
    events = quarter_busy().events

    def second_source(chosen, **options):
        return [{**packet, SEQUENCE: 9} for packet in perfetto.bundles(chosen, **options)]

    first = perfetto.bundles(events, compact=True)
    markers = [event for event in events if event.name == "print"]
    others = [event for event in events if event.name != "print"]
    runs = run_each(sppipe, {name: perfetto.trace(packets) for name, packets in {
        "once": first,
        "after": first + second_source(events, period_ns=3 * SECOND),
        "in_turn": [p for pair in zip(first, second_source(events)) for p in pair],
        "late_copy_first": second_source(events[5:]) + first,
        "shared_out": perfetto.bundles(others) + second_source(markers)}.items()}, *QUICK)
    assert runs["once"].value("timer.count", "Tick") == 4
    for name in ("after", "in_turn", "shared_out"):
        assert metric_values(runs[name]) == metric_values(runs["once"]), name
    assert runs["late_copy_first"].sql("SELECT count(*) FROM sched") == [(8,)]


def test_events_with_no_row_are_unread_and_generic_ones_are_read_by_name(sppipe):
    def generic(name, **fields):
        return {1: at(1), 327: {1: name, 2: [{1: key, 5: value} for key, value in fields.items()]}}

    packet = perfetto.bundle(quarter_busy().events)
    packet[BUNDLE][EVENTS] += [generic("kgsl_pwrlevel", freq=600000000), generic("vendor", a=1),
                               generic("kgsl_pwrlevel", level=1), {1: at(1), 26: {1: 3}}]
    text = ftrace.write(quarter_busy().events) + b"a-1 [000] 1004.000000: vendor: a=1\n"
    runs = run_each(sppipe, {"perfetto": perfetto.trace([packet]), "text": text}, *QUICK)
    unread = {name: {entry["what"]: entry["count"] for entry in run["unread"]}
              for name, run in runs.items()}
    assert unread == {"text": {"ftrace.vendor": 1}, "perfetto": {
        "ftrace.vendor": 1, "ftrace.kgsl_pwrlevel": 1, "ftrace.softirq_raise": 1}}
    assert runs["perfetto"].sql("SELECT value FROM counter_view WHERE name = 'gpu0'") == [(600000,)]


def test_loss_before_the_first_switch(sppipe):
    kernel = quarter_busy()
    kernel.lose_events(at(1), 1)
    kernel.run(at(1), at(2), 1, SERVER)
    for name, run in in_each_format(sppipe, kernel.events).items():
        assert run.sql("SELECT min(ts), sum(dur), sum(dur * (thread IS NULL)) FROM sched"
                       " WHERE cpu = 1") == [(at(0), 4 * SECOND, SECOND)], name
        assert run.value("cpu_load.avg", "cpu1") == approx(100 / 3)


@pytest.mark.parametrize("column, damage", [(3, Packed([1])), (4, Packed([1] * 9)),
                                            (6, Packed([9] * 8)), (5, ["ga\0e", "idle"])])
def test_compact_columns_that_disagree(sppipe, column, damage):
    packet = perfetto.bundle(quarter_busy().events, compact=True)
    packet[BUNDLE][COMPACT][column] = damage
    assert sppipe.analyse(perfetto.trace([packet]), *QUICK).issues("corrupt")


def test_a_name_inherited_at_a_fork(sppipe):
    def forked(command, renamed):
        kernel = Kernel()
        kernel.switch(ms(0), 0, Task("main", 400, 400, "zygote64"))
        kernel.log(ms(1), 0, "task_newtask", pid=500, comm="main", clone_flags=0x11)
        kernel.log(ms(1), 0, "task_newtask", pid=401, comm="main", clone_flags=CLONE_THREAD)
        kernel.run(ms(10), ms(70), 0, Task(renamed, 500, 500, command))
        return perfetto.write(kernel.events)

    runs = run_each(sppipe, {
        "case": (CASES / "fork_then_rename.pftrace").read_bytes(),
        "inherited": forked("zygote64", "om.example.kart"),
        "own": forked("com.example.kart", "UnityMain"),
        "not_renamed": forked("zygote64", "main")}, *QUICK)
    assert {name: run.values("app_load.time") for name, run in runs.items()} == {
        "case": {"kart": 60, "launcher": 10},
        "inherited": {"om.example.kart": 60, "zygote64": 10},
        "own": {"com.example.kart": 60, "zygote64": 10},
        "not_renamed": {"zygote64": 70}}


def test_coverage_falls_when_the_first_switch_ends_a_task(sppipe):
    kernel = quarter_busy()
    kernel.switch(at(0), 1, SERVER)
    kernel.switch(at(3), 1, None)
    kernel.run(at(1), at(2), 2, WORKER)
    events = [event for event in kernel.events if event.fields.get("next_pid") != SERVER.tid]
    for name, run in in_each_format(sppipe, events).items():
        found = [(run.value("cpu_load.avg", cpu), run.metrics["cpu_load.avg", cpu]["coverage"])
                 for cpu in ("cpu1", "cpu2")]
        assert found == [(0, .25), (25, 1)], name
        assert run.metrics["app_load.time", "game"]["coverage"] == approx(.75)


@pytest.mark.parametrize("key, unnamed", [((), "boot"),
                                          (("--set", "formats.trace_clock=local"), "own")])
def test_text_on_another_clock(sppipe, key, unnamed):
    text = ftrace.write(quarter_busy().events)
    runs = run_each(sppipe, {
        "unnamed": text, "mono": b"# trace_clock: mono\n" + text,
        "list": b"#TRACE_CLOCK: [local] global boot\r\n" + text,
        "boot": b"# trace_clock: local global [boot]\n" + text,
        "systrace": b"# clock_type=LINUX_CLOCK_MONOTONIC\n" + text}, *QUICK, *key)
    assert {name: run.sql("SELECT clock FROM source")[0][0] for name, run in runs.items()} == {
        "unnamed": unnamed, "mono": "own", "list": "own", "boot": "boot", "systrace": "own"}
    assert [run.value("cpu_load.avg", "cpu0") for run in runs.values()] == [25] * 5


def test_binder_messages_join_their_receipts_across_cpus(sppipe):
    kernel = Kernel()
    kernel.switch(ms(0), 0, GAME)
    kernel.switch(ms(0), 1, SERVER)
    kernel.log(ms(1), 1, "binder_transaction_received", transaction=6)
    for time, cpu, number, reply, flags in ((2, 0, 7, 0, 16), (5, 1, 8, 1, 0), (9, 0, 9, 0, 17)):
        kernel.log(ms(time), cpu, "binder_transaction", transaction=number, dest_node=1,
                   dest_proc=0, dest_thread=0, reply=reply, flags=flags, code=3)
    kernel.log(ms(3), 1, "binder_transaction_received", transaction=7)
    kernel.log(ms(7), 0, "binder_transaction_received", transaction=8)
    text = ftrace.write(kernel.events).replace(b"flags=17", b"flags=0x11")
    for name, run in in_each_format(sppipe, kernel.events, text).items():
        assert run.sql("SELECT ts, dur, a.tid, b.tid, kind, code FROM binder_message JOIN thread a"
                       " ON a.id = sender LEFT JOIN thread b ON b.id = receiver ORDER BY ts") == [
            (ms(2), MS, 100, 200, 0, 3), (ms(5), 2 * MS, 200, 100, 2, 3),
            (ms(9), None, 100, None, 1, 3)], name
        assert run.sql("SELECT flow.name, from_ts, to_ts, a.tid, b.tid FROM flow JOIN thread a ON"
                       " a.id = from_thread JOIN thread b ON b.id = to_thread ORDER BY 2") == [
            ("binder", ms(2), ms(3), 100, 200), ("binder", ms(5), ms(7), 200, 100)], name
