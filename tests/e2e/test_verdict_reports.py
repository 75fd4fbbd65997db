"""Verdicts, trends and tables in summary.xlsx, summary.json, the PNGs and the terminal."""
import openpyxl
import pytest
from PIL import Image

from test_workbook import records, texts

ALARM = (0xc5, 0x22, 0x1f)
BAND = (0xd3, 0xe3, 0xf0)
CALM = [100, 101, 99, 100, 101, 99, 100]
CHECKS = """
budgets: [{metric: user.load, max: 110}]
regression: {watch: [user.load]}
"""


def record(sppipe, scenario, values):
    for night, value in enumerate(values, 1):
        sppipe.write(f"runs/{scenario}/b{night}/numbers.csv",
                     f"metric,value,unit\nload,{value},ms\n")


def judge(sppipe, checks, code=0):
    config = sppipe.write("job.yaml",
                          'name: game\nruns: runs\nlayout: "{scenario}/{build}"\n' + checks)
    printed = sppipe("run", config, "--out", sppipe.out, code=code).stdout
    return printed.splitlines(), openpyxl.load_workbook(sppipe.out / "summary.xlsx")


def colours(path):
    return {colour for _, colour in Image.open(path).convert("RGB").getcolors()}


def plotted(book, chart):
    """A native chart's values, by the name of their series."""
    def cells(reference):
        return book["chart_data"][reference.f.split("!")[1].replace("$", "")]
    return {cells(series.tx.strRef).value: [cell.value for cell, in cells(series.val.numRef)]
            for series in chart.series}


def test_a_failure_leads_every_report(sppipe):
    record(sppipe, "=calm", CALM + [100, 100])
    record(sppipe, "战斗", CALM + [120, 125])
    lines, book = judge(sppipe, CHECKS + "tables: [{metric: user.load, rows: scenario}]\n", code=1)

    summary = sppipe.summary()
    checks = {(check["series"], check["kind"]): check for check in summary["checks"]}
    failed, budget = checks["战斗", "regression"], checks["战斗", "budget"]
    assert set(failed) >= {"kind", "series", "build", "metric", "scope", "value", "baseline",
                           "verdict", "since", "causes"}
    assert (failed["value"], failed["since"], failed["last_good"]) == (125, "b8", "b7")
    assert (budget["min"], budget["max"], budget["chart"]) == (None, 110, failed["chart"])
    assert {ALARM, BAND} <= colours(sppipe.out / failed["chart"])
    assert ALARM not in colours(sppipe.out / checks["=calm", "budget"]["chart"])
    assert len(list((sppipe.out / "charts").iterdir())) == 3

    assert book.sheetnames == ["Overview", "Verdicts", "Trends", "Other trends", "Runs",
                               "user.load by scenario", "Data issues", "chart_data"]
    sheet = book["Verdicts"]
    assert texts(book["Overview"])[:3] == ["game b9", "fail", "4 checks: 2 fail, 2 pass"]
    rows = records(sheet)
    assert [row["verdict"] for row in rows] == ["fail", "fail", "pass", "pass"]
    assert (rows[0]["check"], rows[0]["since"]) == ("regression", "b8")
    assert rows[0]["change (%)"] == pytest.approx(25)
    assert rows[0]["smallest detectable change"] == pytest.approx(failed["detectable"])
    fills = {cell.value: cell.fill.fgColor.rgb for cell in sheet["A"]}
    assert fills["fail"] != fills["pass"]
    assert not [cell for page in book for row in page.rows for cell in row if cell.data_type == "f"]

    lines_drawn = plotted(book, book["Trends"]._charts[0])
    assert lines_drawn["value"] == CALM + [120, 125]
    assert lines_drawn["failed"] == [None] * 7 + [120, 125]
    assert lines_drawn["budget ≤ 110 ms"] == [110] * 9
    assert lines_drawn["baseline, low"][0] < 100 < lines_drawn["baseline, high"][-1] < 120

    table = book["user.load by scenario"]
    assert dict(row.values() for row in records(table)) == {"=calm": 100, "战斗": 125}
    assert sorted(*plotted(book, table._charts[0]).values()) == [100, 125]
    assert (sppipe.out / summary["tables"][0]["chart"]).is_file()

    assert lines[0] == "load is up 25% in 战斗 since b8."
    assert lines[2].split()[:3] == ["fail", "战斗", "user.load"]
    assert [line.split()[0] for line in lines if "/b9 " in line] == ["=calm/b9", "战斗/b9"]
    assert lines[-1] == f"FAIL (4 checks: 2 fail, 2 pass). Reports are in {sppipe.out}"


def test_a_lack_of_baselines_is_said_plainly_and_old_charts_go(sppipe):
    record(sppipe, "battle", [100, 100])
    lines, book = judge(sppipe, CHECKS)
    for said in (lines, texts(book["Overview"]), sppipe.summary()["warnings"]):
        assert any(text.startswith("No check had a baseline") for text in said)

    own = sppipe.write("out/charts/logo.png", "mine")
    _, book = judge(sppipe, "")
    assert book.sheetnames[0] == "Runs"
    assert list((sppipe.out / "charts").iterdir()) == [own]


def test_of_many_trends_the_worst_are_drawn(sppipe):
    rows = "".join(f"m{number},{number}\n" for number in range(50))
    sppipe.write("runs/battle/b1/numbers.csv", "metric,value\n" + rows)
    budgets = "".join(f"  - {{metric: user.m{number}, max: 46}}\n" for number in range(50))
    lines, book = judge(sppipe, "budgets:\n" + budgets, code=1)
    checks = sppipe.summary()["checks"]
    assert [check["metric"] for check in checks[:3]] == ["user.m49", "user.m48", "user.m47"]
    assert [bool(check["chart"]) for check in checks] == [True] * 40 + [False] * 10
    assert len(list((sppipe.out / "charts").iterdir())) == 40
    assert [len(book[name]._charts) for name in ("Trends", "Other trends")] == [3, 37]
    assert any("40 of 50 trends" in text for text in texts(book["Other trends"]))
    assert len(records(book["Verdicts"])) == 50 > len(lines)


def test_a_chart_that_cannot_be_written_leaves_the_other_reports(sppipe):
    record(sppipe, "battle", [100])
    sppipe.write("out/charts", "a file in the folder's place")
    _, book = judge(sppipe, CHECKS, code=3)
    assert sppipe.summary()["status"] == texts(book["Overview"])[1] == "incomplete"
