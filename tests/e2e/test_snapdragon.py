"""Snapdragon Profiler's three exports, and tracecat's aliases."""
import pytest

from harness import CASES
from synth.batch import metric_values, run_each

HEADER = "Process,Category,Metric,Timestamp,TimestampRaw,Value\n"
EPOCH = 1700005000000000
INFO = (CASES / "snapdragon_realtime/profiler/trace_info.json").read_text()
WIDE = "GPU % Utilization,CPU 7 Core Load,\n10.5,1,\n20.5,-2,\n90.0,3,\n"


def realtime(*samples):
    return HEADER + "".join(f"{process},GPU,{metric},{s * 10**6},{EPOCH + s * 10**6},{value}\n"
                            for process, metric, s, value in samples)


def test_realtime_without_trace_info(sppipe):
    plain = realtime(("game", "FPS[1]", 3, 30.5), ("game", "FPS[1]", 0, 60.5),
                     ("game", "FPS[1]", 4, 10), ("game", "FPS[1]", 1, ""),
                     ("Global", "Memory", 0, 9), ("game", "Memory", 0, 2))
    runs = run_each(sppipe, {"plain": plain, "rounded": plain.replace(str(EPOCH), "1.70001E+15")})
    for run in runs.values():
        assert run.values("counter.avg") == {"FPS": 53, "Memory": 9, "game: Memory": 2}
        assert run["issues"] == []


def test_faults_name_their_cause(sppipe):
    rows = realtime(("Global", "A", 0, 1), ("Global", "A", 1, 3))
    for name, content in {"late": realtime(("Global", "A", 9, 1)), "none": HEADER,
                          "rounded": rows.replace(str(EPOCH), "1.70001E+15"),
                          "cut": rows + "Global,GPU,A,20"}.items():
        sppipe.write(f"runs/{name}/profiler.csv", content)
        sppipe.write(f"runs/{name}/trace_info.json", INFO)
    runs = sppipe.runs("runs", code=3)
    assert "trace_info.json" in "".join(runs["late"].issues("empty"))
    assert "no sample" in "".join(runs["none"].issues("empty"))
    assert "spreadsheet" in runs["rounded"].issues("corrupt")[0]
    assert "line 4" in runs["cut"].issues("truncated")[0]
    assert runs["cut"].value("counter.max", "A") == 3


def test_aliases(sppipe):
    sppipe.write("run/trace_info.json", INFO)
    sppipe.write("run/profiler.csv", realtime(
        *(("Global", metric, s, s + 1) for s in (0, 1) for metric in (
            "CPU 0 Branch Misses", "CPU 12 Branch Misses", "CPU 0 Cache Miss Ratio", "Other",
            "Read Total (Bytes/sec)"))))
    run = sppipe.run("run", "--set", "modules=[profiler]",
                     "--set", 'charts=["profiler(cpu_branch_miss,12)", "profiler(fps)"]')
    boot_ns = 5000 * 10**9
    assert run.sql("SELECT * FROM profiler WHERE value = 1") == [
        ("cpu_branch_miss", 0, boot_ns, 1), ("cpu_branch_miss", 12, boot_ns, 1),
        ("cpu_cache_miss_r", 0, boot_ns, 1), ("gpu_total_read", None, boot_ns, 1)]
    assert run.sql("SELECT s.name FROM view_series s JOIN view_chart c ON c.id = chart"
                   " WHERE c.name LIKE 'chart_%'") == [("CPU 12 Branch Misses",)]
    assert "takes an alias" in run.issues("unsupported")[0]
    assert "gpu_total_write: Write Total" in sppipe("modules", "profiler").stdout


def test_sdpcli(sppipe):
    assumed = sppipe.analyse(WIDE)
    assert assumed.values("counter.avg") == {"GPU % Utilization": 15.5, "CPU 7 Core Load": -0.5}
    assert assumed["issues"] == []
    assert "200 ms" in assumed.sql("SELECT value FROM source_info")[0][0]
    assert assumed.sql("SELECT DISTINCT alias FROM profiler") == [("gpu_util",)]
    given = sppipe.analyse(WIDE, "--set", "formats.profiler_interval=1s")
    assert given.sql("SELECT max(ts) FROM counter") == [(2 * 10**9,)]
    assert given.values("counter.avg") == assumed.values("counter.avg")


def test_other_tables_are_not_claimed(sppipe):
    sppipe.write("run/wide.csv", WIDE)
    sppipe.write("run/snapshot.csv", "ID,Name,GPU % Utilization\n1,glDraw,5\n")
    sppipe.write("run/summary.csv", "counter,avg\nGPU % Utilization,15.5\nFPS,60\n")
    sppipe.write("run/README.md", f"Like this:\n```\n{realtime(('a', 'b', 0, 1))}{WIDE}```\n")
    assert [source["path"] for source in sppipe.run("run")["sources"]] == ["wide.csv"]


def test_trace_export(sppipe):
    run = sppipe.analyse(
        "Process,Group,Process ID,Context ID,Thread ID,Track,Block Name,TimestampStart,"
        "TimestampEnd,Value, Extra Data\n"
        'Process,App,40,,0x29,Render-41,"draw(a, b)",1000,2000,,\n'
        "Process,App,40,,0x29,Render-41,frame,1000,5000,,\n"
        "Process,App,40,,,Queue - CounterValue:,,1000,,2,\n"
        "Process,App,40,,,Queue - CounterValue:,,,4000,6,\n"
        "System,Trace Kernel - Sched CPU,,,,Sched CPU 0,swapper/0,2000,5000,,\n"
        "System,Trace Kernel - Sched CPU,,,,Sched CPU 0,Render,1000,2000,,\n")
    values = metric_values(run)
    assert [values[key] for key in [("counter.max", "Queue"), ("timer.self", "frame"),
                                    ("timer.total", "draw(a, b)"), ("cpu_load.avg", "cpu0")]
            ] == pytest.approx([6, 3, 1, 25])
    assert run["issues"] == []
