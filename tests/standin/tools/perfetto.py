"""Perfetto's command."""
import re
import shutil
import signal
import sys

from phone import HOME, ROOT, Stoppable, options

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


def main(words):
    flags, words = options(words, "--txt --background -d", "-c --config -o --out")
    assert flags["--txt"] and flags["-c"] == "-" and not words
    if not flags["-o"].startswith(f"{ROOT}/data/misc/perfetto-traces/"):
        sys.exit("perfetto: Permission denied")
    config = re.sub(r"#.*", "", sys.stdin.read())
    check_message(iter(re.findall(r'"(?:[^"\\]|\\.)*"|[{}]|\w+', config)))
    clock = Stoppable(signal.SIGINT, signal.SIGTERM)
    clock.reach(int(re.search(r"^duration_ms: (\d+)", config, re.M)[1]) / 1000)
    shutil.copy(f"{HOME}/perfetto.trace", flags["-o"])
