"""A scripted game scene on the simulated phone.

The script is seeded by the scenario, so every night replays the same scene. The night's own seed
adds about 1% of noise. Clocks follow the scene, as under a game mode's power hints.
"""
from random import Random
from typing import NamedTuple

from synth import game_memory, game_power, perfetto, tracecat
from synth.kernel import MS, SECOND, Task
from synth.phone import BIG, LITTLE, MID, STEPS_KHZ, TABLES_KHZ, Phone

PID = 4100
MAIN = Task("om.example.game", PID, PID, "com.example.game")
GAME = Task("GameThread", 4131, PID)
RENDER = Task("RenderThread", 4132, PID)
WORKERS = [Task(f"Worker {number}", 4140 + number, PID) for number in range(3)]
AUDIO = Task("AudioMixer", 4150, PID)
STREAMER = Task("Streamer", 4160, PID)
COMPOSITOR = Task("surfaceflinger", 610, 610, "/system/bin/surfaceflinger")
SYSTEM = Task("system_server", 1450, 1450, "system_server")
SYSTEM_UI = Task("android.ui", 1478, 1450)

FRAME_NS = SECOND / 60
POLL_MS = 250
GPU_STEPS_KHZ = (257000, 315000, 389000, 490000, 587000, 670000, 778000)
DDR_STEPS_KHZ = (547000, 768000, 1017000, 1555000, 2092000, 2736000)


class Scenario(NamedTuple):
    intensity: tuple  # from 0 to 1, at even steps through the capture
    hitches: tuple  # (share of the capture, ms that GameThread stalls)
    waves: tuple = ()  # the shares of the capture at which each starts and ends
    reads_every: int = 0  # frames, at which Streamer reads an asset from storage


SCENARIOS = {
    "battle": Scenario((.25, .3, .5, .55, .9, 1, .95, .5, .45, .8, 1, .7, .35),
                       ((.31, 34), (.52, 96), (.8, 45)), ((.3, .56), (.72, .9))),
    "lobby": Scenario((.15, .1, .12, .3, .42, .4, .15, .1, .12, .35, .25, .1, .1), ((.27, 38),),
                      reads_every=8),
}


class Session:
    """One capture. `draw_cost` scales the work in RenderThread's Draw section, and with
    `awaits_assets` GameThread waits for each asset that it asks for."""

    def __init__(self, scenario, night, seconds, draw_cost=1.0, start_ns=5120 * SECOND,
                 awaits_assets=False):
        self._name = scenario
        self._scenario = SCENARIOS[scenario]
        self._seed = f"{scenario} {night}"
        self._noise = Random(self._seed)
        self._slowness = 1 + self._noise.uniform(-.015, .015)
        self._room_celsius = self._noise.uniform(-.5, .5)
        self._draw_cost = draw_cost
        self._awaits_assets = awaits_assets
        self._start_ns, self._end_ns = start_ns, start_ns + round(seconds * SECOND)
        self._phone = Phone()
        self._play_frames(Random(f"{scenario} frames"))
        self._play_background(Random(f"{scenario} background"))
        self._govern(Random(f"{scenario} clocks"))
        self.events = self._phone.events(self._start_ns, self._end_ns)

    def _progress(self, ts_ns):
        return (ts_ns - self._start_ns) / (self._end_ns - self._start_ns)

    def _intensity(self, ts_ns):
        levels = self._scenario.intensity
        index, part = divmod(min(self._progress(ts_ns), .9999) * (len(levels) - 1), 1)
        return levels[int(index)] * (1 - part) + levels[int(index) + 1] * part

    def _run(self, task, cpus, ready_ns, work_ms, **woken):
        noise = self._slowness * self._noise.uniform(.99, 1.01)
        return self._phone.run(task, cpus, ready_ns, work_ms * noise, **woken)

    def _tick(self, script, ready_ns, level, steps, stall_ms, waker):
        work_ms = steps * (3 + 7 * level) * script.uniform(.9, 1.1) + stall_ms
        tick = self._run(GAME, MID, ready_ns, work_ms, waker=waker)
        self._phone.mark(tick, 4, "B", "Tick")
        for worker, cpus, share in zip(WORKERS, (MID[::-1], MID[1:], LITTLE[::-1]), (1, .8, 1.2)):
            self._run(worker, cpus, tick.start_ns + MS,
                      steps * (.6 + 6 * level) * share * script.uniform(.7, 1.3), waker=tick)
        return tick

    def _read_asset(self, tick):
        """Returns the last piece of the tick, which is another if that waits for the asset."""
        request = self._run(STREAMER, LITTLE, tick.end_ns, .3, waker=tick)
        read_ns = 38 * MS * self._noise.uniform(.97, 1.03)
        unpack = self._run(STREAMER, LITTLE, request.end_ns + read_ns, .9, after_io=True)
        if not self._awaits_assets:
            return tick
        self._phone.mark(tick, -8, "B", "WaitForAssets")
        rest = self._run(GAME, MID, unpack.end_ns, .05, waker=unpack)
        self._phone.mark(rest, 4, "E")
        return rest

    def _draw(self, script, tick, level, due_ns):
        cpus = MID[::-1] if script.random() < .4 else BIG
        work_ms = (5 + 12 * level) * script.uniform(.9, 1.1) * self._draw_cost
        draw = self._run(RENDER, cpus, tick.end_ns, work_ms, waker=tick)
        self._phone.section(draw, "Draw")
        swap = self._run(RENDER, (draw.cpu,), due_ns, script.uniform(.3, .4))
        self._phone.section(swap, "eglSwapBuffersWithDamageKHR")
        self._run(COMPOSITOR, LITTLE[1:], swap.end_ns, script.uniform(2, 3), waker=swap)
        return draw, swap

    def _play_frames(self, script):
        """GameThread works one frame ahead of RenderThread, whose swaps a limiter paces."""
        hitches = list(self._scenario.hitches)
        marks = sorted([(0, ("I", "LoadLevel")), (.06, ("B", "Gameplay")), (.96, ("E",)),
                        *((share, ("I", name)) for wave in self._scenario.waves
                          for share, name in zip(wave, ("WaveStart", "WaveEnd")))])
        ready_ns = self._start_ns + MS
        due_ns = ready_ns + FRAME_NS
        frame, steps, draw = 0, 1, None
        while ready_ns < self._end_ns:
            level, progress = self._intensity(ready_ns), self._progress(ready_ns)
            stall_ms = hitches.pop(0)[1] if hitches and progress >= hitches[0][0] else 0
            tick = self._tick(script, ready_ns, level, steps, stall_ms, draw)
            if marks and progress >= marks[0][0]:
                self._phone.mark(tick, 2, *marks.pop(0)[1])
            entities = round(40 + 900 * level * script.uniform(.95, 1.05))
            if frame % 6 == 0:
                self._phone.mark(tick, 6, "C", "Entities", entities)
            if self._scenario.reads_every and frame % self._scenario.reads_every == 0:
                tick = self._read_asset(tick)
            self._phone.mark(tick, -4, "E")
            draw, swap = self._draw(script, tick, level, due_ns)
            # After a late frame the simulation has more time to step through.
            steps = 1 + min((swap.start_ns - due_ns) / FRAME_NS, .5)
            ready_ns = draw.start_ns
            due_ns = swap.start_ns + FRAME_NS + self._noise.uniform(-.3, .3) * MS
            frame += 1

    def _play_background(self, script):
        for task, cpus, period_ms, work_ms in ((AUDIO, LITTLE, 20, 2.4), (MAIN, LITTLE, 100, 1.5),
                                               (SYSTEM_UI, LITTLE[2:], 120, 5),
                                               (SYSTEM, LITTLE[2:], 400, 9)):
            for ts_ns in range(self._start_ns + 2 * MS, self._end_ns, period_ms * MS):
                self._run(task, cpus, ts_ns, work_ms * script.uniform(.6, 1.4))

    def _step(self, steps, ts_ns, script):
        share = .15 + .8 * self._intensity(ts_ns) + script.uniform(-.09, .09)
        share += self._noise.uniform(-.02, .02)
        return steps[min(round(share * (len(steps) - 1)), len(steps) - 1)]

    def _govern(self, script):
        for cluster, steps in STEPS_KHZ.items():
            current = None
            for ts_ns in range(self._start_ns, self._end_ns, 120 * MS):
                if (khz := self._step(steps, ts_ns, script)) != current:
                    self._phone.set_frequency(ts_ns, cluster, khz)
                current = khz
            # This ends the span on a whole second.
            self._phone.set_frequency(self._end_ns, cluster, steps[0])

    def packets(self, compact=True):
        return [perfetto.clock_snapshot({perfetto.BOOT: self._start_ns,
                                         perfetto.MONOTONIC: self._start_ns - 900 * SECOND}),
                perfetto.system_info("example/synthetic-phone/synthetic:14/1:user/test-keys",
                                     "6.1.0-synthetic", "Synthetic SoC"),
                perfetto.tracing_started(self._start_ns), perfetto.cpu_info(TABLES_KHZ),
                *game_power.packets(self._seed, self.events, self._start_ns, self._end_ns,
                                    self._intensity),
                *game_memory.packets(MAIN, SYSTEM, self._start_ns, self._end_ns, self._intensity,
                                     Random(f"memory {self._room_celsius}")),
                *perfetto.kernel_packets(self.events, compact, period_ns=2 * SECOND)]

    def sysfs(self):
        script, samples = Random(f"{self._name} sysfs"), []
        skin, soc = 33 + self._room_celsius, 42 + self._room_celsius
        for ts_ns in range(self._start_ns, self._end_ns + 1, POLL_MS * MS):
            soc += (40 + 32 * self._intensity(ts_ns) + self._room_celsius - soc) * .12
            skin += (soc - skin) * .006
            samples += [("gpu_freq", ts_ns, self._step(GPU_STEPS_KHZ, ts_ns, script)),
                        ("ddr_freq", ts_ns, self._step(DDR_STEPS_KHZ, ts_ns, script)),
                        ("thermal_zone", ts_ns, {0: round(skin * 10) * 100,
                                                 1: round(soc * 10) * 100})]
        info = [("gpu_freq_table", self._start_ns, GPU_STEPS_KHZ),
                ("ddr_freq_table", self._start_ns, DDR_STEPS_KHZ),
                ("thermal_zone_name", self._start_ns, {0: "skin", 1: "soc"})]
        return tracecat.write(samples, info, POLL_MS)
