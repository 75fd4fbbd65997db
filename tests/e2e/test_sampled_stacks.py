"""Stack samples in Perfetto's traces and in hiperf's perf.data."""
import struct

import pytest

from synth import stack_samples as synth
from synth.batch import run_each
from synth.sampled_stacks import hiperf_sections, traced_perf

MAPPINGS = [("/data/app/libgame.so", b"\xab" * 20, {}), ("kernel", b"", {})]
FRAMES = [(1, 0x10, "main"), (1, 0x20, "_ZN4game4tickEv"), (1, 0x1f0, ""), (2, 0, "schedule")]
STACKS = [[1, 2], [1, 2, 3], [1, 4]]
STACK, LOST, SKIPPED, NOTICE = 4, 17, 18, 19


def trace(samples, **options):
    return traced_perf(MAPPINGS, FRAMES, STACKS, samples, **options)


def test_perfetto_samples_skips_and_losses(sppipe):
    plain = [{STACK: 1}, {STACK: 1}, {STACK: 2}, {STACK: 3}]
    runs = run_each(sppipe, {
        "plain": trace(plain),
        "skipped": trace(plain + [{SKIPPED: 1}, {SKIPPED: 2}, {SKIPPED: 3}, {SKIPPED: 3}]),
        "others": trace(plain + [{SKIPPED: 4}]),
        "lost": trace(plain + [{LOST: 5}, {LOST: 6}, {NOTICE: {1: 1}}]),
        "unknown_stack": trace(plain + [{STACK: 9}]),
        "cycles": trace(plain, timebase={1: 5000, 4: 10}),
        "named": trace(plain, timebase={2: 100, 4: 11, 10: "work"})}, "--set", "outputs=[]")
    run = runs["plain"]
    assert run["status"] == "ok" and not run["unread"]
    assert run.values("samples.weight") == {"cpu-clock": 4 * 10**6}
    assert run.values("samples.self") == {"game::tick()": 50, "libgame.so[+1f0]": 25,
                                          "schedule": 25, "main": 0}
    assert run.value("samples.total", "game::tick()") == 75
    assert run.sql("SELECT kind FROM stack_frame WHERE function = 'schedule'") == [("kernel",)]
    assert run.sql("SELECT library, self, build_id FROM hotspots_no_symbols") == [
        ("/data/app/libgame.so", 25, "ab" * 20)]

    assert runs["skipped"]["status"] == "ok"
    assert runs["skipped"].value("samples.count", "all") == 8
    assert runs["skipped"].metrics["samples.self", "schedule"]["coverage"] == 0.5
    assert runs["others"].values("samples.self") == run.values("samples.self")
    assert [entry["what"] for entry in runs["others"]["unread"]] == ["perf_sample.out_of_scope"]
    assert runs["lost"].value("samples.count", "all") == 4
    losses = " ".join(runs["lost"].issues("data_loss"))
    assert "lost 11 records" in losses and "memory limit" in losses
    assert "stack is not in the trace: 1" in runs["unknown_stack"].issues("data_loss")[0]
    assert runs["cycles"].values("samples.weight") == {"cpu-cycles": 20000}
    assert runs["named"].values("samples.weight") == {"work": 4}


@pytest.mark.parametrize("elf_type", [2, 3])
def test_hiperf_symbols_and_shared_stacks(sppipe, elf_type):
    kernel_marker, user_marker = -128, -512
    files = [("/lib/libgame.so", elf_type, 0x2000, 0x1000, "abcd",
              [(0x2000, 0x100, "main"), (0x2100, 0x100, "tick")]),
             ("[kernel.kallsyms]", 0, 2**64 - 1, 0, "", [(2**64 - 0x9000, 0, "schedule")])]
    chain = [kernel_marker, -0x8ff0, user_marker, 0x5110, 0x5010]
    nodes = [(address, caller) for caller, address in enumerate(reversed(chain))]
    shared = synth.record(9, struct.pack("<QIIQQQQQ", 1, 7, 7, 2, 0, 1000, 0, 5 << 23 | 5))
    run = sppipe.analyse(synth.perf_data(
        [synth.mmap(7, 0x5000, 0x1000, "/lib/libgame.so", 0x1000), synth.sample(7, 1, chain),
         shared, synth.sample(7, 3, [0x5010], period=2000)],
        hiperf_sections(files, nodes)), "--set", "outputs=[]")
    assert run["status"] == "ok"
    assert run.values("samples.self") == {"schedule": 50, "main": 50, "tick": 0}
    assert run.values("samples.total") == {"schedule": 50, "main": 100, "tick": 50}


def test_public_hiperf_recording(sppipe, captures):
    run = sppipe.run(captures / "events/hiperf_frame_pointers.data", "--set", "outputs=[]")
    assert run["status"] == "ok"
    assert run.value("samples.count", "all") == 497
    assert run.sql("SELECT count(*) FROM hotspots WHERE function = 'writev'") == [(1,)]
