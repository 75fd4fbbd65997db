"""The example runs are what their generator writes, and tell the story that runs/README.md does."""
import shutil

from pytest import approx

from synth import example_runs, game, perfetto
from synth.example_runs import BUILDS, FOLDER
from synth.nights import Nights

RENDER_THREAD = "com.example.game/RenderThread"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def test_a_committed_night_is_what_the_generator_writes():
    committed = files_in(FOLDER / "battle" / "b109")
    generated = example_runs.night("battle", "b109")
    # Another zlib may compress the same packets differently.
    for files in (committed, generated):
        files["perfetto/perfetto.trace"] = perfetto.inflate(files["perfetto/perfetto.trace"])
    assert committed == generated


def test_every_night_is_there_and_small():
    assert {str(path.parent.relative_to(FOLDER)) for path in FOLDER.rglob("run.yaml")} == \
        {f"{scenario}/{build}" for scenario in game.SCENARIOS for build in BUILDS}
    assert sum(map(len, files_in(FOLDER).values())) < 4.5e6


def test_render_thread_regresses_and_is_fixed(sppipe):
    for build in ("b108", "b109", "b111"):
        for name, content in files_in(FOLDER / "battle" / build).items():
            sppipe.write(f"nights/{build}/{name}", content)
    config = sppipe.write("nights.yaml", "runs: nights\nclusters: {little: 0-3, mid: 4-6, big: 7}")
    runs = sppipe.runs(config)
    before, regressed, fixed = (runs[build] for build in ("b108", "b109", "b111"))

    assert [run["status"] for run in runs.values()] == ["ok"] * 3
    assert before["labels"]["device"] == "synthetic-phone"
    assert before.value("trace.duration") == approx(example_runs.SECONDS)
    assert set(before.values("thermal.max")) == {"skin", "soc"}
    assert before.value("gpu_freq.avg") and before.value("ddr_freq.avg")
    assert before.value("timer.count", "Gameplay") == 1
    assert before.value("timer.count", "eglSwapBuffersWithDamageKHR") == \
        approx(60 * example_runs.SECONDS, rel=.04)

    def draw_ms(run):
        return run.value("timer.total", "Draw") / run.value("timer.count", "Draw")

    assert draw_ms(regressed) / draw_ms(before) == approx(1.35, abs=.1)
    growth = {thread: time_ms - before.value("thread_load.time", thread)
              for thread, time_ms in regressed.values("thread_load.time").items()}
    assert max(growth, key=growth.get) == RENDER_THREAD
    assert regressed.value("cpu_load.avg", "big") > 1.1 * before.value("cpu_load.avg", "big")
    assert fixed.value("cpu_load.avg", "big") == approx(before.value("cpu_load.avg", "big"), .03)


def test_the_lobby_waits_with_no_more_cpu_time(sppipe):
    for build in ("b105", "b106"):
        shutil.copytree(FOLDER / "lobby" / build, sppipe.folder / "runs/lobby" / build)
    nights = Nights(sppipe, app="com.example.game", outputs=[], modules=["frames"], regression=None,
                    budgets=[{"metric": "frames.fps", "min": 55}])
    causes = nights.check(code=1)["causes"]
    assert (causes[0]["metric"], causes[0]["scope"]) == (
        "wait.time", "com.example.game/GameThread for com.example.game/Streamer in WaitForAssets")
    assert "thread_load.time" not in [cause["metric"] for cause in causes]
