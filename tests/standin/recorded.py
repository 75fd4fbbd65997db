"""Reads a run's folder as `sppipe trace` leaves it."""
import json

PERFETTO = {"perfetto/perfetto.trace", "perfetto/perfetto.config"}
PROCFS, SYSFS = {"procfs/procfs.data"}, {"sysfs/sysfs.data"}
SIMPLEPERF = {"simpleperf/simpleperf.data", "ftrace/ftrace.data"}
INSTRUMENTS = {"instruments/cpu_state.xml",
               "instruments/instruments.trace/corespace/run1/form.template"}


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()} - {
        "run.yaml", "log.txt"}


def sample_lines(folder):
    return [json.loads(line) for path in folder.glob("*fs/*.data")
            for line in path.read_text().splitlines() if line.startswith("{")]


def samples(folder, metric):
    return [line["data"] for line in sample_lines(folder) if line.get("metrics") == metric]


def periods(folder):
    return {name: facts["period"] for line in sample_lines(folder) if "metrics" not in line
            for name, facts in line.items() if facts["period"]}
