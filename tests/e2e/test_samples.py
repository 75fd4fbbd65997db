"""Stack samples in each format, and the hotspots module."""
import random
import struct
import subprocess

import pytest

from synth import stack_samples as synth
from synth.protobuf import encode
from synth.stack_samples import sample_text

MS = 10**6


def folded(sppipe, content, *arguments):
    text = sppipe("export", "folded", sppipe.write("capture", content), "-", *arguments).stdout
    return {stack: int(weight)
            for stack, weight in (line.rsplit(" ", 1) for line in text.splitlines())}


def test_costs_match_a_direct_count_with_recursion(sppipe):
    chance = random.Random(1)
    stacks = [(chance.choices("abcdef", k=chance.randint(1, 7)), chance.randint(1, 99))
              for _ in range(300)]
    run = sppipe.analyse("".join(sample_text("game", 7, n * MS, frames, period)
                                 for n, (frames, period) in enumerate(stacks)))
    whole = sum(period for _, period in stacks)
    assert run.values("samples.count") == {"all": 300, "cpu-clock": 300}
    assert run.value("samples.weight", "cpu-clock") == whole
    for metric, holds in (("self", lambda frames: frames[-1:]), ("total", set)):
        assert run.values(f"samples.{metric}") == pytest.approx(
            {name: 100 * sum(period for frames, period in stacks if name in holds(frames)) / whole
             for name in "abcdef"})
    assert run.sql("SELECT library, self, total FROM hotspots_libraries") == [
        ("/lib/libgame.so", 100, 100)]
    assert run.sql("SELECT thread, self FROM hotspots_threads") == [("game/game", 100)]
    prefixes = {tuple(frames[:depth + 1]) for frames, _ in stacks for depth in range(len(frames))}
    assert run.sql("SELECT count(*) FROM stack") == [(len(prefixes),)]
    assert {"hotspots.png", "hotspots_flame.png"} <= {path.split("/")[-1] for path in run["charts"]}


def test_trim_drops_samples_and_untimed_ones_say_so(sppipe):
    text = "".join(sample_text("game", 7, n * 10**9, ["load" if n < 2 else "play"])
                   for n in range(5))
    run = sppipe.analyse(text, "--set", "trim.start=1500ms")
    assert run.value("samples.count", "all") == 3
    assert run.values("samples.self") == {"play": 100}
    run = sppipe.analyse("java 1 cycles:\nff10 spin (/a.so)\n", "--set", "trim.start=1s")
    assert run.values("samples.self") == {"spin": 100}
    assert "given whole" in run.issues("unsupported")[0]


def test_dialects_of_sample_text(sppipe):
    run = sppipe.analyse(
        "Recorded on the rack\r\n\r\n"
        "Worker 12\t25 [007] 11.5123:\t\t10 task-clock:u:\r\n"
        "        b3cea6c4\tLock::unlock(int (*)()) (/a (x86)/libc.so (deleted))\r\n\r\n"
        "      dd 26 12.5:          20 task-clock:u:  ff20 [unknown] (/lib/ld.so)\r\n"
        "java 27 13.000001: 30 task-clock:u:\r\n"
        "7f89 La;::outer->Lb;::inner+0x4b (/tmp/perf-27.map)\r\n"
        "what is this\r\nand this\r\n")
    assert run.sql("SELECT ts, name, weight, function, library, kind FROM stack_sample"
                   " JOIN thread ON thread.id = thread JOIN stack ON stack.id = stack"
                   " JOIN stack_frame ON stack_frame.id = frame ORDER BY ts") == [
        (11005123000, "Worker 12", 10, "Lock::unlock(int (*)())", "/a (x86)/libc.so", "native"),
        (12500000000, "dd", 20, "[ld.so]", "/lib/ld.so", "native"),
        (13000001000, "java", 30, "Lb;::inner", "/tmp/perf-27.map", "inlined")]
    assert run.value("samples.total", "La;::outer") == 50
    assert run.issues("corrupt") == ["lines that could not be read: 2, the first at line 9"]


def test_input_without_samples_is_an_error(sppipe):
    for content in ("# ========\n# cmdline : simpleperf record -g\n# ========\n",
                    synth.perf_data([synth.comm(1, "game")], synth.linux_sections("cycles"))):
        done = sppipe("export", "chrome", sppipe.write("capture", content), "out.json", code=3)
        assert "holds no samples" in done.stderr
        assert not (sppipe.folder / "out.json").exists()


SECTIONS = synth.simpleperf_sections([
    synth.symbol_file("/lib/libgame.so", 2, [(0x100, 16, "_ZN4game4tickEf"), (0, 16, "main")]),
    synth.symbol_file("/lib/libart.so", 2, [(0, 16, "nterp_helper"), (16, 16, "art_jni_trampoline"),
                                            (32, 16, "Object_wait")]),
    synth.symbol_file("/base.vdex", 3, [(0x40, 16, "Game.run")]),
    synth.symbol_file("/x_jit_app_cache:0-9", 2, [(0x9000, 16, "Game.run")])])
MAPS = [synth.comm(7, "game"), synth.mmap(7, 0x1000, 0x1000, "/lib/libgame.so"),
        synth.mmap(7, 0x2000, 0x1000, "/lib/libart.so"),
        synth.mmap(7, 0x3000, 0x1000, "/base.vdex", offset=0x40),
        synth.mmap(7, 0x9000, 16, "/x_jit_app_cache:0-9", prot=0x4005)]


def test_art_frames_are_hidden_unless_asked_for(sppipe):
    stack = [0x2020, 0x2010, 0x9000, 0x2000, 0x3000, 0x2000, 0x1000]
    content = synth.perf_data([*MAPS, synth.sample(7, 1, stack)], SECTIONS)
    assert folded(sppipe, content) == {"game;main;Game.run;Object_wait": 1000}
    assert folded(sppipe, content, "--set", "formats.art_frames=true") == {
        "game;main;nterp_helper;Game.run;nterp_helper;Game.run;art_jni_trampoline;Object_wait":
        1000}


def test_compressed_and_split_records_forks_and_replaced_maps(sppipe):
    kallsyms = b"ff000000 T do_read\n" + b"0 t hidden\n" * 7000
    whole = synth.record(32769, struct.pack("<I", len(kallsyms)) + kallsyms)
    records = b"".join([
        synth.record(32772, whole[:60001]), synth.record(32772, whole[60001:]),
        synth.record(32773, b""), *MAPS, synth.fork(7, 8, 1),
        synth.mmap(7, 0x1000, 0x80, "/lib/other.so"),
        synth.sample(7, 2, [0x1104, 0x1004], 3), synth.sample(8, 3, [0x1104, 0x1004], 5),
        synth.sample(8, 4, [0xff000010, -512, 0x1004], 7, synth.KERNEL)])
    packed = subprocess.run(["zstd", "-c"], input=records, capture_output=True, check=True).stdout
    pieces = [synth.record(81, packed[at:at + 50]) for at in range(0, len(packed), 50)]
    assert folded(sppipe, synth.perf_data(pieces, SECTIONS)) == {
        "game;other.so[+4];game::tick(float)": 3, "game;main;game::tick(float)": 5,
        "game;main;do_read": 7}


def test_frames_keep_their_mapping_build_id_and_relative_address(sppipe):
    records = [synth.mmap(7, 0x1000, 0x1000, "/lib/a.so", 0x5000),
               synth.mmap(8, 0x9000, 0x1000, "/lib/a.so", 0x5000),
               synth.mmap(7, 0x1000, 0x100, "/lib/b.so", build_id=b"\xbe\xef"),
               synth.sample(7, 1, [0x1204, 0x1008, 0x77777]), synth.sample(8, 2, [0x9204])]
    sections = {**synth.linux_sections("cpu-clock"),
                2: synth.build_id_entry("/lib/a.so", bytes(range(1, 9)))}
    run = sppipe.analyse(synth.perf_data(records, sections), "--set", "outputs=[]")
    assert run.sql("SELECT path, build_id, addresses, file_offset FROM stack_mapping") == [
        ("/lib/a.so", "0102030405060708", "file_offset", 0x5000),
        ("/lib/b.so", "beef", "file_offset", 0)]
    assert run.sql("SELECT function, address, mapping, relative_address FROM stack_frame") == [
        ("[unknown]", 0x77777, None, None), ("[b.so]", 0x1008, 2, 7),
        ("[a.so]", 0x1204, 1, 0x5204), ("[a.so]", 0x9204, 1, 0x5204)]


def test_off_cpu_samples_weigh_their_waits(sppipe):
    sections = synth.simpleperf_sections([SECTIONS[132]], "sched:sched_switch", trace_offcpu="true")
    records = [*MAPS, synth.sample(7, 100, [0x1100], 1), synth.switch_in(7, 400),
               synth.sample(7, 1000, [0x1000], 1), synth.sample(7, 1050, [0x1100], 1)]
    assert folded(sppipe, synth.perf_data(records, sections)) == {
        "game;game::tick(float)": 300, "game;main": 50}


def test_linux_perf_data_gives_libraries_and_says_how_to_get_names(sppipe):
    records = [synth.sample(7, 20, [0x1100]), synth.lost(3), synth.record(68, b""),
               synth.mmap(7, 0x1000, 0x1000, "/lib/libgame.so", ts_ns=10), synth.record(68, b"")]
    run = sppipe.analyse(synth.perf_data(records, synth.linux_sections("cycles:P")))
    assert run.values("samples.weight") == {"cycles:P": 1000}
    assert run.sql("SELECT library, self FROM hotspots_libraries") == [("/lib/libgame.so", 100)]
    assert "perf script" in run.issues("unsupported")[0]
    assert "lost 3 samples" in run.issues("data_loss")[0]


def test_cut_perf_data_keeps_its_whole_samples(sppipe):
    records = [*MAPS, synth.sample(7, 1, [0x1100]), synth.sample(7, 2, [0x1100])]
    run = sppipe.analyse(synth.perf_data(records, {})[:-5])
    assert run.value("samples.count", "all") == 1
    assert [issue["kind"] for issue in run["issues"]] == ["truncated"]


def test_protobuf_trace_and_report_sample_text_agree(sppipe):
    records = [{5: {1: "cpu-cycles"}},
               {1: {1: 5, 2: 7, 3: [{1: 0x1f, 2: 0, 3: -1}, {1: 2, 2: 0, 3: 0}], 4: 9, 5: 0}},
               {3: {1: 0, 2: "/lib/a.so", 3: "main"}}, {4: {1: 7, 2: 7, 3: "the game"}}]
    trace = b"SIMPLEPERF\1\0" + b"".join(struct.pack("<I", len(body)) + body
                                         for body in [*map(encode, records), b""])
    text = ("meta_info:\n  event_type: cpu-cycles\nsample:\n  event_type: cpu-cycles\n  time: 5\n"
            "  event_count: 9\n  thread_id: 7\n  thread_name: the game\n  vaddr_in_file: 1f\n"
            "  file: /lib/a.so\n  symbol: *a.so[+1f]\n  callchain:\n    vaddr_in_file: 2\n"
            "    file: /lib/a.so\n    symbol: main\nlost_situation:\n  lost_count: 0\n")
    assert folded(sppipe, trace) == folded(sppipe, text) == {"the_game;main;a.so[+1f]": 9}


@pytest.mark.parametrize("table", [
    "Children  Self    Command   Symbol\n100.00%   25.00%  Main one  main\n"
    "       |\n       -- main\n50.00%    50.00%  Main one  f(int, \"x\")\n",
    "Children,Self,Command,Symbol,AccEventCount,SelfEventCount,EventName\n"
    "100.00%,25.00%,Main one,main,400,100,cpu-cycles\n"
    "50.00%,50.00%,Main one,\"f(int, \"x\")\",200,200,cpu-cycles\n"])
def test_report_tables(sppipe, table):
    run = sppipe.analyse("Cmdline: simpleperf record\nArch: arm64\n"
                         "Event: cpu-cycles (type 0, config 0)\nSamples: 4\nEvent count: 400\n\n"
                         + table)
    assert run["status"] == "ok"
    assert run.value("samples.count", "all") == 4
    assert run.values("samples.self") == {"main": 25, 'f(int, "x")': 50}
    assert run.values("samples.total") == {"main": 100, 'f(int, "x")': 50}
    assert run.metrics["samples.self", "main"]["coverage"] == 0.75


def test_three_forms_of_one_recording_agree(sppipe, captures):
    def depths(name):
        return sorted((stack.count(";"), weight) for stack, weight
                      in folded(sppipe, (captures / "perf" / name).read_bytes()).items())

    binary = depths("perf_display_bitmaps.data")
    assert sum(weight for _, weight in binary) == 525 * 250000
    assert sum(depth * weight for depth, weight in binary) == 16285 * 250000
    assert binary == depths("simpleperf_display_bitmaps.header.perf-script")
    assert binary == depths("display_bitmaps.proto_data")
