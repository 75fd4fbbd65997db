"""Which charts a run gets, what they hold, and where its workbook puts them."""
import re
import struct
import zipfile

import openpyxl
import pytest

from harness import Sppipe

LINE = "{}-{} ({}) [{:03d}] d..2 {:.6f}: {}\n"
SWITCH = ("sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state=S"
          " ==> next_comm=t{1} next_pid={1} next_prio=120")


def event(ms, text, tid=0, cpu=0):
    return LINE.format(f"t{tid}", tid, tid, cpu, 100 + ms / 1000, text)


def mark(ms, text):
    return event(ms, f"tracing_mark_write: {text}", 7)


def frame(ms, scheduled):
    """Tick runs for 1 ms, then for 3 in Draw and 1 in Fence, which also sleeps for 30."""
    switches = [event(ms - 0.5, "sched_waking: comm=t7 pid=7 prio=120 target_cpu=000"),
                event(ms, SWITCH.format(0, 7)), event(ms + 4.5, SWITCH.format(7, 0), 7),
                event(ms + 34.4, "sched_waking: comm=t7 pid=7 prio=120 target_cpu=000"),
                event(ms + 34.5, SWITCH.format(0, 7)), event(ms + 36, SWITCH.format(7, 0), 7)]
    return [*(switches if scheduled else []), mark(ms, "B|7|Tick"), mark(ms + 1, "B|7|Draw"),
            mark(ms + 4, "E|7"), mark(ms + 4, "B|7|WaitForFence"), mark(ms + 35, "E|7"),
            mark(ms + 35, "E|7")]


def trace(lines):
    in_order = sorted(lines, key=lambda line: float(re.search(r" ([\d.]+): ", line)[1]))
    return "# tracer: nop\n" + "".join(in_order)


def series(run, chart):
    rows = run.sql("SELECT s.name, points FROM view_series s JOIN view_chart c ON c.id = s.chart"
                   " WHERE c.name = ?", chart)
    return {name: [y for _, y in struct.iter_unpack("dd", points)] for name, points in rows}


def categories(run, chart):
    return [name for (name,) in run.sql(
        "SELECT k.name FROM view_category k JOIN view_chart c ON c.id = k.chart WHERE c.name = ?",
        chart)]


def chart_names(run):
    return {name for (name,) in run.sql("SELECT name FROM view_chart")}


def cells(book, reference):
    sheet, area = reference.split("!")
    found = book[sheet][area.replace("$", "")]
    return [row[0].value for row in found] if isinstance(found, tuple) else [found.value]


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """Forty frames. cpu0-1 are at 2,000 MHz for a tenth of each 4 ms, and cpu2 is a lone core."""
    lines = [line for index in range(40) for line in frame(1 + 50 * index, scheduled=True)]
    for ms in range(0, 2000, 4):
        for at, khz in ((ms, 2000000), (ms + 0.4, 400000)):
            lines += [event(at, f"cpu_frequency: state={khz} cpu_id={cpu}") for cpu in (0, 1)]
    lines.append(event(0, "cpu_frequency: state=900000 cpu_id=2", cpu=2))
    lines += [mark(ms, f"C|7|{'level of detail ' * 3}{number}|{ms}")
              for number in range(20) for ms in (2, 52)]
    lines += [mark(1952 + index, text) for index in range(20)
              for text in (f"B|7|{'a rare timer with a long name ' * 2}{index}", "E|7")]
    return Sppipe(tmp_path_factory.mktemp("busy")).analyse(
        trace(lines), "--set", "outputs=[xlsx]", "--set", "phases={early: {from: 0s, to: 1s}}")


@pytest.fixture(scope="module")
def book(busy):
    return openpyxl.load_workbook(busy.out / busy["workbook"])


def test_timers_are_ranked_by_their_time_on_a_cpu(busy):
    assert categories(busy, "timers")[0] == "Draw"
    drawn = series(busy, "timers")
    found = dict(zip(categories(busy, "timers"), zip(drawn["Self"], drawn["Total"])))
    assert found == {"Draw": pytest.approx((120, 120)), "Tick": pytest.approx((40, 200)),
                     "WaitForFence": pytest.approx((40, 40))}


def test_without_a_scheduler_waits_are_told_by_name(sppipe):
    run = sppipe.analyse(trace(frame(1, scheduled=False)), "--set", "outputs=[]")
    assert categories(run, "timers") == ["Draw", "Tick"]
    assert "such as WaitForFence" in run.sql("SELECT note FROM view_chart")[0][0]


def test_a_lone_core_is_a_key_number(book):
    rows = {row[0]: row[1:] for row in book["Overview"].values}
    assert rows["CPU frequency, mean: cpu2"] == (pytest.approx(900), "MHz", "cpu_freq.avg[cpu2]")
    assert "CPU frequency, mean: cpu0-1" in rows and "CPU frequency, mean: cpu0" not in rows


def test_phases_have_titles(book):
    assert "CPU frequency, mean: cpu2 (MHz)" in next(book["phases"].values)


def test_every_first_chart_is_in_sight(book):
    assert book["Overview"]._charts and book["timers_charts"]._charts
    for sheet in book:
        for chart in sheet._charts[:1]:
            corner = chart.anchor._from
            letters = sum(column.width * max(min(column.max, corner.col) - column.min + 1, 0)
                          for column in sheet.column_dimensions.values())
            assert letters * 7 < 750 and corner.row < 20, sheet.title


def test_a_busy_frequency_is_drawn_as_its_mean(busy, book):
    line = book["cpu_freq"]._charts[0].series[0]
    assert cells(book, line.yVal.numRef.f)[:-2] == pytest.approx(
        [560] * (len(cells(book, line.yVal.numRef.f)) - 2), abs=0.1)
    with zipfile.ZipFile(busy.out / busy["workbook"]) as parts:
        assert any(b"Mean of each 20 ms" in parts.read(name) for name in parts.namelist())


def test_grouped_bars_are_written_so_that_the_legend_follows_them(book):
    (chart,) = book["timers_charts"]._charts
    assert chart.x_axis.scaling.orientation == "minMax"
    assert chart.x_axis.txPr.bodyPr.rot == 0
    assert [cells(book, bars.tx.strRef.f) for bars in chart.series] == [["Total"], ["Self"]]
    top = chart.series[-1]
    assert cells(book, top.cat.strRef.f)[-1] == "Draw"
    assert cells(book, top.val.numRef.f)[-1] == pytest.approx(120)


def test_no_counter_is_singled_out_of_many(busy, sppipe):
    assert {"counters", "counters_heat_map"} & chart_names(busy) == {"counters_heat_map"}
    lines = [mark(ms, text) for ms in (1, 2, 3) for text in (f"C|7|draws|{ms}", "C|7|still|4")]
    run = sppipe.analyse(trace(lines), "--set", "outputs=[]")
    (name,) = series(run, "counters")
    assert name.endswith("draws")
    assert (name,) in run.sql("SELECT label FROM view_axis WHERE axis = 1")


@pytest.mark.parametrize("times, wanted", [
    (1, set()), (2, {"frames_time"}), (10, {"frames", "frames_time", "frames_histogram"})])
def test_few_frames_get_few_charts(sppipe, times, wanted):
    swaps = [mark(16 * index + ms, text) for index in range(times + 1)
             for ms, text in ((1, "B|7|eglSwapBuffers"), (2, "E|7"))]
    run = sppipe.analyse(trace(swaps), "--set", "outputs=[]")
    assert {name for name in chart_names(run) if name.startswith("frames")} == wanted
