"""Small traces of a game that loads and then fights, for tests of phases."""
from synth.nights import Nights

PHASES = {"loading": {"marker": "Load*"}, "battle": {"marker": "Go", "until": "Stop"}}


def phased_trace(night, load_ms=1000, battle_ms=3000, work_ms=40, total_ms=6000, exit_ms=None):
    """Ftrace text. Loading starts at 100 ms and the battle at 2 s; a length of 0 leaves one out.
    Each 100 ms the game runs for `work_ms` in the battle, and for 20 ms outside it."""
    def switch(before, after):
        return (f"sched_switch: prev_comm={before[0]} prev_pid={before[1]} prev_prio=120 "
                f"prev_state=S ==> next_comm={after[0]} next_pid={after[1]} next_prio=120")

    idle, game, other = ("swapper/0", 0), ("game", 100), ("other", 200)
    events = [(total_ms, idle, switch(idle, other))]
    for at_ms in range(0, exit_ms or total_ms, 100):
        length_ms = (work_ms if 2000 <= at_ms < 2000 + battle_ms else 20) + night % 3 / 10
        events += [(at_ms, idle, switch(idle, game)), (at_ms + length_ms, game, switch(game, idle))]
    if exit_ms:
        events.append((exit_ms, idle, "sched_process_free: comm=game pid=100 prio=120"))
    marks = [(100, "B|100|LoadLevel"), (100 + load_ms, "E|100")] if load_ms else []
    marks += [(2000, "I|100|Go"), (2000 + battle_ms, "I|100|Stop")] if battle_ms else []
    events += [(at_ms, game, f"tracing_mark_write: {mark}") for at_ms, mark in marks
               if at_ms < (exit_ms or total_ms)]
    return "# tracer: nop\n" + "".join(
        f"{name}-{pid} ({pid or '-------'}) [000] d..2. {100 * night + at_ms / 1000:.6f}: {event}\n"
        for at_ms, (name, pid), event in sorted(events, key=lambda event: event[0]))


class PhasedNights(Nights):
    """Six healthy nights."""

    def __init__(self, sppipe, earlier=6, **keys):
        super().__init__(sppipe, **{"app": "game", "outputs": [], "phases": PHASES,
                                    "regression": None, **keys})
        for night in range(1, earlier + 1):
            self.record(night)

    def record(self, night, scenario="arena", **how):
        self.sppipe.write(f"runs/{scenario}/b{night}/trace.txt", phased_trace(night, **how))

    def verdicts(self, *flags, code=0):
        return {(check["metric"], check["phase"]): check["verdict"]
                for check in self.judge(*flags, code=code)}
