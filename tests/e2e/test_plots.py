"""The plots of a page: exact readouts, touch, keys, dark mode and print."""
import base64
import random
import re
import subprocess
from bisect import bisect_right
from itertools import combinations, groupby
from math import dist

import pytest
from PIL import Image
from selenium.webdriver import Keys

from harness import Sppipe
from synth import ftrace
from synth.kernel import Event, Task, at
from test_pages import FREQUENCY, blocks_of, frequency, page_of
from test_verdict_reports import BAND, CALM, CHECKS, record

HEAT = "[data-chart=counters_heat_map]"
ROW = "[data-chart=counters_heat_map_row]"
SPEEDS = [300000, 574000, 930000, 1804800]


def counter(seconds, name, value):
    return Event(at(seconds), 0, Task("game", 100, 100), "print",
                 {"buf": f"C|100|{name}|{value}\n"})


@pytest.fixture(scope="module")
def burst(tmp_path_factory):
    """A minute, of which one second is busy. Four CPUs share a clock, and are logged 20 µs apart.
    Four more have a clock each. Counter N is N * 1000, and from 30 s on 7 more."""
    rng = random.Random(1)
    events = []
    for seconds in [0, *(27 + step / 1000 for step in range(1000)), 60]:
        khz = rng.choice(SPEEDS)
        events += [frequency(seconds + cpu * 20e-6, cpu, khz) for cpu in range(4)]
    events += [frequency(seconds, cpu, cpu * 100000) for cpu in range(4, 8) for seconds in (0, 60)]
    events += [counter(seconds, f"counter {number:02}", number * 1000 + 7 * (seconds >= 30))
               for number in range(30) for seconds in (0, 30, 60)]
    text = ftrace.write(sorted(events, key=lambda event: event.ts_ns))
    return Sppipe(tmp_path_factory.mktemp("burst")).analyse(text, "--set", "outputs=[html]")


@pytest.fixture(scope="module")
def index_page(tmp_path_factory):
    """More trends than a screen holds. The first one's last build, b8, fails."""
    sppipe = Sppipe(tmp_path_factory.mktemp("index"))
    for number in range(12):
        record(sppipe, f"scene{number}", [*CALM, 130] if number == 0 else CALM)
    config = sppipe.write("job.yaml", 'runs: runs\nlayout: "{scenario}/{build}"' + CHECKS)
    sppipe.runs(config, "--set", "outputs=[html]", code=1)
    return sppipe.out / "index.html"


def readouts(browser, low, high, count=200):
    """Zooms, and points at many places. Gives each time, and the first name and value read."""
    tips = browser.driver.execute_script("""
        const [frame, low, high, length] = arguments;
        const plot = plots.find(each => each.frame === frame);
        plot.moveTo([low, high]);
        const {left, top} = frame.getBoundingClientRect();
        return Array.from({length}, (_, at) => {
            const clientX = left + plot.pixelOf(low + (high - low) * (at + 0.5) / length);
            frame.dispatchEvent(new PointerEvent('pointermove', {clientX, clientY: top + 50}));
            return [...document.querySelectorAll('#tip :is(b, span:not(.swatch))')]
                .slice(0, 3).map(each => each.textContent);
        });""", browser.plot(FREQUENCY), low, high, count)
    return [(float(time.split()[0]), name, text) for time, name, text in tips]


def numbers(text):
    return [float(each) for each in re.findall(r"[\d.]+", text.replace(",", ""))]


def recorded_mhz(run):
    """The times and frequencies of CPU 0 in capture.db."""
    return zip(*run.sql("SELECT (ts - start_ts) / 1e9, value / 1e3 FROM counter_view, source"
                        " WHERE kind = 'cpu_freq' AND cpu = 0 ORDER BY ts"))


def assert_exact(browser, run, low, high, count=200):
    times, mhz = recorded_mhz(run)
    read = readouts(browser, low, high, count)
    assert len({time for time, _, _ in read}) > 0.9 * count
    assert [(name, numbers(text)) for _, name, text in read] == [
        ("cpu0-3", [mhz[bisect_right(times, time) - 1]]) for time, _, _ in read]


def test_a_zoomed_readout_equals_the_database(browser, burst):
    browser.open(page_of(burst))
    assert_exact(browser, burst, 26.8, 28.2)
    assert_exact(browser, burst, 27.5, 27.505)  # also between the events of one change


def test_a_zoomed_readout_of_a_real_capture(browser, sppipe, captures):
    run = sppipe.run(captures / "sched/pf_pixel7pro_android13_60s_power.perfetto-trace",
                     "--set", "outputs=[html]")
    browser.open(page_of(run))
    assert_exact(browser, run, 26.8, 28.2, 1000)
    chart = next(block for block in blocks_of(page_of(run)) if block.get("name") == "cpu_freq")
    assert set(chart["series"][0]["y"]) == set(list(recorded_mhz(run))[1])


def test_past_the_limit_a_readout_is_the_range_of_its_stretch(browser, sppipe):
    rng = random.Random(2)
    lines = [f"game-100 [000] .... {1000 + step * 997e-6:.6f}: cpu_frequency: "
             f"state={rng.randrange(300, 3000) * 1000} cpu_id=0\n" for step in range(101000)]
    run = sppipe.analyse("".join(lines), "--set", "outputs=[html]")
    assert page_of(run).stat().st_size < 5e5
    browser.open(page_of(run))
    assert "not the value at an instant" in browser.texts(f"{FREQUENCY} > .remark")[-1]
    times, mhz = recorded_mhz(run)
    for time, name, text in readouts(browser, 40.01, 42.01, 50):
        start, end = numbers(name.removeprefix("cpu0, range of"))
        held = mhz[bisect_right(times, start) - 1:bisect_right(times, end)]
        assert start <= time < end
        assert numbers(text) == [min(held), max(held)]


def test_counters_read_as_recorded_and_any_is_a_line(browser, burst):
    browser.open(page_of(burst))
    plot = browser.plot(HEAT)
    top_row = 20 - plot.size["height"] // 2
    browser.mouse(plot, 200, top_row).click().perform()
    assert browser.tip()[1:] == ["counter 00", "7"]
    assert browser.texts(f"{ROW} h3") == ["counter 00"]
    browser.find(f"{HEAT} select").send_keys("counter 29")  # which the map has no row for
    browser.mouse(browser.plot(ROW), 200).perform()
    assert browser.tip()[1:] == ["counter 29", "29,007"]


def test_keys_read_what_a_pan_brings_under_the_cursor(browser, burst):
    browser.open(page_of(burst))
    plot = browser.plot(FREQUENCY)
    plot.send_keys("+", Keys.ARROW_RIGHT)
    assert browser.tip()[0] == "30 s"
    plot.send_keys(Keys.SHIFT, Keys.ARROW_RIGHT)
    assert browser.tip()[0] == "37.5 s"


def test_touch_at_the_width_of_a_phone(browser, burst):
    browser.open(page_of(burst), phone=True)
    plot = browser.plot(FREQUENCY)
    assert browser.script("document.documentElement.scrollWidth") == 375
    assert browser.script("plots.find(plot => plot.graph).graph.getArea().w") > 240
    assert len(browser.texts(f"{FREQUENCY} .dygraph-axis-label-x")) >= 3

    browser.touch(plot, [(100, 0)])
    browser.until(lambda: browser.tip()[3:5] == ["cpu4", "400 MHz"])
    browser.touch(browser.all(f"{FREQUENCY} h3")[0], [(0, 0)])
    assert browser.tip() == []

    browser.touch(plot, [(0, 0), (-40, 0)], [(40, 0), (80, 0)])
    low, high = numbers(browser.texts(f"{FREQUENCY} .range")[0])
    assert high - low == pytest.approx(20, abs=0.5)
    browser.touch(plot, [(60, 0), (0, 0), (-60, 0)])
    assert numbers(browser.texts(f"{FREQUENCY} .range")[0])[0] > low + 5

    before = browser.script("scrollY")
    browser.touch(plot, [(0, -60), (0, 0), (0, 60)])
    browser.until(lambda: browser.script("scrollY") < before)


def test_a_tap_on_a_trend_reads_it_and_offers_its_run(browser, index_page):
    browser.open(index_page, phone=True)
    plot = browser.plot(".half")
    browser.touch(plot, [(plot.size["width"] // 2 - 45, 0)])
    browser.until(lambda: browser.tip()[:1] == ["b8"])
    (link,) = browser.all(".half .under a:not([hidden])")
    assert link.get_attribute("href").endswith("/scene0/b8/report.html")


def test_a_trend_resets_on_a_double_click_and_keys_start_at_the_failure(browser, index_page):
    browser.open(index_page)
    plot = browser.plot(".half")
    plot.send_keys(Keys.ARROW_LEFT)
    assert browser.tip()[0] == "b8"
    plot.send_keys("+")
    reset = ".half .under button:not([hidden])"
    assert browser.all(reset)
    browser.mouse(plot).double_click().pause(0.6).perform()
    assert browser.driver.current_url == index_page.as_uri() and not browser.all(reset)


def count_bands(page):
    """The trends on a sheet of paper, by the colour that their baselines have on a light page."""
    rows = [page.crop((0, y, page.width, y + 1)).tobytes().count(bytes(BAND)) > 100
            for y in range(page.height)]
    # The line of values runs through its band.
    near = [any(rows[y:y + 20]) for y in range(page.height)]
    return sum(is_band for is_band, _ in groupby(near))


def test_print_draws_the_plots_that_were_never_in_sight(browser, index_page, tmp_path):
    browser.open(index_page, "dark")
    assert browser.script("plots.filter(plot => plot.graph).length") < 12
    pdf = base64.b64decode(browser.driver.execute_cdp_cmd("Page.printToPDF", {})["data"])
    subprocess.run(["pdftoppm", "-r", "48", "-", tmp_path / "page"], input=pdf, check=True)
    assert sum(count_bands(Image.open(page)) for page in tmp_path.glob("page*")) == 12
    assert browser.script("plots[0].surface.clientWidth") != 660


def test_dark_pages_have_distinct_series_and_a_ramp_that_brightens(browser, burst):
    def brightness_of_low_and_high():
        return browser.driver.execute_script("""
            const canvas = arguments[0].querySelector('canvas');
            const {data} = canvas.getContext('2d').getImageData(0, 24, canvas.width, 1);
            return [0.3, 0.7].map(share => 4 * Math.round(canvas.width * share))
                .map(at => data[at] + data[at + 1] + data[at + 2]);""", browser.plot(HEAT))

    browser.open(page_of(burst))
    low, high = brightness_of_low_and_high()
    assert low > high
    browser.open(page_of(burst), "dark")
    assert brightness_of_low_and_high() == [high, low]
    colours = [numbers(each) for each in browser.script(
        f"[...document.querySelectorAll('{FREQUENCY} .swatch')].map(key => key.style.background)")]
    assert len(colours) == 5
    assert min(dist(*pair) for pair in combinations(colours, 2)) > 60
