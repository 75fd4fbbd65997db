"""Tables, flame graphs and the IR viewer: by mouse and keyboard, and by touch on a phone."""
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from harness import ROOT, Sppipe
from test_ark_logs import MAIN, banner, gate, log
from test_pages import page_of

CHINESE = "战斗场景渲染主线程绘制角色阴影"
FUNCTIONS = '[data-title="Hot functions"]'
SEARCH = "[placeholder='Function or library']"
LOWERED = [gate(1, "STATE_ENTRY"), gate(2, "CONSTANT"), gate(3, "CONSTANT"),
           gate(4, "NEGATE", "[], [], [2], [], []"), gate(5, "RETURN", "[1], [], [4], [], []")]
IR = log([banner(f"After lowering [{MAIN}]"), *LOWERED, banner("End"),
          banner(f"After folding [{MAIN}]"), *LOWERED[:3], gate(4, "NEGATE", "[], [], [3], [], []"),
          LOWERED[4], gate(6, "CONSTANT"), banner("End"),
          banner("After lowering [other@rec@b.abc]"), gate(2, "ARG"), gate(5, "ARG"),
          banner("End")])


def samples(stacks):
    """`perf script` text, from pairs of a period and frames (function, library), callers first."""
    return "".join(
        f"game 7/7 [000] 1.{index:06}: {period} cycles:\n" + "".join(
            f"\t{depth + 1}0 {name} ({library})\n"
            for depth, (name, library) in reversed(list(enumerate(frames)))) + "\n"
        for index, (period, frames) in enumerate(stacks))


def game(folder="/data/app/1", thinks=True):
    """A million cycles. 120 functions of libhwui have 0.012% each, too little to draw."""
    main, draw = ("main", f"{folder}/libgame.so"), ("draw", f"{folder}/libgame.so")
    other = ("think" if thinks else "sleep", f"{folder}/libgame.so")
    return samples([
        (123456, [main]), (250000, [main, other]), (312144, [main, draw]),
        (300000, [main, draw, (CHINESE, "/vendor/libgl.so")]),
        *((120, [main, draw, (f"Canvas::op{n}", "/system/libhwui.so")]) for n in range(120))])


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    sppipe = Sppipe(tmp_path_factory.mktemp("controls"))
    sppipe.write("run/samples.txt", game())
    sppipe.write("run/ir.txt", IR)
    return page_of(sppipe.run("run", "--set", "outputs=html"))


def retype(browser, selector, text):
    browser.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE, text)


def test_a_flame_graph_knows_libraries_and_self_shares(browser, page):
    browser.open(page)
    for text, found in [("libhwui.so", "Matched 1.44%"), ("libgame", "Matched 100%"),
                        ("vendor", "No match"), ("/vendor", "Matched 30%")]:
        retype(browser, SEARCH, text)
        assert browser.texts("figure:has(.flame) .found") == [found]
    browser.find(".flame").send_keys(Keys.ARROW_DOWN * 2)
    assert browser.tip() == ["draw", "library", "libgame.so", "total", "62.65%", "self", "31.21%"]


def test_a_search_says_what_narrow_frames_may_hide(browser, sppipe):
    main = ("main", "game")
    stacks = [(79000, [main, ("leaf", "game")]),
              *((1, [main, (f"leaf{n}", "game")]) for n in range(21000))]
    browser.open(page_of(sppipe.analyse(samples(stacks), "--set", "outputs=html")))
    retype(browser, SEARCH, "leaf")
    assert browser.texts(".found") == ["Matched 79%. Narrow frames, 21% in all, may hold more"]


def test_a_real_librarys_share_is_that_of_the_table(browser, sppipe, captures):
    run = sppipe.run(captures / "perf/perf_display_bitmaps.data", "--set", "outputs=html")
    browser.open(page_of(run))
    retype(browser, SEARCH, "libllvm-glnext.so")
    assert browser.texts(".found") == ["Matched 31.43%"]
    retype(browser, f"{FUNCTIONS} input", "libhwui")
    assert browser.texts(f"{FUNCTIONS} .count")[0].startswith("120 matches in 1,000 rows")


@pytest.mark.parametrize("typed, count", [
    ("", "124 rows, first 100 shown"),
    ("libhwui", "120 matches in 124 rows, first 100 shown"),
    ("-libhwui -MAIN", "3 matches in 124 rows"),
    ("12.35", "1 match in 124 rows"),  # 12.3456, as it is shown
    ('"op11" -"op110" -', "10 matches in 124 rows"),
    ("-12", "0 matches in 124 rows"),  # a number
])
def test_a_filter_counts_its_matches(browser, page, typed, count):
    if browser.driver.current_url != page.as_uri():
        browser.open(page)
    retype(browser, f"{FUNCTIONS} input", typed)
    assert browser.texts(f"{FUNCTIONS} .count") == [count]


def test_a_filter_holds_after_back(browser, page, sppipe):
    browser.open(page)
    retype(browser, f"{FUNCTIONS} input", "think" + Keys.TAB)
    retype(browser, SEARCH, "think")
    browser.open(sppipe.write("elsewhere.html", "<!DOCTYPE html>"))
    browser.driver.back()
    assert browser.find(f"{FUNCTIONS} input").get_property("value") == "think"
    assert browser.texts(f"{FUNCTIONS} td:first-child") == ["think"]
    assert bool(browser.find(SEARCH).get_property("value")) == any(browser.texts(".found"))
    retype(browser, f"{FUNCTIONS} input", Keys.TAB)


def test_focus_is_never_lost_or_covered(browser, page):
    def focus_is_seen():
        return browser.driver.execute_script("""
            const focused = document.activeElement, {left, top} = focused.getBoundingClientRect();
            return focused.contains(document.elementFromPoint(left + 4, top + 4))""")

    browser.open(page)
    browser.find(f"{FUNCTIONS} > button").send_keys(Keys.ENTER)
    rows = browser.all(f"{FUNCTIONS} tbody tr")
    assert len(rows) == 124 and browser.driver.switch_to.active_element == rows[100]
    assert focus_is_seen()

    header = browser.find(f"{FUNCTIONS} th button")
    browser.driver.execute_script("""
        arguments[0].focus();
        scrollBy(0, arguments[1].getBoundingClientRect().top - 4);  // under the bar of sections
        """, header, browser.find(f"{FUNCTIONS} input"))
    browser.mouse(header).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    assert browser.driver.switch_to.active_element.tag_name == "input" and focus_is_seen()


def test_the_ir_viewer_keeps_its_state_within_a_function(browser, page):
    def gates(kind=""):
        return sorted(int(text.split()[0]) for text in browser.texts(f".node{kind}"))

    def choose(menu, index):
        Select(browser.find(f"select[name={menu}]")).select_by_index(index)

    browser.open(page)
    browser.find(".node[data-id='2']").click()
    browser.find(".graph").send_keys("h")
    retype(browser, ".ir [type=search]", "const")
    assert (gates(), gates(".selected")) == ([1, 3, 4, 5], [3])
    assert browser.texts(".ir .found") == ["1 found, and 1 hidden"]

    choose("pass", 1)
    assert (gates(), gates(".selected")) == ([1, 3, 4, 5, 6], [3, 6])
    assert browser.texts(".ir .found") == ["2 found, and 1 hidden"]
    assert gates(".changed") == [4]
    browser.find(".node[data-id='4']").click()
    assert "rewired" in browser.texts("aside dd")
    assert browser.texts("aside div")[:2] == ["value 0 3 CONSTANT", "was value 0 2 CONSTANT"]
    browser.all("aside button")[-1].send_keys(Keys.ENTER)
    assert gates(".selected") == [5]
    assert browser.driver.switch_to.active_element.tag_name == "aside"

    choose("file", 1)
    assert (gates(), gates(".selected")) == ([2, 5], [])
    assert browser.texts(".ir .found") == ["0 found"]


def test_compare_leads_with_its_finding(browser, sppipe):
    nights = ROOT / "runs/game/battle"
    sppipe("compare", nights / "b108", nights / "b109", "--set", "outputs=html")
    browser.open(sppipe.folder / "sppipe-compare/report.html")
    assert browser.texts("header .badge") == ["worse"]
    finding, work = browser.texts("#s0 .outcome.worse p")[:2]
    assert finding == "b109 looks worse: Frame time, p95 rose 34%, from 17.9 ms to 24.1 ms."
    assert "RenderThread" in work and "Draw (12.9 ms/frame → 17.2 ms/frame)" in work
    assert browser.texts(".tile:nth-of-type(2) > *") == [
        "Frame time, p95", "+34.4%", "worse", "17.9 ms → 24.1 ms", "frames.p95"]
    assert browser.all("#s1 tbody tr")[0].rect["y"] < 700
    assert browser.texts("#s1 td")[:2] == ["Frame time, p95", "frames.p95"]


def test_a_function_that_vanished_is_found(browser, sppipe):
    """The app's libraries move with each installation."""
    sppipe("compare", sppipe.write("a", game()),
           sppipe.write("b", game("/data/app/2", thinks=False)), "--set", "outputs=html")
    browser.open(sppipe.folder / "sppipe-compare/report.html")
    for text, found in [("think", "0%, was 25%"), ("sleep", "25%, was 0%"),
                        ("libgl.so", "30%, was 30%")]:
        retype(browser, SEARCH, text)
        assert browser.texts(".found") == [f"Matched {found}"]
    assert browser.texts("figure:has(.flame) > p")[-1] == "Gone: think (was 25%)"


def test_a_chinese_name_is_not_squeezed(browser, page):
    browser.open(page)
    retype(browser, f"{FUNCTIONS} input", "libgl.so")
    table = browser.find(f"{FUNCTIONS} .scroll")
    browser.driver.execute_script("arguments[0].style.width = '400px'", table)
    cell = browser.find(f"{FUNCTIONS} td")
    assert cell.text == CHINESE and cell.rect["height"] < 30
    retype(browser, f"{FUNCTIONS} input", Keys.TAB)


def test_on_a_phone_tables_show_every_column(browser, page):
    browser.open(page, phone=True)
    browser.click("summary", "All metrics")
    browser.find("details td")
    assert browser.script("document.documentElement.scrollWidth") == 375
    assert browser.script("""[...document.querySelectorAll('td, th')]
        .filter(cell => cell.getBoundingClientRect().right > 375).length""") == 0
    assert browser.script(f"""getComputedStyle(
        document.querySelector('{FUNCTIONS} td + td'), '::before').content""") == '"self (%) "'


def test_a_finger_reads_a_flame_graph(browser, page):
    browser.open(page, phone=True)
    browser.touch(browser.find(".flame canvas"), [(-100, 13)])  # the third of four rows
    browser.until(lambda: any(browser.texts(".place")))
    assert browser.texts(".place") == ["draw: library libgame.so, total 62.65%, self 31.21%"]
    assert browser.tip() == []


def test_fingers_work_the_ir_viewer(browser, page):
    browser.open(page, phone=True)
    graph, node = browser.find(".graph"), browser.find(".node[data-id='4']")
    assert graph.rect["width"] > 300
    browser.touch(node, [(0, 0)])
    browser.until(lambda: browser.texts("aside h3")[:1] == ["4 NEGATE"])
    before = node.rect
    browser.touch(graph, [(0, down) for down in range(0, 61, 20)])
    browser.until(lambda: node.rect["y"] == pytest.approx(before["y"] + 60, abs=1))
    browser.touch(graph, *([(side * right, 0) for right in (30, 45, 60)] for side in (-1, 1)))
    browser.until(lambda: node.rect["width"] == pytest.approx(before["width"] * 2, rel=0.02))

    browser.driver.execute_script("arguments[0].blur()", graph)
    scrolled = browser.script("scrollY")
    browser.touch(graph, [(0, -up) for up in range(0, 121, 20)])
    browser.until(lambda: browser.script("scrollY") > scrolled + 50)
