"""Help with misspelt names, and --app."""
import pytest


@pytest.mark.parametrize("setting, advice", [
    ("modules=[entropy]", 'unknown module "entropy"\n'),
    ("modules=[thermal]", 'did you mean "thermal_zone"?'),
    ("trim.past=1s", 'unknown key "past"; the choices are start, end'),
    ("regression.watch=[frames.speed]", 'unknown metric "frames.speed"\n'),
    ("regression.watch=[net.throughput]", 'unknown metric "net.throughput"\n'),
    ("regression.watch=[frame.p95]", 'did you mean "frames.p95"?'),
])
def test_a_spelling_is_offered_only_when_it_is_near(sppipe, setting, advice):
    assert advice in sppipe("check", ".", "--set", setting, code=2).stderr


@pytest.mark.parametrize("app", ["com.example.game", 'a: "b" #${HOME}\\ 游戏', "null"])
def test_the_app_flag_is_taken_as_typed(sppipe, app):
    sppipe.write("c.yaml", "runs: r\napp: other\n")
    sppipe.write("r/own.csv", "metric,value\nscore,1\n")
    run = sppipe.run("c.yaml", "--app", app)
    assert run.sql("SELECT value FROM property WHERE key = 'app'") == [(app,)]


def test_an_empty_app_is_refused(sppipe):
    assert "--app is empty" in sppipe("run", ".", "--app=", code=2).stderr
