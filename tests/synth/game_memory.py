"""The memory of the scripted game scene, polled once a second."""
from collections.abc import Callable
from random import Random

from synth import memory
from synth.kernel import SECOND, Task
from synth.memory import MIB


def packets(game: Task, system: Task, start_ns: int, end_ns: int,
            intensity: Callable[[int], float], noise: Random) -> list[dict]:
    base = 610 * MIB + 4 * noise.randrange(-400, 400)
    found = [memory.gpu_total(start_ns, game.tid, 380 * MIB + 4 * noise.randrange(200))]
    for ts_ns in range(start_ns, end_ns + 1, SECOND):
        anon = base + 4 * round(40 * MIB * intensity(ts_ns))
        found += [memory.poll(ts_ns, {game: memory.sizes(anon, 190 * MIB, 12 * MIB),
                                      system: memory.sizes(170 * MIB, 240 * MIB, 30 * MIB)}),
                  memory.system_poll(ts_ns, available=3400 * MIB - anon)]
    return found
