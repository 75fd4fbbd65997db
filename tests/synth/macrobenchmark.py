"""What Macrobenchmark leaves in its output folder, as androidx's BenchmarkData and Outputs say."""
import json
import re


def result(test, metrics=None, sampled=None):
    """test: "Class.method". metrics: name -> three values. sampled: name -> four percentiles."""
    class_name, name = test.split(".", 1)
    return {"name": name, "params": {}, "className": f"com.example.bench.{class_name}",
            "totalRunTimeNs": 9_000_000_000,
            "metrics": {metric: {"minimum": min(runs), "maximum": max(runs),
                                 "median": sorted(runs)[1], "runs": runs}
                        for metric, runs in (metrics or {}).items()},
            "sampledMetrics": {metric: {**dict(zip(("P50", "P90", "P95", "P99"), figures)),
                                        "runs": [figures] * 3}
                               for metric, figures in (sampled or {}).items()},
            "warmupIterations": 0, "repeatIterations": 3, "thermalThrottleSleepSeconds": 0,
            "profilerOutputs": [{"type": "PerfettoTrace", "label": "Trace Iteration 0",
                                 "filename": trace_name(test, 0)}]}


def report(results, model="Synthetic 1", **style):
    build = {"brand": "example", "device": "synthetic", "model": model, "version": {"sdk": 34},
             "fingerprint": "example/synthetic:14/1:user/test-keys"}
    return json.dumps({"context": {"build": build, "cpuCoreCount": 8, "cpuLocked": False},
                       "benchmarks": results}, **{"indent": 4, **style})


def trace_name(test, iteration, second=0, ending="_{}.perfetto-trace"):
    name = f"{test.replace('.', '_', 1)}_iter{iteration:03}"
    date = f"2025-01-02-03-{iteration:02}-{second:02}"
    return re.sub(r"[^0-9a-zA-Z._-]+", "_", name + ending.format(date))
