"""mkdir, which makes trace buffers."""
import os
import shutil
import sys
import time

from phone import HOME, IS_ROOT, read


def main(words):
    """Plays the kernel: a folder below instances/ is a trace buffer."""
    (folder,) = words
    if not IS_ROOT:
        sys.exit("mkdir: Permission denied")
    shutil.copytree(f"{HOME}/buffer", folder)
    os.mkfifo(f"{folder}/trace_pipe")
    if os.fork():
        return
    os.closerange(0, 3)
    with open(f"{folder}/trace_pipe", "w", encoding="utf-8", buffering=1) as pipe:
        assert read(f"{folder}/trace_clock") == "boot\n"
        if read(f"{folder}/events/sched/sched_switch/enable") == "1\n":
            pipe.write(read(f"{HOME}/ftrace.txt"))
        sent = 0
        while read(f"{folder}/tracing_on") == "1\n":
            if read(f"{folder}/events/sched/sched_process_exec/enable") == "1\n":
                for seconds in read(f"{HOME}/execs").split()[sent:]:
                    sent += 1
                    pipe.write(f" simpleperf-900 [001] .... {seconds}: sched_process_exec: "
                               "filename=/system/bin/simpleperf pid=900 old_pid=900\n")
            time.sleep(0.05)
