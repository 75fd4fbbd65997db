"""Recording on phones that allow no more than Android's user builds do."""
import re

import pytest

from standin.device import API_LEVELS, APP
from standin.recorded import PERFETTO, SYSFS, files, periods, samples
from synth import perfetto, tracecat
from synth.kernel import SECOND, Kernel, Task

SEVEN_EVENTS = ("cpu-cycles,instructions,cache-misses,cache-references,branch-misses,bus-cycles,"
                "stalled-cycles-backend")


def stock(device, android, **settings):
    device.set(api_level=API_LEVELS[android], shell_is_root=False, **settings)


def analysed(sppipe, folder):
    return sppipe.run(folder, "--set", "outputs=[]")


def config_of(folder):
    return (folder / "perfetto/perfetto.config").read_text()


def test_counts_that_took_turns_give_no_ratio(sppipe, trace, device, folder):
    stock(device, 14)
    assert "more events than counters" in trace(f"simpleperf({APP}|{SEVEN_EVENTS})")
    run = analysed(sppipe, folder)
    assert run.issues("multiplexed") and not run.values("pmu.ipc") and not device.leftover_files()


@pytest.mark.parametrize("period, intervals", [("1s", 1), ("1h", 1), ("400ms", 3)])
def test_an_app_is_counted_without_root_to_the_last_interval(sppipe, trace, device, folder, period,
                                                             intervals):
    stock(device, 12)
    trace(f"simpleperf({APP}|cpu-cycles,instructions|{period})")
    counts = (folder / "simpleperf/simpleperf.data").read_text()
    times = re.findall(r"Total test time: (\S+)", counts)
    assert len(times) == intervals and times[-1] == "1.000000"
    run = analysed(sppipe, folder)
    assert run["issues"] == [] and run.value("pmu.ipc") == 1


def test_android_10_counts_the_cpus_together(sppipe, trace, device, folder):
    device.set(api_level=API_LEVELS[10])
    assert "counts for each CPU are left out" in trace("simpleperf(cpu-cycles)")
    assert analysed(sppipe, folder).value("pmu.total", "cpu-cycles") == 2000


def test_where_the_kernel_is_hidden_the_rest_is_profiled(sppipe, trace, device, folder):
    stock(device, 16)
    said = trace(f"hotspots,simpleperf({APP}|cpu-cycles,instructions:u)", "--app", APP)
    assert "leaves that out: cpu-clock:u" in said and "cpu-cycles:u,instructions:u\n" in said
    (folder / "simpleperf/perf.data").unlink()
    assert analysed(sppipe, folder).value("pmu.ipc") == 1 and not device.leftover_files()


@pytest.mark.parametrize("android, modules, arguments", [
    (14, "ftrace", ["sched", "freq", "idle"]),
    (9, f"cpu_load,timers({APP})", ["-a", APP, "sched", "gfx", "view"])])
def test_atrace_records_where_the_shell_may_not(sppipe, trace, device, folder, android, modules,
                                                arguments):
    stock(device, android)
    trace(modules, "-sm", "online")
    assert device.calls("atrace")[0][3:] == arguments and not device.leftover_files()
    assert (device.root / "sys/kernel/tracing/tracing_on").read_text() == "0\n"
    assert analysed(sppipe, folder).value("cpu_load.avg", "cpu0") == pytest.approx(25)


def test_atrace_leaves_another_trace_alone(trace, device):
    stock(device, 14)
    (device.root / "sys/kernel/tracing/tracing_on").write_text("1\n")
    assert "another trace is under way" in trace("ftrace,cpu_load", code=3)
    assert not device.calls("atrace")


def test_android_10_gets_its_perfetto_turned_on_and_its_clocks_sampled(trace, device, folder):
    stock(device, 10, abi="armeabi-v7a")
    assert "setprop persist.traced.enable 1" in trace("cpu_freq")
    assert files(folder) == PERFETTO | SYSFS and periods(folder) == {"cpu_freq": 1000}
    assert samples(folder, "cpu_freq")[0]["0"] == 1000000


def test_the_samples_beside_a_trace_give_a_pinned_clock(sppipe, folder):
    kernel = Kernel()
    kernel.frequency(10 * SECOND, 1, 500000)
    for cpu in (0, 1):
        kernel.run(10 * SECOND, 12 * SECOND, cpu, Task("game", 7 + cpu, 7))
    sppipe.write("runs/test/perfetto/perfetto.trace", perfetto.write(kernel.events))
    sppipe.write("runs/test/sysfs/sysfs.data", tracecat.write(
        [("cpu_freq", at * SECOND, {"0": 2000000, "1": 900000}) for at in (10, 11, 12)]))
    run = analysed(sppipe, folder)
    assert [run.value("cpu_freq.avg", cpu) for cpu in ("cpu0", "cpu1")] == [2000, 500]


@pytest.mark.parametrize("android, zones", [(11, {"cpu", "skin"}), (12, {"BIG", "cpu", "skin"})])
def test_events_stand_in_for_nodes_that_are_denied(sppipe, trace, device, folder, android, zones):
    stock(device, android)
    assert "the kernel's event power/gpu_frequency is recorded" in trace("gpu_freq,thermal_zone")
    run = analysed(sppipe, folder)
    assert run.value("gpu_freq.avg") == 587 and run.values("thermal.max").keys() == zones


def test_timers_alone_name_their_threads(trace, folder):
    trace("timers")
    assert "record_thread_names: true" in config_of(folder)
    assert re.findall(r"task/\w+", config_of(folder)) == ["task/task_newtask", "task/task_rename"]


@pytest.mark.parametrize("android", [12, 14])
def test_the_heap_of_a_release_build_is_refused_even_to_root(trace, device, android):
    device.set(api_level=API_LEVELS[android], app="release")
    said = trace(f"heap({APP})", code=3)
    assert re.search("Process not debuggable.*must be debuggable, even for root", said)
    assert ("dalvik.vm.force-java-zygote-fork-loop true" in said) == (android == 12)


def test_no_data_source_or_event_is_recorded_twice(sppipe, trace, folder):
    sppipe.write("mine.conf", """
        data_sources: { config { name: "linux.ftrace" ftrace_config {
          buffer_size_kb: 9000, ftrace_events: "sched/sched_switch"; atrace_apps: "a#{\\"" } } }
        data_sources { config { name: "linux.ftrace" ftrace_config { atrace_categories: "gfx" } } }
        data_sources { config { name: "linux.ftrace" ftrace_config { instance_name: "own" } } }
        data_sources { config { name: "linux.process_stats"
                                process_stats_config { proc_stats_poll_ms: 200 } } }""")
    trace("cpu_load,timers", "--perfetto-config", "mine.conf")
    config = config_of(folder)
    assert re.findall(r' name: "linux.(\w+)"', config) == ["ftrace", "ftrace", "process_stats"]
    merged, own, processes = config.split("data_sources")[1:]
    assert merged.count("sched_switch") == merged.count('"gfx"') == 1 and "sched" not in own
    assert re.findall(r"buffer_size_kb: (\d+)", config) == ["9000"]
    assert re.findall(r"atrace_apps: (.*)", merged) == ['"a#{\\""', '"*"']
    assert "scan_all" in processes and "poll_ms: 200" in processes and "target_buffer" not in config


@pytest.mark.parametrize("text, problem", [
    ("\nbuffers { size_kb: 1", "2: the { of buffers is not closed"),
    ('a: "b\n\n', "1: a needs a {"), ("a: 1\n\n}", "3: a field's name is expected"),
    ("a {" * 40, "1: over 32 braces")])
def test_a_broken_perfetto_config_is_refused_with_its_line(sppipe, trace, device, text, problem):
    sppipe.write("mine.conf", text)
    assert f"mine.conf:{problem}" in trace("cpu_load", "--perfetto-config", "mine.conf", code=2)
    assert not device.calls("adb")
