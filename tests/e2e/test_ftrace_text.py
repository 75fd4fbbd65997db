"""ftrace text, and the systrace pages and compressed atrace files that wrap it."""
import gzip
import random
import zlib

import pytest

from synth import ftrace
from synth.kernel import Kernel, Task, at

HEADER = "# tracer: nop\n#\n"
IDLE = ("swapper/0", 0)
GAME = ("game", 100)


def line(seconds, text, task=GAME, cpu=0):
    return f"{task[0]:>16}-{task[1]:<5} [{cpu:03}] d..2 {seconds:12.6f}: {text}\n"


def switch_body(previous, following):
    return (f"sched_switch: prev_comm={previous[0]} prev_pid={previous[1]} prev_prio=120"
            f" prev_state=S ==> next_comm={following[0]} next_pid={following[1]} next_prio=120")


def switch(seconds, previous, following, cpu=0):
    return line(seconds, switch_body(previous, following), previous, cpu)


QUARTER = switch(10, IDLE, GAME) + switch(11, GAME, IDLE) + switch(14, IDLE, GAME)


def assert_quarter(run):
    assert run.value("cpu_load.avg", "cpu0") == pytest.approx(25)
    assert run.value("event.count", "sched_switch") == 3


def test_every_column_layout_can_share_a_file(sppipe):
    layouts = [
        "            game-100   [001] {}.000000:",
        "game-100 (  100) [001] d.ha {}.000000:",
        "           <...>-100     (-------) [001] d.h.. {}.000000:",
        "<100>-100  (-----) [001] 0001 {}.000000001:",
        "inst:             game-100   [001] {}.5:",
        "    game-100     1d..1.  {}.000000:",
        "a (b [002] c:-7-100 [001] dN.3.1. {}.000000:",
    ]
    text = "".join(f"{layout.format(10 + i)} {switch_body(GAME, GAME)}\n"
                   for i, layout in enumerate(layouts))
    through_adb = ("capturing trace... done\nTRACE:\n" + HEADER + text).replace("\n", "\r\r\n")
    run = sppipe.analyse(through_adb)
    assert run["issues"] == []
    assert run["sources"][0]["format"] == "ftrace"
    assert run.sql("SELECT DISTINCT cpu, tid, thread, pid FROM sched_view") == [
        (1, 100, "game", 100)]
    assert [ts - (10 + i) * 10**9 for i, (ts,) in enumerate(
        run.sql("SELECT ts FROM sched ORDER BY ts"))] == [0, 0, 0, 1, 500_000_000, 0, 0]


def test_the_first_column_names_only_tasks_that_the_scheduler_does_not(sppipe):
    marker = "tracing_mark_write: B|100|work"
    run = sppipe.analyse(
        QUARTER + line(15, marker, ("stale", 100)) + line(15, marker, ("<...>", 101))
        + line(15, marker, ("<102>", 102)) + "gpu: " + line(15, marker, ("a: b", 103)))
    assert dict(run.sql("SELECT tid, name FROM thread WHERE tid >= 100")) == {
        100: "game", 101: "tid 101", 102: "tid 102", 103: "a: b"}


def test_trace_cmd_reports_in_short_and_raw_form(sppipe):
    run = sppipe.analyse(
        "version = 6\nCPU 3 is empty\ncpus=4\n"
        "  <idle>-0 [000] 10.000000: sched_switch:   swapper/0:0 [120] R ==> kworker/u8:0:7 [-1]\n"
        "  x-7 [000] 10.100000: bprint:   select_task_rq_fair: cpu=0\n gid=4\n"
        "  x-7 [000] 10.200000: kernel_stack:   <stack trace>\n=> schedule (ffffffc0008a1b2c)\n"
        "  x-7 [000] 10.300000: sched_wakeup:   rs:main [Q]:8 [120] success=1 CPU:000\n"
        "  x-7 [000] 10.400000: print:   0xffff00000819ff24s: B|7|load\n"
        "  x-7 [000] 10.900000: print:    ip=tracing_mark_write buf=E|7\n"
        "  x-7 [000] 11.000000: sched_switch:   prev_comm=kworker/u8:0 prev_pid=7 prev_prio=120"
        " prev_state=4096 next_comm=swapper/0 next_pid=0 next_prio=120\n")
    assert run["issues"] == []
    assert run.sql("SELECT thread, dur, priority, end_state FROM sched_view WHERE tid = 7") == [
        ("kworker/u8:0", 10**9, -1, 4096)]
    assert run.sql("SELECT name FROM thread WHERE tid = 8") == [("rs:main [Q]",)]
    assert run.sql("SELECT name, dur FROM slice_view") == [("load", 500_000_000)]


def test_clocks_sensors_and_nameless_events(sppipe):
    bodies = [
        "cpu_frequency: state=300000 cpu_id=2",
        "cpu_frequency_limits: min=400000 max=900000 cpu_id=2",
        "print: tracing_mark_write: cpu_frequency_devlib:   state=450000 cpu_id=1",
        "clock_set_rate: 17000010.devfreq_mif state=1014000 cpu_id=0",
        "clk_set_rate: bus_clk 19200000",
        "devfreq_frequency: dev_name=dsufreq     freq=600000000    prev_freq=1    load=0",
        "gpu_frequency: state=434000 gpu_id=1",
        "kgsl_pwrlevel: d_name=kgsl-3d0 pwrlevel=1 freq=310000000 prev_pwrlevel=2 prev_freq=1",
        "thermal_temperature: thermal_zone=big core id=0 temp_prev=40000 temp=41500",
        "0: C|100|VSYNC|1",
        "sys_read(fd: 3, buf: 7f, count: 10)",
        "sys_read -> 0xa",
    ]
    run = sppipe.analyse(QUARTER + "".join(line(14, body) for body in bodies))
    assert run["issues"] == []
    assert set(run.sql("SELECT kind, coalesce(name, cpu), value FROM counter_view")) == {
        ("cpu_freq", 2, 300000), ("cpu_freq_min", 2, 400000), ("cpu_freq_max", 2, 900000),
        ("cpu_freq_poll", 1, 450000), ("ddr_freq", "17000010.devfreq_mif", 1014000),
        ("counter", "bus_clk", 19200000), ("dsu_freq", "dsufreq", 600000),
        ("gpu_freq", "gpu1", 434000), ("gpu_freq", "gpu0", 310000),
        ("thermal", "big core", 41.5), ("counter", "VSYNC", 1)}
    assert run.sql("SELECT number FROM track WHERE name = 'big core'") == [(0,)]
    for name in ("tracing_mark_write", "sys_enter_read", "sys_exit_read"):
        assert run.value("event.count", name) == 1


def test_rename_and_exec_name_a_task(sppipe):
    run = sppipe.analyse(
        QUARTER + line(15, "task_rename: pid=100 oldcomm=game newcomm=Main Loop oom_score_adj=0")
        + line(15, "sched_process_exec: filename=/bin/simpleperf pid=9 old_pid=9", ("<...>", 9)))
    assert dict(run.sql("SELECT tid, name FROM thread WHERE tid > 0")) == {
        100: "Main Loop", 9: "simpleperf"}


@pytest.mark.parametrize("notice, kind", [
    ("CPU:0 [LOST EVENTS]\n", "data_loss"),
    ("inst: CPU:0 [12 EVENTS DROPPED]\n", "data_loss"),
    (line(15, "sched_switch: prev_comm=game prev_pi"), "corrupt"),
])
def test_time_after_a_lost_switch_is_unknown(sppipe, notice, kind):
    run = sppipe.analyse(QUARTER + notice + switch(20, GAME, IDLE))
    assert run.value("cpu_load.avg", "cpu0") == pytest.approx(25)
    assert "line 4" in run.issues(kind)[0]


def test_unreadable_lines_are_counted_once(sppipe):
    run = sppipe.analyse(HEADER + QUARTER + "adb: device offline\n"
                         + line(14, "tracing_mark_write: B|100|two") + "lines\n"
                         + switch(14, GAME, IDLE)[25:] + line(14, "cpu_idle: state=1 cpu_id=-1"))
    assert_quarter(run)
    assert run.issues("corrupt") == ["events that could not be read: 3, the first at line 6"]


@pytest.mark.parametrize("cut", [
    switch(20, GAME, IDLE)[:5],
    switch(20, GAME, IDLE)[:50],
    switch(20, GAME, IDLE)[:-15],
    line(20, "thermal_temperature: thermal_zone=a id=0 temp_prev=40000 temp=41500")[:-2],
], ids=["indent", "name", "body", "number"])
def test_a_cut_last_line_is_left_out(sppipe, cut):
    run = sppipe.analyse(QUARTER + cut)
    assert_quarter(run)
    assert run.sql("SELECT count(*) FROM counter") == [(0,)]
    assert [issue["kind"] for issue in run["issues"]] == ["truncated"]


@pytest.mark.parametrize("text, kind, cause", [
    (HEADER, "empty", "tracing was off"),
    (HEADER + " game-100 [000] d..2 8123456789012: cpu_idle: state=1 cpu_id=0\n", "corrupt",
     "trace clock"),
], ids=["no events", "counting clock"])
def test_a_trace_without_usable_events_fails_with_the_cause(sppipe, text, kind, cause):
    assert cause in sppipe.analyse(text, code=3).issues(kind)[0]


def test_an_old_ps_listing_tells_threads_from_children(sppipe):
    run = sppipe.analyse(QUARTER + """
USER     PID   PPID  VSIZE  RSS     WCHAN    PC        NAME
root      2     0     0      0     ffffffff 00000000 S kthreadd
root      3     2     0      0     ffffffff 00000000 S ksoftirqd/0
u0_a1     100   1     5000   400   ffffffff 00000000 S com.example.game
u0_a1     101   100   5000   400   ffffffff 00000000 S Signal Catcher
u0_a1     102   100   900    40    ffffffff 00000000 R logcat -v time
""")
    assert run["issues"] == []
    assert dict(run.sql("SELECT tid, process.name FROM thread JOIN process"
                        " ON process.id = process")) == {
        2: "kthreadd", 3: "ksoftirqd/0", 100: "com.example.game", 101: "com.example.game",
        102: "logcat"}


VIEWER = ("<!DOCTYPE html>\n<html>\n<title>Android System Trace</title>\n<script>"
          + "x('var linuxPerfData', '<script class=\"trace-data\"', 'sched_switch:');" * 2000
          + "\n" + switch(1, IDLE, GAME) + "</script>\n")
PROCESS_DUMP = """PROCESS DUMP
USER   PID PPID  VSZ RSS WCHAN PC S NAME             COMM
root     7    2    0   0 0      0 I [irq/9-touch ic] [irq/9-touch ic]
u0_a1   90    1 5000 400        0 S com.example.game [app_process64]
USER   PID  TID CMD
u0_a1   90  100 game
"""


def page(*blocks):
    return VIEWER + "".join(f'  <script class="trace-data" type="application/text">\n{block}'
                            "  </script>\n" for block in blocks) + "</body>\n</html>\n"


def test_systrace_with_a_process_dump(sppipe):
    run = sppipe.analyse(page(PROCESS_DUMP, HEADER + QUARTER, '{"traceEvents": ["1234567:"]}'))
    assert_quarter(run)
    assert run["issues"] == []
    assert run["sources"][0]["format"] == "systrace"
    assert run.value("app_load.time", "com.example.game") == pytest.approx(1000)
    assert run.sql("SELECT name FROM process WHERE pid = 7") == [("irq/9-touch ic",)]


def test_old_systrace_and_its_made_up_clock_sync(sppipe):
    text = HEADER + QUARTER + "dummy-0000 [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n"
    run = sppipe.analyse(VIEWER + '<script>\n  var linuxPerfData = "\\\n'
                         + text.replace("\n", "\\n\\\n") + '\\n";\n</script>\n</html>\n')
    assert_quarter(run)
    assert run["issues"] == []
    assert run.values("event.count") == {"sched_switch": 3}


def test_a_cut_page_keeps_its_whole_events(sppipe):
    whole = page(HEADER + QUARTER + switch(20, GAME, IDLE))
    run = sppipe.analyse(whole[:whole.rindex("next_pid")])
    assert_quarter(run)
    assert len(run.issues("truncated")) == 1
    assert "before its first event" in sppipe.analyse(whole[:5000], code=3).issues("truncated")[0]


def test_pages_and_notes_that_quote_events_are_not_captures(sppipe):
    sppipe.write("night/trace.txt", QUARTER)
    sppipe.write("night/report.html", f"<!DOCTYPE html>\n<pre>\n{HEADER}{QUARTER}</pre>\n")
    sppipe.write("night/notes.txt", f"Look at\n{switch(1, IDLE, GAME)}It is odd.\nAsk why.\n")
    run = sppipe.run("night")
    assert [source["path"] for source in run["sources"]] == ["trace.txt"]


def noisy_trace():
    """Long enough that its compressed form holds CR LF pairs of its own."""
    noise = random.Random(1)
    return (HEADER + QUARTER + "".join(
        line(14, f"note: {noise.randbytes(200).hex()}") for _ in range(1000))).encode()


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r\r\n"])
def test_compressed_atrace_through_any_adb(sppipe, line_end):
    packed = zlib.compress(noisy_trace())
    assert b"\r\n" in packed
    content = b"capturing trace... done\nTRACE:\n" + packed + b"left over"
    run = sppipe.analyse(content.replace(b"\n", line_end))
    assert_quarter(run)
    assert run["issues"] == []
    assert run["sources"][0]["format"] == "atrace_compressed"
    assert run.value("event.count", "note") == 1000


@pytest.mark.parametrize("pack", [lambda text: b"TRACE:\n" + zlib.compress(text), gzip.compress],
                         ids=["atrace", "gzip"])
def test_cut_compressed_text_is_reported_once(sppipe, pack):
    run = sppipe.analyse(pack(noisy_trace())[:-20000])
    assert_quarter(run)
    assert [issue["kind"] for issue in run["issues"]] == ["truncated"]


def test_damaged_compressed_atrace_fails(sppipe):
    packed = bytearray(zlib.compress(noisy_trace()))
    packed[-1] ^= 1
    assert "offset" in sppipe.analyse(b"TRACE:\n" + packed, code=3).issues("corrupt")[0]


def test_two_processes_counters_of_one_name_stay_apart(sppipe):
    kernel = Kernel()
    for second, (name, pid, heap) in enumerate([("game", 100, 10), ("launcher", 200, 900),
                                                ("game", 300, 30), ("game", 300, 30)]):
        kernel.switch(at(second), 0, Task(name, pid, pid))
        kernel.marker(at(second), 0, f"C|{pid}|Heap|{heap}")
        if name == "game":
            kernel.marker(at(second), 0, f"C|{pid}|Entities|{heap}")
    kernel.switch(at(4), 0, None)
    run = sppipe.analyse(ftrace.write(kernel.events))
    assert run.values("counter.max") == {"game/Heap": 30, "launcher/Heap": 900, "Entities": 30}
    assert run.values("counter.avg")["game/Heap"] == run.values("counter.avg")["Entities"] < 30
