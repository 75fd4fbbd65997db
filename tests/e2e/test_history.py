"""history.db: what it keeps, which builds are judged, and what is missing."""
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median
from time import sleep

import pytest
from pytest import approx

from synth.nights import NOISE, Nights, pick

BUDGET = {"regression": None, "budgets": [{"metric": "user.ms", "max": 110}]}


def test_the_history_outlives_captures_and_workspace(sppipe):
    nights = Nights(sppipe)
    nights.add_many(labels={"os": "14", "Value": "x", 'a"b': "it's"})
    nights.judge()
    nights.delete()
    nights.add("battle/b6", {"os": "14"})
    nights.add("battle/b7", ms=130)
    sppipe.out = sppipe.folder / "elsewhere"
    assert nights.check("--out", sppipe.out, code=1)["baseline"] == approx(median(NOISE))
    assert nights.sql('SELECT run, build, os, label_Value, "a""b", name, value FROM metric'
                      " WHERE build > 'b5' ORDER BY build") == [
        ("battle/b6", "b6", "14", "x", "it's", "user.ms", NOISE[5]),
        ("battle/b7", "b7", None, None, None, "user.ms", 130)]


def test_repeats_give_their_median_and_a_retry_counts_once(sppipe):
    nights = Nights(sppipe, layout="{scenario}/{build}/{try}", expect={"repeats": 3}, **BUDGET)
    nights.add("battle/b1/1", ms=100)
    nights.add("battle/b1/2", ms=500)
    assert [pick(check, "value", "reason") for check in nights.judge(code=3)] == \
        [(None, "2 of the 3 repeats expected have a usable value"),
         (None, "2 usable of the 3 expected")]
    nights.add("battle/b1/3", ms=104)
    assert nights.check()["value"] == 104
    nights.add("battle/b1/2", ms=101)
    assert nights.check()["value"] == 101
    assert nights.sql("SELECT count(*) FROM metric") == [(3,)]
    rows = nights.sql("SELECT * FROM run")
    nights.judge()
    assert nights.sql("SELECT * FROM run") == rows


def test_a_phone_that_produced_nothing(sppipe):
    nights = Nights(sppipe, layout="{device}/{build}", **BUDGET)
    for name in ("one/b1", "two/b1", "one/b2"):
        nights.add(name, ms=100)

    def seen(*flags, code):
        return [pick(check, "series", "verdict", "stale")
                for check in nights.judge(*flags, code=code)]

    fresh, stale = ("one", "pass", False), ("two", "pass", True)
    assert seen(code=0) == [fresh, stale]
    assert "two is stale" in nights.messages
    assert seen("--build", "b2", code=3) == [("two", "no_data", False), fresh]
    assert seen("--set", "expect.device=[one, two, six]", code=3) == \
        [("two", "no_data", True), ("six", "no_data", False), fresh, stale]
    assert seen("--only", "one", "--build", "b2", code=0) == [fresh]
    nights.delete("two")
    assert seen(code=0) == [fresh, stale]
    assert seen("--label", "device=one", code=0) == [fresh]
    nights.add_many([100] * 8, first=3, scenario="one")
    assert seen("--build", "b10", code=3) == [("two", "no_data", False), fresh]
    assert seen("--build", "b10", "--set", "expect.device=one", code=0) == [fresh]
    assert seen("--set", "expect.device=two", code=3) == [("two", "no_data", False), fresh]


def test_only_the_judged_builds_count(sppipe):
    nights = Nights(sppipe, regression=None)
    sppipe.write("runs/battle/b9/x.pftrace", b"\0broken")
    nights.judge(code=3)
    nights.add("battle/b10", ms=100)
    nights.judge()
    nights.judge("--build", "b9", code=3)
    assert nights.check("--build", "b11", code=3)["verdict"] == "no_data"


def test_a_failed_retry_does_not_pass_on_the_first_attempt(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add("battle/b1", {"os": "14"}, ms=100)
    nights.judge()
    for hollow in ("metric,value\n", "metric,value\nms,\n"):
        sppipe.write("runs/battle/b1/own.csv", hollow)
        assert pick(nights.check(code=3), "verdict", "value") == ("no_data", None)
    (sppipe.folder / "runs/battle/b1/own.csv").unlink()
    assert pick(nights.check(code=3), "verdict", "value") == ("no_data", None)
    assert nights.sql("SELECT value FROM metric") == [(100,)]


def test_deleting_some_of_a_runs_captures_loses_no_history(sppipe):
    query = {"name": "slices", "sql": "SELECT count(*) FROM sched", "metric": True}
    nights = Nights(sppipe, queries=[query],
                    regression={"watch": ["cpu_load.avg", "query.slices", "user.mb"]})
    for number in range(1, 6):
        nights.add(f"battle/b{number}", threads={"game": 300}, ms=1, mb=5)
    nights.judge()
    everything = "SELECT build, name, scope, value, fingerprint FROM metric ORDER BY 1, 2, 3"
    recorded = nights.sql(everything)
    for number in range(1, 6):
        (sppipe.folder / f"runs/battle/b{number}/trace.txt").unlink()
        nights.add(f"battle/b{number}", ms=1)
    for _ in range(2):
        assert {check["metric"] for check in nights.judge(code=3)
                if check["verdict"] == "no_data"} == {"cpu_load.avg", "user.mb"}
        assert nights.sql(everything) == recorded
    nights.add("battle/b6", threads={"game": 600}, mb=5)
    assert [check["verdict"] for check in nights.judge(code=1)] == ["fail", "pass", "pass"]


def test_a_forgotten_build_is_in_no_baseline(sppipe):
    nights = Nights(sppipe)
    nights.add_many((500,) + NOISE[:5] + (120,))
    assert nights.check()["verdict"] == "pass"
    sppipe("forget", "job.yaml", code=2)
    sppipe("forget", "job.yaml", "--build", "b99", code=2)
    sppipe("forget", "job.yaml", "--build", "b1")
    assert nights.check("--force", code=1)["baseline"] == approx(median(NOISE[:5]))
    sppipe("forget", "job.yaml", "--build", "b1", "--undo")
    assert nights.check()["verdict"] == "pass"


def test_a_job_of_forgotten_builds_does_not_pass_on_earlier_ones(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add_many((100, 200))
    nights.judge(code=1)
    sppipe("forget", "job.yaml", "--build", "b2")
    assert "was forgotten" in sppipe("accept", "job.yaml", "--build", "b2", code=2).stderr
    assert nights.check()["build"] == "b1"
    nights.delete("battle/b1")
    assert "was forgotten" in nights.judge(code=3)[0]["reason"]


def test_forgetting_a_build_takes_back_its_acceptance(sppipe):
    nights = Nights(sppipe)
    nights.add_many(NOISE + (130,))
    nights.judge(code=1)
    sppipe("accept", "job.yaml")
    sppipe("forget", "job.yaml", "--build", "b7")
    nights.add("battle/b8", ms=130)
    assert nights.check(code=1)["baseline"] == approx(median(NOISE))


def stale_series(checks):
    return sorted({check["series"] for check in checks if check["stale"]})


def test_the_series_with_the_older_build_is_the_stale_one(sppipe):
    nights = Nights(sppipe, **BUDGET)
    for name in ("battle/b1", "battle/b4", "lobby/b1", "lobby/b3"):
        nights.add(name, ms=100)
    assert stale_series(nights.judge()) == ["lobby"]
    nights.delete("lobby/b3")
    nights.add("lobby/b2", ms=100)
    assert stale_series(nights.judge(code=3)) == ["lobby"]
    nights.add("lobby/b4", ms=100)
    assert stale_series(nights.judge()) == []
    sppipe("forget", "job.yaml", "--build", "b4", "--where", "scenario=lobby")
    assert stale_series(nights.judge("--set", "expect.scenario=lobby", code=3)) == ["lobby"]


def test_a_missing_series_is_behind_though_another_is_as_old(sppipe):
    nights = Nights(sppipe, expect={"scenario": ["battle", "menu"]}, **BUDGET)
    for name in ("battle/b1", "lobby/b1", "menu/b1"):
        nights.add(name, ms=100)
    nights.judge()
    nights.delete("menu")
    nights.add("battle/b2", ms=100)
    assert pick(nights.judge(code=3)[0], "series", "verdict") == ("menu", "no_data")


def test_a_name_that_sorts_last_does_not_hide_new_builds_in_silence(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add("battle/trial", ms=100)
    nights.judge()
    nights.add("battle/b2", ms=200)
    assert "the new build b2 sorts before trial" in nights.judge(code=3)[0]["reason"]
    assert "the order of builds ends at trial, and not b2" in nights.messages
    sppipe("forget", "job.yaml", "--build", "trial")
    assert pick(nights.check(code=1), "build", "stale") == ("b2", False)


def test_deleting_the_newest_captures_is_no_clean_pass(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add_many((100, 200))
    nights.judge(code=1)
    nights.delete("battle/b2")
    assert pick(nights.check(), "build", "stale") == ("b1", True)
    assert pick(nights.check("--build", "b2", code=1), "value", "stale") == (200, False)


def test_a_dropped_series_is_still_judged_at_a_build_that_it_has(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add("battle/b1", ms=100)
    nights.add("lobby/b1", ms=200)
    nights.judge(code=1)
    nights.delete("lobby")
    nights.add_many([100] * 8, first=2)
    nights.check()
    assert nights.judge("--build", "b1", code=1)[0]["series"] == "lobby"


def test_a_deleted_run_that_named_no_build_fails_no_later_job(sppipe):
    nights = Nights(sppipe, layout=None, **BUDGET)
    nights.add("monday", ms=200)
    nights.judge(code=1)
    nights.delete()
    nights.add("tuesday", ms=100)
    assert nights.check()["series"] == "tuesday"


def test_another_config_on_the_history_keeps_its_own_series(sppipe):
    nights = Nights(sppipe, name="sizes", regression=None)
    nights.add("install/b1", mb=200)
    nights.judge()
    nights.delete()
    nights.configure(name="speed", **BUDGET)
    nights.add("battle/b1", ms=100)
    assert nights.check("--build", "b1")["series"] == "battle"


def test_only_failed_runs_that_count_are_reported(sppipe):
    nights = Nights(sppipe, regression=None)
    for name in ("battle/b1", "lobby/b2"):
        sppipe.write(f"runs/{name}/x.pftrace", b"\0broken")
    for name in ("lobby/b1", "battle/b2", "battle/b3"):
        nights.add(name, ms=100)
    nights.judge(code=3)
    junit = (sppipe.out / "junit.xml").read_text()
    assert 'name="lobby/b2"' in junit and 'name="battle/b1"' not in junit


def test_time_orders_builds(sppipe):
    nights = Nights(sppipe, **BUDGET)
    for build, time in (("b1", "2026-01-02 01:00-05:00"), ("b2", "2026-01-02T03:00:00Z"),
                        ("b3", "2026-01-01")):
        nights.add(f"battle/{build}", {"time": time}, ms=100)
    assert nights.check()["build"] == "b1"
    nights.add("battle/b4", {"time": "1/3/2026"}, ms=100)
    assert "not ISO 8601" in nights.judge(code=3)[0]["reason"]


def test_commit_hashes_are_ordered_as_first_seen(sppipe):
    nights = Nights(sppipe, **BUDGET)
    for build in ("f00dfac", "0a1b2c3"):
        nights.add(f"battle/{build}", ms=100)
        assert nights.check()["build"] == build
    nights.add("battle/abc12de", ms=100)
    nights.add("battle/123abcd", ms=100)
    assert "need the label time" in nights.judge(code=3)[0]["reason"]
    assert nights.sql("SELECT count(*) FROM metric") == [(2,)]


def test_without_a_label_the_content_is_the_build(sppipe):
    nights = Nights(sppipe, layout=None, **BUDGET)
    for value, code in ((100, 0), (100, 0), (120, 1), (100, 0)):
        nights.add("battle", ms=value)
        assert pick(nights.check(code=code), "series", "value") == ("battle", value)
    assert nights.sql("SELECT count(DISTINCT build), count(*) FROM metric") == [(2, 2)]


@pytest.mark.parametrize("change, complaint", [("PRAGMA user_version = 99", "a newer sppipe"),
                                               ("PRAGMA application_id = 7", "not a history.db")])
def test_a_history_that_is_not_ours_is_left_alone(sppipe, change, complaint):
    nights = Nights(sppipe, **BUDGET)
    nights.add("battle/b1", ms=100)
    nights.judge()
    nights.sql(change)
    before = nights.history.read_bytes()
    assert nights.check(code=3)["verdict"] == "pass"
    assert complaint in nights.messages
    assert complaint in sppipe("accept", "job.yaml", code=3).stderr
    assert nights.history.read_bytes() == before


def test_a_writer_that_was_killed_does_no_damage(sppipe):
    nights = Nights(sppipe)
    nights.add_many()
    before = nights.check()
    # A small cache makes the half-done change reach the file, as a large job's does.
    dying = ("import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
             "db.execute('PRAGMA cache_size = 1'); db.execute('DELETE FROM reading');"
             "db.execute('INSERT INTO job (name) VALUES (zeroblob(1000000))'); os._exit(0)")
    for flags in (["--no-record"], []):
        subprocess.run([sys.executable, "-c", dying, nights.history], check=True)
        assert nights.history.with_name("history.db-journal").exists()
        assert nights.check(*flags) == before


def test_jobs_at_once_share_a_history(sppipe):
    nights = Nights(sppipe, **BUDGET)
    nights.add("battle/b1", ms=100)
    nights.history.parent.mkdir()
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(nights.history)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        jobs = [pool.submit(sppipe, "run", "job.yaml", "--out", name, "--label", f"device={name}")
                for name in "abc"]
        while not all(job.done() or (sppipe.folder / name / "runs/battle/b1/capture.db").exists()
                      for job, name in zip(jobs, "abc")):
            sleep(.05)
        holder.rollback()
        for job in jobs:
            job.result()
    assert nights.sql("SELECT device FROM metric ORDER BY 1") == [("a",), ("b",), ("c",)]
    assert nights.sql("SELECT DISTINCT status FROM job") == [("pass",)]


@pytest.mark.parametrize("keys, complaint", [
    ("budgets: [{metric: frames.fsp, min: 1}]",
     'job.yaml:2:20: unknown metric "frames.fsp"; did you mean "frames.fps"?'),
    ("regression: {watch: [usr.score]}", 'did you mean "user.score"?'),
    ("regression: {watch: [query.on]}\nqueries: [{name: one, sql: SELECT 1, metric: true}]",
     'did you mean "query.one"?'),
    ("regression: {watch: [query.one]}\nqueries: [{name: one, sql: SELECT 1}]", "metric: true"),
    ("valid_if: [{metric: thermal.max, max: 1}]", "needs a scope"),
    ("regression: {watch: [app_load.avg]}", 'needs a scope or the key "app"'),
    ("budgets: [{metric: frames.fps}]", "give min, max or both"),
    ("budgets: [{metric: frames.fps, min: 2, max: 1}]", "min is above max"),
    ("budgets: [{metric: frames.fps, min: '5,5'}]", "not a plain number"),
    ("regression: {watch: [frames.fps], builds: 4}", "from 5 to 200"),
    ("regression: {watch: [frames.fps], min_change: -3%}", "not a size of change"),
    ("regression: {builds: 9}", '"watch" is missing'),
])
def test_bad_rules_are_refused(sppipe, keys, complaint):
    sppipe.write("job.yaml", f"runs: runs\n{keys}\n")
    assert complaint in sppipe("run", "job.yaml", "--out", "out", code=2).stderr
    assert not sppipe.out.exists()
