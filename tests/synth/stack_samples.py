"""Synthetic stack samples: as text, and as perf.data."""
import random
import struct

from synth.protobuf import encode

KERNEL, USER = 1, 2
SAMPLE_TYPE = 0x1a7  # ip, tid, time, call chain, cpu, period
SAMPLE_ID_ALL = 1 << 18


def sample_text(comm, tid, ts_ns, frames, period=1000000, event="cpu-clock", pid=None, cpu=0):
    """One sample of `perf script --ns`. `frames` are names, the outermost first."""
    lines = [f"{comm} {pid or tid}/{tid} [{cpu:03}] {ts_ns // 10**9}.{ts_ns % 10**9:09}: "
             f"{period} {event}: "]
    lines += [f"\t{0x1000 + depth:16x} {name}+0x10 (/lib/libgame.so)"
              for depth, name in reversed(list(enumerate(frames)))]
    return "\n".join(lines) + "\n\n"


def write_sample_text(path, size):
    """report_sample.py's text of eight threads that wander through 5,000 functions."""
    chance = random.Random(4)
    words = "Render Scene Mesh Physics Anim Audio Shader Texture Actor World Queue Batch".split()
    sites = []
    for number in range(5000):
        first, second, third = chance.sample(words, 3)
        sites.append([f"\t{0x7400000000 + number * 4096 + site * 52:16x} "
                      f"game::{first}{second}::Update{third}{number}(game::{third} const&, float) "
                      f"(/data/app/com.example.game-1/lib/arm64/lib{first.lower()}.so)\n"
                      for site in range(4)])
    stacks = [[thread] for thread in range(8)]
    with open(path, "w", encoding="utf-8") as text:
        number = 0
        while size > 0:
            thread = chance.randrange(8)
            stack = stacks[thread]
            del stack[max(1, len(stack) - chance.choice((0, 1, 2, 4, 8, 16, 32))):]
            while len(stack) < 60 and chance.random() < 0.92:
                stack.append((stack[-1] * 7 + int(chance.expovariate(1.5)) * 131 + 1) % 5000)
            ts_us = 10**9 + number * 31
            size -= text.write(
                f"Worker {thread}\t100/{100 + thread} [{thread:03}] {ts_us // 10**6}."
                f"{ts_us % 10**6:06}: 250000 cpu-clock:\n" + chance.choice(sites[stack[-1]])
                + "".join(sites[function][0] for function in reversed(stack[:-1])) + "\n")
            number += 1


def record(kind, body, misc=USER):
    size = len(body) + 8
    return struct.pack("<IHH", kind, size >> 16 if kind >= 32768 else misc, size & 0xffff) + body


def _trailer(tid, ts_ns):
    return struct.pack("<IIQQ", tid, tid, ts_ns, 0)


def _padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def comm(tid, name, ts_ns=0):
    return record(3, struct.pack("<II", tid, tid) + _padded(name) + _trailer(tid, ts_ns))


def fork(parent, child, ts_ns):
    return record(7, struct.pack("<IIIIQ", child, parent, child, parent, ts_ns)
                  + _trailer(child, ts_ns))


def mmap(pid, start, size, path, offset=0, prot=5, ts_ns=0, build_id=b""):
    body = struct.pack("<IIQQQI20sII", pid, pid, start, size, offset, len(build_id), build_id, prot,
                       0)
    return record(10, body + _padded(path) + _trailer(pid, ts_ns),
                  USER | (1 << 14 if build_id else 0))


def build_id_entry(path, build_id):
    """An entry of the section of build ids, as Linux perf writes it."""
    return record(0, struct.pack("<i20sI", -1, build_id, len(build_id)) + _padded(path),
                  USER | 1 << 15)


def switch_in(tid, ts_ns):
    return record(14, _trailer(tid, ts_ns))


def lost(count):
    return record(2, struct.pack("<QQ", 0, count) + _trailer(0, 0))


def sample(tid, ts_ns, addresses, period=1000, mode=USER):
    """`addresses` start with the innermost, and can hold the kernel's markers."""
    chain = [address % 2**64 for address in addresses]
    return record(9, struct.pack(f"<QIIQQQQ{len(chain)}Q", chain[0], tid, tid, ts_ns, 0, period,
                                 len(chain), *chain), mode)


def symbol_file(path, kind, symbols):
    """An entry of the file2 section; `symbols` are (address, size, name)."""
    entry = encode({1: path, 2: kind, 4: [dict(enumerate(symbol, 1)) for symbol in symbols],
                    6: {1: 0} if kind == 2 else None})
    return struct.pack("<I", len(entry)) + entry


def simpleperf_sections(files, event="cpu-clock", **meta):
    meta["event_type_info"] = f"{event},1,0"
    return {129: "".join(f"{key}\0{value}\0" for key, value in meta.items()).encode(),
            132: b"".join(files)}


def linux_sections(event):
    name = _padded(event)
    return {12: struct.pack("<II64xII", 1, 64, 0, len(name)) + name}


def perf_data(records, sections):
    """A recording of one event; `sections` are by feature number."""
    attr = struct.pack("<IIQQQQQ16x16x", 1, 64, 0, 1, SAMPLE_TYPE, 0, SAMPLE_ID_ALL)
    data = b"".join(records)
    offset = 104 + len(attr) + len(data) + 16 * len(sections)
    index = b""
    for _, content in sorted(sections.items()):
        index += struct.pack("<QQ", offset, len(content))
        offset += len(content)
    header = b"PERFILE2" + struct.pack("<6Q16x", 104, len(attr), 104, len(attr), 104 + len(attr),
                                       len(data))
    return (header + sum(1 << feature for feature in sections).to_bytes(32, "little") + attr + data
            + index + b"".join(content for _, content in sorted(sections.items())))
