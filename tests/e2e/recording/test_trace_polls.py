"""The recorder's polls of dumpsys, and the units of vendors' nodes."""
import json
import re

import pytest
from pytest import approx

from standin.device import API_LEVELS, APP, ZONE, put
from standin.recorded import files, samples

TITLE = f"{APP}/{APP}.Main"
BLAST = f"SurfaceView[{TITLE}](BLAST)"
NO_REPORTS = "--set", "outputs=[]"


def poll_times(folder, name):
    text = (folder / "dumpsys" / name).read_text()
    return [int(ts) for ts in re.findall(r"^# poll (\d+)", text, re.M)]


@pytest.mark.parametrize("android, game, rates", [
    (10, "two_views", {f"SurfaceView - {TITLE}": 144, f"SurfaceView - {TITLE} (2)": 36}),
    (16, "two_views", {BLAST: 144, f"{BLAST} (2)": 36}),
    (12, "native", {TITLE: 144}),
    (16, "native", {f"VRI-{TITLE}": 144})])
def test_the_layers_that_a_game_draws_to_are_found(sppipe, trace, device, folder, android, game,
                                                   rates):
    device.set(api_level=API_LEVELS[android], game=game, fps=144, windows=1, shell_is_root=False)
    trace("frames", "--app", APP, "-d", "2s")
    run = sppipe.run(folder, *NO_REPORTS)
    assert run.values("frames.fps") == approx({"": 144, **rates})
    assert run.sql("SELECT min(ts) FROM frame")[0][0] > (
        poll_times(folder, "surfaceflinger.txt")[0] - 30_000_000)


def test_a_window_that_android_draws_is_left_to_gfxinfo(trace, device, folder):
    device.set(game="widgets", window_frames=12)
    trace("frames", "--app", APP)
    assert files(folder) == {"dumpsys/gfxinfo.txt"}


@pytest.mark.parametrize("android, modules, period", [
    (14, "frames", "500"), (16, "frames", "200"), (16, "frames(500ms)", "500")])
def test_a_short_ring_is_polled_more_often(trace, device, android, modules, period):
    device.set(api_level=API_LEVELS[android])
    trace(modules, "--app", APP)
    (script,) = [call[-1] for call in device.calls("adb") if "--latency" in call[-1]]
    assert re.findall(r"^PERIOD_MS=(\d+)", script, re.M)[-1] == period


def test_a_dump_too_long_for_an_argument_is_kept(trace, device, folder):
    device.set(game="widgets", window_frames=120, windows=7)
    trace("frames(1h)", "--app", APP)
    dumps = (folder / "dumpsys/gfxinfo.txt").read_text().split("# poll ")[1:]
    assert dumps and all(len(dump) > 128 * 1024 and "View hierarchy" in dump for dump in dumps)


def test_memory_is_read_without_a_garbage_collection(sppipe, trace, device, folder):
    device.set(api_level=API_LEVELS[10])
    trace("memory", "--app", APP)
    assert not (device.home / "collections").exists()
    assert sppipe.run(folder, *NO_REPORTS).value("memory.pss", APP) == 204800


def deny_zones(device):
    for zone in range(4):
        device.make_unreadable(f"{ZONE}{zone}/temp")


def test_temperatures_come_from_the_service_where_sysfs_is_denied(sppipe, trace, device, folder):
    deny_zones(device)
    assert "come from dumpsys thermalservice" in trace("thermal_zone")
    assert files(folder) == {"dumpsys/thermalservice.txt"}
    run = sppipe.run(folder, *NO_REPORTS)
    assert (run.values("thermal.avg"), run["issues"]) == ({"cpu": 45.5, "skin": 37.25}, [])


@pytest.mark.parametrize("modules, settings, cause", [
    ("thermal_zone", {"thermal_hal": False}, "HAL gives no temperatures"),
    ("thermal_zone", {"api_level": API_LEVELS[9]}, "thermal_zone is left out"),
    ("thermal_zone(1)", {}, "thermal_zone is left out")])
def test_where_the_service_cannot_stand_in_it_is_said(trace, device, modules, settings, cause):
    deny_zones(device)
    device.set(**settings)
    assert cause in trace(modules, code=3)


@pytest.mark.parametrize("node, table, per_mhz", [
    ("kernel/gpu/gpu_clock", "kernel/gpu/gpu_freq_table", 1000),
    ("class/misc/mali0/device/cur_freq", "class/misc/mali0/device/available_frequencies", 1000),
    ("class/misc/mali0/device/cur_freq", "class/misc/mali0/device/available_frequencies", 10**6)])
def test_a_gpus_clock_in_any_unit(trace, device, folder, node, table, per_mhz):
    for name in ("gpu_clock", "gpu_freq_table"):
        (device.root / "sys/kernel/gpu" / name).unlink()
    put(device.root / "sys",
        {node: f"{403 * per_mhz}\n", table: f"{858 * per_mhz} {403 * per_mhz}"})
    trace("gpu_freq", "-sm", "online")
    assert set(samples(folder, "gpu_freq")) == {403000}
    assert samples(folder, "gpu_freq_table") == [[858000, 403000]]


def test_samples_that_were_recorded_in_the_wrong_unit_are_put_right(sppipe):
    records = [("gpu_freq_table", 0, [858000000, 403000000]),
               *((name, second, value) for second in (1, 2)
                 for name, value in [("gpu_freq", 403000000), ("ddr_freq", 3200 * 10**9)])]
    sppipe.write("old/sysfs.data", "".join(
        json.dumps({"metrics": name, "time": second * 10**9, "data": data}) + "\n"
        for name, second, data in records))
    run = sppipe.run("old", *NO_REPORTS)
    assert (run.value("gpu_freq.avg"), run.value("ddr_freq.max")) == (403, 3200)
    assert run.values("gpu_freq.residency") == {"403000": 100, "858000": 0}
