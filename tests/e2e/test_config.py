"""The config file, and the commands that help with it."""
import pytest

from synth.samples import busy_for


@pytest.mark.parametrize("text, message", [
    ("runs: r\nwindw: 1s\n", 'c.yaml:2:1: unknown key "windw"; did you mean "window"?'),
    ("runs: r\nmodules: [cpu_load, cpu_frq]\n", 'c.yaml:2:21: unknown module "cpu_frq"; did you '
                                                'mean "cpu_freq"?'),
    ("runs: r\ntrim: {strat: 1s}\n", 'c.yaml:2:8: unknown key "strat"; did you mean "start"?'),
    ("runs: r\nwindow: 5\n", "c.yaml:2:9: \"5\" is not a time with a unit"),
    ("runs: r\nclusters: {big: 7-4}\n", 'c.yaml:2:17: "7-4" is not a list of CPUs'),
    ("runs: r\nclusters: {big: 7}\ncharts:\n- cpu_load(bgi)\n", '4:3: unknown cluster "bgi"'),
    ("runs: r\ncharts: ['cpu_load(0']\n", "c.yaml:2:10: the parentheses do not pair up"),
    ("runs: r\nlayout: {scenario}\n", "c.yaml:2:9: expected one value; quote text"),
    ("runs: r\nruns: s\n", 'c.yaml:2:1: the key "runs" is given twice'),
    ("runs: ${SPPIPE_TEST_UNSET}\n", "c.yaml:1:7: the environment variable SPPIPE_TEST_UNSET"),
    ("name: x\n", 'the key "runs" is missing'),
])
def test_a_mistake_is_placed_and_nothing_is_written(sppipe, text, message):
    sppipe.write("c.yaml", text)
    assert message in sppipe("run", "c.yaml", code=2).stderr
    assert [path.name for path in sppipe.folder.iterdir()] == ["c.yaml"]


def test_paths_variables_aliases_and_overrides(sppipe):
    for device in ("p7", "p8"):
        sppipe.write(f"night: 1/{device}/trace.txt", busy_for(1))
    config = """\
runs: ../${NIGHT}
layout: "{device}"
output: ../out
modules: [cpu_load]
overrides:
  - &first {where: {device: [p6, "p7*"]}, trim: {end: 2s}}
  - {<<: *first, clusters: {solo: [0]}}
"""
    sppipe.write("configs/c.yaml", config.replace("\n", "\r\n").encode("utf-16"))
    sppipe("run", "configs/c.yaml", env={"NIGHT": "night: 1"})
    loads = {run["name"]: {m["scope"]: m["value"] for m in run["metrics"]
                           if m["name"] == "cpu_load.avg"} for run in sppipe.summary()["runs"]}
    assert loads == {"p7": {"cpu0": 50, "solo": 50, "all": 50}, "p8": {"cpu0": 25, "all": 25}}


def test_a_bad_setting_is_named(sppipe):
    assert "--set trim.start: " in sppipe("run", "x", "--set", "trim.start=soon", code=2).stderr


def test_init_writes_a_config_that_check_accepts(sppipe):
    sppipe.write("runs/a/trace.txt", busy_for(1))
    sppipe.write("runs/a/shot.png", b"\x89PNG\r\n")
    sppipe("init")
    assert "exists already" in sppipe("init", code=2).stderr
    listing = sppipe("check", "sppipe.yaml").stdout
    assert "read     trace.txt (ftrace)" in listing
    assert "shot.png: not a capture" in listing
    assert not (sppipe.folder / "sppipe-out").exists()


def test_help_comes_from_the_tables(sppipe):
    assert "--shard=I/N" in sppipe("run", "--help").stdout
    assert "modules" in sppipe("--help").stdout
    listing = sppipe("modules").stdout
    assert all(name in listing for name in ("perfetto", "cpu_freq_stat2", "thermal.max"))
    assert "cpu_load.p95" in sppipe("-h", "cpu_load").stdout
    assert 'did you mean "run"' in sppipe("rnu", code=2).stderr


ORDINARY = """\
runs: runs
name: Nächte
trim:
  start: 1s
budgets:
- {metric: cpu_load.avg, max: 50}
"""


def test_a_config_as_people_save_it(sppipe):
    sppipe.write("runs/trace.txt", busy_for(2))
    forms = {
        "clean.yaml": ORDINARY,
        "crlf.yaml": ORDINARY.replace("\n", "\r\n"),
        "cr.yaml": ORDINARY.replace("\n", "\r"),
        "bom.yaml": ORDINARY.encode("utf-8-sig"),
        "powershell.yaml": ORDINARY.replace("\n", "\r\n").encode("utf-16"),
        "Titled.YML": "# Nightly\n\n---\n" + ORDINARY.replace("\n", " \n\n").rstrip(),
    }
    for name, content in forms.items():
        sppipe("run", sppipe.write(name, content), "--out", "out")
        (check,) = sppipe.summary()["checks"]
        assert (check["value"], check["max"]) == (pytest.approx(100 / 3), 50)
        assert "Nächte" in (sppipe.out / "summary.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("content, message", [
    (ORDINARY.encode("cp1252"), "save the file as UTF-8"),
    ("Nightly job\n" + ORDINARY, "c.yaml:1:1: this line is no KEY: VALUE; start a title with #"),
    (ORDINARY.replace("  start", "\tstart"), "c.yaml:4:1: YAML is indented with spaces, not tabs"),
    (ORDINARY.replace("max: 50", "max: 50,5"), 'c.yaml:6:34: unknown key "5"; write a number with'),
    (f"```yaml\n{ORDINARY}```", "c.yaml:1:1: remove the ``` lines"),
    (ORDINARY.replace("name: ", "name:\xa0"), "a no-break space follows the colon at offset 15"),
    (ORDINARY.replace("runs:", "Runs:"), 'unknown key "Runs"; did you mean "runs"?'),
])
def test_a_config_that_is_ambiguous_has_its_cause_named(sppipe, content, message):
    assert message in sppipe("check", sppipe.write("c.yaml", content), code=2).stderr
