"""Synthetic stack samples from Perfetto's traced_perf and from OpenHarmony's hiperf."""
import struct

from synth.protobuf import encode


def traced_perf(mappings, frames, stacks, samples, timebase=None):
    """Each list is numbered from 1. A mapping is its path, build id and further fields; a frame is
    its mapping, address and name; a stack lists frames, the outermost first. A sample is the fields
    of a PerfSample, beside those of thread 7."""
    strings = {}

    def string(text):
        return strings.setdefault(text, len(strings) + 1)

    interned = {
        19: [{1: iid, 2: string(build_id), 7: [string(part) for part in path.split("/") if part],
              **fields} for iid, (path, build_id, fields) in enumerate(mappings, 1)],
        6: [{1: iid, 2: string(name), 3: mapping, 4: address}
            for iid, (mapping, address, name) in enumerate(frames, 1)],
        7: [{1: iid, 2: stack} for iid, stack in enumerate(stacks, 1)]}
    for kind in (5, 16, 17):
        interned[kind] = [{1: iid, 2: text} for text, iid in strings.items()]
    packets = [{10: 2, 13: 1, 59: {12: {1: timebase or {2: 1000, 4: 1}}}, 12: interned}]
    packets += [{8: number * 10**6, 10: 2, 13: 2, 66: {1: 0, 2: 7, 3: 7, **fields}}
                for number, fields in enumerate(samples, 1)]
    return encode({1: packets})


def _string(text):
    return struct.pack("<I", len(text) + 1) + text.encode() + b"\0"


def hiperf_sections(files, nodes=()):
    """A file is its path, type, code address, code offset, build id and symbols. A node of
    process 7's shared stacks is its address and the number of its caller, from 1."""
    symbols = struct.pack("<I", len(files))
    for path, kind, address, offset, build_id, functions in files:
        symbols += (_string(path) + struct.pack("<IQQ", kind, address, offset) + _string(build_id)
                    + struct.pack("<I", len(functions))
                    + b"".join(struct.pack("<QI", start, size) + _string(name)
                               for start, size, name in functions))
    sections = {11: _string("hiperf record"), 192: symbols}
    if nodes:
        sections[197] = struct.pack("<4I", 1, 7, 4096, len(nodes)) + b"".join(
            struct.pack("<IQ", index, address % 2**40 | caller << 40 | (address < 0) << 63)
            for index, (address, caller) in enumerate(nodes, 1))
    return sections
