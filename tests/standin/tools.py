"""Stand-ins for adb, xcrun and Android's own programs: tools.py NAME ARGUMENT...

Each takes only flags that the real program's help has, and logs its call. $STANDIN is the folder
that device.py makes. The device's shell is mksh and toybox, with /sys and /data below root/.
"""
import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time

HOME = os.environ["STANDIN"]
ROOT = f"{HOME}/root"
APP = "com.example.game"
LAYER = f"SurfaceView[{APP}/{APP}.Main](BLAST)#214"


def read(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def write(path, text, mode="w"):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, mode, encoding="utf-8") as file:
        file.write(text)


SETTINGS = json.loads(read(f"{HOME}/settings.json"))
IS_ROOT = SETTINGS["shell_is_root"] or "STANDIN_SU" in os.environ


def now():
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def options(words, switches="", valued=""):
    """The leading flags as a dict, and the words after them."""
    found, words = {}, list(words)
    while words and words[0].startswith("-"):
        flag = words.pop(0)
        if flag not in (switches + " " + valued).split():
            sys.exit(f"unknown option {flag}")
        found[flag] = words.pop(0) if flag in valued.split() else True
    return found, words


class Stoppable:
    """Lets time pass, until one of the signals."""

    def __init__(self, *signals):
        self.start, self.stopped = now(), False
        for number in signals:
            signal.signal(number, lambda *_: setattr(self, "stopped", True))
        write(f"{HOME}/recording-{sys.argv[1]}", "")

    def reach(self, seconds):
        while not self.stopped and now() < self.start + seconds:
            time.sleep(0.02)
        return not self.stopped


def adb_shell(words):
    """As adbd does: the words are joined, and a lost host means SIGHUP and closed pipes."""
    _, words = options(words, "-n -T -t -x", "-e")
    script = re.sub(r"(?<![\w.}-])/(sys|data|proc/clk)/", rf"{ROOT}/\1/", " ".join(words))
    shell = subprocess.Popen([f"{HOME}/device-bin/sh", "-c", script], start_new_session=True,
                             env={"PATH": f"{HOME}/device-bin", "STANDIN": HOME}, bufsize=0,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    pipes = {shell.stdout: sys.stdout.buffer, shell.stderr: sys.stderr.buffer, sys.stdin: None}
    while shell.stdout in pipes or shell.stderr in pipes:
        if os.path.exists(f"{HOME}/unplugged"):
            shell.send_signal(signal.SIGHUP)
            sys.exit(255)
        for pipe in select.select(list(pipes), [], [], 0.1)[0]:
            data = os.read(pipe.fileno(), 1 << 16)
            if not data and not pipes.pop(pipe):
                shell.stdin.close()
            elif data:
                pipes[pipe].write(data.replace(ROOT.encode(), b""))
                pipes[pipe].flush()
    sys.exit(shell.wait())


def adb(words):
    flags, (command, *words) = options(words, "-a -d -e", "-s -t -H -P -L")
    if command == "devices":
        print("List of devices attached", *map("\t".join, SETTINGS["devices"].items()), sep="\n")
    elif SETTINGS["devices"].get(flags.get("-s")) != "device":
        sys.exit("adb: device not found")
    elif command == "shell":
        adb_shell(words)
    elif command == "push":
        _, (local, remote) = options(words, "--sync -n -Z", "-z")
        program = f"{HOME}/pushed-{os.getpid()}"
        shutil.copy(local, program)
        os.chmod(program, 0o755)
        write(ROOT + remote, f'#!/bin/sh\nexec {shutil.which("qemu-aarch64")} {program} "$@"\n')
    else:
        sys.exit(f"adb: unknown command {command}")


def su(words):
    *form, script = words
    if form != SETTINGS["su"]:
        sys.exit("su: invalid arguments")
    os.execvpe("sh", ["sh", "-c", script], {**os.environ, "STANDIN_SU": "1"})


PERFETTO_FIELDS = {
    "": "buffers* data_sources* duration_ms write_into_file file_write_period_ms flush_period_ms "
        "incremental_state_config max_file_size_bytes",
    "buffers": "size_kb fill_policy",
    "incremental_state_config": "clear_period_ms",
    "data_sources": "config",
    "config": "name target_buffer ftrace_config process_stats_config sys_stats_config",
    "ftrace_config": "ftrace_events* atrace_categories* atrace_apps* buffer_size_kb "
                     "drain_period_ms",
    "process_stats_config": "scan_all_processes_on_start",
    "sys_stats_config": "cpufreq_period_ms",
}


def check_message(tokens, name=""):
    """Refuses unknown fields, and a second of one that does not repeat (*)."""
    known, seen = PERFETTO_FIELDS[name].split(), set()
    while (field := next(tokens, "}")) != "}":
        if field + "*" not in known and (field not in known or field in seen):
            sys.exit(f"perfetto: error in the config: unknown or repeated field {field}")
        seen.add(field)
        if next(tokens) == "{":
            check_message(tokens, field)


def perfetto(words):
    flags, words = options(words, "--txt --background -d", "-c --config -o --out")
    assert flags["--txt"] and flags["-c"] == "-" and not words
    if not flags["-o"].startswith(f"{ROOT}/data/misc/perfetto-traces/"):
        sys.exit("perfetto: Permission denied")
    config = re.sub(r"#.*", "", sys.stdin.read())
    check_message(iter(re.findall(r'"(?:[^"\\]|\\.)*"|[{}]|\w+', config)))
    clock = Stoppable(signal.SIGINT, signal.SIGTERM)
    clock.reach(int(re.search(r"^duration_ms: (\d+)", config, re.M)[1]) / 1000)
    shutil.copy(f"{HOME}/perfetto.trace", flags["-o"])


def simpleperf(words):
    write(f"{HOME}/execs", f"{now():.6f}\n", "a")
    own = {"stat": ("--per-core --csv", "--interval"), "record": ("-g", "-f --clockid")}[words[0]]
    flags, rest = options(words[1:], "-a " + own[0], "-e --app --duration -o " + own[1])
    assert not rest and ("-a" in flags) != ("--app" in flags)
    if "-a" in flags and not IS_ROOT:
        sys.exit("simpleperf E System wide profiling needs root privilege.")
    clock = Stoppable(signal.SIGINT, signal.SIGTERM)
    if words[0] == "record":
        clock.reach(float(flags["--duration"]))
        return write(flags["-o"], "PERFILE2")
    step, count = int(flags["--interval"]) / 1000, 1
    while count * step <= float(flags["--duration"]) and clock.reach(count * step):
        per_core = "--per-core" in flags
        print(f"Performance counter statistics:\n\n# {'cpu' * per_core}  count  event_name   "
              "# count / runtime")
        for event in flags["-e"].split(","):
            for cpu in ["0", "1"] if per_core else [""]:
                print(f"  {cpu}  {count * 1000:,}  {event}   # 1.000 K/sec")
        print(f"\nTotal test time: {count * step:.6f} seconds.", flush=True)
        count += 1


def app_has_died():
    """With the setting `answers`, the app dies after that many dumps."""
    if "answers" not in SETTINGS:
        return False
    with open(f"{HOME}/dumps", "ab") as dumps:
        dumps.write(b".")
        return dumps.tell() > SETTINGS["answers"]


def dumpsys(words):
    milliseconds = int(now() * 1000)
    heading = f"Uptime: {milliseconds} Realtime: {milliseconds}\n"
    if words == ["SurfaceFlinger", "--list"]:
        names = [f"Background for SurfaceView[{APP}/{APP}.Main]#215", LAYER,
                 f"SurfaceView[{APP}/{APP}.Main]#213", f"SurfaceView[{APP}2/Main](BLAST)#9"]
        wrap = SETTINGS["api_level"] >= 35
        print(*(f"RequestedLayerState{{{name} parentId=7}}" if wrap else name for name in names),
              sep="\n")
    elif words == ["SurfaceFlinger", "--latency-clear"]:
        write(f"{HOME}/first-frame", str(milliseconds // 20 + 1))
    elif words[:2] == ["SurfaceFlinger", "--latency"]:
        print(20_000_000)
        first, last = int(read(f"{HOME}/first-frame")), milliseconds // 20
        for frame in range(last - 126, last + 1) if words[2:] == [LAYER] else []:
            print(*[frame * 20_000_000 if frame >= first else 0] * 3, sep="\t")
    elif words[0] not in ("gfxinfo", "meminfo") or words[2:] not in ([], ["framestats"], ["reset"]):
        sys.exit("Unknown argument")
    elif words[1] != APP or app_has_died():
        print(f"No process found for: {words[1]}")
    elif words[0] == "gfxinfo":
        print(f"Applications Graphics Acceleration Info:\n{heading}\n"
              f"** Graphics info for pid 4242 [{APP}] **\n\n"
              f"Total frames rendered: {SETTINGS['window_frames']}")
    else:
        print(f"Applications Memory Usage (in Kilobytes):\n{heading}\n"
              f"** MEMINFO in pid 4242 [{APP}] **\n\n App Summary\n"
              "           TOTAL PSS:   204800            TOTAL RSS:   307200")


def am(words):
    flags, (process, path) = options(words[1:], "-n -g", "--user")
    assert words[0] == "dumpheap" and flags["-n"] and process == APP
    write(path, "Android Native Heap Dump v1.2\n\nTotal memory: 192\nAllocation records: 1\n"
                "Backtrace size: 16\n\nz 1  sz       64  num    3  bt 7a10002000\nMAPS\nEND\n"
          if SETTINGS["malloc_debug"] else "Native heap dump not enabled.\n")


def mkdir(words):
    """Plays the kernel: a folder below instances/ is a trace buffer."""
    (folder,) = words
    if not IS_ROOT:
        sys.exit("mkdir: Permission denied")
    shutil.copytree(f"{HOME}/buffer", folder)
    os.mkfifo(f"{folder}/trace_pipe")
    if os.fork():
        return
    os.closerange(0, 3)
    with open(f"{folder}/trace_pipe", "w", encoding="utf-8", buffering=1) as pipe:
        assert read(f"{folder}/trace_clock") == "boot\n"
        if read(f"{folder}/events/sched/sched_switch/enable") == "1\n":
            pipe.write(read(f"{HOME}/ftrace.txt"))
        sent = 0
        while read(f"{folder}/tracing_on") == "1\n":
            if read(f"{folder}/events/sched/sched_process_exec/enable") == "1\n":
                for seconds in read(f"{HOME}/execs").split()[sent:]:
                    sent += 1
                    pipe.write(f" simpleperf-900 [001] .... {seconds}: sched_process_exec: "
                               "filename=/system/bin/simpleperf pid=900 old_pid=900\n")
            time.sleep(0.05)


def xcrun(words):
    assert words[0] == "xctrace"
    if words[1:] == ["list", "devices"]:
        print("== Devices ==\nLab Mac (0A1B2C3D-0000-1111-2222-333344445555)\n"
              "Lab iPhone (17.4) (00008101-000A1B2C3D4E5F60)\n\n== Simulators ==\n"
              "iPhone 15 Simulator (17.2) (6F5E4D3C-0000-1111-2222-333344445555)")
    elif words[1] == "record":
        flags, _ = options(words[2:], "--all-processes --append-run",
                           "--device --template --time-limit --window --output")
        Stoppable(signal.SIGINT).reach(int(flags["--time-limit"].removesuffix("ms")) / 1000)
        write(flags["--output"] + "/corespace/run1/form.template", "synthetic")
    else:
        flags, _ = options(words[2:], "--toc", "--input --output --xpath")
        assert words[1] == "export" and os.path.isdir(flags["--input"])
        assert flags["--xpath"].endswith('table[@schema="cpu-state"]')
        print(read(f"{HOME}/cpu_state.xml"))


TOOLS = {
    **{tool.__name__: tool for tool in (adb, xcrun, su, perfetto, simpleperf, dumpsys, am, mkdir)},
    "rmdir": lambda words: shutil.rmtree(*words),
}

if __name__ == "__main__":
    write(f"{HOME}/calls", json.dumps(sys.argv[1:]) + "\n", "a")
    TOOLS[sys.argv[1]](sys.argv[2:])
