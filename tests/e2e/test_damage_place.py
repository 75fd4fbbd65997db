"""Damage inside a compressed packet is not blamed on the packet's first byte."""
from synth import perfetto
from synth.game_nights import game_trace
from synth.kernel import SECOND


def test_damage_in_a_compressed_packet(sppipe):
    polls = [perfetto.sys_stats(i * SECOND, cpufreq_khz=[1_000_000 + i * i]) for i in range(300)]
    packed = perfetto.trace([perfetto.compressed(polls)])
    for filler, ending in ((b"\0", ", with a run of zeros at offset 1000"), (b"\xff", "")):
        content = packed[:1000] + filler * 64 + packed[1064:] + game_trace(1, seconds=2)
        issues = sppipe.analyse(content, "--set", "outputs=[]").issues("corrupt")
        assert issues[0].endswith(f"the first at offset 0 to {len(packed) - 1}{ending}")
