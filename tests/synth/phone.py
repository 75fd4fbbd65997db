"""A simulated eight-core phone: it places work on CPUs, and logs what a kernel would."""
from bisect import bisect, insort
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from synth.kernel import ACTIVE, MS, US, Kernel

LITTLE, MID, BIG = (0, 1, 2, 3), (4, 5, 6), (7,)
STEPS_KHZ = {
    LITTLE: (300000, 614400, 902400, 1171200, 1401600, 1612800, 1804800),
    MID: (710400, 940800, 1209600, 1555200, 1881600, 2112000, 2419200),
    BIG: (844800, 1190400, 1555200, 1900800, 2265600, 2592000, 2841600),
}
TABLES_KHZ = [steps for cluster, steps in STEPS_KHZ.items() for _ in cluster]

_WAKE_NS = 20 * US  # from leaving idle to the switch, and from the switch to entering idle
_GRID_NS = 10 * US  # work starts and ends on this, which keeps a trace small
_DEEP_IDLE_NS = 9 * MS  # a pause this long is worth C1


class Slice(NamedTuple):
    start_ns: int
    end_ns: int
    cpu: int
    task: tuple
    woken_ns: int | None = None  # None: the task was ready again at once, and never slept
    waker_cpu: int | None = None  # None: an interrupt woke it
    after_io: bool = False


class Phone:
    """Nothing is preempted: work waits for the first gap on its CPUs that is long enough."""

    def __init__(self):
        self._slices = defaultdict(list)
        self._left_ns = defaultdict(int)
        self._ends = {}  # (task, end of a slice) -> the state that it left in, if not asleep
        self._steps = []  # (time, Kernel method, its other arguments)

    def _gap(self, cpu, start_ns, length_ns):
        slices = self._slices[cpu]
        for index in range(max(bisect(slices, (start_ns,)) - 1, 0), len(slices)):
            if start_ns + length_ns + 3 * _WAKE_NS <= slices[index].start_ns:
                break
            start_ns = max(start_ns, slices[index].end_ns + 3 * _WAKE_NS)
        return start_ns

    def run(self, task, cpus, ready_ns, work_ms, waker=None, after_io=False):
        """Runs the task on whichever CPU is free first, the earliest listed if several are.

        `waker` is the Slice that wakes it, as near to `ready_ns` as it can.
        """
        woken_ns = round(ready_ns / _GRID_NS) * _GRID_NS
        if waker:
            woken_ns = min(max(woken_ns, waker.start_ns + _GRID_NS), waker.end_ns - _GRID_NS)
        left_ns = self._left_ns[task]
        ready_ns = max(woken_ns, left_ns) + _WAKE_NS + _GRID_NS
        if after_io or woken_ns <= left_ns:
            self._ends[task, left_ns] = "D" if after_io else "R"
        length_ns = max(round(work_ms * MS / _GRID_NS), 2) * _GRID_NS
        start_ns, cpu = min(((self._gap(cpu, ready_ns, length_ns), cpu) for cpu in cpus),
                            key=lambda choice: choice[0])
        placed = Slice(start_ns, start_ns + length_ns, cpu, task,
                       woken_ns if woken_ns > left_ns else None, waker and waker.cpu, after_io)
        insort(self._slices[cpu], placed)
        self._left_ns[task] = placed.end_ns
        return placed

    def mark(self, during, offset_us, kind, *words):
        """An atrace marker, that long after the slice's start or, if negative, before its end."""
        ts_ns = (during.start_ns if offset_us > 0 else during.end_ns) + offset_us * US
        text = "|".join(map(str, (kind, during.task.pid, *words)))
        self._steps.append((ts_ns, Kernel.marker, (during.cpu, text)))

    def section(self, during, name):
        self.mark(during, 4, "B", name)
        self.mark(during, -4, "E")

    def set_frequency(self, ts_ns, cluster, khz):
        self._steps += [(ts_ns, Kernel.frequency, (cpu, khz, cluster[0])) for cpu in cluster]

    def _is_idle(self, cpu, ts_ns):
        slices = self._slices[cpu]
        index = bisect(slices, (ts_ns + 1,))
        return not index or slices[index - 1].end_ns < ts_ns

    def _waking(self, piece):
        """An idle CPU takes an interrupt, as nothing else would tell it from a thread's doing."""
        cpu = piece.waker_cpu
        if cpu is None:
            cpu = next((cpu for cpu in (piece.cpu, *range(len(TABLES_KHZ)))
                        if self._is_idle(cpu, piece.woken_ns)), piece.cpu)
        yield piece.woken_ns, partial(
            Kernel.log, comm=piece.task.comm, pid=piece.task.tid, prio=120, target_cpu=piece.cpu
        ), (cpu, "sched_waking")
        if piece.after_io:
            yield piece.woken_ns, partial(Kernel.log, pid=piece.task.tid, iowait=1, caller=0), (
                cpu, "sched_blocked_reason")

    def _scheduling(self, cpu, start_ns):
        idle_ns = start_ns
        for piece in self._slices[cpu]:
            yield idle_ns, Kernel.idle, (cpu, int(piece.start_ns - idle_ns >= _DEEP_IDLE_NS))
            if piece.woken_ns is not None:
                yield from self._waking(piece)
            yield piece.start_ns - _WAKE_NS, Kernel.idle, (cpu, ACTIVE)
            yield piece.start_ns, Kernel.switch, (cpu, piece.task)
            yield piece.end_ns, Kernel.switch, (cpu, None,
                                                self._ends.get((piece.task, piece.end_ns), "S"))
            idle_ns = piece.end_ns + _WAKE_NS
        yield idle_ns, Kernel.idle, (cpu, 1)

    def events(self, start_ns, end_ns):
        """What a recording of that time holds. No work may have been placed before it."""
        steps = self._steps + [step for cpu in range(len(TABLES_KHZ))
                               for step in self._scheduling(cpu, start_ns)]
        kernel = Kernel()
        for ts_ns, log, arguments in sorted(steps, key=lambda step: step[0]):
            if ts_ns <= end_ns:
                log(kernel, ts_ns, *arguments)
        return kernel.events
