"""Thread states and critical paths of random schedules, against an oracle that goes by ticks."""
import json
import math
import random
from collections import Counter

import pytest
from pytest import approx

from synth import ftrace
from synth.kernel import LOST, MS, Kernel, Task, at

TASKS = [Task(f"t{n}", 100 + n, 100) for n in range(5)]
CPUS = 3
LEFT_AS = {"R": "runnable", "R+": "runnable", "S": "sleeping", "D": "blocked"}


def ns(tick):
    return at(0) + tick * MS


def schedule(rng, ticks, loses):
    """One event a tick. Some wake-ups are needless, and some sleeps end with none."""
    kernel, running, asleep, depths = Kernel(), [None] * CPUS, {}, Counter()
    for tick in range(ticks):
        cpu, task, choice = rng.randrange(CPUS), rng.choice(TASKS), rng.random()
        if tick < CPUS or tick == ticks - 1:
            cpu = tick % CPUS
            kernel.switch(ns(tick), cpu, None)
        elif choice < 0.45:
            stays = task in running or (task in asleep and rng.random() < 0.95)
            state, left = rng.choice(["R", "R+", "S", "S", "S", "D", "D"]), running[cpu]
            if loses and rng.random() < 0.02:
                kernel.lose_events(ns(tick), cpu)
            running[cpu] = None if stays else task
            kernel.switch(ns(tick), cpu, running[cpu], state)
            asleep.pop(running[cpu], None)
            if left and state in "SD":
                asleep[left] = state
        elif choice < 0.8:
            kernel.log(ns(tick), cpu, "sched_waking", comm=task.comm, pid=task.tid, prio=120,
                       target_cpu=0)
            if asleep.pop(task, None) == "D" and rng.random() < 0.7:
                kernel.log(ns(tick), cpu, "sched_blocked_reason", pid=task.tid,
                           iowait=rng.randrange(2), caller=rng.choice(["lock", "read"]))
        elif running[cpu]:
            begins = not depths[running[cpu]] or rng.random() < 0.45
            depths[running[cpu]] += 1 if begins else -1
            kernel.marker(ns(tick), cpu, f"B|100|s{rng.randrange(4)}" if begins else "E|100")
    return kernel.events


class Oracle:
    """Plays the events a tick at a time, and keeps everything about each tick."""

    def __init__(self, events, ticks):
        self.spells, self.slices, self.holders = [], [], []
        self.latencies = {task.tid: [] for task in TASKS}
        self.now = {task.tid: {"state": "unknown"} for task in TASKS}
        self.stacks = {task.tid: [] for task in TASKS}
        self.blocks = {}
        self.on_cpu = [None] * CPUS
        lost, last, by_tick = [set() for _ in range(ticks)], {}, [[] for _ in range(ticks)]
        for event in events:
            tick = (event.ts_ns - at(0)) // MS
            by_tick[tick].append(event)
            for hidden in range(last[event.cpu], tick) if event.name == LOST else []:
                lost[hidden].add(event.cpu)
            last[event.cpu] = tick
        for tick in range(ticks):
            for event in by_tick[tick]:
                self.play(tick, event)
            for tid, spell in self.now.items():
                if lost[tick] and (spell["state"] != "running" or spell["cpu"] in lost[tick]):
                    self.now[tid] = {"state": "unknown"}
            self.on_cpu = [None if cpu in lost[tick] else tid
                           for cpu, tid in enumerate(self.on_cpu)]
            self.spells.append(dict(self.now))
            self.slices.append({tid: (stack or [""])[-1] for tid, stack in self.stacks.items()})
            self.holders.append(list(self.on_cpu))

    def play(self, tick, event):
        fields = event.fields
        if event.name == "sched_switch":
            if left := self.on_cpu[event.cpu]:
                self.now[left] = {"state": LEFT_AS[fields["prev_state"]], "cpu": event.cpu}
                self.blocks[left] = self.now[left] if fields["prev_state"] == "D" else {}
            if tid := fields["next_pid"]:
                self.now[tid].setdefault("cpu", event.cpu)
                if "woken" in self.now[tid]:
                    self.latencies[tid].append(tick - self.now[tid]["woken"])
                self.now[tid] = {"state": "running", "cpu": event.cpu}
            self.on_cpu[event.cpu] = tid
        elif event.name == "sched_waking":
            if self.now[fields["pid"]]["state"] not in ("running", "runnable"):
                self.now[fields["pid"]]["waker"] = event.task.tid
                self.now[fields["pid"]] = {"state": "runnable", "woken": tick}
        elif event.name == "sched_blocked_reason":
            self.blocks.get(fields["pid"], {}).update(
                state="io" if fields["iowait"] else "blocked", function=fields["caller"])
        elif event.name == "print" and fields["buf"][0] == "B":
            self.stacks[event.task.tid].append(fields["buf"].strip().split("|")[2])
        elif event.name == "print":
            self.stacks[event.task.tid].pop()

    def on_path(self, tid, tick):
        spell = self.spells[tick][tid]
        state, detail = spell["state"], spell.get("function", "")
        if state in ("sleeping", "blocked") and spell.get("waker"):
            return self.on_path(spell["waker"], tick)
        if state in ("running", "sleeping"):
            detail = self.slices[tick][tid]
        elif state == "runnable" and "cpu" in spell:
            holder = self.holders[tick][spell["cpu"]]
            detail = label(holder) if holder else "" if holder is None else "idle"
        return label(tid), state, detail


def label(tid):
    return f"t0/t{tid - 100}"


def check_states(run, oracle, end):
    rows = run.sql("SELECT tid, (ts - ?) / 1000000, dur / 1000000, state FROM thread_state_view",
                   at(0))
    assert sorted((tid, tick, state) for tid, start, length, state in rows
                  for tick in range(start, start + length)) == \
        sorted((tid, tick, spell["state"]) for tick in range(end)
               for tid, spell in oracle.spells[tick].items() if spell["state"] != "unknown")
    for tid, latencies in oracle.latencies.items():
        totals = Counter(spells[tid]["state"] for spells in oracle.spells[:end])
        for state in ("runnable", "io", "blocked", "sleeping"):
            assert run.value(f"thread_state.{state}", label(tid)) == approx(totals[state])
        assert run.value("wakeup.count", label(tid)) == len(latencies)
        for name, share in {"p50": 50, "p95": 95, "max": 100}.items():
            assert run.value(f"wakeup.{name}", label(tid)) == \
                sorted(latencies)[math.ceil(len(latencies) * share / 100) - 1]


# The longest gives each thread more changes of state than a spool keeps in memory.
@pytest.mark.parametrize("seed, ticks, loses", [(1, 400, False), (2, 400, False), (3, 600, True),
                                                (4, 600, True), (5, 12000, False)])
def test_states_tile_and_paths_add_up(sppipe, seed, ticks, loses):
    rng = random.Random(seed)
    events = schedule(rng, ticks, loses)
    oracle = Oracle(events, ticks)
    run = sppipe.analyse(ftrace.write(events), "--set", "outputs=[]")
    check_states(run, oracle, ticks - 1)
    for task, path in zip(rng.sample(TASKS, 3), ["capture", "capture", run.out / run["database"]]):
        start, end = rng.randrange(ticks // 3), rng.randrange(ticks * 2 // 3, ticks)
        (subject,) = json.loads(sppipe("explain", path, "--thread", task.tid, "--format", "json",
                                       "--from", f"{start}ms", "--to", f"{end}ms").stdout)
        times = [share["ms"] for share in subject["path"]]
        assert (subject["ts"], subject["ms"], sum(times)) == (ns(start), end - start, end - start)
        assert times == sorted(times, reverse=True)
        assert {(share["thread"], share["state"], share["detail"]): share["ms"]
                for share in subject["path"]} == \
            Counter(oracle.on_path(task.tid, tick) for tick in range(start, end))
