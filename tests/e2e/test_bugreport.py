"""A bugreport, as text or as the zip that adb makes."""
import io
import zipfile

from synth import dumpsys
from synth.kernel import SECOND

QUICK = ("--set", "outputs=[]")
APP = "com.example.app"
FRAMES = dumpsys.framestats([dumpsys.row(20 * SECOND + 17_000_000 * n) for n in range(3)])
REPORT = dumpsys.bugreport(
    log="16666666\n1 2 3\n" + dumpsys.meminfo(999, SECOND, package="com.quoted.in.a.log"),
    meminfo=dumpsys.meminfo(500, 90 * SECOND), wifi="16666666\n300000 5\n400000 6\n500000 7",
    battery=dumpsys.battery(80, 315), cpuinfo=dumpsys.cpuinfo(10, 40, 20),
    gfxinfo=dumpsys.gfxinfo(FRAMES, 99 * SECOND, totals=dumpsys.summary(600, 12)),
    SurfaceFlinger="Build configuration: [sf]", thermalservice=dumpsys.thermalservice(33))


def test_known_sections_are_read_as_one_instant_and_the_rest_is_unread(sppipe):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("version.txt", "2.0")
        archive.writestr("bugreport-synthetic-2024-05-01.txt", REPORT)
        archive.writestr("FS/proc/1/empty", "")
    runs = sppipe.runs(sppipe.write("a.txt", REPORT), sppipe.write("b.zip", packed.getvalue()),
                       *QUICK)
    assert len(runs) == 2
    for run in runs.values():
        assert (run["status"], run["issues"]) == ("ok", [])
        assert run.values("memory.pss") == {APP: 500}
        assert run.metrics["memory.pss", APP]["coverage"] == 1
        assert (run.value("frames.count"), run.value("frames.missed")) == (600, 12)
        assert run.value("cpuinfo.avg", APP) == 40
        assert 33 in run.values("thermal.max").values()
        assert {row["what"] for row in run["unread"] if not row["what"].startswith("file.")} == {
            "bugreport.SYSTEM LOG", "dumpsys.wifi", "dumpsys.SurfaceFlinger",
            "dumpsys.gfxinfo framestats"}


def test_old_cut_and_useless_reports(sppipe):
    old = dumpsys.bugreport() + ("------ DUMPSYS MEMINFO (/system/bin/dumpsys meminfo -a) ------\n"
                                 f"{dumpsys.meminfo(700, SECOND)}------ CPU INFO (top) ------\n")
    late = dumpsys.bugreport(battery=dumpsys.battery(80, 315),
                             meminfo="*** SERVICE 'meminfo' DUMP TIMEOUT (10000ms) EXPIRED ***")
    texts = {"old": old, "cut": REPORT[:REPORT.index("% TOTAL")], "late": late,
             "useless": dumpsys.bugreport(wifi="on")}
    runs = sppipe.runs(*(sppipe.write(*item) for item in texts.items()), *QUICK, code=3)
    assert (runs["old"]["status"], runs["old"].value("memory.pss", APP)) == ("ok", 700)
    assert any("ends inside a service's dump" in text for text in runs["cut"].issues("truncated"))
    assert "timed out" in runs["late"].issues("data_loss")[0]
    assert "has no dump of gfxinfo" in " ".join(runs["useless"].issues("empty"))
