"""`sppipe init --runs`, and layouts that describe files."""
import os
import re
import shutil

import pytest
import yaml

from harness import ROOT
from synth.samples import busy_for

QUIET = ("--set", "outputs=[]")
OWN = "metric,value\nscore,100.%02d\n"
TIMERS = "Name,Count,Incl,I.Avg,Excl\nPhysics,1,2.%02d,0,0.5\n"


def fit(sppipe, names, config="c.yaml"):
    for index, name in enumerate(names):
        path = sppipe.write(f"nights/{name}", (OWN if name.endswith("csv") else TIMERS) % index)
        os.utime(path, (1e9 + index, 1e9 + index))
    sppipe("init", config, "--runs", "nights")
    return yaml.safe_load((sppipe.folder / config).read_text(encoding="utf-8"))


def grid(pattern, *lists):
    names = [pattern]
    for values in lists:
        names = [name.replace("{}", value, 1) for name in names for value in values]
    return names


BUILDS = ["b9", "b10"]
DATES = ["2026-01-30", "2026-01-31"]
SCENES = ["boss", "menu"]


@pytest.mark.parametrize("names, layout, expect", [
    (grid("{}/{}/{}/{}/m.csv", ["pixel8", "s23"], SCENES, DATES, ["r1", "r2"]),
     "{device}/{scenario}/{build}/*", {"device": ["pixel8", "s23"], "repeats": 2}),
    (grid("{}/{}/{}/m.csv", BUILDS, SCENES, ["pixel8"]), "{build}/{scenario}/{device}", {}),
    (grid("{}/{}/m.csv", ["a: b", "#1 [x], 'y'", "no"], ["1.9.0", "1.10.0"]),
     "{scenario}/{build}", {"scenario": ["#1 [x], 'y'", "a: b", "no"]}),
    (grid("{}.csv", BUILDS), "*/{build}.csv", {"repeats": 1}),
    (grid("{}/{}_{}.txt", SCENES, BUILDS, ["r1", "r2"]), "{scenario}/{build}_*.txt",
     {"repeats": 2}),
    (grid("{}_{}_{}/m.csv", ["pixel8"], SCENES, DATES), "{device}_{scenario}_{build}", {}),
    (grid("{}/{}/m.csv", SCENES, ["nightly-41", "nightly-42"]), "{scenario}/{build}", {}),
    (["pixel8/boss/b1/m.csv", "s23/menu/b1/m.csv"], "{device}/{scenario}/{build}",
     {"device": None}),
    (grid("{}.txt", ["r0", "r1", "r2"]), None, {"repeats": 3}),
    (grid("{}/m.csv", SCENES), None, {}),
])
def test_the_config_fits_the_tree(sppipe, names, layout, expect):
    config = fit(sppipe, names, "configs/c.yaml")
    assert (config.get("layout"), config["runs"]) == (layout, "../nights")
    assert {key: config["expect"].get(key) for key in expect} == expect
    path = sppipe.folder / "configs/c.yaml"
    path.write_text(re.sub(r"(?m)^# (?=budgets|  - )", "", path.read_text()))
    assert len(sppipe.runs(path, *QUIET)) == len(names)


def test_hashes_come_with_a_way_to_record_them_in_order(sppipe):
    fit(sppipe, grid("{}/m.csv", ["f3a9c01", "0be77d2", "a1b2c3d"]))
    for command in re.findall(r"(?m)^# \$ (.*)", (sppipe.folder / "c.yaml").read_text()):
        assert sppipe.shell(command + " --out out --set 'outputs=[]'").returncode == 0
    sppipe.runs("c.yaml", *QUIET)
    assert sppipe.summary()["build"] == "a1b2c3d"


def test_files_of_one_build_make_one_run(sppipe):
    for name in ("b1.csv", "b2.csv"):
        sppipe.write(f"r/{name}", "metric,value\nscore,1\n")
    sppipe.write("r/b2.timers", "Name,Count,Incl,I.Avg,Excl\nPhysics,1,2,0,0.5\n")
    runs = sppipe.runs("r", "--set", "layout='*/{build}.*'", *QUIET)
    assert {run["labels"]["build"]: len(run["sources"]) for run in runs.values()} == \
        {"b1": 1, "b2": 2}


def test_a_folder_without_captures_gives_no_config(sppipe):
    sppipe.write("r/notes.txt", "hello")
    assert "holds no capture" in sppipe("init", "--runs", "r", code=3).stderr
    assert "not a folder" in sppipe("init", "--runs", "missing", code=2).stderr
    assert not (sppipe.folder / "sppipe.yaml").exists()


def test_the_example_nights_need_no_editing(sppipe):
    shutil.copytree(ROOT / "runs/game", sppipe.folder / "game")
    sppipe("init", "--runs", "game")
    config = yaml.safe_load((sppipe.folder / "sppipe.yaml").read_text())
    assert (config["app"], config["clusters"]) == \
        ("com.example.game", {"little": "0-3", "mid": "4-6", "big": 7})
    sppipe.runs("sppipe.yaml", "--build", "b108", *QUIET)
    assert {check["verdict"] for check in sppipe.summary()["checks"]} == {"pass"}
    sppipe.runs("sppipe.yaml", "--build", "b110", *QUIET, code=1)
    assert "com.example.game/RenderThread" in {
        check["causes"][0]["scope"] for check in sppipe.summary()["checks"] if check["causes"]}


def test_devices_get_their_own_app_and_an_idle_service_is_none(sppipe):
    for device, process, seconds in (("pixel8", "org.one.game", 1), ("s23", "org.two.game", 1),
                                     ("tablet", "org.service", 0.01)):
        text = busy_for(seconds).replace(b"game", process.encode())
        sppipe.write(f"r/{device}/b1/trace.txt", text)
    config = yaml.safe_load(sppipe("init", "-", "--runs", "r").stdout)
    assert "app" not in config and config["overrides"] == [
        {"where": {"device": "pixel8"}, "app": "org.one.game"},
        {"where": {"device": "s23"}, "app": "org.two.game"}]
