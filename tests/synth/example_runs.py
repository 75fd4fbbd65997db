"""Writes runs/game: PYTHONPATH=tests python3 -m synth.example_runs"""
from functools import partial
from pathlib import Path
from zlib import compress

from synth import perfetto
from synth.game import SCENARIOS, Session

FOLDER = Path(__file__).resolve().parents[2] / "runs" / "game"
BUILDS = [f"b{number}" for number in range(101, 113)]
REGRESSED = ("battle/b109", "battle/b110")
WAITING = ("lobby/b106", "lobby/b107")
SECONDS = 14


def night(scenario, build):
    """The files of one run, by their path in its folder."""
    draw_cost = 1.35 if f"{scenario}/{build}" in REGRESSED else 1
    session = Session(scenario, build, SECONDS, draw_cost,
                      awaits_assets=f"{scenario}/{build}" in WAITING)
    packets = session.packets()
    # The recorder compresses a batch of packets at a time.
    batches = [perfetto.compressed(packets[first:first + 24], compress=partial(compress, level=9))
               for first in range(0, len(packets), 24)]
    return {"perfetto/perfetto.trace": perfetto.trace(batches),
            "sysfs/sysfs.data": session.sysfs(),
            "run.yaml": b"device: synthetic-phone\nos: Android 14\n"}


def main():
    for scenario in SCENARIOS:
        for build in BUILDS:
            for name, content in night(scenario, build).items():
                path = FOLDER / scenario / build / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    print(f"Wrote {len(SCENARIOS) * len(BUILDS)} runs to {FOLDER}")


if __name__ == "__main__":
    main()
