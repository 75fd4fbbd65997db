"""Judging a night of 30 series that have 1,000 builds each in the history."""
import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

from bench.measuring import BenchError, Row, at_most

SERIES, METRICS, WATCHED = 30, 50, 8


def write_night(folder, build):
    random = Random(build)
    for series in range(SERIES):
        path = folder / f"scene{series}" / f"b{build}" / "own.csv"
        path.parent.mkdir(parents=True)
        path.write_text("metric,value\n" + "".join(f"m{number},{random.gauss(100, .5)}\n"
                                                   for number in range(METRICS)))
        path.with_name("run.yaml").write_text("device: phone\nos: 14\n")


def multiply_first_night(history, builds):
    """Copies the rows that the program wrote for b0, with fresh noise."""
    with closing(sqlite3.connect(history)) as database, database:
        random = Random(0)
        database.create_function("noise", 0, lambda: random.gauss(100, 1))
        (facts,) = database.execute("SELECT group_concat(name) FROM pragma_table_info('source')"
                                    " WHERE name != 'run'").fetchone()
        database.executescript(f"""
            CREATE TEMP TABLE night AS WITH RECURSIVE counted(n) AS
                (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n + 1 < {builds})
                SELECT n, n * {SERIES} AS shift FROM counted;
            INSERT INTO build SELECT id + shift, series, 'b' || n, 1, job, 0, repeats
                FROM build, night;
            INSERT INTO run SELECT id + shift, build + shift, name, origin, status, NULL, NULL,
                content || n FROM run, night;
            INSERT INTO source (run, {facts}) SELECT run + shift, {facts} FROM source, night;
            INSERT INTO label SELECT run + shift, key, iif(key = 'build', 'b' || n, value)
                FROM label, night ORDER BY 1;
            INSERT INTO reading SELECT subject, run + shift, noise(), coverage, shape
                FROM reading, night ORDER BY 1, 2;""")


def measure(bench):
    builds = bench.scaled(1000)

    def make(folder):
        write_night(folder / "first", 0)
        write_night(folder / "runs", builds)
        (folder / "job.yaml").write_text(json.dumps({
            "runs": "runs", "layout": "{scenario}/{build}",
            "regression": {"watch": [f"user.m{number}" for number in range(WATCHED)]}}))
        bench.run(folder / "job.yaml", "--runs", folder / "first", "--history", folder / "past.db")
        multiply_first_night(folder / "past.db", builds)

    folder = bench.cached(f"history-{builds}", make)
    history = folder / "tonight.db"
    job = (folder / "job.yaml", "--history", history)
    bench.run(*job, "--shard", "1/1")
    usage = bench.time(bench.program, "run", *job, "--out", bench.out,
                       prepare=lambda: shutil.copy(folder / "past.db", history))
    checks = json.loads((bench.out / "summary.json").read_text())["checks"]
    if [check["verdict"] for check in checks] != ["pass"] * SERIES * WATCHED:
        raise BenchError("the night was not judged against its history")
    yield Row(f"judging {SERIES} series of {builds} builds", usage, [at_most(1, "s", usage.wall_s)])
