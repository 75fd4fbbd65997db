"""simpleperf stat and record."""
import signal
import sys

from phone import HOME, IS_ROOT, Stoppable, now, options, write


def main(words):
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
