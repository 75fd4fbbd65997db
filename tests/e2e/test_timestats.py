"""Frame rates from the histograms of dumpsys SurfaceFlinger --timestats."""
from pytest import approx

from synth.dumpsys import timestats, timestats_layer

QUICK = ("--set", "outputs=[]")
GAME = "SurfaceView[com.example.game/com.example.game.Main](BLAST)"


def test_buckets_are_placed_on_the_displays_ticks(sppipe):
    cases = {"60": ({16: 590, 17: 10}, 60, 60), "120": ({8: 600}, 120, 120),
             "mixed": ({16: 200, 33: 100}, 60, 45), "no_rate": ({16: 600}, None, 1000 / 16.5)}
    runs = sppipe.runs(*(sppipe.write(name, timestats(timestats_layer(GAME, counts, rate)))
                         for name, (counts, rate, _) in cases.items()), *QUICK)
    assert {name: run.value("frames.fps") for name, run in runs.items()} == approx(
        {name: fps for name, (_, _, fps) in cases.items()})
    assert (runs["mixed"].value("frames.p50"), runs["mixed"].value("frames.p90")) == approx(
        (1000 / 60, 1000 / 30))
    assert (runs["60"].value("frames.missed"), runs["no_rate"].value("frames.missed")) == (0, None)


def test_totals_count_once_and_add_up_over_rates_and_clears(sppipe):
    launcher = timestats_layer("com.launcher/com.launcher.Home#3", {16: 5000})
    early = timestats(launcher, timestats_layer(f"ab12cd3 {GAME}#211", {16: 60}, janky=1))
    late = timestats(launcher, timestats_layer(f"ab12cd3 {GAME}#211", {16: 120}, janky=2),
                     timestats_layer(f"ab12cd3 {GAME}#211", {8: 120}, 120, janky=1))
    cleared = timestats(timestats_layer(f"99ff001 {GAME}#300", {16: 60}, janky=4), since=1700000100)
    run = sppipe.analyse(late + early + cleared, *QUICK, "--app", "com.example.game")
    assert run.values("frames.count") == {"": 300, GAME: 300,
                                          "com.launcher/com.launcher.Home": 5000}
    assert (run.value("frames.fps"), run.value("frames.missed")) == approx((75, 7))


def test_a_cut_histogram_gives_no_rate_and_an_empty_dump_says_what_to_do(sppipe):
    whole = timestats(timestats_layer("Other", {16: 90}), timestats_layer(GAME, {16: 80, 200: 9}))
    texts = {"in_line": whole[:whole.rindex("150ms")], "above": whole[:whole.rindex("present2p")],
             "off": timestats()}
    runs = sppipe.runs(*(sppipe.write(*item) for item in texts.items()), *QUICK, code=3)
    for name in "in_line", "above":
        assert runs[name].issues("truncated") and runs[name].value("frames.fps", GAME) is None
    assert "-clear -enable" in " ".join(runs["off"].issues("empty"))
