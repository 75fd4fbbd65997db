"""A run's results are the same with any number of threads, and however its file is cut up."""
import pytest

from harness import SHARED, Sppipe
from synth import ftrace, perfetto
from synth.game import Session
from synth.kernel import SECOND

SESSION = Session("battle", "threads", 12)
BATCH_BYTES = 96 << 10


def packets(compact, period_ns):
    return perfetto.kernel_packets(SESSION.events, compact, period_ns)


def damaged(content):
    middle = len(content) // 2
    return content[:middle] + bytes(300) + content[middle + 300:]


def compressed():
    whole = packets(False, SECOND // 4)
    return perfetto.trace(perfetto.compressed(whole[at:at + 9]) for at in range(0, len(whole), 9))


def with_long_line(text):
    middle = text.index(b"\n", len(text) // 2) + 1
    return text[:middle] + b"# " + b"x" * 50_000 + b"\n" + text[middle:]


def real():
    path = SHARED / "captures/sched/pf_pixel6a_android13_startup.perfetto-trace"
    if not path.exists():
        pytest.skip("../shared is absent")
    return path.read_bytes()


CAPTURES = {
    "compact": lambda: perfetto.trace(packets(True, SECOND // 4)),
    "compressed and damaged": lambda: damaged(compressed()),
    "damaged text": lambda: with_long_line(damaged(ftrace.write(SESSION.events))),
    "real": real,
}


def tables_of(folder, content, jobs):
    folder.mkdir()
    run = Sppipe(folder).analyse(content, "--jobs", jobs, "--set", "outputs=[]")
    names = run.sql("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: run.sql(f'SELECT * FROM "{name}"') for (name,) in names}


@pytest.mark.parametrize("name", CAPTURES)
def test_any_number_of_threads(tmp_path, name):
    content = CAPTURES[name]()
    alone, shared = (tables_of(tmp_path / str(jobs), content, jobs) for jobs in (1, 5))
    assert len(content) > 2 * BATCH_BYTES and len(alone["sched"]) > 10_000
    assert bool(alone["issue"]) == ("damaged" in name)
    assert [table for table in alone if alone[table] != shared[table]] == []


def test_bundles_too_long_to_decode_ahead(tmp_path):
    long = packets(False, 100 * SECOND)
    assert max(len(perfetto.trace([packet])) for packet in long) > 256 << 10
    first, second = (tables_of(tmp_path / name, perfetto.trace(content), 2)
                     for name, content in (("long", long), ("short", packets(False, SECOND))))
    assert first["metric"] and sorted(first["metric"]) == sorted(second["metric"])
