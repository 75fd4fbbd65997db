"""When a CPU's frequency limit fell, and what the frame rate did then."""
from pytest import approx

from synth import perfetto
from synth.kernel import MS, Kernel, at
from synth.nights import Nights

QUICK = ("--set", "outputs=[]")
TABLES_KHZ = [(500_000, 1_000_000)] * 2 + [(900_000, 1_500_000, 2_000_000)] * 2


def trace(limits, big_khz=2_000_000, tables=True, slow=True):
    """Ten seconds at 50 fps, and 25 from the fourth to the eighth. CPUs 2 and 3 share a limit."""
    kernel = Kernel()
    for second in (0, 10):
        for cpu, khz in enumerate((1_000_000, 1_000_000, big_khz, big_khz)):
            kernel.frequency(at(second), cpu, khz)
    for second, khz in limits:
        kernel.log(at(second), 0, "cpu_frequency_limits", min=900_000, max=khz, cpu_id=2)
    ends_ms = [*range(20, 4000, 20), *range(4000, 8000, 40 if slow else 20),
               *range(8000, 10000, 20)]
    frames = [packet for token, ms in enumerate(ends_ms, 1) for packet in perfetto.surface_frame(
        token, 100, "Game", at(0) + (ms - 9) * MS, at(0) + ms * MS)]
    return perfetto.write(sorted(kernel.events, key=lambda event: event.ts_ns),
                          extra=[*frames, *[perfetto.cpu_info(TABLES_KHZ)] * tables])


def test_falls_are_listed_with_the_frame_rate(sppipe):
    run = sppipe.analyse(trace([(4, 1_500_000), (5, 1_500_000), (6, 900_000), (7, 1_500_000),
                                (8, 2_000_000)]), *QUICK,
                         "--set", "phases={hot: {from: 3s, to: 5s}}")
    assert run.values("cpu_freq.capped") == \
        {"cpu0": 0, "cpu1": 0, "cpu0-1": 0, "cpu2": 40, "cpu3": 40, "cpu2-3": 40}
    assert run.metrics["cpu_freq.capped", "cpu2-3"]["coverage"] == 1
    assert run.sql("SELECT * FROM throttling") == [
        (4, "cpu2-3", 2000, 1500, 4, approx(50), approx(25)),
        (6, "cpu2-3", 1500, 900, 1, approx(25), approx(25))]
    assert {metric["value"] for metric in run["phases"][0]["metrics"]
            if metric["name"] == "cpu_freq.capped"} == {0, 50}


def test_the_limit_is_unknown_before_its_first_event_unless_the_clock_was_at_its_top(sppipe):
    run = sppipe.analyse(trace([(4, 1_500_000)], big_khz=1_500_000), *QUICK)
    capped = run.metrics["cpu_freq.capped", "cpu3"]
    assert (capped["value"], capped["coverage"]) == approx((60, .6))
    assert run.sql("SELECT time, limit_before, limit_after FROM throttling") == [(4, None, 1500)]


def test_without_a_table_the_top_is_the_highest_seen(sppipe):
    run = sppipe.analyse(trace([(4, 1_500_000), (8, 2_000_000)], tables=False), *QUICK)
    assert run.values("cpu_freq.capped") == {"cpu2": 40, "cpu3": 40, "cpu2-3": 40}


def test_no_event_is_no_proof_of_no_limit(sppipe):
    assert sppipe.analyse(trace([]), *QUICK).values("cpu_freq.capped") == {}


def test_a_cap_is_named_as_the_cause_of_a_lower_frame_rate(sppipe):
    nights = Nights(sppipe, outputs=[], regression={"watch": ["frames.fps"]})
    for night in range(1, 7):
        hot = night == 6
        sppipe.write(f"runs/battle/b{night}/trace",
                     trace([(night / 10, 2_000_000), *[(4, 900_000)] * hot], slow=hot))
    causes = nights.check(code=1)["causes"]
    assert [(cause["metric"], cause["scope"]) for cause in causes] == \
        [("cpu_freq.capped", "cpu2-3")]
