"""simpleperf stat and record. The files named are in system/extras/simpleperf."""
import signal
import sys

from phone import API_LEVEL, HOME, IS_ROOT, SETTINGS, Stoppable, now, options, write

COUNTERS = 6
WARNING = ("simpleperf W cmd_stat.cpp:980] It seems the number of hardware events are more than "
           "the number of\navailable CPU PMU hardware counters. That will trigger hardware counter"
           "\nmultiplexing.")


def check_rights(flags):
    """Events are checked as they are parsed, before ParseOptions of cmd_stat.cpp and
    cmd_record.cpp asks for root. Android 16 has IsKernelEventSupported(), which its users report
    to fail for the shell; the stand-in takes the worst case, that it fails inside apps too."""
    for event in flags["-e"].split(","):
        if API_LEVEL >= 36 and not IS_ROOT and not event.endswith(":u"):
            sys.exit(f"simpleperf E Can't record kernel samples. Please try -e {event}:u")
    if "-a" in flags and not IS_ROOT:
        sys.exit("simpleperf E System wide profiling needs root privilege.")
    # environment.cpp, RunInAppContext
    if not IS_ROOT and SETTINGS["app"] == "release":
        sys.exit(f"simpleperf E Package {flags['--app']} doesn't exist or isn't "
                 "debuggable/profileable.")


def stat(flags, clock):
    """cmd_stat.cpp, Run: the timer of --duration wins a tie, no block is printed at the end, and
    from Android 14 a warning after the counts takes the place of their percentages."""
    events, per_core = flags["-e"].split(","), "--per-core" in flags
    share = min(1, COUNTERS / len(events))
    percent = f"  ({share:.0%})" if API_LEVEL < 34 else ""
    step, count = float(flags["--interval"]) / 1000, 1
    while count * step < float(flags["--duration"]) - 1e-6 and clock.reach(count * step):
        print("Performance counter statistics:\n")
        if API_LEVEL >= 30:
            print(f"# {'cpu' * per_core}  count  event_name   # count / runtime")
        for event in events:
            for cpu in ["0", "1"] if per_core else [""]:
                print(f"  {cpu}  {count * 1000:,}  {event}   # 1.000 K/sec{percent}")
        print(f"\nTotal test time: {count * step:.6f} seconds.", flush=True)
        count += 1
    if share < 1 and API_LEVEL >= 34:
        print(WARNING, file=sys.stderr)


def main(words):
    write(f"{HOME}/execs", f"{now():.6f}\n", "a")
    own = {"stat": ("--csv" + " --per-core" * (API_LEVEL >= 30), "--interval"),
           "record": ("-g", "-f --clockid")}[words[0]]
    flags, rest = options(words[1:], "-a " + own[0], "-e --app --duration -o " + own[1])
    assert not rest and ("-a" in flags) != ("--app" in flags)
    check_rights(flags)
    clock = Stoppable(signal.SIGINT, signal.SIGTERM)
    if words[0] == "stat":
        stat(flags, clock)
    else:
        clock.reach(float(flags["--duration"]))
        write(flags["-o"], "PERFILE2")
