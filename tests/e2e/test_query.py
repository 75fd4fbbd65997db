"""`sppipe query`, and `queries` in the config."""
import csv
import io
import json

import openpyxl
import pytest

from harness import CASES
from synth.samples import busy_for

NAMES = CASES / "awkward_names.txt"


def test_a_capture_is_queried_in_each_format(sppipe):
    sql = "SELECT process, sum(dur) AS ns FROM sched_view WHERE tid IN (13, 15) GROUP BY 1"
    table = sppipe("query", NAMES, sql, env={"TMPDIR": str(sppipe.folder)}).stdout
    assert table.splitlines() == [
        "process           ns",
        "=1+1      1000000000",
        "王者荣耀  1000000000",
    ]
    assert not list(sppipe.folder.iterdir())
    rows = csv.reader(io.StringIO(sppipe("query", NAMES, sql, "--format", "csv").stdout))
    assert list(rows) == [["process", "ns"], ["'=1+1", "1000000000"], ["王者荣耀", "1000000000"]]
    assert json.loads(
        sppipe(
            "query", NAMES, "SELECT time, NULL AS n FROM app_load LIMIT 1", "--format=json"
        ).stdout
    ) == [{"time": 1000, "n": None}]


def test_the_table_is_for_people_and_the_other_formats_are_exact(sppipe):
    name = "game::Scene::" + "x" * 200 + "::Draw(int)"
    sql = (f"SELECT '{name}' AS name, 100.0 / 3 AS value, '{name}' AS last UNION ALL"
           " SELECT 'b', column1, '' FROM (VALUES (27250000.0), (0.000123456), (-1.5), (7))")
    header, *lines = sppipe("query", NAMES, sql).stdout.splitlines()
    assert lines[0].startswith("game::Scene::x") and lines[0][:60].endswith("x::Draw(int)")
    assert [line[62:].rstrip() for line in lines] == [
        "      33.333      " + name, "27250000", "       0.0001235", "      -1.5", "       7"]
    assert header.split() == ["name", "value", "last"]
    first = json.loads(sppipe("query", NAMES, sql, "--format=json").stdout)[0]
    assert (first["name"], first["value"]) == (name, 33.3333333333333)
    assert f"{name},33.3333333333333," in sppipe("query", NAMES, sql, "--format=csv").stdout


def test_databases_are_read_and_never_changed(sppipe):
    database = sppipe.out / sppipe.analyse(busy_for(1))["database"]
    before = database.read_bytes()
    sql = "SELECT value FROM metric WHERE name = 'cpu_load.avg' AND scope = 'all'"
    for path in (database, database.parent):
        assert sppipe("query", path, sql).stdout.split() == ["value", "25"]
    assert sppipe(
        "query", sppipe.out / "history.db", "SELECT count(*) > 0 AS any FROM metric"
    ).stdout.split() == ["any", "1"]
    for sql in (
        "DELETE FROM metric",
        "ATTACH 'new.db' AS x",
        "VACUUM INTO 'new.db'",
        "PRAGMA user_version = 7",
        "SELECT 1; DROP TABLE metric",
    ):
        assert "a query" in sppipe("query", database, sql, code=2).stderr
    assert database.read_bytes() == before and not (sppipe.folder / "new.db").exists()


CONFIG = """\
runs: trace.txt
modules: [app_load]
queries:
  - name: busy
    sql: SELECT process, sum(dur) / 1e6 AS ms FROM sched_view GROUP BY 1
    chart: bar
    metric: true
    unit: ms
  - {name: switches, sql: SELECT count(*) FROM sched, metric: true, better: neither}
  - {name: steps, sql: "SELECT ts / 1e9 AS s, dur FROM sched", chart: step}
  - {name: nothing, sql: SELECT ts FROM sched WHERE dur < 0}
  - {name: hot, sql: SELECT * FROM thermal_zone}
budgets: [{metric: query.busy, scope: game, max: 900}]
"""


def test_queries_become_sheets_charts_and_checked_metrics(sppipe):
    sppipe.write("trace.txt", busy_for(1))
    run = sppipe.run(sppipe.write("c.yaml", CONFIG), code=1)
    assert run.metrics["query.busy", "game"]["unit"] == "ms"
    assert run.value("query.switches") == 3
    assert [(c["metric"], c["value"], c["verdict"]) for c in sppipe.summary()["checks"]] == [
        ("query.busy", 1000, "fail")
    ]
    workbook = openpyxl.load_workbook(sppipe.out / run["workbook"])
    assert [row[:2] for row in workbook["query_busy"].values][:2] == [
        ("process", "ms"),
        ("game", 1000),
    ]
    assert workbook["query_nothing"]["A1"].value == "ts"
    assert sum("query_" in path for path in run["charts"]) == 2
    assert "c.yaml:12:22: in the query hot: no such table" in run.issues("empty")[0]

    sppipe.write("c.yaml", CONFIG.replace("1e6", "1e9"))
    assert sppipe.run("c.yaml").value("query.busy", "game") == 1


@pytest.mark.parametrize(
    "sql, code, message",
    [
        ("SELECT tz FROM sched", 2, "no such column: tz"),
        ("SELECT * FROM shed", 2, "no such table: shed"),
        ("DROP TABLE sched", 2, "a query can only read"),
        ("SELECT tz FROM app_load", 3, "no such column: tz"),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT * FROM n",
            3,
            "it gives over 1000000 cells",
        ),
    ],
)
def test_a_wrong_query_is_reported_with_its_place(sppipe, sql, code, message):
    sppipe.write("trace.txt", busy_for(1))
    sppipe.write("c.yaml", f"runs: trace.txt\nqueries:\n- name: q\n  sql: {sql}\n")
    assert f"c.yaml:4:8: in the query q: {message}" in sppipe("run", "c.yaml", code=code).stderr
