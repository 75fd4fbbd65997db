"""One night on three devices and four scenarios, as each summary tells it."""
import base64
import io
import json
import re
import shutil
from html.parser import HTMLParser

import openpyxl
import pytest
from PIL import Image

from harness import Sppipe
from synth.nights import NOISE, trace_of_work
from test_ci_outputs import body, mail, markdown
from test_pages import blocks_of
from test_workbook import records, texts

DEVICES = ("a", "b", "c")
SCENARIOS = ("battle", "city", "lobby", "shop")
SENTENCE = ("Mean CPU load is up 10 to 12 points in battle on all three devices since b7: "
            "game spends 100 to 120 ms more in Draw.")

# What Gmail, Outlook for Windows, Apple Mail and Yahoo Mail all show, by the data of
# caniemail.com. The values are the elements on which Outlook takes that property.
ANYWHERE = None
PROPERTIES = {"color": ANYWHERE, "background-color": ANYWHERE, "font-family": ANYWHERE,
              "font-size": ANYWHERE, "font-weight": ANYWHERE, "line-height": ANYWHERE,
              "text-align": ANYWHERE, "table-layout": {"table"}, "padding": {"td", "th"},
              "max-width": {"table"}}
# Some programs drop these, and nothing rests on them.
OPTIONAL = {("table", "word-break"), ("body", "margin"), ("img", "display"), ("img", "width"),
            ("img", "max-width")}
ELEMENTS = set("html head meta style body table tr td th span br img a".split())


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Battle is slower everywhere, in one of its repeats on c by far. A repeat of a failed."""
    sppipe = Sppipe(tmp_path_factory.mktemp("findings"))
    for device, rise in zip(DEVICES, (100, 110, 120)):
        for build, value in enumerate((*NOISE, 100 + rise), 1):
            if (device, build) != ("b", 4):
                sppipe.write(f"runs/{device}/battle/b{build}/2/trace.txt",
                             trace_of_work(200 + value, value))
        for scenario in SCENARIOS[1:]:
            sppipe.write(f"runs/{device}/{scenario}/b7/1/trace.txt", trace_of_work(200))
    sppipe.write("runs/a/battle/b6/1/cut.pftrace", b"\xff" * 64)
    sppipe.write("runs/c/battle/b7/1/trace.txt", trace_of_work(700, 500))
    sppipe.write("runs/c/battle/b7/3/trace.txt", trace_of_work(410, 210))
    sppipe.write("runs/b/city/b7/1/trace.txt", trace_of_work(200) + "   game-100 (100) [000] d..2")
    config = sppipe.write("job.yaml", json.dumps({
        "name": "game", "runs": "runs", "layout": "{device}/{scenario}/{build}/{repeat}",
        "output": "out", "app": "game", "outputs": ["html"], "mail": {"when": "never"},
        "modules": ["cpu_load", "timers"],
        "budgets": [{"metric": "cpu_load.avg", "max": 40}],
        "regression": {"watch": [{"metric": "cpu_load.avg", "where": {"scenario": "battle"}}]}}))
    sppipe("run", config, code=1)
    shutil.rmtree(sppipe.folder / "runs/c/battle/b6")
    sppipe.printed = sppipe("run", config, code=1).stdout
    return sppipe


def test_every_summary_opens_with_the_one_cause(night):
    (finding,) = night.summary()["findings"]
    assert (finding["text"], len(finding["checks"])) == (SENTENCE, 6)
    overview = texts(openpyxl.load_workbook(night.out / "summary.xlsx").worksheets[0])
    for text in (night.printed, body(mail(night), "plain"), "".join(markdown(night).itertext()),
                 " ".join(overview), json.dumps(blocks_of(night.out / "index.html"))):
        places = [text.index(words) for words in (SENTENCE, "b/city/b7/1", "lobby", "cpu_load.avg")]
        assert places == sorted(places) and text.count(SENTENCE) == 1
        assert text.count("thread_load.time") == 1
    assert re.search(r"battle +city +lobby +shop\na +fail +pass +pass +pass\nb +fail +no data",
                     night.printed)


def test_a_trend_has_every_device_beside_its_data(night):
    book = openpyxl.load_workbook(night.out / "summary.xlsx")
    rows = list(book["Trends"].values)
    assert rows[2] == ("build", "a (%)", "b (%)", "c (%)")
    assert [row[0] for row in rows[3:10]] == [f"b{build}" for build in range(1, 8)]
    assert rows[6][2] is None and rows[9][1:] == pytest.approx((45, 46, 47))
    headers = [place for place, row in enumerate(rows) if row[0] == "build"]
    assert [chart.anchor._from.row + 1 for chart in book["Trends"]._charts] == headers
    assert len(book["Overview"]._charts) == 1


def test_a_run_that_regressed_is_not_green(night):
    sheet = openpyxl.load_workbook(night.out / "summary.xlsx")["Runs"]
    verdicts = {row["run"]: row["verdict"] for row in records(sheet)}
    assert [verdicts[run] for run in ("a/battle/b7/2", "a/city/b7/1", "a/battle/b5/2")] == \
        ["fail", "pass", None]
    fills = {row[0].value: {cell.fill.fgColor.rgb for cell in row} for row in sheet.iter_rows()}
    assert fills["a/battle/b7/2"] & fills["a/city/b7/1"] == fills["a/battle/b5/2"]


def test_a_build_opens_the_repeat_that_stands_for_it(night, browser):
    (evidence,) = [block for block in blocks_of(night.out / "index.html")
                   if block["type"] == "evidence"]
    links = {lead["series"]: (lead["lastGood"]["href"], lead["judged"]["href"])
             for lead in evidence["leads"]}
    assert links["a/battle"][0] == "runs/a/battle/b6/2/report.html"
    assert links["c/battle"] == ("runs/c/battle/b6/2/report.html", "runs/c/battle/b7/2/report.html")

    browser.open(night.out / "index.html")
    browser.click(".evidence a", "b6")
    browser.until(lambda: browser.texts("h1") == ["c/battle/b6/2"])
    browser.click("header a", "All runs")
    browser.until(lambda: browser.texts("h1") == ["game b7"])
    runs = "section:last-of-type"
    browser.find(f"{runs} [type=search]").send_keys("cut.pftrace")
    browser.until(lambda: browser.texts(f"{runs} td:first-child") == ["a/battle/b6/1"])


def test_the_mail_keeps_to_what_mail_programs_show(night):
    html = body(mail(night), "html")
    elements = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: elements.append((tag, dict(attributes)))
    parser.feed(html)
    assert {tag for tag, _ in elements} <= ELEMENTS and len(html) < 100_000  # Gmail cuts there
    for tag, attributes in elements:
        style = dict(rule.split(":") for rule in attributes.get("style", "").split(";") if rule)
        for name, value in style.items():
            assert (tag, name) in OPTIONAL or tag in (PROPERTIES[name] or [tag])
            assert "(" not in value and "em" not in value
        if tag == "img":
            assert attributes["src"].startswith("cid:") and attributes["alt"]
            assert attributes["width"].isdigit()
    (sheet,) = re.findall("<style>(.*?)</style>", html.split("</head>")[0], re.S)
    assert sheet.startswith("@media (prefers-color-scheme:dark){") and html.count("<style") == 1


def test_the_mail_reads_on_a_phone_in_the_dark(night, browser):
    message = mail(night)
    (png,) = [part.get_content() for part in message.walk()
              if part.get_content_maintype() == "image"]
    page = night.write("mail.html", re.sub('cid:[^"]*', "data:image/png;base64," +
                                           base64.b64encode(png).decode(), body(message, "html")))
    for scheme in ("light", "dark"):
        browser.open(page, scheme, phone=True)
        width, shown, paper, ink = browser.driver.execute_script("""
            const red = colour => parseInt(colour.slice(4));
            return [document.documentElement.scrollWidth, document.images[0].width,
                    red(getComputedStyle(document.body).backgroundColor),
                    red(getComputedStyle(document.querySelector('.plain')).color)];""")
        assert width <= 375 and shown / Image.open(io.BytesIO(png)).width > 0.85
        assert (ink - paper if scheme == "dark" else paper - ink) > 180
        browser.complaints()  # the picture was a request
