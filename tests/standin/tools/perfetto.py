"""Perfetto's command. The files named are Perfetto's own."""
import os
import re
import signal
import sys

from phone import API_LEVEL, HOME, ROOT, Stoppable, may_enable, options, read, write

# protos/perfetto/config, as of each Android release. FIELD@N came with API level N, and * repeats.
FIELDS = {
    "": "buffers* data_sources* duration_ms write_into_file file_write_period_ms flush_period_ms "
        "incremental_state_config max_file_size_bytes",
    "buffers": "size_kb fill_policy",
    "incremental_state_config": "clear_period_ms",
    "data_sources": "config",
    "config": "name target_buffer ftrace_config process_stats_config sys_stats_config "
              "android_power_config",
    "ftrace_config": "ftrace_events* atrace_categories* atrace_apps* buffer_size_kb "
                     "drain_period_ms symbolize_ksyms@31 throttle_rss_stat@33 instance_name@34",
    "process_stats_config": "scan_all_processes_on_start record_thread_names proc_stats_poll_ms",
    "sys_stats_config": "meminfo_period_ms cpufreq_period_ms@33 psi_period_ms@35",
    "android_power_config": "battery_poll_ms battery_counters* collect_power_rails",
}
STRING = r'"(?:[^"\\]|\\.)*"'
TRACING_ON = f"{ROOT}/sys/kernel/tracing/tracing_on"


def check_message(tokens, name=""):
    """Refuses unknown fields and values, and a second of a field that does not repeat:
    pbtxt_to_pb.cc."""
    entries = [(entry + "@0").split("@") for entry in FIELDS[name].split()]
    known, seen = [entry[0] for entry in entries if int(entry[1]) <= API_LEVEL], set()
    while (field := next(tokens, "}")) != "}":
        if field + "*" not in known and (field not in known or field in seen):
            sys.exit(f"perfetto: error in the config: unknown or repeated field {field}")
        seen.add(field)
        value = next(tokens)
        if value == "BATTERY_COUNTER_VOLTAGE" and API_LEVEL < 35:
            sys.exit(f"perfetto: error in the config: unexpected value {value}")
        if value == "{":
            check_message(tokens, field)


def recorded(config):
    """Each linux.ftrace source gets its own copy of the events: ftrace_controller.cc."""
    names = []
    for source in config.split("data_sources")[1:]:
        for event in re.findall(r'ftrace_events: "(.*?)"', source):
            if may_enable(event):
                names.append(event.replace("/", "-"))
    paths = [f"{HOME}/traces/{name}" for name in names]
    return [f"{HOME}/perfetto.trace", *filter(os.path.exists, paths)]


def main(words):
    flags, words = options(words, "--background -d" + " --txt" * (API_LEVEL >= 29),
                           "-c --config -o --out")
    assert flags["--txt"] and flags["-c"] == "-" and not words
    # perfetto.rc starts the service on this property, which is set by default from Android 11.
    if API_LEVEL < 30 and not os.path.exists(f"{HOME}/properties/persist.traced.enable"):
        sys.exit("perfetto: Could not connect to the traced socket /dev/socket/traced_consumer")
    if not flags["-o"].startswith(f"{ROOT}/data/misc/perfetto-traces/"):
        sys.exit("perfetto: Permission denied")
    config = re.sub(rf"({STRING})|#.*", r"\1", sys.stdin.read())
    check_message(iter(re.findall(STRING + r"|[{}]|\w+", config)))
    clock = Stoppable(signal.SIGINT, signal.SIGTERM)
    was_on = read(TRACING_ON)
    write(TRACING_ON, "1\n")
    write(f"{HOME}/has-traced", "")
    clock.reach(int(re.search(r"^duration_ms: (\d+)", config, re.M)[1]) / 1000)
    write(TRACING_ON, was_on)
    with open(flags["-o"], "wb") as trace:
        for path in recorded(config):
            with open(path, "rb") as part:
                trace.write(part.read())
