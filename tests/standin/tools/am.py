"""The activity manager's command. The files named are in frameworks/base."""
import os
import sys

from phone import APP, HOME, SETTINGS, options, write


def dumpheap(words):
    """ActivityManagerService.java, enforceDebuggable, asks nothing about the caller."""
    flags, (process, path) = options(words, "-n -g", "--user")
    assert flags["-n"] and process == APP
    if SETTINGS["app"] != "debuggable" and not SETTINGS["debug_build"]:
        sys.exit(f"java.lang.SecurityException: Process not debuggable: {APP}")
    write(path, "Android Native Heap Dump v1.2\n\nTotal memory: 192\nAllocation records: 1\n"
                "Backtrace size: 16\n\nz 1  sz       64  num    3  bt 7a10002000\nMAPS\nEND\n"
          if SETTINGS["malloc_debug"] else "Native heap dump not enabled.\n")


def start(words):
    """ActivityManagerShellCommand.java, runStartActivity. The file `launches` says whether a trace
    had begun by each."""
    flags, rest = options(words, "-W -S", "-a -c -n")
    assert not rest and flags["-n"] == f"{APP}/.Main"
    write(f"{HOME}/launches", f"{os.path.exists(f'{HOME}/has-traced')}\n", "a")
    print(f"Starting: Intent {{ cmp={flags['-n']} }}\nStatus: {SETTINGS.get('launch', 'ok')}")


def main(words):
    {"dumpheap": dumpheap, "start": start, "force-stop": len}[words[0]](words[1:])
