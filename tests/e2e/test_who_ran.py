"""The page's lists of who ran, which follow the zoom, against the switches in capture.db."""
from random import Random

from pytest import approx

from synth import perfetto
from synth.kernel import MS, Kernel, Task, at
from test_pages import MARKUP, blocks_of, page_of, points_of

TASKS = [Task(MARKUP, 99, 99, MARKUP),
         *(Task(f"app{pid}", pid, pid, f"app{pid}") for pid in range(100, 120))]


def crowd(seconds):
    """Nine of the tasks run in each second, each for its own time."""
    kernel, random = Kernel(), Random(1)
    kernel.run(at(0), at(0) + MS, 1, TASKS[0])
    for second in range(seconds):
        for place, task in enumerate(random.sample(TASKS, 9)):
            start_ns = at(second + place / 9)
            kernel.run(start_ns, start_ns + random.randrange(MS, 100 * MS), 0, task)
    return perfetto.write(kernel.events, compact=True, period_ns=at(0))


def recorded(run, label, low, high):
    """Each name's ms between those seconds, the busiest first."""
    return dict(run.sql(
        f"""WITH range(low, high) AS (SELECT start_ts + ? * 1e9, start_ts + ? * 1e9 FROM source)
            SELECT {label}, sum(min(ts + dur, high) - max(ts, low)) / 1e6 FROM sched_view, range
            WHERE ts < high AND ts + dur > low GROUP BY 1 ORDER BY 2 DESC""", low, high))


def shown(browser, column):
    rows = f".who-ran .bars:nth-child({column}) .row"
    return dict(zip(browser.texts(f"{rows} > span"), browser.texts(f"{rows} .amount")))


def number(text):
    return float(text.strip("≥ ms").replace(",", ""))


def zoom(browser, low, high):
    browser.driver.execute_script(
        "plots.find(plot => plot.chart.name === 'cpu_load').moveTo(arguments[0])", [low, high])


def check_lists(browser, run, low, high):
    for column, label in ((1, "process"), (2, "process || '/' || thread")):
        truth, listed = recorded(run, label, low, high), shown(browser, column)
        assert list(listed)[-1] == "other"
        assert sum(map(number, listed.values())) == approx(sum(truth.values()), rel=1e-3)
        for name, text in list(listed.items())[:-1]:
            if text.startswith("≥"):
                assert number(text) <= truth[name] * 1.001
            else:
                assert number(text) == approx(truth[name], rel=.011)
        assert list(listed)[:-1][:4] == list(truth)[:4]


def test_the_lists_follow_a_zoom_and_a_drag(sppipe, browser):
    run = sppipe.analyse(crowd(20))
    browser.open(page_of(run))
    check_lists(browser, run, 0, 20)
    zoom(browser, 6.99, 8.01)
    assert browser.texts(".who-ran h3")[0].startswith("Who ran from 7 to 8 s: ")
    check_lists(browser, run, 7, 8)
    plot = browser.plot("[data-chart=app_load]")
    browser.mouse(plot, -200).click_and_hold().move_by_offset(300, 0).release().perform()
    low, _, high = browser.texts(".who-ran h3")[0].split()[3:6]
    assert 7 < float(low) < float(high) < 8
    check_lists(browser, run, float(low), float(high))
    browser.click("[data-chart=app_load] button", "Reset zoom")
    assert browser.texts(".who-ran h3")[0].startswith("Who ran in all: ")


def test_the_chart_has_a_line_for_the_rest(sppipe):
    run = sppipe.analyse(crowd(20), "--set", "outputs=[html]", "--set", "window=1s")
    chart = next(block for block in blocks_of(page_of(run)) if block.get("name") == "app_load")
    assert [series["name"] for series in chart["series"]][6:] == ["other"]
    loads = [[y for x, y in points_of(each) if x <= 7][-1] for each in chart["series"]]
    assert sum(loads) * 10 == approx(sum(recorded(run, "process", 7, 8).values()), rel=1e-4)


def test_an_hour_has_its_seconds_and_stays_small(sppipe, browser):
    run = sppipe.analyse(crowd(3600), "--set", "outputs=[html]",
                         "--set", "modules=[cpu_load, app_load]")
    block = next(block for block in blocks_of(page_of(run)) if block["type"] == "who_ran")
    assert len(str(block).replace(" ", "")) < 750_000
    browser.open(page_of(run))
    for low, high in ((1827, 1828), (95, 2703), (0, 3600)):
        zoom(browser, low, high)
        check_lists(browser, run, low, high)


def test_the_busiest_second_of_a_real_trace(sppipe, browser, captures):
    run = sppipe.run(captures / "sched/pf_pixel7pro_android13_60s_power.perfetto-trace",
                     "--set", "outputs=[html]", "--set", "modules=[cpu_load, app_load]")
    browser.open(page_of(run))
    zoom(browser, 27, 28)
    assert round(number(browser.texts(".who-ran h3")[0].split(": ")[1].split()[0])) == 569
    check_lists(browser, run, 27, 28)
