"""What an earlier release stored opens whole, and what a later one stored is left alone.
The samples are synthetic, and are never written again."""
import json
import sqlite3
from contextlib import closing

import pytest
from pytest import approx

from synth.nights import Nights, pick
from synth.samples import busy_for
from synth.stored_databases import FOLDER

COLUMNS = "SELECT t.name AS t, c.name AS c FROM sqlite_schema t, pragma_table_info(t.name) c"


def samples(kind=""):
    return pytest.mark.parametrize("sample", sorted(FOLDER.glob(f"{kind}*.db")),
                                   ids=lambda path: path.stem)


def stored_rows(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def queried_rows(sppipe, path, sql):
    return [tuple(row.values())
            for row in json.loads(sppipe("query", path, sql, "--format", "json").stdout)]


def version_of(path):
    return stored_rows(path, "PRAGMA user_version")[0][0]


@samples()
def test_every_row_is_still_there(sppipe, sample):
    path = sppipe.write(sample.name, sample.read_bytes())
    cells = {}
    for table, column in stored_rows(path, COLUMNS):
        cells.setdefault(table, []).append(f'quote("{column}")')
    everything = " UNION ALL ".join(
        f"""SELECT '{table}' AS t, {" || ',' || ".join(columns)} AS r FROM "{table}" """
        for table, columns in cells.items())
    rows = stored_rows(path, everything)
    assert len(rows) > 30 and sorted(queried_rows(sppipe, path, everything)) == sorted(rows)
    assert path.read_bytes() == sample.read_bytes()


def test_every_version_has_a_sample_that_reaches_todays_tables(sppipe):
    nights = Nights(sppipe)
    nights.add("battle/b1", ms=1)
    nights.judge()
    for fresh in (sppipe.out / "runs/battle/b1/capture.db", nights.history):
        for version in range(1, version_of(fresh) + 1):
            sample = FOLDER / f"{fresh.stem}-v{version}.db"
            assert set(stored_rows(fresh, COLUMNS)) <= set(queried_rows(sppipe, sample, COLUMNS))


@samples("capture")
def test_an_upgraded_capture_has_the_schema_of_a_fresh_one(sppipe, sample):
    fresh = sppipe.out / sppipe.run(sppipe.write("trace.txt", busy_for(1)))["database"]
    schema = ("SELECT type, name, sql FROM sqlite_schema"
              " WHERE tbl_name NOT IN (SELECT name FROM view_table) ORDER BY name")
    assert queried_rows(sppipe, sample, schema) == stored_rows(fresh, schema)
    assert queried_rows(sppipe, sample, "PRAGMA user_version") == [(version_of(fresh),)]
    assert queried_rows(sppipe, sample, "PRAGMA integrity_check") == [("ok",)]


@samples("capture")
def test_a_stored_run_is_compared_and_drawn(sppipe, sample):
    before = sppipe.write("before/capture.db", sample.read_bytes())
    after = sppipe.run(sppipe.write("trace.txt", busy_for(1)))
    sppipe("compare", before.parent, sppipe.out / after["database"], "--out", "compared")
    ((load,),) = stored_rows(before, "SELECT value FROM metric WHERE name = 'cpu_load.avg'"
                                     " AND scope = 'all'")
    assert stored_rows(sppipe.folder / "compared/capture.db",
                       "SELECT before, after FROM changes WHERE metric = 'cpu_load.avg'"
                       " AND scope = 'all'") == [(approx(load), approx(25))]
    assert (sppipe.folder / "compared/charts/cpu_load.png").is_file()


@samples("history")
def test_a_stored_history_judges_tonight(sppipe, sample):
    nights = Nights(sppipe)
    sppipe.write("kept/history.db", sample.read_bytes())
    nights.add("battle/b9", {"os": "14"}, ms=150)
    assert pick(nights.check(code=1), "baseline", "last_good") == (approx(120), "b8")
    assert nights.sql("SELECT build, os FROM metric WHERE void") == [("b7", "14")]
    assert len(nights.sql("SELECT * FROM metric WHERE name = 'user.ms'")) == 9


@pytest.mark.parametrize("name, place, command", [
    ("capture", "out/runs/trace.txt/capture.db", ["run", "trace.txt", "--out", "out", "--force"]),
    ("capture", "runs/night/modules/capture.db", ["parse", "cpu_load"]),
    ("capture", "run/capture.db", ["compare", "run", "trace.txt"]),
    ("capture", "capture.db", ["query", "capture.db", "SELECT 1"]),
    ("history", "history.db", ["query", "history.db", "SELECT 1"]),
])
def test_a_newer_one_is_refused_and_left_alone(sppipe, name, place, command):
    sppipe.write("trace.txt", busy_for(1))
    sppipe.write("runs/night/ftrace/ftrace.data", busy_for(1))
    path = sppipe.write(place, (FOLDER / f"{name}-v1.db").read_bytes())
    stored_rows(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    assert "was written by a newer sppipe" in sppipe(*command, code=3).stderr
    assert path.read_bytes() == before
