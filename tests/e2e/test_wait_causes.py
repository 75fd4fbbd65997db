"""A night that is slower with no more CPU time names the thread that waited, and for what."""
import pytest

from synth import perfetto
from synth.kernel import MS, Task, at
from synth.nights import Nights
from synth.phone import Phone

APP = "com.example.game"
GAME = Task("game", 100, 100, APP)
LOADER = Task("Loader", 101, 100)
NEWCOMER = Task("Newcomer", 102, 100)
HOG = Task("hog", 200, 200, "hog")


def trace(night, read_ms=10, unpack_ms=5, hog_ms=1, newcomer=False, server=False):
    """Ten times, the game asks for an asset and waits for it."""
    phone = Phone()
    loader = Task(f"binder:300_{night}", 300 + night, 300) if server else LOADER
    phone.run(Task("server", 300, 300, "server"), (5,), at(0), 1)
    for turn in range(11):
        start_ns = at(turn / 10)
        phone.run(HOG, (0,), start_ns, hog_ms)
        ask = phone.run(GAME, (0,), start_ns + MS // 2, 5 + night % 3 / 50)
        request = phone.run(loader, (1,), ask.end_ns, 1, waker=ask)
        unpack = phone.run(loader, (1,), request.end_ns + read_ms * MS, unpack_ms, after_io=True)
        use = phone.run(GAME, (0,), unpack.end_ns, 1, waker=unpack)
        phone.mark(ask, -4, "B", "Load")
        phone.mark(use, 4, "E")
        if newcomer:
            phone.run(NEWCOMER, (2,), start_ns, .02)
    phone.set_frequency(at(1), (0,), 300000)
    return perfetto.write(phone.events(at(0), at(1)))


def causes(sppipe, server=False, **worse):
    nights = Nights(sppipe, app=APP, outputs=[], modules=["app_load"])
    for night in range(1, 8):
        nights.add(f"battle/b{night}", ms=(200 if night == 7 else 100) + night % 3)
        sppipe.write(f"runs/battle/b{night}/trace",
                     trace(night, server=server, **(worse if night == 7 else {})))
    return [(cause["metric"], cause["scope"].replace(f"{APP}/", ""),
             round(cause["value"] - (cause["baseline"] or 0), -1))
            for cause in nights.check(code=1)["causes"]]


@pytest.mark.parametrize("worse, expected", [
    ({"read_ms": 40}, [("Loader for I/O", 300), ("game for Loader in Load", 300)]),
    ({"read_ms": 40, "newcomer": True},
     [("Loader for I/O", 300), ("game for Loader in Load", 300)]),
    ({"read_ms": 40, "server": True}, [("game for server in Load", 300)]),
], ids=["chain", "idle newcomer", "another process"])
def test_the_wait_is_named_from_the_end_of_its_chain(sppipe, worse, expected):
    assert causes(sppipe, **worse)[:len(expected)] == [("wait.time", *each) for each in expected]


def test_a_wait_for_more_work_gives_way_to_that_work(sppipe):
    found = causes(sppipe, unpack_ms=35)
    assert found[0] == ("thread_load.time", "Loader", 300)
    assert "wait.time" not in [metric for metric, _, _ in found]


def test_a_wait_for_a_cpu_stands_beside_whoever_took_it(sppipe):
    found = causes(sppipe, hog_ms=31)
    assert found[0] == ("thread_load.time", "hog/hog", 300)
    assert ("wait.time", "game for a CPU", 300) in found
