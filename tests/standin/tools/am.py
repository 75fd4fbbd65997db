"""The activity manager's command."""

from phone import APP, SETTINGS, options, write


def main(words):
    flags, (process, path) = options(words[1:], "-n -g", "--user")
    assert words[0] == "dumpheap" and flags["-n"] and process == APP
    write(path, "Android Native Heap Dump v1.2\n\nTotal memory: 192\nAllocation records: 1\n"
                "Backtrace size: 16\n\nz 1  sz       64  num    3  bt 7a10002000\nMAPS\nEND\n"
          if SETTINGS["malloc_debug"] else "Native heap dump not enabled.\n")
