"""watch: auto, and checks that moved together."""
import shutil

from pytest import approx

from synth.example_runs import FOLDER, SECONDS
from synth.nights import NOISE, Nights, pick, trace_of_work


def test_the_example_nights_need_only_the_app(sppipe):
    for build in ("b101", "b102", "b103", "b104", "b105", "b108", "b109", "b110"):
        shutil.copytree(FOLDER / "battle" / build, sppipe.folder / "runs/battle" / build)
    nights = Nights(sppipe, app="com.example.game", outputs=[],
                    regression={"watch": "auto", "confirm": True})
    assert {pick(check, "metric", "verdict") for check in nights.judge("--build", "b108")} == {
        (metric, "pass") for metric in ("frames.p95", "frames.jank_per_10min", "power.avg",
                                        "cpu_cycles.per_frame", "memory.rss", "memory.gpu",
                                        "memory.kills")}

    printed = sppipe("run", "job.yaml", code=1).stdout
    frames, cycles = (next(check for check in sppipe.summary()["checks"] if check["metric"] == name)
                      for name in ("frames.p95", "cpu_cycles.per_frame"))
    assert frames["causes"][0]["scope"] == "com.example.game/RenderThread"
    assert [pick(check, "metric", "since", "moved_with") for check in (frames, cycles)] == [
        ("frames.p95", "b109", None), ("cpu_cycles.per_frame", "b109", "frames.p95")]
    page = (sppipe.out / "summary.md").read_text()
    assert printed.count("thread_load.time[") == page.count("thread_load.time") == 1
    assert "(`cpu_cycles.per_frame[com.example.game]`)" in page.split("with it: ", 1)[1]

    values = {(metric["name"], metric["scope"]): metric["value"]
              for run in sppipe.summary()["runs"] if run["name"] == "battle/b110"
              for metric in run["metrics"]}
    total = values["cpu_cycles.total", "com.example.game"]
    assert cycles["value"] == approx(total / values["frames.count", ""])
    assert values["cpu_cycles.per_second", "com.example.game"] == approx(total / SECONDS)


def test_without_frames_it_watches_cycles_per_second(sppipe):
    nights = Nights(sppipe, app="game", outputs=[], regression={"watch": "auto"})
    sppipe.write("runs/battle/b1/trace.txt", trace_of_work(game_ms=300, khz=2000000))
    assert pick(nights.check(), "metric", "value") == ("cpu_cycles.per_second", approx(600))


def test_own_numbers_with_a_direction_and_a_rule_that_overrides(sppipe):
    nights = Nights(sppipe, outputs=[], regression={
        "watch": ["auto", {"metric": "user.load", "scope": "menu", "min_change": "50%"}]})
    for number, value in enumerate(NOISE[:5] + (120,), 1):
        sppipe.write(f"runs/battle/b{number}/own.csv",
                     f"metric,scope,value,better\nload,menu,{value},lower\nload,map,{value},lower\n"
                     f"score,,{value},higher\nseed,,{value},neither\n")
    assert [pick(check, "metric", "scope", "verdict") for check in nights.judge(code=1)] == [
        ("user.load", "map", "fail"), ("user.score", "", "improved"), ("user.load", "menu", "pass")]


def test_a_steady_number_that_stops_is_missed_until_accepted(sppipe):
    nights = Nights(sppipe, outputs=[], regression={"watch": "auto"})
    nights.add_many(NOISE[:3], mb=50)
    nights.add("battle/b4", ms=100, once=1)
    nights.add("battle/b5", ms=100)
    assert [pick(check, "metric", "verdict") for check in nights.judge(code=3)] == [
        ("user.mb", "no_data"), ("user.ms", "no_baseline")]
    sppipe("accept", "job.yaml")
    assert nights.check()["metric"] == "user.ms"


def test_with_nothing_to_watch_the_job_does_not_say_pass(sppipe):
    nights = Nights(sppipe, outputs=[], regression={"watch": "auto"})
    nights.add("battle/b1", threads={"game": 100})
    assert sppipe("run", "job.yaml").stdout.splitlines()[-1].startswith("Nothing was checked")
    assert (sppipe.out / "summary.md").read_text().startswith("## Nothing was checked")
