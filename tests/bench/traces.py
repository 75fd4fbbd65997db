"""The long traces: public captures repeated in time, or synthetic ones of like size."""
import subprocess
import sys
from typing import NamedTuple

from bench.measuring import SHARED, at_least
from synth import ftrace, perfetto, protobuf
from synth.game import Session
from synth.kernel import SECOND, US

TILER = SHARED / "bin" / "tile-trace"
MOST_MIB = 96


class Capture(NamedTuple):
    name: str
    file: str
    copy_bytes: int  # what one copy adds to a tiled trace
    is_text: bool = False


PIXEL_7 = Capture("pixel7pro", "pf_pixel7pro_android13_60s_power.perfetto-trace", 2_050_000)
PIXEL_6A = Capture("pixel6a", "pf_pixel6a_android13_startup.perfetto-trace", 1_990_000)
SYSTRACE = Capture("systrace", "systrace_2017_surfaceflinger_tgid.html", 303_000, is_text=True)


def speed_targets(speedup, usage, peer):
    return [at_least(speedup, "x the peer's speed", peer.wall_s / usage.wall_s)] if peer else []


def _perfetto_tiles():
    """Tiles start 2**35 ns apart, so only the top two bytes of each timestamp differ."""
    first, other = 0x80, 0x101
    session = Session("battle", "bench", 34, start_ns=(first << 35) // US * US + US)

    def encode(top):
        events = [event._replace(ts_ns=event.ts_ns + (top - first << 35))
                  for event in session.events]
        return perfetto.trace(perfetto.bundles(events, compact=True))

    yield perfetto.trace(session.packets())
    tile = encode(first)
    pairs = zip(tile, encode(other), strict=True)
    tops = [at for at, (byte, moved) in enumerate(pairs) if byte != moved][::2]
    pieces = [tile[start + 2:end] for start, end in zip([-2, *tops], [*tops, len(tile)])]
    for top in range(first + 1, 1 << 14):
        yield protobuf.varint(top).join(pieces)


def _text_tiles():
    """Tiles start 10 s apart, so only the leading digits of each timestamp differ."""
    events = Session("battle", "bench", 9.99, start_ns=999990 * SECOND).events
    pieces = ftrace.write(events).split(b"d..2. 99999")
    for tens in range(100, 99999):
        yield (b"d..2. %d" % tens).join(pieces)


def _generate(path, tiles, size):
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(next(tiles))


def tiled(bench, capture, copies):
    """The path of a trace as long as that many copies of the capture."""
    source = SHARED / "captures" / "sched" / capture.file
    name = f"{capture.name}-{copies}.{'txt' if capture.is_text else 'pftrace'}"
    if not (source.exists() and TILER.exists()):
        bench.note("../shared is absent, so the traces are synthetic, of like size. The targets "
                   "were set on the public captures.")
        tiles = _text_tiles() if capture.is_text else _perfetto_tiles()
        return bench.cached(f"synthetic-{name}",
                            lambda path: _generate(path, tiles, copies * capture.copy_bytes))
    return bench.cached(name, lambda path: subprocess.run(
        [sys.executable, TILER, source, str(copies), path], check=True))
