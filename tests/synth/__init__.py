"""Builds synthetic captures in the real formats, with the standard library alone.

    kernel = Kernel()
    kernel.switch(at(0), 0, Task("game", 100, 100))
    kernel.switch(at(2), 0, None)
    ftrace.write(kernel.events)
    perfetto.write(kernel.events, compact=True, extra=[perfetto.cpu_info([[300000, 900000]])])

kernel        kernel events, in no file format
ftrace        writes them as text, and reads simple text back
perfetto      writes them as a Perfetto trace, and builds every other packet
protobuf      the wire format, for packets that perfetto has no builder for
tracecat      procfs.data and sysfs.data
text_samples  a small sample of each text format
game          simulates a game on a phone
example_runs  writes runs/game
batch         puts many captures through one process
"""
