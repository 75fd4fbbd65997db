"""Stores a sample of each database, when its format gets a new version:
PYTHONPATH=tests python3 -m synth.stored_databases"""
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from harness import CASES, ROOT, Sppipe
from synth.nights import NOISE, Nights

FOLDER = ROOT / "tests" / "stored"
CAPTURES = ["tracecat_run/procfs/procfs.data", "tracecat_run/sysfs/sysfs.data", "suspend.txt",
            "own_metrics.csv", "native_heap_dump.txt", "unreal_minimal_exporter.csv",
            "surfaceflinger_overlapping_polls.txt"]


def make_capture(sppipe):
    for name in CAPTURES:
        sppipe.write(f"night/{Path(name).name}", (CASES / name).read_bytes())
    return sppipe.out / sppipe.run("night")["database"]


def make_history(sppipe):
    """Six builds around 100, a forgotten one at 500, and an accepted step to 120 in b8."""
    nights = Nights(sppipe)
    nights.add_many([*NOISE, 500, 120], labels={"os": "14"})
    nights.judge(code=1)
    sppipe("forget", "job.yaml", "--build", "b7")
    sppipe("accept", "job.yaml", "--reason", "new shadows")
    return nights.history


def main():
    for make in (make_capture, make_history):
        with tempfile.TemporaryDirectory() as folder:
            path = make(Sppipe(Path(folder)))
            with closing(sqlite3.connect(path)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
            stored = FOLDER / f"{path.stem}-v{version}.db"
            if not stored.exists():
                shutil.copyfile(path, stored)
                print(f"Wrote {stored}")


if __name__ == "__main__":
    main()
