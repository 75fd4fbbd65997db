"""Native heap dumps of Android's malloc debug."""
from synth.batch import metric_values, run_each

LIBC, GAME, AUDIO = 0x1000, 0x2000, 0x3000


def dump(records, version="1.2", total=None, base=0x7000000000):
    """A record is its size, its count and its addresses from `base`, then any bt_info."""
    total = sum(size * count for size, count, *_ in records) if total is None else total
    lines = [f"Android Native Heap Dump v{version}", "", f"Total memory: {total}",
             f"Allocation records: {len(records)}", "Backtrace size: 16", ""]
    for size, count, offsets, *info in records:
        addresses = " ".join(f"{base + offset:016x}" for offset in offsets)
        lines += [f"z 0  sz {size:8}  num {count:4}  bt {addresses}", *info]
    maps = [f"{base + start:x}-{base + start + 0x1000:x} r-xp 00010000 fd:00 7   /{base}/{name}"
            for start, name in [(LIBC, "libc.so"), (GAME, "libgame.so"), (AUDIO, "libaudio.so")]]
    return "\n".join([*lines, "MAPS", *maps, "END", ""])


RECORDS = [(100, 3, [LIBC + 8, GAME + 16]), (50, 1, [LIBC + 8, GAME + 16]),
           (40, 2, [AUDIO + 4, GAME + 32]), (7, 1, []), (2, 1, [0x9000])]


def test_versions(sppipe):
    plain = dump(RECORDS)
    runs = run_each(sppipe, {
        "plain": plain, "1.1": dump(RECORDS, "1.1"), "1.0": dump(RECORDS, "1.0"),
        "bad_num": dump(RECORDS, "1.0", total=199)})
    assert runs.pop("bad_num").value("heap.bytes", "all") == 199
    assert runs["plain"].values("heap.bytes") == {"all": 439, "libgame.so": 350, "libaudio.so": 80,
                                                  "[unknown]": 9}
    assert runs["plain"].value("heap.allocations", "libgame.so") == 4
    for run in runs.values():
        assert (metric_values(run), run["issues"]) == (metric_values(runs["plain"]), [])


def test_function_names(sppipe):
    info = ('  bt_info {"/lib/libc.so" 8 "operator"" _k({lambda()#1})" 1c} '
            '{"/app/base.apk!libgame.so" 4560 "" 0}')
    run = sppipe.analyse(dump([(8, 2, [LIBC, GAME], info)]))
    assert run.sql("SELECT * FROM heap_backtraces") == [
        ("libgame.so", 16, 2, 'operator"" _k({lambda()#1}) < libgame.so[+4560]')]


def test_growth_across_processes(sppipe):
    sppipe.write("run/heap9.txt", dump(RECORDS[:3]))
    sppipe.write("run/heap10.txt", dump([(100, 9, [LIBC + 8, GAME + 16])], base=0x7100000000))
    run = sppipe.run("run")
    assert run.value("heap.bytes", "all") == 900
    assert run.values("heap.growth") == {"all": 470, "libgame.so": 550, "libaudio.so": -80}
    assert run.sql("SELECT growth, backtrace FROM heap_growth_backtraces")[0] == (
        550, "libc.so[+10008] < libgame.so[+10010]")
    assert any(chart.endswith("heap_flame.png") for chart in run["charts"])


def test_damage_never_shrinks_the_total(sppipe):
    plain = dump(RECORDS)
    runs = run_each(sppipe, {
        "cut": plain[:plain.index("z 0  sz       40") + 12],
        "huge": plain.replace("      50", " 9000000000000000").replace("num    1", "num 9999", 1),
        "off": "Native heap dump not available. To enable, run these commands:\n",
        "none": dump([])}, code=3)
    for name, kind in [("cut", "truncated"), ("huge", "corrupt")]:
        assert metric_values(runs[name]) == {("heap.bytes", "all"): 439}
        assert runs[name].issues(kind)
    for name in ("off", "none"):
        assert "backtrace option" in "".join(runs[name].issues("empty"))
        assert not runs[name].metrics
