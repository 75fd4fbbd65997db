"""A small, clean sample of each text format, by the format's name."""
import json
from typing import NamedTuple

from synth import dumpsys, macrobenchmark, xctrace
from synth.kernel import MS, at
from synth.samples import busy_for
from synth.stack_samples import sample_text


class Sample(NamedTuple):
    text: str
    header: str = ""  # of a CSV: how its header row starts
    explains: str = ""  # the sample whose folder it belongs in, if it has no numbers of its own


def _records(metric, *values):
    return "".join(json.dumps({"metrics": metric, "time": at(second), "data": value}) + "\n"
                   for second, value in enumerate(values))


def _timing_tree(start, end, children=""):
    return (f'{{"name":"Tick","start":{start:.9f},"end":{end:.9f},"threadId":2,'
            f'"metadata":Size:2, Kind:a,"children":[{children}]}}')


def _export(schema, rows):
    return xctrace.export(xctrace.table(schema, rows))


def _times(*rows):
    return [[xctrace.cell("start-time", start * MS), xctrace.cell("duration", length * MS), *rest]
            for start, length, *rest in rows]


_TRACE = busy_for(1).decode()
_MAIN = ("Main Thread", 700, "Game", 500)
_RUNS = [(0, 40 * MS, 0, _MAIN), (90 * MS, 10 * MS, 1, _MAIN)]
_CORES = [xctrace.core_row(*run) for run in _RUNS]
_REPORT_HEAD = ("Cmdline: simpleperf record\nEvent: cpu-cycles (type 0, config 0)\nSamples: 4\n"
                "Event count: 400\n\n")
_GATE = ('[compiler] {{"id":{}, "op":"ADD", "MType":"I64, bitfield=0, type=ANY, stamp=5, mark=3, ",'
         '"in":[[], [], [{}], [], []], "out":[]}},\n')
_FRAMES = [at(0) + frame * 20 * MS for frame in range(5)]

# What follows a slash tells apart the dialects of one format.
SAMPLES = {
    "ftrace": Sample(_TRACE.split("#\n", 1)[1]),
    "systrace": Sample(f'<html>\n<script class="trace-data">\n{_TRACE}</script>\n</html>\n'),
    "tracecat": Sample("# INFO METRICS:\n# DATA METRICS:\n"
                       + _records("gpu_freq", 300000, 500000, 700000)),
    "tracecatd": Sample("NODES: gpu_freq\n100000000000\n9\n___NeXt___\n", explains="tracecat"),
    "gfxinfo": Sample(dumpsys.framestats([*map(dumpsys.row, _FRAMES)])),
    "surfaceflinger": Sample(dumpsys.latency(_FRAMES).rstrip() + "\n"),
    "timestats": Sample(dumpsys.timestats(dumpsys.timestats_layer("com.example/Main", {16: 90}))),
    "bugreport": Sample(dumpsys.bugreport(meminfo=dumpsys.meminfo(500, at(1)))),
    "meminfo": Sample(dumpsys.meminfo(900, at(1)) + "\n Objects\n  Views: 6\n"),
    "macrobenchmark": Sample(macrobenchmark.report(
        [macrobenchmark.result("Start.cold", {"timeToInitialDisplayMs": [1.5, 2.5, 3]})]) + "\n"),
    "cpuinfo": Sample(dumpsys.cpuinfo(10, 20, 10)),
    "battery": Sample(dumpsys.battery(180, 300)),
    "thermalservice": Sample(dumpsys.thermalservice(30.5)),
    "time_in_state": Sample(dumpsys.time_in_state(600, 300, 100)),
    "dumpsys": Sample("No process found for: game\n"),
    "perf_script": Sample(sample_text("game", 7, MS, ["main", "draw"])
                          + sample_text("game", 7, 2 * MS, ["main", "step"]).rstrip() + "\n"),
    "simpleperf_samples": Sample(
        "meta_info:\n  event_type: cpu-cycles\nsample:\n  event_type: cpu-cycles\n  time: 5\n"
        "  event_count: 9\n  thread_id: 7\n  thread_name: game\n  vaddr_in_file: 1f\n"
        "  file: /lib/a.so\n  symbol: draw\n  callchain:\n    vaddr_in_file: 2\n"
        "    file: /lib/a.so\n    symbol: main\nlost_situation:\n  lost_count: 0\n"),
    "simpleperf_report": Sample(_REPORT_HEAD + "Overhead  Command  Symbol\n"
                                "62.50%    game     main\n37.50%    game     draw\n"),
    "simpleperf_report/csv": Sample(_REPORT_HEAD + "Overhead,Command,Symbol\n62.50%,game,main\n"
                                    "37.50%,game,draw\n", "Overhead"),
    "simpleperf_stat": Sample(
        "Performance counter statistics:\n\n# cpu  count  event_name  # count / runtime\n"
        "  0  1,234,567  cpu-cycles  # 0.1 GHz  (100%)\n"
        "  0  1500.250000(ms)  task-clock  # 0.75 cpus used  (100%)\n\n"
        "Total test time: 2.000500 seconds.\n"),
    "simpleperf_stat/csv": Sample(
        "Performance counter statistics,\n1234567,cpu-cycles,0.1,GHz,(100%),\n"
        "1500.250000(ms),task-clock,0.75,cpus used,(100%),\nTotal test time,2.000500,seconds,\n",
        "Performance"),
    "perf_stat": Sample(
        " Performance counter stats for './game':\n\n   1,500.25 msec task-clock # 0.7 CPUs\n"
        "   1,234,567  cycles\n\n   2.000500000 seconds time elapsed\n"),
    "perf_stat/csv": Sample(
        "# started on Mon Jan  1 00:00:00 2024\n\n" + "".join(
            f"{second}.000500000,1500.25,msec,task-clock,1500250000,100.00,1.5,CPUs utilized\n"
            f"{second}.000500000,1234567,,cycles,1500250000,100.00,,\n" for second in (1, 2)), "#"),
    "snapdragon_realtime": Sample(
        "Process,Category,Metric,Timestamp,TimestampRaw,Value\n" + "".join(
            f"game,GPU,FPS,{second * 10**6},{1700005000000000 + second * 10**6},{fps}\n"
            for second, fps in [(0, 60.5), (1, 30.25), (3, 45.5), (9, 10)]), "Process"),
    "snapdragon_info": Sample('{\n"boot_time": 1700000000000000,\n"start_time": 1700005000000000,\n'
                              '"end_time": 1700005004000000\n}\n', explains="snapdragon_realtime"),
    "snapdragon_trace": Sample(
        "Group,Process ID,Thread ID,Track,Block Name,TimestampStart,TimestampEnd,Value\n"
        "App,40,0x29,Render-41,frame,1000,5000,\nApp,40,,Queue - CounterValue:,,1000,,2.5\n"
        "Sched,,,Sched CPU 0,Render,1000,2000,\nApp,40,,Queue - CounterValue:,,4000,,6.5\n",
        "Group"),
    "snapdragon_sdpcli": Sample("GPU % Utilization,CPU 7 Core Load\n10.5,1\n20.5,2\n90.25,3\n",
                                "GPU"),
    "heap_dump": Sample(
        "Android Native Heap Dump v1.2\n\nTotal memory: 300\nAllocation records: 1\n\n"
        "z 0  sz 100  num 3  bt 1a40\nMAPS\n1000-2000 r-xp 00000000 fd:00 7  /libgame.so\nEND\n"),
    "xctrace_cpu_state": Sample(_export("cpu-state", _CORES)),
    "xctrace_thread_state": Sample(_export("thread-state",
                                           [xctrace.thread_row(*run) for run in _RUNS])),
    "xctrace_time_profile": Sample(_export("time-profile",
                                           [xctrace.sample_row(MS, _MAIN, ["draw", "main"])])),
    "xctrace_hitches": Sample(_export("hitches", _times((500, 50, xctrace.process(_MAIN), None)))),
    "xctrace_frame_rate": Sample(_export("core-animation-fps-estimate",
                                         _times((0, 1000, xctrace.cell("fps", 59.5), None)))),
    "xctrace": Sample(xctrace.export('<node><schema name="syscall"/></node>',
                                     xctrace.table("cpu-state", _CORES))),
    "chrome_json": Sample(json.dumps({"traceEvents": [
        {"ph": "X", "name": "Tick", "ts": 1.5, "dur": 16000.25, "pid": 1, "tid": 2},
        {"ph": "C", "name": "Draws", "ts": 2, "pid": 1, "args": {"value": 2.5}}]},
                                     indent=1) + "\n"),
    "own_metrics": Sample("metric,value,unit\nload,4.25,s\nscore,18250,points\n", "metric"),
    "unreal_timing_csv": Sample(
        'ThreadId,Name,Start,End,Duration,DepthMetadata\n2,"Tick",1.000000000,1.016000000,'
        '0.016000000,0,\n2,"Load",1.002000000,1.008000000,0.006000000,1,Size:2\n', "ThreadId"),
    "unreal_timing_csv/insights": Sample(
        "ThreadId,TimerId,StartTime,EndTime,Depth\n2,1,10.5,10.75,0\n2,2,10.55,10.6,1\n",
        "ThreadId"),
    "unreal_threads": Sample("Id,Name,Group\n3,RHI,Render\n2,GameThread,Game\n", "Id",
                             "unreal_timing_csv/insights"),
    "unreal_timers": Sample("Id,Type,Name\n1,CPU,Tick\n2,CPU,Step\n", "Id",
                            "unreal_timing_csv/insights"),
    "unreal_timing_json": Sample(_timing_tree(1, 1.5, _timing_tree(1.1, 1.2)) + "\n"
                                 + _timing_tree(2, 2.25) + "\n"),
    "unreal_timer_statistics": Sample("Name,Count,Incl,Excl\nTick,4,0.1,0.025\nDraw,2,3.5,2.25\n",
                                      "Name"),
    "unreal_csv_profiler": Sample(
        "EVENTS,Draws,FrameTime\n,100,10.5\nStart,200,20.25\n,400,20\nEVENTS,Draws,FrameTime\n"
        "[HasHeaderRowAtEnd],1,[platform],Android\n", "EVENTS"),
    "ark_log": Sample("[compiler] aot method [main@a.abc] log:\n"
                      "[compiler] ======== After lowering [main@a.abc] ========\n"
                      + _GATE.format(1, "") + _GATE.format(2, "1, 1")
                      + "[compiler] ======== End ========\n"),
}
