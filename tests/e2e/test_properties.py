"""Random schedules, against values counted millisecond by millisecond in Python."""
from collections import Counter, defaultdict
from random import Random

import pytest
from pytest import approx

from synth import ftrace, perfetto
from synth.batch import metric_values, run_each
from synth.kernel import ACTIVE, MS, Kernel, Task, at

SEEDS = range(8)
PROCESSES = 25  # more than the 20 that get metrics
STEPS_KHZ = (300000, 900000, 1500000, 2400000)
UNKNOWN = "unknown"


class Schedule:
    """Random events, and beside them each CPU's state in every millisecond of the span.

    Odd seeds have suspends, and every other pair of seeds has losses.
    """

    def __init__(self, seed):
        self.random = Random(seed)
        self.suspends, self.losses = bool(seed & 1), bool(seed & 2)
        self.cpus = range(self.random.randint(1, 5))
        self.length_ms = self.random.randint(3000, 5000)
        self.kernel = Kernel()
        self.tasks = [Task(f"p{pid}" if tid == pid else f"t{tid % 10}", tid, pid)
                      for pid in range(100, 100 + 10 * PROCESSES, 10) for tid in (pid, pid + 1)]
        # Per CPU, a state for each ms. A task of None is idle.
        self.task, self.khz, self.idle = ([[] for _ in self.cpus] for _ in range(3))
        self.asleep = set()
        self._play()
        self.awake = [ms for ms in range(self.length_ms) if ms not in self.asleep]

    def _play(self):
        self._now = [{"task": None, "khz": UNKNOWN, "idle": UNKNOWN} for _ in self.cpus]
        self._last_event_ms = {}
        self._frequency_ms = None
        # A text trace learns a process's name from its main thread, so each is seen at the start.
        for task in self.tasks[::2]:
            self._switch(0, 0, task)
        wake_ms = 0
        for ms in range(self.length_ms):
            if self.suspends and ms in (700, 2000):
                wake_ms = ms + self.random.randint(50, 900)
                self.kernel.suspend(at(0) + ms * MS, 0, begins=True)
                self.kernel.suspend(at(0) + wake_ms * MS, 0, begins=False)
                self.asleep.update(range(ms, wake_ms))
                self._last_event_ms[0] = wake_ms
            for cpu in self.cpus:
                if ms >= wake_ms:
                    self._step(ms, cpu)
                for states, key in ((self.task, "task"), (self.khz, "khz"), (self.idle, "idle")):
                    states[cpu].append(self._now[cpu][key])
        for cpu in self.cpus:
            self._switch(self.length_ms, cpu, None)

    def _switch(self, ms, cpu, task):
        self.kernel.switch(at(0) + ms * MS, cpu, task)
        self._now[cpu]["task"] = task
        self._last_event_ms[cpu] = ms

    def _step(self, ms, cpu):
        ts_ns, dice = at(0) + ms * MS, self.random.random()
        if dice < .03:
            free = [task for task in self.tasks if all(now["task"] != task for now in self._now)]
            self._switch(ms, cpu, self.random.choice(free) if dice < .02 else None)
        elif dice < .035 and ms != self._frequency_ms:
            # Never two at once: between CPUs, Perfetto keeps no order of equal timestamps.
            self._frequency_ms = ms
            target, khz = self.random.choice(self.cpus), self.random.choice(STEPS_KHZ)
            self.kernel.frequency(ts_ns, target, khz, logged_by=cpu)
            self._now[target]["khz"] = khz
            self.khz[target][ms:] = [khz] * len(self.khz[target][ms:])
            self._last_event_ms[cpu] = ms
        elif dice < .05:
            state = self.random.choice((ACTIVE, ACTIVE, 0, 1))
            self.kernel.idle(ts_ns, cpu, state)
            self._now[cpu]["idle"] = "active" if state == ACTIVE else f"C{state}"
            self._last_event_ms[cpu] = ms
        elif dice < .052 and self.losses and cpu in self._last_event_ms:
            self.kernel.lose_events(ts_ns, cpu)
            since_ms = self._last_event_ms[cpu]
            self.task[cpu][since_ms:] = [UNKNOWN] * (ms - since_ms)
            self._now[cpu]["task"] = UNKNOWN

    def known(self, cpu, times=None):
        """What ran on the CPU in each of those milliseconds that is awake and known."""
        return [self.task[cpu][ms] for ms in times or self.awake if self.task[cpu][ms] != UNKNOWN]

    def load(self, cpu, times=None):
        known = self.known(cpu, times)
        return 100 * sum(task is not None for task in known) / len(known)

    def process_ms(self):
        return Counter(f"p{task.pid}" for cpu in self.cpus for task in self.known(cpu) if task)

    def residency(self, states):
        counts = Counter(f"cpu{cpu}@{states[cpu][ms]}" for cpu in self.cpus for ms in self.awake)
        return {scope: 100 * count / len(self.awake) for scope, count in counts.items()}


def of_single_cpus(values):
    return {scope: value for scope, value in values.items()
            if scope.split("@")[0].removeprefix("cpu").isdigit()}


def check_load(schedule, run):
    loads = {f"cpu{cpu}": schedule.load(cpu) for cpu in schedule.cpus}
    assert run.value("trace.duration") == approx(schedule.length_ms / 1000)
    assert of_single_cpus(run.values("cpu_load.avg")) == approx(loads)
    assert run.value("cpu_load.avg", "all") == approx(sum(loads.values()) / len(loads))
    for cpu in schedule.cpus:
        assert run.metrics["cpu_load.avg", f"cpu{cpu}"]["coverage"] == \
            approx(len(schedule.known(cpu)) / len(schedule.awake), abs=1e-4)
    assert bool(run.issues("data_loss")) == schedule.losses


def check_processes_sum_to_busy_time(schedule, run):
    expected = schedule.process_ms()
    listed = dict(run.sql("SELECT process, time FROM app_load WHERE time > 0"))
    assert len(expected) > 20 and listed == approx(dict(expected))
    busy_ms = sum(run.value("cpu_load.avg", f"cpu{cpu}") / 100 * len(schedule.known(cpu))
                  for cpu in schedule.cpus)
    assert sum(listed.values()) == approx(busy_ms)
    name, time_ms = expected.most_common(1)[0]
    assert run.value("app_load.time", name) == approx(time_ms)
    assert run.value("app_load.avg", name) == approx(100 * time_ms / len(schedule.awake))


def check_residency(schedule, run):
    for metric, states in (("cpu_freq.residency", schedule.khz),
                           ("cpu_idle.residency", schedule.idle)):
        sums = defaultdict(float)
        for scope, share in run.values(metric).items():
            sums[scope.split("@")[0]] += share
        assert set(sums) >= {f"cpu{cpu}" for cpu in schedule.cpus}
        assert sums == approx(dict.fromkeys(sums, 100))
        if not schedule.losses:
            shares = {scope: share for scope, share in run.values(metric).items() if share}
            assert of_single_cpus(shares) == approx(schedule.residency(states))


def check_windows(schedule, run, window_ms):
    for cpu in schedule.cpus:
        loads = [schedule.load(cpu, range(start, start + window_ms))
                 for start in range(0, schedule.length_ms - window_ms + 1, window_ms)]
        assert run.value("cpu_load.min", f"cpu{cpu}") == approx(min(loads))
        assert run.value("cpu_load.max", f"cpu{cpu}") == approx(max(loads))
        assert run.value("cpu_load.p50", f"cpu{cpu}") == \
            approx(sorted(loads)[(len(loads) - 1) // 2])


@pytest.mark.parametrize("seed", SEEDS)
def test_random_schedule(sppipe, seed):
    schedule = Schedule(seed)
    events = schedule.kernel.events
    runs = run_each(sppipe, {"text": ftrace.write(events),
                             "plain": perfetto.write(events, period_ns=300 * MS),
                             "compact": perfetto.write(events, True, period_ns=700 * MS)})
    run = runs["text"]
    check_load(schedule, run)
    check_processes_sum_to_busy_time(schedule, run)
    check_residency(schedule, run)
    for twin in ("plain", "compact"):
        assert metric_values(runs[twin]) == approx(metric_values(run))

    finer = sppipe.analyse(perfetto.write(events, compact=True), "--set", "window=250ms")
    assert finer.values("cpu_load.avg") == approx(run.values("cpu_load.avg"))
    assert finer.values("cpu_load.max") != approx(run.values("cpu_load.max"))
    if not schedule.suspends and not schedule.losses:
        check_windows(schedule, run, 1000)
        check_windows(schedule, finer, 250)
