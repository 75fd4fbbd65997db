"""Living through the nights: budgets, regressions and their causes."""
from statistics import mean, median

from pytest import approx

from synth.nights import NOISE, Nights, pick
from synth.stack_samples import sample_text


def test_noise_passes_once_there_are_five_builds(sppipe):
    nights = Nights(sppipe)
    nights.add_many(NOISE[:5])
    assert pick(nights.check(), "verdict", "baseline") == ("no_baseline", None)
    assert sppipe.summary()["warnings"]
    nights.add_many(NOISE[5:] + (101.5, 98.9, 100.2, 100.6), first=6)
    check = nights.check()
    assert pick(check, "verdict", "series", "build", "value") == ("pass", "battle", "b10", 100.6)
    assert check["baseline"] == approx(median(NOISE + (101.5, 98.9, 100.2)))


def test_a_step_stays_red_until_accepted(sppipe):
    nights = Nights(sppipe, regression={"watch": ["user.ms"], "builds": 5})
    nights.add_many(NOISE + (120, 121, 119, 120, 120, 121, 120))
    check = nights.check(code=1)
    assert pick(check, "verdict", "since", "last_good") == ("fail", "b7", "b6")
    assert check["baseline"] == approx(median(NOISE[1:]))

    sppipe("accept", "job.yaml", "--where", "scenario=lobby", code=2)
    assert sppipe("accept", "job.yaml", "--reason", "shadows").stdout == "Accepted battle b13\n"
    assert pick(nights.check(), "verdict", "reason") == ("pass", "accepted: shadows")
    nights.add("battle/b14", ms=121)
    assert pick(nights.check(), "verdict", "baseline") == ("pass", 120)
    nights.add("battle/b15", ms=135)
    assert pick(nights.check(code=1), "since", "baseline") == ("b15", 120.5)


def test_accepting_one_metric_leaves_the_other_red(sppipe):
    nights = Nights(sppipe, regression={"watch": ["user.ms", "user.mb"]})
    nights.add_many(mb=50)
    nights.add("battle/b7", ms=130, mb=60)
    nights.judge(code=1)
    sppipe("accept", "job.yaml", "--metric", "user.mb")
    assert [pick(check, "metric", "verdict") for check in nights.judge(code=1)] == \
        [("user.ms", "fail"), ("user.mb", "pass")]


def test_a_slow_creep_fails_as_drift(sppipe):
    nights = Nights(sppipe, regression={"watch": ["user.ms"], "min_change": "9%"})
    nights.add_many([100 + number + number % 2 * .5 for number in range(17)])
    check = nights.check(code=1)
    assert "drift" in check["reason"] and check["baseline"] == 102
    assert nights.check("--build", "b12")["verdict"] == "pass"
    assert nights.check("--set", "regression.max_drift=20%")["verdict"] == "pass"


def test_a_baseline_of_zero_allows_an_absolute_min_change(sppipe):
    nights = Nights(sppipe, regression={"watch": ["user.ms"], "min_change": 5})
    nights.add_many([0] * 5 + [1] * 10)
    assert nights.check()["verdict"] == "pass"
    relative = ("--set", "regression.min_change=3%")
    assert nights.check("--build", "b6", *relative)["verdict"] == "pass"
    assert nights.check("--build", "b8", *relative, code=1)["since"] == "b6"
    nights.add("battle/b16", ms=9)
    assert nights.check(code=1)["since"] == "b16"


def test_direction_and_min_change(sppipe):
    nights = Nights(sppipe, regression={"min_change": 2, "watch": ["user.up", "user.down", {
        "metric": "user.either"}, "user.small", {"metric": "user.allowed", "min_change": "25%"}]})
    for number in range(1, 7):
        up, down, small = (120, 80, 102) if number == 6 else (100, 100, 100)
        sppipe.write(f"runs/battle/b{number}/own.csv",
                     f"metric,value,better\nup,{up},higher\ndown,{down},higher\n"
                     f"either,{down},neither\nsmall,{small},lower\nallowed,{up},lower\n")
    assert {check["metric"][5:]: check["verdict"] for check in nights.judge(code=1)} == {
        "up": "improved", "down": "fail", "either": "fail", "small": "pass", "allowed": "pass"}


def test_budgets_are_inclusive_and_a_failure_wins_over_missing_data(sppipe):
    nights = Nights(sppipe, regression=None, budgets=[
        {"metric": "user.ms", "min": 100, "max": 100},
        {"metric": "user.mb", "max": 9, "where": {"scenario": "bat*"}}])
    nights.add("battle/b1", ms=100, mb=9)
    nights.add("lobby/b1", ms=100, mb=99)
    assert [check["verdict"] for check in nights.judge()] == ["pass"] * 3
    nights.add("battle/b2", ms=100)
    nights.add("lobby/b2", ms=100)
    assert pick(nights.judge(code=3)[0], "metric", "verdict") == ("user.mb", "no_data")
    nights.add("lobby/b2", ms=99.9)
    assert pick(nights.judge(code=1)[0], "series", "since", "last_good") == ("lobby", "b2", "b1")


def test_rounding_neither_breaks_a_budget_nor_hides_a_miss(sppipe):
    nights = Nights(sppipe, layout="{scenario}/{build}/{try}", regression=None, budgets=[
        {"metric": "user.ms", "max": 0.15}, {"metric": "user.fps", "min": 60}])
    nights.add("battle/b1/1", ms=0.1, fps=59.999)
    nights.add("battle/b1/2", ms=0.2, fps=59.999)
    assert [pick(check, "verdict", "reason") for check in nights.judge(code=1)] == \
        [("fail", "it misses by 0.001"), ("pass", "")]


def test_a_where_or_scope_that_matches_nothing_is_no_data(sppipe):
    nights = Nights(sppipe, regression=None, budgets=[
        {"metric": "user.ms", "max": 200, "where": {"device": "pixle"}},
        {"metric": "user.ms", "max": 200, "scope": "menu*"}])
    nights.add("battle/b1", ms=100)
    assert [check["verdict"] for check in nights.judge(code=3)] == ["no_data"] * 2


def test_low_coverage_is_no_data(sppipe):
    nights = Nights(sppipe, regression=None,
                    budgets=[{"metric": "cpu_freq.avg", "scope": "cpu0", "min": 1}])
    nights.add("battle/b1", threads={"game": 100})
    trace = sppipe.folder / "runs/battle/b1/trace.txt"
    lines = trace.read_text().splitlines(keepends=True)
    lines.insert(-1, "<idle>-0 [000] d..2. 1000.500000: cpu_frequency: state=9000 cpu_id=0\n")
    trace.write_text("".join(lines))
    check = nights.check(code=3)
    assert check["verdict"] == "no_data" and "covers 50%" in check["reason"]


def test_the_planted_thread_is_the_first_cause(sppipe):
    nights = Nights(sppipe, modules=["cpu_freq"], regression={"watch": ["cpu_load.avg"]},
                    budgets=[{"metric": "thread_load.time", "scope": "game/*r", "max": 999}])
    for number, noise in enumerate(NOISE, 1):
        nights.add(f"battle/b{number}", {"os": "14", "commit": f"c{number}"},
                   {"game": 2 * noise, "Render": noise, "Mixer": 50 + number % 2 * 6})
    nights.add("battle/b7", {"os": "15", "commit": "c7"},
               {"game": 200, "Render": 180, "Mixer": 58, "Loader": 30})
    failed, *budgets = nights.judge(code=1)
    assert [pick(cause, "metric", "scope") for cause in failed["causes"]] == [
        ("thread_load.time", "game/Render"), ("thread_load.time", "game/Loader"), ("label", "os")]
    render, loader, label = failed["causes"]
    assert pick(render, "value", "baseline") == approx((180, mean(NOISE)))
    assert loader["baseline"] is None and pick(label, "from", "to") == ("14", "15")
    assert [check["scope"] for check in budgets] == ["game/Loader", "game/Mixer", "game/Render"]


def causes(check):
    return [pick(cause, "metric", "scope") for cause in check["causes"]]


def test_what_shrank_is_a_cause_only_of_a_fall_or_when_nothing_grew(sppipe):
    nights = Nights(sppipe, regression=None, budgets=[{"metric": "user.x", "min": 9, "max": 11}])

    def night(build, value, render, mixer):
        nights.add(f"battle/{build}", threads={"game": 400, "Render": render, "Mixer": mixer})
        sppipe.write(f"runs/battle/{build}/own.csv", f"metric,value,better\nx,{value},neither\n")

    def threads():
        return [scope for metric, scope in causes(nights.check(code=1))
                if metric == "thread_load.time"]

    night("b1", 10, 100, 200)
    night("b2", 20, 150, 100)
    assert threads() == ["game/Render"]
    night("b2", 20, 100, 100)
    assert threads() == ["game/Mixer"]
    night("b2", 5, 150, 100)
    assert threads() == ["game/Mixer", "game/Render"]


def test_functions_frequency_and_temperature_are_causes(sppipe):
    nights = Nights(sppipe, regression=None, budgets=[{"metric": "user.ms", "max": 110}],
                    clusters={"big": "0"})
    for build, value, shadows, khz, skin in (("b1", 100, 2, 2000000, 35),
                                             ("b2", 130, 6, 1000000, 45)):
        nights.add(f"battle/{build}", threads={"game": 100}, ms=value)
        trace = sppipe.folder / f"runs/battle/{build}/trace.txt"
        header, *switches = trace.read_text().splitlines(keepends=True)
        heat = f"thermal_temperature: thermal_zone=skin id=1 temp_prev=0 temp={skin}000"
        conditions = [f"<idle>-0 [000] d..2. {time}: {event}\n" for time, event in (
            ("1000.000000", f"cpu_frequency: state={khz} cpu_id=0"), ("1000.000000", heat),
            ("1001.000000", heat))]
        trace.write_text("".join([header, *conditions[:2], *switches, conditions[2]]))
        sppipe.write(f"runs/battle/{build}/samples.txt", "".join(
            sample_text("game", 100, 10**12 + tenth * 10**8,
                        ["main", "DrawShadows" if tenth < shadows else "Tick"])
            for tenth in range(11)))
    assert causes(nights.check(code=1)) == [
        ("samples.self", "DrawShadows"), ("cpu_freq.avg", "big"), ("thermal.max", "skin")]


def test_a_changed_trim_or_label_restarts_the_baseline(sppipe):
    nights = Nights(sppipe, regression={"watch": ["cpu_load.avg"], "restart_on": ["os"]})
    for number, noise in enumerate(NOISE[:5], 1):
        nights.add(f"battle/b{number}", {"os": "14"}, {"game": 3 * noise})
    nights.judge()
    nights.delete()
    nights.add("battle/b6", {"os": "14"}, {"game": 600})
    assert pick(nights.check("--set", "trim.start=100ms"), "verdict", "reason") == \
        ("no_baseline", "baseline restarted: trim changed")
    assert nights.check(code=1)["value"] == approx(60)
    nights.add("battle/b7", {"os": "15"}, {"game": 600})
    assert nights.check()["reason"] == "baseline restarted: os changed"


def test_a_watched_query_restarts_when_its_sql_changes(sppipe):
    query = {"name": "ms", "sql": "SELECT value FROM own_metrics", "metric": True}
    nights = Nights(sppipe, queries=[query], regression={"watch": ["query.ms"]})
    nights.add_many(NOISE[:5] + (130,))
    assert nights.check(code=1)["since"] == "b6"
    nights.delete()
    nights.add("battle/b7", ms=130)
    nights.configure(queries=[{**query, "sql": "SELECT 2 * value FROM own_metrics"}])
    assert nights.check()["reason"] == "baseline restarted: sql changed"


def test_a_hot_room_is_no_data_and_stays_out_of_the_baseline(sppipe):
    nights = Nights(sppipe, valid_if=[{"metric": "user.room", "max": 30}])
    nights.add_many(room=22)
    nights.add("battle/b7", ms=102, room=35)
    check = nights.check(code=3)
    assert check["verdict"] == "no_data" and "user.room is 35, over 30" in check["reason"]
    nights.add("battle/b8", ms=102)
    assert "has no user.room" in nights.check(code=3)["reason"]
    nights.add("battle/b9", ms=100, room=22)
    assert nights.check()["baseline"] == approx(median(NOISE))


def test_a_pull_request_leaves_no_trace(sppipe):
    nights = Nights(sppipe)
    pull_request = ("--label", "branch=fix", "--baseline", "branch=main", "--no-record")
    nights.add_many()
    assert nights.check(*pull_request)["verdict"] == "no_baseline"
    assert not nights.history.parent.exists()
    nights.judge("--label", "branch=main")
    nights.delete()
    recorded = nights.history.read_bytes()
    nights.add("battle/a1", ms=115)
    check = nights.check(*pull_request, code=1)
    assert pick(check, "series", "since") == ("fix/battle", "a1")
    assert check["baseline"] == approx(median(NOISE))
    assert nights.history.read_bytes() == recorded
    assert list(nights.history.parent.iterdir()) == [nights.history]


def test_tables_pivot_the_judged_builds(sppipe):
    nights = Nights(sppipe, regression=None, tables=[
        {"metric": "user.ms", "scope": "*"},
        {"metric": "user.ms", "scope": "a", "rows": "build", "columns": "scenario"}])
    for name, rows in (("battle/b1", "ms,a,1"), ("battle/b2", "ms,a,2\nms,b,3"),
                       ("lobby/b2", "ms,a,4")):
        sppipe.write(f"runs/{name}/own.csv", f"metric,scope,value\n{rows}\n")
    nights.judge()
    assert [pick(table, "rows", "columns", "values") for table in sppipe.summary()["tables"]] == [
        (["battle", "lobby"], ["a", "b"], [[2, 3], [4, None]]),
        (["b1", "b2"], ["battle", "lobby"], [[1, None], [2, 4]])]


def test_a_tables_cell_pools_devices_whose_settings_differ(sppipe):
    nights = Nights(sppipe, layout="{device}/{build}", regression=None, clusters={"big": "0"},
                    overrides=[{"where": {"device": "two"}, "trim": {"start": "200ms"}}],
                    tables=[{"metric": "cpu_load.avg", "scope": "big"}])
    nights.add("one/b1", threads={"game": 200})
    nights.add("two/b1", threads={"game": 600})
    nights.judge()
    assert sppipe.summary()["tables"][0]["values"] == [[approx((20 + 50) / 2)]]
