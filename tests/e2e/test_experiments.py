"""`sppipe compare` with repeats, and compare.json."""
import json
import random
import re

import pytest
from pytest import approx

from synth import ftrace
from synth.kernel import Kernel, at
from synth.samples import GAME, busy_for


def compare(sppipe, *arguments, code=0, outputs="[]"):
    done = sppipe("compare", *arguments, "--set", f"outputs={outputs}", code=code)
    result = json.loads((sppipe.folder / "sppipe-compare/compare.json").read_text("utf-8"))
    done.changes = {(c["metric"], c["scope"]): c for c in result["changes"]}
    return done


def write_repeats(sppipe, side, **values):
    for index, row in enumerate(zip(*values.values())):
        sppipe.write(f"{side}/{index}/own.csv", "metric,value,better\n" + "".join(
            f"{name},{value},{dict(fps='higher', heat='neither').get(name, 'lower')}\n"
            for name, value in zip(values, row)))


def trace(seconds, load):
    kernel = Kernel()
    for second in range(seconds):
        kernel.run(at(second + 1 - load), at(second + 1), 0, GAME)
    kernel.marker(at(0), 0, "C|100|Start|1")
    return ftrace.write(kernel.events)


def test_each_verdict(sppipe):
    noise = [0.1, -0.2, 0, 0.3, -0.1]
    level = lambda value: [round(value + step, 1) for step in noise]  # noqa: E731
    write_repeats(sppipe, "a", time=level(20), fps=level(50), heat=level(40), size=level(9))
    write_repeats(sppipe, "b", time=level(22), fps=level(55), heat=level(44), size=level(9.1))
    done = compare(sppipe, "a", "b", outputs="[png]")
    assert {name: c["verdict"] for (name, _), c in done.changes.items()} == {
        "user.time": "worse", "user.fps": "better", "user.heat": "changed", "user.size": "same"}
    time = done.changes["user.time", ""]
    assert (time["before"], time["after"], time["n_before"], time["n_after"]) == (20, 22, 5, 5)
    # t(8) = 2.306, and the deviation is 0.19235.
    assert (time["low"], time["change"], time["high"]) == approx((1.7195, 2, 2.2805), abs=1e-3)
    assert done.stdout.splitlines()[:3] == [
        "a → b",
        "  b is partly worse and partly better: time rose 10%, from 20 to 22, while fps rose"
        " 10%, from 50 to 55.",
        "  3 of 4 key numbers changed by more than their noise."]
    assert "repeats a side would show a 3% change" in done.stdout
    assert len(list((sppipe.folder / "sppipe-compare/charts").glob("repeats_*.png"))) == 4


def test_two_sets_of_the_same_thing_seldom_differ(sppipe):
    """Testing each of the 20 numbers at 5% would call about 6 of these 10."""
    seeded = random.Random(15)
    called = 0
    for _ in range(10):
        for side in "ab":
            write_repeats(sppipe, side, **{
                f"m{index}": [seeded.gauss(100, 2) for _ in range(3)] for index in range(20)})
        called += any(c["verdict"] != "same" for c in compare(sppipe, "a", "b").changes.values())
    assert called <= 1


def test_one_run_a_side_gives_no_verdict(sppipe):
    write_repeats(sppipe, "x/b1", slight=[38.04], time=[10])
    write_repeats(sppipe, "y/b1", slight=[38.06], time=[12])
    done = compare(sppipe, "x/b1", "y/b1")
    assert [(c["metric"], c["verdict"], c["remark"], c["low"]) for c in done.changes.values()] == [
        ("user.time", "unknown", "worse", None), ("user.slight", "unknown", None, None)]
    assert done.stdout.startswith("x/b1 → y/b1\n")


@pytest.mark.parametrize("repeats, load, verdict, remark", [
    (1, 0.5, "unknown", "lengths differ"), (3, 0.5, "changed", "lengths differ"),
    (3, 0.6, "changed", "lengths differ"), (3, 0.3, "better", "better")])
def test_a_total_is_not_better_for_a_shorter_capture(sppipe, repeats, load, verdict, remark):
    for index in range(repeats):
        sppipe.write(f"a/{index}.txt", trace(8, 0.5 + index / 1000))
        sppipe.write(f"b/{index}.txt", trace(4, load + index / 1000))
    changes = compare(sppipe, "a", "b").changes
    (total,) = [c for (name, _), c in changes.items() if name == "app_load.time"]
    assert (total["verdict"], total["remark"]) == (verdict, remark)


def test_copies_and_a_shared_file_are_not_repeats(sppipe):
    for side, score in (("a", 100), ("b", 200)):
        for index, load in enumerate((0.5, 0.51, 0.52, 0.52)):
            sppipe.write(f"{side}/{index}.txt", trace(2, load))
        sppipe.write(f"{side}/own.csv", f"metric,value\nscore,{score}\n")
    done = compare(sppipe, "a", "b")
    assert done.changes["cpu_load.avg", "all"]["n_before"] == 3
    assert "is a copy of a/2.txt" in done.stderr
    score = done.changes["user.score", ""]
    assert (score["n_before"], score["verdict"]) == (1, "unknown")


def test_a_bad_repeat_is_left_out_and_reports_serve_as_repeats(sppipe):
    write_repeats(sppipe, "r/a", time=[10.1, 10.2, 10.3])
    write_repeats(sppipe, "r/b", time=[20.1, 20.2, 20.3])
    sppipe.write("r/b/4/x.pftrace", b"\xff" * 50)
    sppipe.runs("r", "--set", "outputs=[]", code=3)
    for root in ("r", "out/runs"):
        done = compare(sppipe, f"{root}/a", f"{root}/b", code=3)
        time = done.changes["user.time", ""]
        assert (time["n_after"], time["verdict"]) == (3, "worse") and "x.pftrace" in done.stderr


def test_a_side_without_process_names_is_pointed_out(sppipe):
    named = busy_for(1)
    sppipe.write("a", named)
    sppipe.write("b", re.sub(rb"\(\s*\d+\)", b"(-----)", named))
    assert "after: it lacks process names" in compare(sppipe, "a", "b").stderr
    assert "process names" not in compare(sppipe, "a", "a").stderr


def test_the_app_gets_a_key_number(sppipe):
    sppipe.write("a", busy_for(1))
    (name,) = [scope for metric, scope in compare(sppipe, "a", "a").changes
               if metric == "app_load.avg"]
    assert compare(sppipe, "a", "a", "--app", name).changes["app_load.avg", name]["key"]


def test_files_of_own_numbers_are_repeats_when_they_give_the_same_name(sppipe):
    for index in range(3):
        sppipe.write(f"a/{index}.csv", f"metric,value\ntime,10.{index}\n")
        sppipe.write(f"b/{index}.csv", f"metric,value\ntime,20.{index}\n")
    assert compare(sppipe, "a", "b").changes["user.time", ""]["verdict"] == "worse"
