"""The whole job on one short capture, where start-up and reports are most of the time."""
from bench.measuring import Row, at_most
from bench.traces import MOST_MIB, PIXEL_6A, PIXEL_7, speed_targets, tiled

# The capture, and the least speed over the peer's with reports and without.
TARGETS = ((PIXEL_7, 4, 10), (PIXEL_6A, 1.5, 5))


def measure(bench):
    for capture, with_reports, without in TARGETS:
        path = tiled(bench, capture, 1)
        peer = bench.peer(path)
        for name, arguments, speedup in (("", (), with_reports),
                                         (", outputs: []", ("--set", "outputs=[]"), without)):
            usage = bench.run(path, *arguments)
            yield Row(f"{capture.name} x1{name}", usage,
                      [*speed_targets(speedup, usage, peer),
                       at_most(MOST_MIB, "MiB", usage.peak_mib)], bench.gzip_s(path), peer)
