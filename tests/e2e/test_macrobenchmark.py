"""Macrobenchmark's JSON, alone and in its output folder."""
import gzip
import json
import shutil

from synth.batch import run_each
from synth.game_nights import game_trace
from synth.macrobenchmark import report, result, trace_name
from synth.nights import Nights

QUICK = ("--set", "outputs=[]")
START, SCROLL = "Startup.cold[mode=Partial(profile)]", "Feed.scroll"
TTID = "benchmark.timeToInitialDisplayMs"
JSON = "com.example.bench-benchmarkData.json"


def results(start_ms=400):
    return [result(START, {"timeToInitialDisplayMs": [start_ms, 390.5, 900]}),
            result(SCROLL, {"frameCount": [31, 33, 31], "memoryRssAnonMaxKb": [5, 6, 7]},
                   {"frameOverrunMs": [-9.5, -2, 1, 12]})]


def figures(run):
    return {key: metric["value"] for key, metric in run.metrics.items()
            if key[0].startswith("benchmark.")}


def write_folder(sppipe, folder, night=0, start_ms=400, iterations=2, more=()):
    sppipe.write(f"{folder}/{JSON}", report([*results(start_ms + night), *more]))
    sppipe.write(f"{folder}/additionaltestoutput.benchmark.message_Feed.scroll.txt", "Feed_scroll")
    for test in (START, SCROLL):
        for iteration in range(iterations):
            sppipe.write(f"{folder}/{trace_name(test, iteration)}",
                         game_trace(night * 10 + iteration, seconds=2))


def test_figures_become_metrics_and_the_device_labels(sppipe):
    run = sppipe.analyse(report(results()), "--label", "brand=mine")
    assert run["status"] == "ok"
    assert {key: (m["value"], m["unit"], m["better"]) for key, m in run.metrics.items()} == {
        (TTID, START): (400, "ms", "lower"),
        ("benchmark.frameCount", SCROLL): (31, "", "neither"),
        ("benchmark.memoryRssAnonMaxKb", SCROLL): (6, "KiB", "lower"),
        **{(f"benchmark.frameOverrunMs.p{rank}", SCROLL): (value, "ms", "lower")
           for rank, value in ((50, -9.5), (90, -2), (95, 1), (99, 12))}}
    assert run["labels"].items() >= {"device": "Synthetic 1", "sdk": "34", "brand": "mine"}.items()


def test_ways_of_saving_it(sppipe):
    text = report(results())
    runs = run_each(sppipe, {
        "clean": text, "packed": gzip.compress(text.encode()),
        "one_line": report(results(), indent=None, separators=(",", ":")),
        "sorted": report(results(), sort_keys=True, indent="\t"),
        "shell": f"$ adb shell cat {{a,b}}.json\n{text}\n$ exit\n".replace("\n", "\r\r\n"),
        "quoted": json.dumps(json.loads(text, parse_int=str, parse_float=str)),
        "exponent": text.replace('"median": 400', '"median": 4.0E2'),
        "joined": "".join(report([test]) for test in results()),
        "odd_text": report([{**test, "params": {'a"]}\\': "runs"}} for test in results()]),
    }, *QUICK)
    for name, run in runs.items():
        assert (run["status"], run["labels"]["device"]) == ("ok", "Synthetic 1"), name
        assert figures(run) == figures(runs["clean"]) and len(figures(run)) == 7, name


def test_damage_is_placed_and_whole_tests_are_kept(sppipe):
    text = report(results())
    cut = text[:text.index("frameOverrunMs")]
    second = text[:text.index('"name": "scroll"')].count("\n")
    runs = run_each(sppipe, {"cut": cut, "garbled": text.replace('"P90":', '"P90"'),
                             "no_number": text.replace('"P99": 12', '"P99": "NaN"'),
                             "twice": report([*results(), results(500)[0]])}, *QUICK)
    assert f"line {cut.count(chr(10)) + 1}:" in runs["cut"].issues("truncated")[0]
    assert f"line {second}" in runs["garbled"].issues("corrupt")[0]
    assert figures(runs["cut"]) == figures(runs["garbled"]) == {(TTID, START): 400}
    for name, absent in (("no_number", "benchmark.frameOverrunMs.p99"), ("twice", TTID)):
        assert runs[name].issues("corrupt") and not runs[name].values(absent)
        assert len(figures(runs[name])) == 6


def test_limits_and_look_alikes(sppipe):
    long_runs = result(SCROLL, sampled={"frameOverrunMs": [1, 2, 3, 4]})
    long_runs["sampledMetrics"]["frameOverrunMs"]["runs"] = [[1.25] * 250_000]
    runs = run_each(sppipe, {
        "long_runs": report([long_runs], indent=None), "none": report([]),
        "huge_test": report([{**results()[0], "params": {"a": "x" * (1 << 20)}}]),
        "google": json.dumps({"context": {"num_cpus": 8}, "benchmarks": [{"name": "BM_Sort"}]}),
    }, *QUICK, code=3)
    assert runs["long_runs"]["status"] == "ok"
    assert "lists no test" in runs["none"].issues("empty")[-1]
    assert "limit of 1 MiB" in runs["huge_test"].issues("unsupported")[0]
    assert "metric,value" in runs["google"].issues("unsupported")[0]


def test_an_output_folder_as_it_comes(sppipe):
    write_folder(sppipe, "output", more=[result("Micro.sort", {"timeNs": [1, 2, 3]})])
    sppipe.write("output/" + trace_name(SCROLL, 0, 50), game_trace(9, seconds=2, work_ms=900))
    sppipe.write("output/" + trace_name(SCROLL, 0, 49, "-methodTracing-{}.trace"), b"SLOW\3\0 \0")
    runs = sppipe.runs("output", *QUICK).values()
    assert [(run["labels"]["scenario"], run["status"], {scope for _, scope in figures(run)})
            for run in runs] == [("output/Feed_scroll", "ok", {SCROLL, "Micro.sort"})] * 2 + \
        [("output/Startup_cold_mode_Partial_profile_", "ok", {START, "Micro.sort"})] * 2
    assert all(run.value("app_load.time", "com.example.game") < 500 for run in runs)


def test_nights_of_output_folders_are_judged(sppipe):
    nights = Nights(sppipe, layout="{build}", outputs=[], modules=["benchmark", "cpu_load"],
                    expect={"repeats": 2}, regression={"watch": "auto"})
    for night in range(1, 8):
        write_folder(sppipe, f"runs/b{night}", night, 400 + 150 * (night == 7))
    failed = [check for check in nights.judge(code=1) if check["verdict"] != "pass"]
    assert [(check["metric"], check["scope"], check["verdict"]) for check in failed] == \
        [(TTID, START, "fail")]
    assert "Startup_cold" in failed[0]["series"] and "Synthetic 1" in failed[0]["series"]

    shutil.rmtree(sppipe.folder / "runs/b7")
    write_folder(sppipe, "runs/b8", 8)
    (sppipe.folder / "runs/b8" / JSON).unlink()
    checks = nights.judge(code=3)
    assert {check["verdict"] for check in checks if check["metric"] == TTID} == {"no_data"}
