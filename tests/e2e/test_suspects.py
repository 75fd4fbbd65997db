"""A first bad night under `confirm`: what clears it, and what turns it red."""
import email.policy
import xml.etree.ElementTree as xml

import openpyxl
import pytest

from synth.nights import NOISE, Nights, pick, trace_of_work
from synth.stored_databases import FOLDER

CONFIRM = {"watch": ["user.ms"], "confirm": True}


def confirming(sppipe, **keys):
    return Nights(sppipe, regression=CONFIRM, outputs=[], **keys)


def test_a_spike_is_amber_in_every_report_and_clears(sppipe):
    nights = confirming(sppipe, name="game", mail={"when": "never"})
    nights.add_many(NOISE + (130,))
    printed = sppipe("run", "job.yaml").stdout.splitlines()
    sentence = "ms is up 30% in battle as of b7 (not yet confirmed)."
    assert printed[0] == sentence
    assert printed[2].startswith("suspect  battle  user.ms 130, +30.1% against 99.95, since b7")
    assert printed[-1].startswith("SUSPECT (1 check: 1 suspect)")
    assert pick(nights.check(), "verdict", "since", "last_good") == ("suspect", "b7", "b6")

    suite = xml.parse(sppipe.out / "junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("failures", "errors", "skipped")] == ["0"] * 3
    assert suite.find("testcase/system-out").text.startswith("suspect: user.ms 130")
    assert "🟠 `ms` is up 30%" in (sppipe.out / "summary.md").read_text()
    assert '"verdict":"suspect"' in (sppipe.out / "index.html").read_text()
    mail = email.message_from_bytes((sppipe.out / "mail.eml").read_bytes(),
                                    policy=email.policy.default)
    assert mail["Subject"] == "SUSPECT game b7: ms is up 30% in battle"
    sheet = openpyxl.load_workbook(sppipe.out / "summary.xlsx").worksheets[0]
    fills = [row[0].fill.fgColor.rgb for row in sheet.iter_rows() if row[0].value == "suspect"]
    red, green, blue = bytes.fromhex(fills[0])[1:]
    assert fills == [fills[0]] * 2 and red > green > blue

    nights.add("battle/b8", ms=100)
    assert pick(nights.check(), "verdict", "since") == ("pass", None)


def test_a_step_is_suspect_and_then_red(sppipe):
    nights = confirming(sppipe)
    nights.add_many(NOISE + (120,))
    assert nights.check()["verdict"] == "suspect"
    assert nights.check("--set", "regression.confirm=false", code=1)["since"] == "b7"
    nights.add("battle/b8", ms=121)
    assert pick(nights.check(code=1), "since", "last_good", "baseline") == ("b7", "b6", 99.95)
    sppipe("accept", "job.yaml")
    nights.add("battle/b9", ms=120)
    assert pick(nights.check(), "verdict", "baseline") == ("pass", 120.5)


@pytest.mark.parametrize("place", ["first", "second"])
@pytest.mark.parametrize("again, verdict", [(100, "pass"), (128, "fail")])
def test_a_later_recording_settles_it(sppipe, place, again, verdict):
    nights = confirming(sppipe, layout="{scenario}/{build}/{try}")
    for number, value in enumerate(NOISE[:5] + (130,), 1):
        nights.add(f"battle/b{number}/first", ms=value)
    nights.judge()
    nights.add(f"battle/b6/{place}", ms=again)
    check = nights.check(code=int(verdict == "fail"))
    assert pick(check, "verdict", "value") == (verdict, again)
    assert "a second recording" in check["reason"]


def test_repeats_of_one_job_settle_nothing(sppipe):
    nights = confirming(sppipe, layout="{scenario}/{build}/{try}")
    for number, value in enumerate(NOISE[:5] + (130,), 1):
        nights.add(f"battle/b{number}/first", ms=value)
    nights.add("battle/b6/second", ms=131)
    assert nights.check()["verdict"] == "suspect"
    assert nights.check("--force")["verdict"] == "suspect"
    nights.add("battle/b6/second", threads={"game": 100})  # a further file is no new recording
    assert nights.check()["verdict"] == "suspect"


def test_prune_keeps_what_the_gate_and_a_suspect_rest_on(sppipe):
    nights = confirming(sppipe)
    nights.configure(regression={**CONFIRM, "builds": 5})
    nights.add_many(NOISE + (130,), threads={"game": 100})
    assert nights.check()["verdict"] == "suspect"
    nights.add_many(NOISE * 9 + (130,), first=8, threads={"game": 100})
    check = nights.check()
    rows = [nights.sql(f"SELECT * FROM {table}") for table in ("source", "suspicion")]
    assert check["verdict"] == "suspect" and all(rows)
    sppipe("prune", "job.yaml", "--yes")
    assert [nights.sql(f"SELECT * FROM {table}") for table in ("source", "suspicion")] == rows
    assert nights.sql("SELECT * FROM source WHERE run NOT IN (SELECT id FROM run)") == []
    assert nights.sql("SELECT * FROM suspicion WHERE build NOT IN (SELECT id FROM build)") == []
    assert nights.check() == check


def test_keen_catches_a_smaller_step(sppipe):
    nights = confirming(sppipe)
    nights.add_many(NOISE + (104.5, 104.5))
    assert nights.check()["verdict"] == "pass"
    assert nights.check("--set", "regression.sensitivity=keen", code=1)["since"] == "b7"


def test_a_pull_request_does_not_wait(sppipe):
    nights = confirming(sppipe)
    nights.add_many()
    nights.judge("--label", "branch=main")
    nights.delete()
    nights.add("battle/a1", ms=115)
    nights.check("--label", "branch=fix", "--baseline", "branch=main", "--no-record", code=1)


@pytest.mark.parametrize("tonight, witness", [
    ({"game_ms": 400}, "cpu_cycles.per_second[game]"),
    ({"draw_ms": 200}, "timer.self[Draw]"),
    ({}, None),
    ({"game_ms": 400, "other_ms": 200}, None),
    ({"game_ms": 400, "celsius": 45}, None),
    ({"draw_ms": 200, "khz": 1000000}, None),
])
def test_the_trace_bears_out_only_the_apps_own_work(sppipe, tonight, witness):
    nights = confirming(sppipe, app="game")
    nights.add_many(NOISE[:5] + (130,))
    for number, noise in enumerate(NOISE, 1):
        work = {"game_ms": 3 * noise, "draw_ms": noise, **(tonight if number == 6 else {})}
        sppipe.write(f"runs/battle/b{number}/trace.txt", trace_of_work(**work))
    check = nights.check(code=1 if witness else 0)
    if witness:
        assert check["reason"] == f"the trace bears it out, as {witness} rose"
    else:
        assert check["verdict"] == "suspect"


def test_a_released_history_keeps_its_baseline_and_its_acceptance(sppipe):
    nights = confirming(sppipe)
    sppipe.write("kept/history.db", (FOLDER / "history-v1.db").read_bytes())
    nights.add("battle/b9", ms=121)
    assert pick(nights.check(), "verdict", "baseline") == ("pass", 120)
    nights.add("battle/b10", ms=135)
    assert pick(nights.check(), "verdict", "baseline") == ("suspect", 120.5)
    nights.add("battle/b11", ms=135)
    assert pick(nights.check(code=1), "since", "last_good") == ("b10", "b9")
