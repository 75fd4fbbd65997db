"""What sppipe did not read is said, and the user can tell it what it cannot know."""
import bz2
import email.policy
import json

import openpyxl
from pytest import approx

from synth import dumpsys, perfetto, stack_samples, utrace
from synth.batch import run_each
from synth.kernel import MS, SECOND
from synth.nights import Nights

QUICK = ("--set", "outputs=[]")
LOGS = [{perfetto.TIMESTAMP: SECOND, 39: {1: [{1: 0, 3: 7}]}}] * 1200
POLLS = [perfetto.sys_stats(second * SECOND, cpufreq_khz=[1_000_000]) for second in (1, 2, 3)]


def test_unread_data_is_in_every_report_and_leaves_the_run_ok(sppipe):
    path = sppipe.write("trace", perfetto.trace(POLLS + LOGS))
    assert "Not read: android_log (1,200)\n" in sppipe("run", path, "--out", "out").stdout
    (run,) = sppipe.summary()["runs"]
    assert run["status"] == "ok"
    assert run["unread"] == [{"source": "trace", "what": "android_log", "count": 1200}]
    assert "Not read: android_log (1,200)" in (sppipe.out / "runs/trace/report.html").read_text()
    overview = openpyxl.load_workbook(sppipe.out / run["workbook"]).worksheets[0]
    assert ("Not read", "android_log (1,200)") in [row[:2] for row in overview.values]


def test_the_job_tells_what_its_judged_runs_left_unread(sppipe):
    nights = Nights(sppipe, outputs=[], mail={"when": "never"})
    nights.add_many((100, 100))
    for night, count in ((1, 5), (2, 7)):
        sppipe.write(f"runs/battle/b{night}/trace", perfetto.trace(POLLS + LOGS[:count]))
    nights.judge()
    mail = email.message_from_bytes((sppipe.out / "mail.eml").read_bytes(),
                                    policy=email.policy.default)
    for text in (mail.get_body("plain").get_content(), mail.get_body("html").get_content(),
                 (sppipe.out / "summary.md").read_text(),
                 (sppipe.out / "index.html").read_text().replace("\\/", "/")):
        assert "Not read in battle/b2: android_log (7)" in text and "log (5)" not in text


def test_events_of_an_unreal_trace_that_are_not_read(sppipe):
    trace = utrace.Trace()
    for thread in (2, 2, 3):
        trace.add("Cpu.Unread", 1, "note", thread=thread)
    run = sppipe.analyse(trace.content(), *QUICK, code=3)
    assert [(item["what"], item["count"]) for item in run["unread"]] == [("Cpu.Unread", 3)]


def test_records_of_perf_data_that_are_not_read(sppipe):
    ended, throttled, unknown = (stack_samples.record(kind, bytes(48)) for kind in (4, 5, 50))
    records = [stack_samples.sample(7, MS, [0x1000]), ended, throttled, throttled, unknown]
    run = sppipe.analyse(stack_samples.perf_data(records, stack_samples.linux_sections("cycles")),
                         *QUICK)
    assert [(item["what"], item["count"]) for item in run["unread"]] == \
        [("record.throttle", 2), ("record.50", 1)]


def test_what_cannot_be_read_is_named(sppipe):
    runs = run_each(sppipe, {
        "logs": perfetto.trace(LOGS), "packed": bz2.compress(b"metric,value\na,1\n"),
        "counts": json.dumps({"counter-value": "7", "event": "cycles"}),
        "pointer": "version https://git-lfs.github.com/spec/v1\nsize 9\n"}, *QUICK, code=3)
    assert "it holds data that is not read: android_log (1,200)" in runs["logs"].issues("empty")[0]
    advice = {"packed": "bunzip2", "counts": "perf stat -j", "pointer": "lfs pull"}
    for name, words in advice.items():
        assert words in runs[name].issues("unsupported")[0]


def test_format_names_a_file_that_no_probe_claims(sppipe):
    path = sppipe.write("long_banner", "a line of a log\n" * 20 + dumpsys.meminfo(500, SECOND))
    assert "--format" in sppipe.run(path, *QUICK, code=3).issues("unsupported")[0]
    claimed = sppipe.write("trace", perfetto.trace(POLLS))
    runs = sppipe.runs(path, claimed, "--format", "meminfo", *QUICK)
    assert runs["long_banner"].value("memory.pss", "com.example.app") == 500
    assert runs["trace"]["sources"][0]["format"] == "perfetto"
    assert "no format is named" in sppipe("run", path, "--format", "nope", code=2).stderr


def test_the_decimal_mark_can_be_given(sppipe):
    path = sppipe.write("own.csv", "metric;value\nscore;1,250\n")
    assert "formats.decimal_mark" in sppipe.run(path, *QUICK, code=3).issues("corrupt")[0]
    for mark, value in {"point": 1250, "comma": 1.25}.items():
        run = sppipe.run(path, "--set", f"formats.decimal_mark={mark}", *QUICK)
        assert run.value("user.score") == value


def test_coverage_falls_when_polls_go_unanswered(sppipe):
    def frames(second):
        return dumpsys.framestats([dumpsys.row(second * SECOND - frame * 20 * MS)
                                   for frame in range(49, -1, -1)])

    def memory(second):
        return dumpsys.meminfo(500, second * SECOND)

    def polls(dump, alive):
        return {second: f"# poll {second * SECOND}\n"
                + (dump(second) if second in alive else "No process found for: com.example.app\n")
                for second in range(100, 121)}

    lives = {"healthy": range(100, 121), "dies": range(100, 105),
             "pauses": [*range(100, 105), *range(114, 121)]}
    for kind, dump in {"frames": frames, "memory": memory}.items():
        for name, alive in lives.items():
            sppipe.write(f"runs/{kind}_{name}/polls", "".join(polls(dump, alive).values()))
        for second, poll in polls(dump, lives["dies"]).items():
            sppipe.write(f"runs/{kind}_apart/{second}.txt", poll)
    runs = sppipe.runs("runs", *QUICK)
    # A dump of frames holds the second before it, so those span 21 s, and memory 20 s.
    # Nothing is known between the answers on either side of a pause.
    known_s = {"healthy": (21, 20), "dies": (5, 4), "apart": (5, 4), "pauses": (11, 10)}
    for name, (frames_s, memory_s) in known_s.items():
        coverage = {m["name"]: m["coverage"]
                    for kind in ("frames", "memory") for m in runs[f"{kind}_{name}"]["metrics"]}
        assert (coverage["frames.fps"], coverage["memory.pss"]) == \
            approx((frames_s / 21, memory_s / 20), abs=.01), name
