"""simpleperf stat and perf stat: their dialects, derived figures, clock and damage."""
import pytest
from pytest import approx

TITLE = "# cpu  count  event_name  # count / runtime,  runtime / enabled_time\n"


def block(rows, seconds, title=""):
    return (f"Performance counter statistics:\n\n{title}" + "".join(f"  {row}\n" for row in rows)
            + f"\nTotal test time: {seconds:.6f} seconds.\n")


def perf(rows, elapsed="2.000000000"):
    return ("\n Performance counter stats for './game':\n\n"
            + "".join(f"   {row}\n" for row in rows) + f"\n   {elapsed} seconds time elapsed\n\n")


def per_core(steps=4, share=100):
    """Each half second, CPU n counts 1000 (n + 1) cycles and a tenth as many misses."""
    return "".join(block([f"{cpu}  {step * (cpu + 1) * size:,}  {event}  # 1.0 K/sec  ({share}%)"
                          for event, size in (("cpu-cycles", 1000), ("cache-misses", 100))
                          for cpu in range(3)], step / 2, TITLE) for step in range(1, steps + 1))


def exec_line(seconds, task="simpleperf"):
    return (f"{task}-900 [001] ...1 {seconds:.6f}: sched_process_exec: "
            "filename=/system/bin/simpleperf pid=900 old_pid=900\n")


def run_each(sppipe, files, *arguments, code=0):
    for name, content in files.items():
        sppipe.write(f"runs/{name}/counts.txt", content)
    return sppipe.runs("runs", *arguments, code=code)


def test_every_dialect_gives_the_same_counts(sppipe):
    csv = "Performance counter statistics,\n{}Total test time,2.000000,seconds,\n".format
    started = "# started on Mon Jan  1 00:00:00 2024\n\n"
    files = {
        "android6": block(["1234567          cycles", "1500250000          task-clock"], 2),
        "android9": block(["1,234,567  cycles  # 0.1 GHz  (100%)",
                           "1500.250000(ms)  task-clock  # 0.75 cpus used  (100%)"], 2),
        "android11_cores": csv("1234000,cycles,1.0,GHz,(60%),\n567,cycles,,(40%),\n"
                               "1500.250000(ms),task-clock,0.7,cpus used,(100%),\n"),
        "threads": block(["Task #1 2  7  8  3  1,234,567  cycles  #",
                          "Task #1 2  7  8  3  1500.250000(ms)  task-clock  # 1 cpus used"], 2,
                         "# thread_name  pid  tid  cpu  count  event_name  # count / runtime\n"),
        "threads_csv": csv("a,b,7,8,1234567,cycles,1.0% L2, read,\n"
                           "simpleperf W cmd_stat.cpp:1] a warning\nthat goes on\n"
                           "a,b,7,8,1500.250000(ms),task-clock,,\n"),
        "english": perf(["1,500.25 msec task-clock # 0.7 CPUs utilized", "1,234,567  cycles"]),
        "german": perf(["1.500,25 msec task-clock", "1.234.567  cycles  ( +-  0,5% )"], "2,000"),
        "french": perf(["1\u202f500,25 msec task-clock", "1 234 567  cycles"], "2,000000000"),
        "indian": perf(["1500.250000 task-clock (msec) # 1 CPUs", "12,34,567  cycles"]),
        "swiss": perf(["1'500'250'000  task-clock", "1’234’567  cycles", "<not supported>  x"]),
        "groups": perf(["1500.25 msec task-clock", "1234566  cycles", "1234568  cycles"]),
        "sockets": perf(["S0-D0-C0  2  1500.25 msec task-clock", "S0-D0-C0  2  234567  cycles",
                         "S0-D0-C1  2  1000000  cycles"]),
        "two_runs": perf(["500.25 msec task-clock", "1,234  cycles"], "0.5") + "12 frames\n"
        + perf(["1.000,00 msec task-clock", "1.233.333  cycles"], "1,5"),
        "decimal_comma": started + "1500,25,msec,task-clock,1,50%,1500250000,100,00,0,7,CPUs\n"
        "1234567,,cycles,2,00%,15,100,00,,\n2000000000,ns,duration_time,0,00%,2,100,00,,\n",
        "summary": "  2.000000000;CPU1;1500.25;msec;task-clock;15;100.00;;\n"
        "  2.000000000;CPU1;1234567;;cycles;15;100.00;;\n  2.000000000;CPU1;;;;;0.5;more\n"
        "  summary;CPU1;1234567;;cycles;15;100.00;;",
        "interval": "#  time  comm-pid  counts unit events\n"
        "  1.000000000  Task #1-8  1,500.25 msec task-clock # 1.5 CPUs utilized\n"
        "  1.000000000  kworker/u16:3-events_unbound-1234  1,234,567  cycles # 1 GHz\n"
        "  2.000000000  Task #1-8  <not counted> msec task-clock\n"
        "  2.000000000  Task #1-8  <not counted>  cycles\n" + perf(["1,234,567  cycles"]),
    }
    runs = run_each(sppipe, files, "--set", "modules=[simpleperf]")
    assert runs.keys() == files.keys()
    for name, run in runs.items():
        assert (name, run["issues"]) == (name, [])
        assert (name, run.value("pmu.total", "cycles")) == (name, 1234567)
        assert (name, run.value("pmu.estimate", "cycles")) == (name, 1234567)
        assert (name, run.value("pmu.cpus_utilized")) == (name, approx(0.750125))
    assert runs["threads"].sql("SELECT DISTINCT thread FROM simpleperf_threads") == [
        ("Task #1 2-8",)]
    assert runs["threads"].value("pmu.total", "cycles@cpu3") == 1234567


def test_intervals_are_cumulative_unless_a_count_falls_or_the_config_says(sppipe):
    files = {name: "".join(block([f"{count}  page-faults  #"], step + 1)
                           for step, count in enumerate(counts))
             for name, counts in {"rising": (10, 30, 60), "falling": (10, 30, 20)}.items()}
    runs = run_each(sppipe, files)
    assert runs["rising"].sql("SELECT * FROM simpleperf_rates") == [(1, 10), (2, 20), (3, 30)]
    assert runs["falling"].value("pmu.total", "page-faults") == 60
    told = sppipe.run("runs/rising", "--set", "formats.simpleperf_interval_counts=true")
    assert told.value("pmu.total", "page-faults") == 100


def test_multiplexing_is_told_from_where_a_process_ran(sppipe):
    warning = "simpleperf W cmd_stat.cpp:9] It seems the number of hardware events are more than\n"
    runs = run_each(sppipe, {
        "system": per_core(share=50),
        "process": per_core(share=33),
        "both": block([f"{cpu}  100  {event}  #  ({share}%)" for cpu in (0, 1)
                       for event, share in (("page-faults", 50), ("cpu-cycles", 25))], 1, TITLE),
        "warned": block(["10  cpu-cycles  #", "20  instructions  #", "5  page-faults  #"], 1)
        + warning,
        "perf": perf(["100  cycles  # 1 GHz", "     # 0.3 more  (40.00%)"]),
    })
    figures = {name: (run.value("pmu.total", "cpu-cycles"), run.value("pmu.estimate", "cpu-cycles"),
                      len(run.issues("multiplexed"))) for name, run in runs.items()}
    assert figures == {"system": (24000, 48000, 1), "process": (24000, 24000, 0),
                       "both": (200, approx(400), 1), "warned": (10, None, 1),
                       "perf": (None, None, 1)}
    assert runs["warned"].values("pmu.estimate") == {"page-faults": 5}
    assert runs["warned"].value("pmu.ipc") is None
    assert runs["perf"].value("pmu.estimate", "cycles") == 100
    assert "40%" in runs["perf"].issues("multiplexed")[0]


def test_derived_figures(sppipe):
    def counts(text):
        return perf([pair.replace("=", "  ") for pair in text.split()])

    runs = run_each(sppipe, {
        "plain": counts("1=cycles:k 4000000=cycles 2000000=instructions 50=instructions:u "
                        "2.00=msec=task-clock 400=cache-references 100=cache-misses "
                        "5=cache-misses:u 1000=branches 30=branch-misses "
                        "1000000=stalled-cycles-backend"),
        "unmatched": counts("100=cycles:k 200=instructions:u"),
        "arm": counts("200=raw-stall-slot-frontend 400=raw-stall-slot-backend 400=raw-op-spec "
                      "300=raw-op-retired"),
        "icelake": counts("200=cpu_core/topdown-fe-bound/ 9=cpu_atom/topdown-be-bound/ "
                          "400=cpu_core/topdown-be-bound/ 100=cpu_core/topdown-bad-spec/ "
                          "300=cpu_core/topdown-retiring/"),
        "skylake": counts("1000=topdown-total-slots 360=topdown-slots-issued 300=topdown-slots-"
                          "retired 200=topdown-fetch-bubbles 40=topdown-recovery-bubbles"),
        "named": counts("250=cycles 360=UOPS_ISSUED.ANY 300=UOPS_RETIRED.RETIRE_SLOTS "
                        "200=IDQ_UOPS_NOT_DELIVERED.CORE 10=INT_MISC.RECOVERY_CYCLES"),
    })
    plain = runs.pop("plain")
    assert [plain.value(f"pmu.{name}") for name in (
        "ipc", "cpi", "ghz", "mips", "cache_miss_rate", "branch_miss_rate")] == approx(
            [0.5, 2, 2, 1000, 25, 3])
    assert plain.values("pmu.stalled") == {"backend": 25}
    assert plain.values("pmu.mpki") == approx(
        {"cache-misses": 0.05, "cache-misses:u": 100, "branch-misses": 0.015})
    assert runs.pop("unmatched").value("pmu.ipc") is None
    for run in runs.values():
        assert run.values("pmu.topdown") == approx(
            {"frontend_bound": 20, "backend_bound": 40, "bad_speculation": 10, "retiring": 30})
        assert run.metrics["pmu.topdown", "retiring"]["better"] == "higher"


def test_counts_are_placed_by_the_start_of_simpleperf(sppipe):
    traces = {"named": exec_line(100), "unnamed": exec_line(100, "<...>"),
              "twice": exec_line(100) + exec_line(101), "totals": exec_line(1) + exec_line(2)}
    for name, trace in traces.items():
        sppipe.write(f"runs/{name}/ftrace/ftrace.data", trace)
        sppipe.write(f"runs/{name}/simpleperf/simpleperf.data",
                     per_core(steps=1 if name == "totals" else 4))
    runs = sppipe.runs("runs")
    first = ("SELECT timestamp, duration, estimate FROM simpleperf_intervals"
             " WHERE event = 'cpu-cycles' AND cpu = 1 LIMIT 1")
    for name in ("named", "unnamed"):
        assert runs[name].sql(first) == [(100_527_000_000, 500_000_000, 2000)]
        assert runs[name]["issues"] == []
    assert runs["twice"].sql(first) == [(500_000_000, 500_000_000, 2000)]
    assert len(runs["twice"].issues("unaligned_clock")) == 1
    assert runs["totals"]["issues"] == []


def test_trim_cuts_intervals_and_leaves_totals_whole(sppipe):
    runs = run_each(sppipe, {"series": per_core(), "totals": per_core(steps=1)},
                    "--set", "trim.start=750ms")
    assert runs["series"].value("pmu.total", "cpu-cycles@cpu0") == 2500
    assert runs["totals"].value("pmu.total", "cpu-cycles@cpu0") == 1000
    assert "cannot be trimmed" in runs["totals"].issues("unsupported")[0]


def test_charts_take_columns_and_prefixes(sppipe):
    wanted = {"simpleperf(cache-misses(cpu0),cpu-cycles(cpu0))":
              ["cache-misses(cpu0)", "cpu-cycles(cpu0)"],
              "simpleperf(cache)": ["cache-misses"] + [f"cache-misses(cpu{n})" for n in range(3)],
              "simpleperf(cpu-cycles)": ["cpu-cycles"], "simpleperf(nothing)": []}
    run = sppipe.analyse(per_core(), "--set", f"charts={list(wanted)}")
    for request, names in wanted.items():
        assert run.sql("SELECT s.name FROM view_series s JOIN view_chart c ON c.id = s.chart"
                       " WHERE c.name = ?", f"chart_{request}") == [(name,) for name in names]
    assert 'no column starts with "nothing"' in run.issues("empty")[0]


def test_damage_is_reported(sppipe):
    whole = per_core()
    runs = run_each(sppipe, {
        "cut": whole[:-60],
        "row": whole.replace("2,000  cpu-cycles", "2,0x0  cpu-cycles", 1),
        "cut_perf": "1.000000000,5,,cycles,9,100.00,,\n1.000000000,6,,cs,9,100.00,,\n"
        "2.000000000,5,,cycles,9,100.00,,\n2.000000000,6,,c",
        "perf_row": perf(["5  cs", "1,2x4  cycles  # 1.0 GHz"]),
        "nothing": perf(["<not supported>  cycles"]),
        "events": block([f"1  event{n}  #" for n in range(513)], 1),
    }, code=3)
    assert runs["cut"].value("pmu.total", "cpu-cycles") == 18000
    assert "line 34" in runs["cut"].issues("truncated")[0]
    assert runs["row"].value("pmu.total", "cpu-cycles") == 24000
    assert "the first at line 5" in runs["row"].issues("corrupt")[0]
    assert runs["cut_perf"].values("pmu.total") == {"cycles": 5, "cs": 6}
    assert "line 4" in runs["cut_perf"].issues("truncated")[0]
    assert "the first at line 5" in runs["perf_row"].issues("corrupt")[0]
    assert "no counter for cycles" in runs["nothing"].issues("empty")[0]
    assert "more than 512 events" in runs["events"].issues("unsupported")[0]


@pytest.mark.parametrize("text", ["Run it:\n```\n" + per_core() + "```\n",
                                  "1,kg,apples,20,12.50\n2,kg,pears,10,11.00\n"])
def test_other_files_are_not_claimed(sppipe, text):
    sppipe.write("run/notes.txt", text)
    sppipe.write("run/counts.txt", per_core())
    assert [source["path"] for source in sppipe.run("run")["sources"]] == ["counts.txt"]


def test_a_warning_that_cannot_be_in_the_file_is_presumed(sppipe):
    def counts(events):
        names = ["cpu-cycles", "instructions", *(f"raw-event-{n}" for n in range(events - 2))]
        return block([f"10  {name}  #" for name in names], 1)

    runs = run_each(sppipe, {
        "few": counts(7), "many": counts(8), "logged": counts(8) + "# end of simpleperf's log\n",
        "cut": counts(4) + counts(4)[:60]})
    assert {name: (run.values("pmu.ipc"), len(run.issues("multiplexed")))
            for name, run in runs.items()} == {
        "few": ({"": 1}, 0), "many": ({}, 1), "logged": ({"": 1}, 0), "cut": ({}, 1)}
