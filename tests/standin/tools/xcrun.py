"""xcrun xctrace, on a Mac with an iPhone."""
import os
import signal

from phone import HOME, Stoppable, options, read, write


def main(words):
    assert words[0] == "xctrace"
    if words[1:] == ["list", "devices"]:
        print("== Devices ==\nLab Mac (0A1B2C3D-0000-1111-2222-333344445555)\n"
              "Lab iPhone (17.4) (00008101-000A1B2C3D4E5F60)\n\n== Simulators ==\n"
              "iPhone 15 Simulator (17.2) (6F5E4D3C-0000-1111-2222-333344445555)")
    elif words[1] == "record":
        flags, _ = options(words[2:], "--all-processes --append-run",
                           "--device --template --time-limit --window --output")
        Stoppable(signal.SIGINT).reach(int(flags["--time-limit"].removesuffix("ms")) / 1000)
        write(flags["--output"] + "/corespace/run1/form.template", "synthetic")
    else:
        flags, _ = options(words[2:], "--toc", "--input --output --xpath")
        assert words[1] == "export" and os.path.isdir(flags["--input"])
        assert flags["--xpath"].endswith('table[@schema="cpu-state"]')
        print(read(f"{HOME}/cpu_state.xml"))
