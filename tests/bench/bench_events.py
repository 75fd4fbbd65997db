"""The whole job on 500 MB of synthetic track events, and of Chrome JSON."""
import json

from bench.measuring import Row, at_least, at_most
from synth import perfetto
from synth.track_events import BEGIN, END, Writer, process, track

THREADS, SYSTEMS, FRAME_US = 8, 40, 16_000
PID, GAME, DRAWS, FIRST_QUEUE = 1000, 1, 2, 10


def systems():
    """The start, name and length of what a frame calls. Each has one child."""
    return [(10 + 300 * i, f"System {i}", 100 + 3 * i) for i in range(SYSTEMS)]


def frame_packets(writer, number):
    start_us, queue = number * FRAME_US, FIRST_QUEUE + writer.sequence
    packets = writer.event(start_us, BEGIN, "Frame", category="game",
                           fields={4: {10: "number", 4: number}})
    packets += writer.event(start_us + 1, BEGIN, "Upload", queue, "gpu")
    for at_us, name, dur_us in systems():
        packets += writer.event(start_us + at_us, BEGIN, name, category="game")
        packets += writer.slice(start_us + at_us + 5, start_us + at_us + 50, f"{name} job",
                                category="game")
        packets += writer.event(start_us + at_us + dur_us, END)
    packets += writer.count(start_us + 13_000, DRAWS, 900 + number)
    packets += writer.event(start_us + 14_000, END, uuid=queue)
    return packets + writer.event(start_us + 15_000, END)


def write_track_events(path, size):
    """Times are steps, so one stretch of frames can be written again and again."""
    writers = [Writer(2 + i, PID, PID + i, f"Thread {i}") for i in range(THREADS)]
    head = [process(GAME, PID, "game"), track(DRAWS, "Draws", GAME, {})]
    for writer in writers:
        head += [track(FIRST_QUEUE + writer.sequence, f"Queue {writer.sequence}", GAME),
                 *writer.start(0), *frame_packets(writer, 0)]
    stretch = perfetto.trace(packet for writer in writers for number in range(1, 11)
                             for packet in frame_packets(writer, number))
    with path.open("wb") as file:
        file.write(perfetto.trace(head))
        while file.tell() < size:
            file.write(stretch)


def frame_events(tid):
    """Children come before their parents, as scoped timers write them."""
    def event(phase, name, us, **more):
        return {"name": name, "cat": "game", "ph": phase, "ts": f"@{us:05}.250", **more, "pid": PID,
                "tid": tid}

    yield event("B", "Frame", 0, args={"number": "@"})
    yield event("b", "Upload", 1, id=tid)
    for at_us, name, dur_us in systems():
        yield event("X", f"{name} job", at_us + 5, dur=45.5)
        yield event("X", name, at_us, dur=dur_us)
    yield event("C", "Draws", 13_000, args={"value": "@"})
    yield event("e", "Upload", 14_000, id=tid)
    yield event("E", "Frame", 15_000)


def write_json(path, size):
    """A frame's number takes the place of each @, which makes frames 100 ms apart."""
    frame = "".join(json.dumps(event, separators=(",", ":")) + ",\n"
                    for i in range(THREADS) for event in frame_events(PID + i))
    frame = frame.replace('"@"', "@").replace('"@', "@").replace('.250"', ".250").encode()
    with path.open("wb") as file:
        file.write(b'{"traceEvents":[\n')
        number = 0
        while file.tell() < size:
            number += 1
            file.write(frame.replace(b"@", b"%d" % number))
        file.write(b'{"name":"process_name","ph":"M","pid":%d,"args":{"name":"game"}}]}' % PID)


def measure(bench):
    megabytes = bench.scaled(500)
    for name, suffix, write in (("track events", "pftrace", write_track_events),
                                ("Chrome JSON", "json", write_json)):
        path = bench.cached(f"events-{megabytes}.{suffix}",
                            lambda path, write=write: write(path, megabytes * 10**6))
        usage, peer = bench.run(path), bench.peer(path)
        targets = [at_most(128, "MiB", usage.peak_mib)]
        if peer:
            targets.append(at_least(3, "x the peer's speed", peer.wall_s / usage.wall_s))
        yield Row(f"{name}, {megabytes} MB", usage, targets, bench.gzip_s(path), peer)
