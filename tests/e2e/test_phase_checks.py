"""Checks, history, causes and tables within a phase."""
import sqlite3
from contextlib import closing

import pytest
from pytest import approx

from synth.nights import pick
from synth.phased import PHASES, PhasedNights
from synth.stored_databases import FOLDER

LOAD = {"metric": "app_load.avg", "phase": "battle"}
LOADING_TIME = {"metric": "trace.duration", "phase": "loading"}


def test_a_budget_holds_a_phase_and_its_length(sppipe):
    nights = PhasedNights(sppipe, 0, budgets=[
        {**LOAD, "max": 35}, {"metric": "app_load.avg", "max": 35}, {**LOADING_TIME, "max": 1.2}])
    nights.record(3)
    assert [pick(check, "phase", "value", "verdict") for check in nights.judge(code=1)] == [
        ("battle", approx(40), "fail"), (None, approx(30), "pass"), ("loading", approx(1), "pass")]
    assert "app_load.avg[game] during battle 40%" in sppipe("run", "job.yaml", code=1).stdout


def test_a_missing_phase_has_no_data_and_says_why(sppipe):
    nights = PhasedNights(sppipe, budgets=[{**LOAD, "max": 50}])
    nights.record(7, battle_ms=0)
    assert pick(nights.check(code=3), "verdict", "value", "reason") == (
        "no_data", None, "the phase battle (marker: Go, until: Stop) is not in the capture")
    nights.record(8, exit_ms=3000)
    assert nights.check(code=3)["reason"].endswith("capture; game died 3 s into the 6 s")


def test_a_death_after_a_phase_spoils_only_what_follows(sppipe):
    nights = PhasedNights(sppipe, phases={**PHASES, "late": {"from": "4s"}}, budgets=[
        {**LOADING_TIME, "max": 2}, {"metric": "cpu_load.avg", "phase": "late", "max": 50}])
    nights.record(7, exit_ms=4500)
    late, loading = nights.judge(code=3)
    assert late["reason"].endswith("game died 0.5 s into the 2 s") and loading["verdict"] == "pass"


def test_a_marked_phase_may_differ_in_length_and_a_timed_one_may_not(sppipe):
    nights = PhasedNights(sppipe, phases={**PHASES, "late": {"from": "5s", "to": "6s"}},
                          regression={"watch": [LOAD, {**LOAD, "phase": "late"}]})
    nights.record(7, battle_ms=1000, total_ms=5500)
    late, battle = nights.judge(code=3)
    assert pick(battle, "phase", "verdict") == ("battle", "pass")
    assert late["reason"].endswith("it spans 0.5 s, and earlier builds at least 1 s")


def test_causes_are_those_of_the_phase_and_name_it_for_the_whole_span(sppipe):
    nights = PhasedNights(sppipe, regression={"watch": [LOAD, "app_load.avg"]})
    nights.record(7, work_ms=60)
    battle, whole = nights.judge(code=1)
    assert pick(battle["causes"][0], "metric", "phase", "value") == (
        "thread_load.time", "battle", approx(30 * 60.1))
    assert pick(whole["causes"][0], "phase", "value") == (None, approx(30 * 80.2))
    assert [pick(cause, "metric", "phase") for cause in whole["causes"] if cause["phase"]] == [
        ("app_load.avg", "battle")]
    assert whole["moved_with"] == "app_load.avg[game] during battle"


def test_accept_takes_one_phase_or_all(sppipe):
    nights = PhasedNights(sppipe, regression={"watch": [LOAD, "app_load.avg", LOADING_TIME]})
    nights.record(7, work_ms=60, load_ms=1500)
    assert set(nights.verdicts(code=1).values()) == {"fail"}
    assert "battle" in sppipe("accept", "job.yaml", "--phase", "batle", code=2).stderr
    sppipe("accept", "job.yaml", "--phase", "battle")
    assert [phase for (_, phase), verdict in nights.verdicts(code=1).items()
            if verdict != "fail"] == ["battle"]
    sppipe("accept", "job.yaml")
    nights.judge()


def test_auto_watches_the_length_of_marked_phases(sppipe):
    nights = PhasedNights(sppipe, phases={**PHASES, "late": {"from": "4s"}},
                          regression={"watch": "auto"})
    nights.record(7, load_ms=1500, battle_ms=2500)
    lengths = {phase: verdict for (metric, phase), verdict in nights.verdicts(code=1).items()
               if metric == "trace.duration"}
    assert lengths == {"loading": "fail", "battle": "improved"}
    nights.record(8, load_ms=0)
    assert nights.verdicts(code=3)["trace.duration", "loading"] == "no_data"
    nights.configure(phases={"battle": PHASES["battle"]})
    assert "loading" not in {phase for _, phase in nights.verdicts()}
    nights.configure(phases={"menu": {"marker": "Menu"}},
                     regression={"watch": {"metric": "auto", "phase": "menu"}})
    assert nights.verdicts(code=3) == {("trace.duration", "menu"): "no_data"}


def test_valid_if_and_a_changed_phase(sppipe):
    nights = PhasedNights(sppipe, regression={"watch": LOAD}, valid_if={**LOADING_TIME, "max": 1.2})
    nights.record(7, load_ms=1500)
    assert "trace.duration during loading is 1.5 s, over 1.2 s" in nights.check(code=3)["reason"]
    nights.delete()
    nights.record(8)
    nights.configure(phases={**PHASES, "battle": {**PHASES["battle"], "start": "1s"}})
    assert nights.check()["reason"] == "baseline restarted: trim changed"


def test_tables_of_a_phase_and_by_phase(sppipe):
    nights = PhasedNights(sppipe, 0, tables=[LOAD, {"metric": "app_load.avg", "columns": "phase"}])
    nights.record(3)
    nights.record(3, "lobby", battle_ms=0)
    nights.judge()
    one, by_phase = sppipe.summary()["tables"]
    assert pick(one, "title", "values") == ("app_load.avg during battle by scenario",
                                            [[approx(40)], [None]])
    assert pick(by_phase, "columns", "values") == (
        ["loading", "battle"], [[approx(20), approx(40)], [approx(20), None]])


def test_a_stored_history_takes_phases_and_its_view_does_not(sppipe):
    nights = PhasedNights(sppipe, 0, budgets={**LOAD, "max": 50, "where": {"scenario": "arena"}})
    sppipe.write("kept/history.db", (FOLDER / "history-v1.db").read_bytes())
    with closing(sqlite3.connect(nights.history)) as database:
        database.execute("CREATE VIEW mine AS SELECT value FROM metric WHERE name = 'user.ms'")
    before = nights.sql("SELECT * FROM mine")
    nights.record(9)
    sppipe.write("runs/arena/b9/run.yaml", "phase: beta")
    nights.judge()
    assert before and nights.sql("SELECT * FROM mine") == before
    where = "WHERE name = 'app_load.avg' AND scope = 'game' AND build = 'b9'"
    assert nights.sql(f"SELECT phase, value FROM metric {where}") == [("beta", approx(30))]
    assert sorted(nights.sql(f"SELECT phase, label_phase, value FROM phase_metric {where}")) == [
        ("battle", "beta", approx(40)), ("loading", "beta", approx(20))]


def test_prune_keeps_the_detail_of_the_phases_in_the_config(sppipe):
    nights = PhasedNights(sppipe, 0, modules=["thread_load"],
                          regression={"watch": LOAD, "builds": 5})
    for night in range(1, 49):
        nights.record(night, load_ms=100, battle_ms=100, total_ms=2200)
    nights.judge()
    nights.configure(phases={"battle": PHASES["battle"]})
    sppipe("prune", "job.yaml", "--yes")
    assert nights.sql("SELECT phase, count() FROM phase_metric WHERE name = 'thread_load.time'"
                      " AND scope = 'game/game' GROUP BY 1") == [("battle", 48), ("loading", 46)]


@pytest.mark.parametrize("keys, message", [
    ({"budgets": {**LOAD, "phase": "batle", "max": 1}}, '"battle"'),
    ({"budgets": {**LOAD, "max": 1}, "phases": None}, 'defined under the key "phases"'),
    ({"budgets": {**LOAD, "metric": "user.ms", "max": 1}}, "has no value in a phase"),
    ({"tables": {**LOAD, "rows": "phase"}}, "cannot name one"),
    ({"phases": {"battle": {}}}, "needs its time"),
    ({"phases": {"battle": {"from": "9s", "to": "3s"}}}, "to must be later than from"),
])
def test_mistakes_are_named(sppipe, keys, message):
    PhasedNights(sppipe, 1, **keys)
    assert message in sppipe("check", "job.yaml", code=2).stderr
