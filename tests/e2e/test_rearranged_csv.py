"""CSV that went through a spreadsheet or a script: every field quoted, or the columns moved."""
import csv
import io
from itertools import permutations

from synth.batch import metric_values, run_each

COUNTS = [["1.000500000", "om,game-77", "250.50", "msec", "task-clock", "250500000", "100.00"],
          ["1.000500000", "om,game-77", "4000", "", "cycles", "250500000", "100.00", "", ""]]
PROFILE = [["EVENTS", "FrameTime", "GameThreadTime"], ["", "20", "7"], ["[Load];Go", "30", "9"],
           ["EVENTS", "FrameTime", "GameThreadTime"], ["[HasHeaderRowAtEnd]", "1", "[platform]"]]


def written(rows, **how):
    text = io.StringIO()
    csv.writer(text, **how).writerows(rows)
    return text.getvalue()


def values(run):
    assert run["issues"] == []
    return metric_values(run)


def test_perf_stat_with_every_field_quoted(sppipe):
    files = {"plain": "".join(",".join(row) + "\n" for row in COUNTS),
             "quoted": written([["# started on Mon May  6 09:00:00 2024"], [""], *COUNTS],
                               quoting=csv.QUOTE_ALL),
             "semicolons": written(COUNTS, quoting=csv.QUOTE_ALL, delimiter=";"),
             "where_needed": written(COUNTS)}
    runs = run_each(sppipe, files, "--set", "outputs=[]")
    assert 4000 in values(runs["plain"]).values()
    assert [values(run) for run in runs.values()] == [values(runs["plain"])] * len(files)


def test_the_csv_profilers_columns_in_every_order(sppipe):
    runs = run_each(sppipe, {
        "".join(map(str, order)): written([[row[place] for place in order] for row in PROFILE])
        for order in permutations(range(3))}, "--set", "outputs=[]")
    assert (runs["012"].value("frames.count"), runs["012"].value("frames.fps")) == (2, 40)
    assert [values(run) for run in runs.values()] == [values(runs["012"])] * 6
