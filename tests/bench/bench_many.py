"""500 small synthetic runs on two jobs: CPU time, the cores, memory, and doing them again."""
import os

from bench.measuring import Row, at_least, at_most, remove
from synth import perfetto
from synth.game import Session

JOBS = 2
# What the first release took for 500 on the machine of docs/performance.md. On another, set
# SPPIPE_RELEASE to a build of it, and that is measured.
RELEASE_CPU_S = 140


def small_runs(bench, count):
    def make(folder):
        for number in range(count):
            session = Session("battle", number, seconds=2)
            for name, content in (("perfetto/perfetto.trace", perfetto.trace(session.packets())),
                                  ("sysfs/sysfs.data", session.sysfs())):
                path = folder / f"run{number:03}" / name
                path.parent.mkdir(parents=True)
                path.write_bytes(content)

    return bench.cached(f"runs-{count}", make)


def release_cpu_s(bench, count, arguments):
    release = os.environ.get("SPPIPE_RELEASE")
    if release:
        return bench.time(release, "run", *arguments, "--out", bench.out,
                          prepare=lambda: remove(bench.out)).cpu_s
    bench.note(f"The release's CPU time is taken as {RELEASE_CPU_S} s for 500 small runs. "
               "Set SPPIPE_RELEASE to a build of it to measure that here.")
    return RELEASE_CPU_S * count / 500


def measure(bench):
    few_count, count = bench.scaled(50), bench.scaled(500)
    few = bench.run(small_runs(bench, few_count), "--jobs", JOBS)
    arguments = (small_runs(bench, count), "--jobs", JOBS)
    baseline_s = release_cpu_s(bench, count, arguments)
    usage = bench.run(*arguments)
    yield Row(f"{count} small runs", usage,
              [at_most(0.333, f"x the release's {baseline_s:.0f} s of CPU",
                       usage.cpu_s / baseline_s),
               at_least(85, f"% of {JOBS} cores", 100 * usage.cpu_s / usage.wall_s / JOBS),
               at_most(1.5, f"x the memory of {few_count}", usage.peak_mib / few.peak_mib)])
    again = bench.run(*arguments, fresh=False)
    yield Row(f"{count} runs, unchanged", again, [at_most(2, "s", again.wall_s)])
