"""Memory from traces and from dumpsys: peaks, growth, the system, and kills."""
import pytest
from pytest import approx

from synth import dumpsys, ftrace, memory, perfetto
from synth.game_nights import APP, GAME, SYSTEM, GameNights, game_trace
from synth.kernel import SECOND, Kernel, Task, at
from synth.memory import ANON, FILE, MIB, SWAP, sizes

QUICK = ("--set", "outputs=[]", "--app", APP)
LOADER = Task("Loader", 101, 100)
KSWAPD = Task("kswapd0", 9, 9, "kswapd0")
LMKD = Task("lmkd", 7, 7, "lmkd")
CACHED = Task("com.cached", 300, 300, "com.cached")


def polled(levels_mib, step=1, start=0):
    return [perfetto.process_tree(at(start), [GAME, SYSTEM]),
            *(memory.poll(at(start + step * place),
                          {GAME: sizes(round(mib * MIB), 50 * MIB), SYSTEM: sizes(80 * MIB)})
              for place, mib in enumerate(levels_mib))]


def logged(kernel, seconds, task, name, **fields):
    kernel.switch(at(seconds), 0, task)
    kernel.log(at(seconds) + 1000, 0, name, **fields)
    kernel.switch(at(seconds) + 2000, 0, None)


def test_a_trace_of_only_memory_is_a_good_run_and_stores_only_changes(sppipe):
    system = [memory.system_poll(at(second), (second * SECOND // 4, second * SECOND // 10),
                                 total=8000, available=available)
              for second, available in enumerate([900, 900, 700, 800, 800])]
    gpus = [memory.gpu_total(at(0), 100, 30), memory.gpu_total(at(0), 100, 12, gpu=1),
            memory.gpu_total(at(0), 0, 99)]
    packets = [*polled([100, 100, 130, 110, 110]), *system, *gpus]
    run = sppipe.analyse(perfetto.trace(packets), *QUICK)
    assert (run["status"], run["unread"]) == ("ok", [])
    assert run.values("memory.rss") == {APP: 180 * MIB, "system_server": 80 * MIB}
    assert run.value("memory.anon", APP) == 130 * MIB
    assert run.values("memory.gpu") == {APP: 42, "all": 99}
    assert run.value("memory.available") == 700
    assert run.values("memory.pressure") == approx({"": 25, "full": 10})
    assert not run.values("memory.growth") and not run.values("memory.kills")
    assert run.sql("SELECT count() FROM process_memory") == [(5,)]
    assert run.sql("SELECT kib FROM meminfo") == [(8000,), (900,), (700,), (800,)]


def test_a_phase_has_the_values_that_held_in_it(sppipe):
    system = [memory.system_poll(at(second), available=500 if second < 3 else 900)
              for second in range(10)]
    run = sppipe.analyse(perfetto.trace([*polled([300] * 3 + [100] * 7), *system]), *QUICK,
                         "--set", "phases={early: {from: 1s, to: 2s}, late: {from: 5s, to: 8s}}")
    found = {phase["name"]: {m["name"]: m["value"] for m in phase["metrics"]
                             if m["scope"] in (APP, "")}
             for phase in run["phases"]}
    assert (found["early"]["memory.anon"], found["early"]["memory.available"]) == (300 * MIB, 500)
    assert (found["late"]["memory.anon"], found["late"]["memory.available"]) == (100 * MIB, 900)


@pytest.mark.parametrize("levels, step, mib_a_minute", [
    ([500 + second for second in range(61)], 1, 60),
    ([500] * 60 + [900], 1, 0),
    ([500, 510, 520, 530, 540, 950, 560], 10, 60),
    ([500, 500, 500, 900], 20, None),
    ([500 + second for second in range(30)], 1, None),
])
def test_growth_is_not_fooled_by_a_spike(sppipe, levels, step, mib_a_minute):
    dumps = "".join(dumpsys.meminfo(mib * MIB, at(place * step), package=APP)
                    for place, mib in enumerate(levels))
    runs = sppipe.runs(sppipe.write("trace", perfetto.trace(polled(levels, step))),
                       sppipe.write("dumps", dumps), *QUICK)
    for run in runs.values():
        assert run.value("memory.growth", APP) == (mib_a_minute and approx(mib_a_minute * MIB))
        assert run.sql("SELECT title FROM view_chart WHERE name = 'memory_stack'") == [
            (f"Memory of {APP}",)]


def test_swapping_out_is_no_growth_and_polls_may_leave_out_what_stays(sppipe):
    packets = [perfetto.process_tree(at(0), [GAME, SYSTEM]),
               memory.poll(at(0), {GAME: sizes(9000), SYSTEM: sizes(70)}),
               *(memory.poll(at(step), {GAME: {"anon": 9000 - 100 * step, "swap": 100 * step}})
                 for step in range(1, 41))]
    run = sppipe.analyse(perfetto.trace(packets), *QUICK)
    assert run.values("memory.growth") == {APP: 0, "system_server": 0}
    assert run.value("memory.swap", APP) == 4000
    assert run.metrics["memory.rss", "system_server"]["coverage"] == 1


@pytest.mark.parametrize("event, write", [("rss_stat", perfetto.write), ("rss_stat", ftrace.write),
                                          ("rss_stat_throttled", perfetto.write)])
def test_rss_stat_goes_to_the_owner_of_the_address_space(sppipe, event, write):
    kernel = Kernel()
    for seconds, (task, own, space, member, kib) in enumerate([
            (GAME, 1, 77, FILE, 200), (LOADER, 1, 77, ANON, 1000), (KSWAPD, 0, 77, SWAP, 300),
            (KSWAPD, 0, 88, ANON, 9999), (LOADER, 1, 77, ANON, 1500), (KSWAPD, 0, 77, ANON, 0),
            (SYSTEM, 0, 77, ANON, 7777)]):
        logged(kernel, seconds, task, event, mm_id=space, curr=own, member=member, size=kib * 1024)
    run = sppipe.analyse(write(kernel.events), *QUICK)
    assert [run.values(f"memory.{kind}") for kind in ("rss", "anon", "swap")] == [
        {APP: 1700}, {APP: 1500}, {APP: 300}]
    assert [(row["what"], row["count"]) for row in run["unread"]] == [
        ("memory_events_of_no_known_process", 2)]


def test_the_kernels_own_wording_is_read(sppipe):
    bodies = ["rss_stat: mm_id=5 curr=1 type=MM_ANONPAGES size=4096000B",
              "rss_stat: member=0 size=1024000B",
              "gpu_mem_total: gpu_id=0 pid=100 size=2048",
              "oom_score_adj_update: pid=300 comm=a (b) oom_score_adj=905",
              "lowmemory_kill: a (b) (300), page cache 100kB (limit 200kB), free -5Kb"]
    run = sppipe.analyse("# tracer: nop\n" + "".join(
        f"  game-100 (  100) [000] d..2. 10.{place}00000: {body}\n"
        for place, body in enumerate(bodies)), "--set", "outputs=[]")
    assert [list(run.values(f"memory.{kind}").values()) for kind in ("rss", "gpu")] == [[5000], [2]]
    assert run.sql("SELECT victim, pid, killer FROM memory_kills") == [("a (b)", 300, "kernel")]


@pytest.mark.parametrize("events, row", [
    ([("print", {"buf": "N|7|lowmemorykiller|lmk,300,3,950,0,0\n"})],
     (950, "lmkd", "low memory and swap")),
    ([("print", {"buf": "B|7|lmk,300,8,900\n"})], (900, "lmkd", "low memory")),
    ([("print", {"buf": f"C|7|kill_one_process|{pid}\n"}) for pid in (300, 0)],
     (905, "lmkd", None)),
    ([("lowmemory_kill", {"comm": "com.cached", "pid": 300})], (905, "kernel", "low memory")),
    ([("mark_victim", {"pid": 300})], (905, "kernel", "out of memory")),
    ([("print", {"buf": "C|7|kill_one_process|300\n"}), ("print", {"buf": "B|7|lmk,300,8,900\n"}),
      ("mark_victim", {"pid": 300})], (900, "lmkd", "low memory")),
    ([("print", {"buf": "B|7|lmk,not a kill\n"})], None),
])
def test_each_form_of_a_kill_counts_once(sppipe, events, row):
    kernel = Kernel()
    logged(kernel, 0, CACHED, "oom_score_adj_update", comm="com.cached", oom_score_adj=905, pid=300)
    for place, (name, fields) in enumerate(events):
        logged(kernel, 2 + place / 100, LMKD, name, **fields)
    run = sppipe.analyse(perfetto.write(kernel.events, extra=[
        memory.poll(at(1), {CACHED: sizes(64 * MIB)})]), *QUICK)
    assert run.values("memory.kills") == (
        {"all": 1, "com.cached": 1, APP: 0} if row else {"all": 0, APP: 0})
    if row:
        assert run.sql("SELECT victim, rss, oom_score, killer, reason FROM memory_kills") == [
            ("com.cached", 64, *row)]


def night_with_memory(night, anon_mib=500, leak_mib=0, killed_at=None):
    kernel = Kernel()
    if killed_at:
        kernel.switch(at(night * 100 + killed_at), 2, LMKD)
        kernel.marker(at(night * 100 + killed_at), 2, "N|7|lowmemorykiller|lmk,100,3,0")
    levels = [anon_mib + night % 3 + leak_mib * second / 60 for second in range(0, 61, 5)]
    return game_trace(night) + perfetto.write(kernel.events, extra=polled(levels, 5, night * 100))


def test_a_kill_of_the_app_is_the_reason_for_no_data_every_night(sppipe):
    nights = GameNights(sppipe, earlier=0, modules=["app_load", "memory"], regression=None,
                        budgets=[{"metric": "app_load.avg", "max": 90},
                                 {"metric": "memory.kills", "max": 0}])
    for night in 1, 2:
        nights.put(night, night_with_memory(night, killed_at=55))
        checks = {check["metric"]: check for check in nights.judge(code=1)}
        assert checks["memory.kills"]["verdict"] == "fail"
        assert checks["app_load.avg"]["verdict"] == "no_data"
        assert (f"{APP} was killed 55 s into the 60 s, by lmkd: low memory and swap"
                in checks["app_load.avg"]["reason"])


def test_a_leak_is_watched_and_told_in_mib(sppipe):
    nights = GameNights(sppipe, earlier=0, modules=["memory"], regression={"watch": "auto"})
    for night in range(1, 8):
        nights.put(night, night_with_memory(night, leak_mib=290 * (night == 7)))
    checks = {check["metric"]: check for check in nights.judge(code=1)}
    assert {name: check["verdict"] for name, check in checks.items()} == {
        "memory.rss": "fail", "memory.growth": "fail", "memory.kills": "pass"}
    assert (checks["memory.rss"]["value"], checks["memory.rss"]["unit"]) == (841 * MIB, "KiB")
    assert checks["memory.rss"]["causes"][0]["metric"] == "memory.anon"
    text = (sppipe.out / "summary.md").read_text()
    assert "841 MiB" in text and "290 MiB/min" in text and "KiB" not in text
