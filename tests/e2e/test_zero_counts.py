"""A count is 0 when nothing happened, and a misspelt name is no pass."""
import pytest

from synth import perfetto
from synth.game_nights import GameNights, game_trace

EVENTS = ["oom/mark_victim", "sched/sched_swich", "kmem/denied", "irq/*", "sched/sched_switch"]


@pytest.mark.parametrize("version, verdict", [("v49.0", "pass"), ("v15.0", "no_data")])
def test_an_event_that_was_on_and_never_fired(sppipe, version, verdict):
    scopes = ["mark_victim", "mark_victin", "sched_swich", "denied", "irq_handler_entry"]
    nights = GameNights(sppipe, earlier=0, regression=None, budgets=[
        {"metric": "event.count", "scope": scope, "max": 0} for scope in scopes])
    setup = [{33: {2: [{1: {1: "linux.ftrace", 100: {1: EVENTS}}}]}},
             {45: {4: f"Perfetto {version} (N/A)"}},
             {34: {1: 1, 6: "sched/sched_swich", 7: "kmem/denied"}}]
    nights.put(1, perfetto.trace(setup) + game_trace(1, seconds=3))
    assert {check["scope"]: check["verdict"] for check in nights.judge(code=3)} == \
        {**dict.fromkeys(scopes, "no_data"), "mark_victim": verdict}


def test_a_timer_counts_as_zero_once_its_name_is_known(sppipe):
    def budget(scope, most):
        return "--set", f"budgets=[{{metric: timer.count, scope: {scope}, max: {most}}}]"

    nights = GameNights(sppipe, earlier=2, usual={"seconds": 3, "levels": ("Draw", "GC")},
                        regression=None)
    assert nights.check(*budget("GC", 0), code=1)["value"] == 3
    nights.record(3, seconds=3, levels=("Draw",))
    assert nights.check(*budget("GC", 0))["value"] == 0
    nights.reason(*budget("CG", 0))
    nights.reason(*budget("GC", 5))  # every build had it, so it may have been renamed
    nights.record(4, seconds=3, levels=())
    nights.reason(*budget("GC", 0))


def test_a_timer_that_comes_and_goes(sppipe):
    nights = GameNights(sppipe, earlier=0, regression=None,
                        budgets=[{"metric": "timer.count", "scope": "GC", "max": 5}])
    for night, levels in enumerate([("Draw", "GC"), ("Draw",)], 1):
        nights.record(night, seconds=3, levels=levels)
    assert nights.check()["value"] == 0
