"""App launches, as each version of Android traces them."""
from synth.kernel import MS, Kernel, Task, at

PACKAGE = "com.example.game"
SYSTEM = Task("system_server", 50, 50, "system_server")
MAIN = Task("om.example.game", 100, 100, PACKAGE)
RENDER = Task("RenderThread", 101, 100)
CPUS = {SYSTEM: 0, MAIN: 1, RENDER: 2}


class Launches:
    """Each task has a CPU to itself, and is on it unless it is told to sleep."""

    def __init__(self, android, forks=None):
        """With `forks`, a cold start makes the main thread, "woken" or with "no wake-up"."""
        self._forks = forks
        self.android = android
        self.kernel = Kernel()
        self._start_ns = at(0)
        self._number = 0
        for task, cpu in CPUS.items():
            self.kernel.switch(at(0), cpu, None if forks and task == MAIN else task)

    def _at(self, ms):
        return self._start_ns + round(ms * MS)

    def mark(self, task, ms, kind, *words):
        self.kernel.marker(self._at(ms), CPUS[task], "|".join(map(str, (kind, task.pid, *words))))

    def section(self, task, name, from_ms, to_ms):
        self.mark(task, from_ms, "B", name)
        self.mark(task, to_ms, "E")

    def frame(self, ms, draws=True):
        """One that ends 8 ms later."""
        has_id = self.android >= 12
        self.section(MAIN, "Choreographer#doFrame" + f" {ms}" * has_id, ms, ms + 4)
        if draws:
            self.section(RENDER, f"DrawFrames {ms}" if has_id else "DrawFrame", ms + 3, ms + 8)

    def _sleep(self, from_ms, to_ms):
        self.mark(MAIN, from_ms, "B", "sleep")
        self.kernel.switch(self._at(from_ms), 1, None)
        self.kernel.log(self._at(to_ms), 1, "sched_waking", comm=MAIN.comm, pid=MAIN.tid, prio=120,
                        target_cpu=1)
        self.kernel.switch(self._at(to_ms + 1), 1, MAIN)
        self.mark(MAIN, to_ms + 1, "E")

    def _app(self, kind, sleep_ms):
        if kind == "cold":
            self.section(SYSTEM, f"Start proc: {PACKAGE}", 12, 14)
            if self._forks == "woken":
                self.kernel.log(self._at(15), 0, "sched_wakeup_new", comm=MAIN.comm, pid=MAIN.tid,
                                prio=120, target_cpu=1)
            if self._forks:
                self.kernel.switch(self._at(16), 1, MAIN)
            self.section(MAIN, "bindApplication", 20, 40)
        if kind != "hot":
            self.section(MAIN, "activityStart", 40, 55)
        self.mark(MAIN, 60, "B", "activityResume")
        self._sleep(61, 61 + sleep_ms)
        self.mark(MAIN, 65 + sleep_ms, "E")
        self.frame(66 + sleep_ms, draws=False)
        self.frame(70 + sleep_ms)

    def launch(self, second, kind="cold", sleep_ms=20, outcome="completed"):
        """From its intent it takes 80 ms and the sleep, and its first frame ends 2 ms sooner.

        An outcome of None leaves it unfinished.
        """
        self._start_ns, self._number = at(second), self._number + 1
        numbered, end_ms = f"launchingActivity#{self._number}", 80 + sleep_ms
        has_slice = self.android >= 10 or kind != "hot"
        if self.android >= 13:
            self.mark(SYSTEM, 0, "S", numbered, 0)
        if self.android >= 10:
            self.section(SYSTEM, "MetricsLogger:launchObserverNotifyIntentStarted", 0, 1)
        if has_slice:
            self.mark(SYSTEM, 10, "S", f"launching: {PACKAGE}", 0)
        self._app(kind, sleep_ms)
        if not outcome:
            return self
        if has_slice:
            self.mark(SYSTEM, end_ms, "F", f"launching: {PACKAGE}", 0)
        if self.android >= 13:
            told = f"-{kind}" if self.android >= 14 and outcome == "completed" else ""
            self.mark(SYSTEM, end_ms, "F", numbered, 0)
            self.mark(SYSTEM, end_ms, "I", f"{numbered}:{outcome}{told}:{PACKAGE}")
        if self.android >= 10 and outcome.startswith("completed"):
            self.section(SYSTEM, "MetricsLogger:launchObserverNotifyActivityLaunchFinished",
                         end_ms + 1, end_ms + 2)
        return self

    def fully_drawn(self, ms, frame_ms=None):
        self.section(MAIN, "reportFullyDrawn() for {com.example.game/.Main}", ms, ms + 1)
        if frame_ms:
            self.frame(frame_ms)
        return self

    def events(self, seconds=10):
        for cpu in CPUS.values():
            self.kernel.switch(at(seconds), cpu, None)
        return self.kernel.events
