"""Small nightly traces of a game, whole or spoilt, for tests of what is fit to judge."""
from synth import perfetto
from synth.kernel import MS, SECOND, Kernel, Task, at
from synth.nights import Nights

APP = "com.example.game"
GAME = Task("om.example.game", 100, 100, APP)
SYSTEM = Task("system_server", 50, 50, "system_server")


def game_trace(night, seconds=60, work_ms=200, game=GAME, exit_at=None, exit_by="free",
               levels=("Level A",), helper=None, born_at=None):
    """Each second the game works once on CPU 0, in a slice for each level, and the system on
    CPU 1. `exit_by` is "free", a last state such as "Z", or "S" for no sign at all."""
    kernel = Kernel()
    work_ns = round((work_ms + night % 3 / 10) * MS)
    for second in range(seconds + 1):
        start_ns = at(night * 100 + second)
        kernel.run(start_ns, start_ns + MS, 1, SYSTEM)
        if second == born_at:
            kernel.log(start_ns, 0, "task_newtask", pid=game.tid, comm=game.comm, clone_flags=0,
                       oom_score_adj=0)
        if second == seconds or second < (born_at or 0) or (exit_at and second > exit_at):
            continue
        kernel.switch(start_ns + 1, 0, game)
        for place, level in enumerate(levels):
            kernel.marker(start_ns + (10 * place + 1) * MS, 0, f"B|{game.pid}|{level}")
            kernel.marker(start_ns + (10 * place + 6) * MS, 0, f"E|{game.pid}")
        is_last = second == exit_at
        state = exit_by if is_last and exit_by != "free" else "S"
        kernel.switch(start_ns + work_ns, 0, None, state)
        if is_last and exit_by == "free":
            kernel.log(start_ns + work_ns + MS, 0, "sched_process_free", comm=game.comm,
                       pid=game.tid, prio=120)
        if helper:
            kernel.run(start_ns + 900 * MS, start_ns + 950 * MS, 0, helper)
    return perfetto.write(kernel.events, period_ns=2 * SECOND)


class GameNights(Nights):
    """Six healthy nights of 60 s, unless `earlier` or `usual` says otherwise."""

    def __init__(self, sppipe, earlier=6, usual=None, **keys):
        super().__init__(sppipe, **{"app": APP, "outputs": [], "modules": ["app_load"],
                                    "expect": {"scenario": ["battle"]},
                                    "regression": {"watch": ["app_load.avg"]}, **keys})
        for night in range(1, earlier + 1):
            self.record(night, **(usual or {}))

    def put(self, night, content, name="game.pftrace"):
        self.sppipe.write(f"runs/battle/b{night}/{name}", content)

    def record(self, night, **how):
        self.put(night, game_trace(night, **how))

    def verdicts(self, *flags, code=0):
        return [check["verdict"] for check in self.judge(*flags, code=code)]

    def reason(self, *flags):
        """Why the job's one check has no data."""
        check = self.check(*flags, code=3)
        assert check["verdict"] == "no_data" and check["value"] is None
        return check["reason"]
