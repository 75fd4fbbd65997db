"""Power rails, the battery and the estimate for each process."""
import json
from random import Random

import pytest
from pytest import approx

from harness import SHARED
from synth import perfetto, power
from synth.batch import run_each
from synth.kernel import MS, Kernel, Task, at
from synth.nights import Nights

QUICK = ("--set", "outputs=[]")
RAILS = {"DISPLAY": "Display", "DDR_A": "DDR", "DDR_B": "DDR"}
GAME, OTHER = Task("game", 100, 100, "game"), Task("other", 200, 200, "other")
REAL = SHARED / "captures"
needs_real = pytest.mark.skipif(not REAL.exists(), reason="the public captures are absent")


def rails(totals_mj, names=None, start=0):
    """A reading of each rail every second."""
    return [power.rail_names(at(start), names or RAILS),
            *(power.rail_readings(at(start + second), [mj and mj * 1000 for mj in totals])
              for second, totals in enumerate(totals_mj))]


def steady(seconds, *power_mw, start=0):
    return rails([[9000 + mw * second for mw in power_mw] for second in range(seconds + 1)],
                 start=start)


def test_a_trace_of_rails_alone_is_a_good_run(sppipe):
    run = sppipe.analyse(perfetto.trace(steady(10, 300, 40, 60)))
    assert (run["status"], run["unread"]) == ("ok", [])
    assert run.values("energy.total") == {"all": 4000, "DISPLAY": 3000, "DDR_A": 400, "DDR_B": 600}
    assert run.values("power.avg") == {"all": 400, "DISPLAY": 300, "DDR_A": 40, "DDR_B": 60}
    assert run.values("power.subsystem") == {"Display": 300, "DDR": 100}
    assert run.values("energy.subsystem") == {"Display": 3000, "DDR": 1000}
    assert run.sql("SELECT name FROM view_chart WHERE overview_rank") == [("energy",)]


def test_a_trim_interpolates(sppipe):
    trace = perfetto.trace(rails([[0], [100], [400], [1000]], {"GPU": "GPU"}))
    run = sppipe.analyse(trace, *QUICK, "--set", "trim={start: 500ms, end: 750ms}")
    assert run.value("energy.total", "all") == approx(50 + 300 + 150)
    assert run.value("power.avg", "all") == approx(500 / 1.75)


def test_awkward_meters(sppipe):
    one = {"GPU": "GPU"}
    twice = [packet for session in (7, 8) for packet in (
        power.rail_names(at(0), one, session),
        *(power.rail_readings(at(second) + session * MS, [second * 1e5], session)
          for second in range(4)))]
    other_clock = [power.rail_names(at(0), one),
                   *(power.rail_readings(at(second), [second * 1e5], meter_ms=5 + second)
                     for second in range(4))]
    repeated = [*rails([[0], [100]], one), power.rail_readings(at(1.5), [1e5], None, at(1) // MS)]
    runs = run_each(sppipe, {name: perfetto.trace(packets) for name, packets in {
        "reset": rails([[900], [1000], [1100], [20], [120]], one),
        "failed_read": rails([[900], [1000], [0], [1200], [1300]], one),
        "failed_reads": rails([[9e6], [9e6 + 100], [0], [0], [9e6 + 400]], one),
        "one_reading": rails([[0, 5, 0], [100, None, 0]]),
        "stops": rails([[0, 0, 0], [100, 900, 0], *([100 * n, None, 0] for n in (2, 3, 4))]),
        "twice": twice, "other_clock": other_clock, "repeated": repeated}.items()}, *QUICK)

    def summed(name):
        metric = runs[name].metrics["power.avg", "all"]
        return runs[name].value("energy.total", "all"), metric["value"], metric["coverage"]

    assert summed("reset") == (300, 100, .75)
    assert "fell back 1 time" in runs["reset"].issues("data_loss")[0]
    assert summed("failed_read") == (200, 100, .5)
    assert summed("failed_reads")[0] == 100
    assert summed("one_reading") == (100, 100, 1)
    assert runs["one_reading"].value("power.avg", "DDR_A") is None
    assert summed("stops")[1:] == (1000, approx(.1 + .9 / 4))
    assert summed("twice")[:2] == summed("other_clock")[:2] == (300, 100)
    assert summed("repeated") == (100, 100, 1)


def test_rails_that_give_nothing_say_why(sppipe):
    runs = run_each(sppipe, {"once": perfetto.trace(steady(0, 1, 2, 3)),
                             "unnamed": perfetto.trace(steady(3, 1, 2, 3)[1:])}, *QUICK, code=3)
    assert "read only once" in runs["once"].issues("empty")[-1]
    assert "no descriptor" in runs["unnamed"].issues("data_loss")[0]


def polls(current, charge_step=0, voltage=4_000_000, level=80.0):
    currents = current if isinstance(current, list) else [current] * 11
    return perfetto.trace(
        power.battery(at(6 * poll), now, voltage, 3_000_000 + poll * charge_step, level)
        for poll, now in enumerate(currents))


def test_the_sign_and_unit_of_current_are_worked_out(sppipe):
    """600 mA for a minute is 10 mAh."""
    drawn = {"android": polls(-600_000, -1000), "inverted": polls(600_000, -1000),
             "milliamps": polls(-600, -1000), "both": polls(600, -1000, voltage=4000),
             "coarse_gauge": polls(-600_000)}
    on_usb = {"charging": polls(600_000, 1000), "inverted_charging": polls(-600_000, 1000),
              "trickle": polls([-7000, 3000] * 5), "held": polls(-2000), "unsure": polls(600_000),
              "full": polls(-300, level=100.0)}
    runs = run_each(sppipe, {**drawn, **on_usb, "no_voltage": polls(-600_000, -1000, None),
                             "standby": polls(-12_000, -200)}, *QUICK)
    assert {name: (run.value("power.avg", "battery"), run.value("power.on_usb"))
            for name, run in runs.items()} == {
        **dict.fromkeys(drawn, (2400, 0)), **dict.fromkeys(on_usb, (None, 1)),
        "no_voltage": (None, 0), "standby": (48, 0)}
    assert runs["no_voltage"].sql("SELECT current FROM energy_battery") == [(600,)]


def test_reports_point_out_usb(sppipe):
    trickle = [power.battery(at(second), current) for second, current in enumerate((-900, 700))]
    for packets in (trickle, trickle + steady(1, 300, 40, 60)):
        path = sppipe.write("trace", perfetto.trace(packets))
        assert "on USB" in sppipe("run", path, "--out", "out", *QUICK).stdout


def test_energy_per_frame_takes_the_frames_of_the_same_time(sppipe):
    frames = [packet for frame in range(200) for packet in perfetto.surface_frame(
        frame + 1, 100, "Game", at(0) + frame * 25 * MS, at(0) + frame * 25 * MS + 9 * MS)]
    run = sppipe.analyse(perfetto.trace(frames + steady(2, 300, 40, 60, start=1)), *QUICK)
    assert run.value("energy.per_frame") == approx(400 / 40)


def two_clusters(runs, totals_mj):
    """CPU 0 is at 1 GHz for two seconds and then at 2; CPU 1 stays at 3."""
    kernel = Kernel()
    kernel.frequency(at(0), 0, 1_000_000)
    kernel.frequency(at(0), 1, 3_000_000)
    kernel.frequency(at(2), 0, 2_000_000)
    for start, end, cpu, task in runs:
        kernel.run(at(start), at(end), cpu, task)
    kernel.frequency(at(len(totals_mj) - 1), 1, 3_000_000)
    names = dict(list(power.CPU_RAILS.items())[:len(totals_mj[0])])
    return perfetto.write(sorted(kernel.events, key=lambda event: event.ts_ns),
                          extra=rails(totals_mj, names))


def test_the_estimate_shares_each_reading_by_cycles(sppipe):
    work = [(.1, .4, 0, GAME), (.5, .6, 0, OTHER), (1.1, 1.2, 0, OTHER), (2.1, 2.2, 0, GAME),
            (.2, .3, 1, OTHER)]
    runs = run_each(sppipe, {
        "matched": two_clusters(work, [[0, 0], [80, 500], [110, 500], [150, 500], [157, 500]]),
        "one_rail": two_clusters(work, [[0], [80], [110], [150]])}, *QUICK)
    # The last second's 7 mJ were nobody's.
    assert runs["matched"].values("energy.estimate") == \
        approx({"game": 60 + 40, "other": 20 + 30 + 500})
    # 110 mJ for 0.5 Gcycles predicts 44 and 0 mJ, where 40 and 7 were used.
    assert runs["matched"].sql("SELECT cost, total_error, error_per_reading FROM energy_fit"
                               " WHERE cpus = 'cpu0'") == [approx((220, -300 / 47, 1100 / 47))]
    assert runs["one_rail"].values("energy.estimate") == {}


@pytest.mark.parametrize("seed", range(5))
def test_the_energy_of_adjoining_phases_adds_up(sppipe, seed):
    random, seconds = Random(seed), 12
    work = []
    for cpu in (0, 1):
        edges = sorted(random.sample(range(1, seconds * 1000), 60))
        work += [(start / 1000, end / 1000, cpu, random.choice((GAME, OTHER)))
                 for start, end in zip(edges[::2], edges[1::2])]
    totals = [[5000, 7000]]
    for _ in range(seconds):
        totals.append([total + random.randrange(900) if random.random() > .08 else total / 2
                       for total in totals[-1]])
    cuts = [0, *sorted(random.sample(range(250, seconds * 1000, 250), 3)), seconds * 1000]
    phases = {f"p{start}": {"from": f"{start}ms", "to": f"{end}ms"}
              for start, end in zip(cuts, cuts[1:])}
    run = sppipe.analyse(two_clusters(work, totals), *QUICK, "--set",
                         f"phases={json.dumps(phases)}")
    assert len(run["phases"]) == 4
    for name in ("energy.total", "energy.subsystem", "energy.estimate"):
        sums = dict.fromkeys(run.values(name), 0)
        for metric in (metric for phase in run["phases"] for metric in phase["metrics"]):
            if metric["name"] == name:
                sums[metric["scope"]] += metric["value"]
        assert len(sums) > 1 and sums == approx(run.values(name))
    rises = [max(after[0] - before[0], 0) for before, after in zip(totals, totals[1:])]
    assert run.value("energy.total", "S4M_VDD_CPUCL0") == approx(sum(rises), abs=.1)


def test_power_is_watched_and_its_rise_is_placed(sppipe):
    nights = Nights(sppipe, outputs=[], regression={"watch": "auto"})
    for night in range(1, 8):
        packets = steady(4, 300 + night % 2, 40 + 90 * (night == 7), 60, start=night * 10)
        sppipe.write(f"runs/battle/b{night}/trace", perfetto.trace(packets))
    check = nights.check(code=1)
    assert (check["metric"], check["scope"], check["verdict"]) == ("power.avg", "all", "fail")
    assert [(cause["metric"], cause["scope"]) for cause in check["causes"]] == \
        [("power.subsystem", "DDR")]


@needs_real
def test_real_repeats_of_standby_and_a_download(sppipe):
    said = sppipe("compare", REAL / "system/pixel7a_standby", REAL / "system/pixel7a_download",
                  "--out", "out").stdout
    changes = {(change["metric"], change["scope"]): change
               for change in json.loads((sppipe.out / "compare.json").read_text())["changes"]}
    for name, medians in (("power.avg", (831.5, 1734.8)), ("energy.total", (24945, 51730))):
        change = changes[name, "all"]
        assert (change["before"], change["after"]) == approx(medians, rel=.001)
        assert (change["n_before"], change["n_after"], change["verdict"]) == (3, 3, "worse")
    assert "Modem +515 mW, LDO +219 mW, WLAN-BT +115 mW" in said


@needs_real
def test_cycles_predict_a_real_cpu_rail_better_than_its_mean_does(sppipe):
    run = sppipe.run(REAL / "sched/pf_pixel7pro_android13_60s_power.perfetto-trace", *QUICK,
                     "--set", "modules=[energy]")
    fits = run.sql("SELECT cpus, total_error, error_per_reading, error_of_flat_guess"
                   " FROM energy_fit")
    assert [cpus for cpus, *_ in fits] == ["cpu0-3", "cpu4-5", "cpu6-7"]
    assert abs(fits[0][1]) < 5 and all(error < .8 * flat for *_, error, flat in fits)
    assert run.value("power.on_usb") == 1
