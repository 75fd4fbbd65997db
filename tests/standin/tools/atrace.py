"""atrace: frameworks/native, cmds/atrace/atrace.cpp."""
import sys

from phone import HOME, ROOT, options, read, write

CATEGORIES = "gfx view am wm dalvik sched freq idle".split()


def main(words):
    flags, categories = options(words, "--async_start --async_stop", "-a -b -o")
    for name in categories:
        if name not in CATEGORIES:
            sys.exit(f'error enabling tracing category "{name}"')
    starts = "--async_start" in flags
    write(f"{ROOT}/sys/kernel/tracing/tracing_on", "1\n" if starts else "0\n")
    print("capturing trace..." if starts else " done\n", end="")
    if starts:
        write(f"{HOME}/has-traced", "")
    else:
        write(flags["-o"], "TRACE:\n" + read(f"{HOME}/ftrace.txt"))
