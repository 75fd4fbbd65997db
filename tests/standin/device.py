"""Lays out the synthetic phone that tools/ plays."""
import json
import os
import shutil
import sys
import time
from pathlib import Path

from standin import policy
from synth import ftrace, perfetto
from synth.kernel import SECOND, Kernel, Task

TOYBOX = "cat chmod date grep printf rm sleep".split()
HOST_TOOLS = "adb xcrun".split()
DEVICE_TOOLS = "su perfetto simpleperf dumpsys am atrace cmd mkdir rmdir".split()
API_LEVELS = {9: 28, 10: 29, 11: 30, 12: 31, 13: 33, 14: 34, 15: 35, 16: 36}
APP = "com.example.game"
CPU = "sys/devices/system/cpu"
ZONE = "sys/class/thermal/thermal_zone"
NODES = {
    **{f"{CPU}/cpu{n}/cpufreq/scaling_cur_freq": f"{1000000 + n}\n" for n in (0, 1, 10)},
    **{f"{CPU}/cpu{n}/cpufreq/scaling_available_frequencies": "300000 1000000 \n" for n in (0, 1)},
    **{f"{ZONE}{n}/temp": f"{40000 + 1000 * n}\n" for n in range(4)},
    **{f"{ZONE}{n}/type": f"{name}\n" for n, name in enumerate(["cpu", "gpu", "skin", "modem"])},
    "sys/kernel/gpu/gpu_clock": "305\n",
    "sys/kernel/gpu/gpu_freq_table": "587 441 305\n",
    "sys/class/devfreq/ddrfreq/cur_freq": "1866000000\n",
    "sys/class/devfreq/ddrfreq/available_frequencies": "933000000 1866000000\n",
    "sys/class/devfreq/18590000.qcom,devfreq-l3:qcom,cpu0-cpu-l3-lat/cur_freq": "614400000",
    "sys/class/devfreq/18590000.qcom,devfreq-l3:qcom,cpu4-cpu-l3-lat/cur_freq": "1344000000",
}
TRACE_BUFFER = {
    "tracing_on": "0\n", "buffer_size_kb": "7 (expanded: 1408)\n",
    "trace_clock": "local [global] boot\n", "options/record-tgid": "0\n",
    **{f"events/{event}/enable": "0\n" for event in
       ("sched/sched_switch", "sched/sched_process_exec", "power/cpu_frequency", "power/cpu_idle")},
}
CPU_STATE = """<?xml version="1.0"?>
<trace-query-result><node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'><schema name="cpu-state">
""" + "".join(f"<col><mnemonic>{name}</mnemonic></col>" for name in
              "start cpu state duration process thread priority".split()) + """</schema>
<row><start-time id="1">0</start-time><core id="2">0</core><core-state id="3">Running</core-state>
<duration id="4">1000000000</duration><process id="5" fmt="Game (7)"><pid id="6" fmt="7">7</pid>
</process><thread id="7" fmt="Main 0x10 (Game, pid: 7)"><tid id="8" fmt="0x10">16</tid>
<process ref="5"/></thread><sched-priority id="9">31</sched-priority></row>
</node></trace-query-result>"""


def put(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def kernel_events():
    """Two seconds from now, of which CPU 0 is busy for a quarter."""
    start_ns = int(time.clock_gettime(time.CLOCK_BOOTTIME)) * SECOND
    kernel = Kernel()
    kernel.frequency(start_ns, 0, 1000000)
    kernel.run(start_ns, start_ns + SECOND // 4, 0, Task("game", 4242, 4242))
    kernel.run(start_ns + SECOND * 7 // 4, start_ns + 2 * SECOND, 0, Task("game", 4242, 4242))
    return kernel.events


def driver_traces(start_ns):
    """What Perfetto adds for each of these events, if it is on."""
    gpu, thermal = Kernel(), Kernel()
    for ts_ns in (start_ns, start_ns + SECOND):
        gpu.log(ts_ns, 1, "gpu_frequency", gpu_id=0, state=587000)
        thermal.log(ts_ns, 1, "thermal_temperature", id=7, temp=51000, temp_prev=50000,
                    thermal_zone="BIG")
    return {"power-gpu_frequency": perfetto.trace(perfetto.bundles(gpu.events)),
            "thermal-thermal_temperature": perfetto.trace(perfetto.bundles(thermal.events))}


class Device:
    """A user build of that version of Android. With `root`, its shell is root's.

    The setting `app` is debuggable, profileable or release, and `debug_build` makes it userdebug.
    """

    def __init__(self, home, android=14, root=True):
        self.home, self.root = home, home / "root"
        self.env = {"PATH": f"{home}/host-bin:{os.environ['PATH']}", "STANDIN": str(home),
                    "ANDROID_SERIAL": ""}
        self.settings = {"devices": {"SYNTH01": "device"}, "shell_is_root": root, "su": ["-c"],
                         "malloc_debug": True, "abi": "arm64-v8a", "api_level": API_LEVELS[android],
                         "window_frames": 0, "app": "debuggable", "debug_build": False,
                         "denied_nodes": policy.DENIED_NODES, "power_rails": True}
        events = kernel_events()
        put(home, {"perfetto.trace": perfetto.write(events), "ftrace.txt": ftrace.write(events),
                   "cpu_state.xml": CPU_STATE, "execs": "", "calls": ""})
        put(home / "buffer", TRACE_BUFFER)
        put(self.root, NODES)
        put(home / "traces", driver_traces(events[0].ts_ns))
        put(self.root / "sys/kernel/tracing", TRACE_BUFFER)
        for folder in ("data/local/tmp", "data/misc/perfetto-traces"):
            (self.root / folder).mkdir(parents=True)
        tools = f"exec {sys.executable} -I -S {Path(__file__).with_name('tools')}"
        for folder, names in (("host-bin", HOST_TOOLS), ("device-bin", DEVICE_TOOLS)):
            for name in names:
                self.program(f"{folder}/{name}", f'{tools} {name} "$@"')
        (home / "device-bin/sh").symlink_to(shutil.which("mksh"))
        for name in TOYBOX:
            (home / "device-bin" / name).symlink_to(shutil.which("toybox"))
        self.set()

    def program(self, name, body):
        put(self.home, {name: f"#!/bin/sh\n{body}\n"})
        (self.home / name).chmod(0o755)

    def set(self, **settings):
        self.settings.update(settings)
        put(self.home, {"settings.json": json.dumps(self.settings)})
        release = max(version for version, level in API_LEVELS.items()
                      if level <= self.settings["api_level"])
        answers = {"ro.product.model": "Synthetic Phone", "ro.build.version.release": release,
                   "ro.build.id": "SYN1", "ro.product.cpu.abi": self.settings["abi"],
                   "ro.build.version.sdk": self.settings["api_level"],
                   "ro.debuggable": int(self.settings["debug_build"])}
        cases = " ".join(f"{key}) echo {value};;" for key, value in answers.items())
        (self.home / "properties").mkdir(exist_ok=True)
        self.program("device-bin/getprop",
                     f'case $1 in {cases} *) cat "$STANDIN/properties/$1" 2>&- || echo;; esac')
        self.program("device-bin/setprop", 'echo "$2" >"$STANDIN/properties/$1"')
        self.program("device-bin/id", "echo 0" if self.settings["shell_is_root"]
                     else '[ -n "$STANDIN_SU" ] && echo 0 || echo 2000')
        self.program("device-bin/service", "echo '0\tactivity: []'" + self.settings["power_rails"]
                     * "; echo '1\tandroid.hardware.power.stats.IPowerStats/default: []'")
        self.apply_policy()

    def apply_policy(self):
        """The main trace buffer has only the files that the shell may use. atrace.rc opens the
        file `trace` to it, but not `trace_pipe`."""
        tracing, debug = self.root / "sys/kernel/tracing", self.settings["debug_build"]
        for event, since in policy.EVENTS.items():
            put(tracing, {f"events/{event}/enable": "0\n"})
            if since > self.settings["api_level"] and not debug:
                (tracing / "events" / event / "enable").unlink()
        (tracing / "trace_pipe").unlink(missing_ok=True)
        if debug:
            shutil.copy(self.home / "ftrace.txt", tracing / "trace_pipe")

    def make_unreadable(self, node):
        """Tests may run as root, whom no mode stops; nobody can read a folder."""
        (self.root / node).unlink()
        (self.root / node).mkdir()

    def calls(self, tool):
        lines = map(json.loads, (self.home / "calls").read_text().splitlines())
        return [words for name, *words in lines if name == tool]

    def leftover_files(self):
        return [path for path in (self.root / "data").rglob("*") if path.is_file()] + list(
            self.root.glob("sys/kernel/tracing/instances/*"))

    def processes(self):
        """The command lines of what runs on the device."""
        mark, found = f"PATH={self.home}/device-bin".encode(), []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if mark in (process / "environ").read_bytes().split(b"\0"):
                    found.append((process / "cmdline").read_bytes()[:80])
            except OSError:
                continue
        return found
