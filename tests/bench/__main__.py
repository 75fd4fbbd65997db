"""Finds the benchmarks, runs the chosen ones and prints one table."""
import argparse
import importlib
import os
import sys
from pathlib import Path

from bench.measuring import Bench, BenchError

HEADINGS = ("benchmark", "wall s", "peak MiB", "x gzip -1", "peer s", "peer MiB", "target",
            "measured", "")
TEXT_COLUMNS = (0, 6, 8)


def find_benchmarks():
    return {path.stem.removeprefix("bench_"): importlib.import_module(f"bench.{path.stem}")
            for path in sorted(Path(__file__).parent.glob("bench_*.py"))}


def table_lines(row, judged):
    """A line for each of the row's targets; the first also has the row's figures."""
    usage = row.usage
    figures = [row.name, f"{usage.wall_s:.2f}", f"{usage.peak_mib:.0f}",
               f"{usage.wall_s / row.gzip_s:.2f}" if row.gzip_s else "-",
               f"{row.peer.wall_s:.2f}" if row.peer else "-",
               f"{row.peer.peak_mib:.0f}" if row.peer else "-"]
    for target in row.targets:
        verdict = ("met" if target.met else "MISSED") if judged else ""
        yield [*figures, target.text, f"{target.value:.2f}", verdict]
        figures = [""] * len(figures)
    if not row.targets:
        yield [*figures, "", "", ""]


def print_table(lines):
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("  ".join(cell.ljust(width) if column in TEXT_COLUMNS else cell.rjust(width)
                        for column, (cell, width) in enumerate(zip(line, widths))).rstrip())


def main():
    benchmarks = find_benchmarks()
    parser = argparse.ArgumentParser(
        prog="bench", formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Measures sppipe, beside trace_processor when TRACE_PROCESSOR names it.",
        epilog="benchmarks:\n" + "\n".join(f"  {name:12}{module.__doc__.splitlines()[0]}"
                                           for name, module in benchmarks.items()))
    parser.add_argument("program", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--quick", action="store_true",
                        help="only see that they work: small inputs, one timing, no verdicts")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.names if name not in benchmarks]:
        parser.error(f"no benchmark is named {unknown[0]}; there are {', '.join(benchmarks)}")

    bench = Bench(options.program.resolve(), options.quick)
    lines = [HEADINGS]
    try:
        for name in options.names or benchmarks:
            print(f"Measuring {name}", file=sys.stderr)
            for row in benchmarks[name].measure(bench):
                lines += table_lines(row, judged=not options.quick)
    except BenchError as error:
        sys.exit(f"bench: {error}")
    finally:
        print_table(lines)
    method = "One timing of small inputs" if options.quick else "Medians of three"
    print(f"\n{method}, on {len(os.sched_getaffinity(0))} cores.", *bench.notes, sep="\n")


main()
