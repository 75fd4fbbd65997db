"""The pages load with no script error, and draw, in Firefox."""
from firefox import Firefox, until
from test_ark_logs import MAIN, banner, gate, log
from test_pages import profile, ten_seconds
from test_verdict_reports import CALM, CHECKS, record

# How many pixels of the canvases in that element have a colour, which axes and text have not.
COLOURED = """
    const element = document.querySelector(arguments[0]);
    element.scrollIntoView({block: 'center'});
    let count = 0;
    for (const canvas of element.querySelectorAll('canvas')) {
        const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        for (let at = 0; at < data.length; at += 4) count += Math.abs(data[at] - data[at + 2]) > 60;
    }
    return count;"""
COUNT = "return document.querySelectorAll(arguments[0]).length"


def test_the_index_and_a_runs_page_draw(sppipe, tmp_path_factory):
    record(sppipe, "battle", [*CALM, 130])
    sppipe.write("runs/battle/b8/trace.txt", ten_seconds())
    sppipe.write("runs/battle/b8/samples.txt", profile(6, 4))
    sppipe.write("runs/battle/b8/ir.txt", log([
        banner(f"After lowering [{MAIN}]"), gate(1, "STATE_ENTRY"), gate(2, "ARG"), banner("End")]))
    config = sppipe.write("job.yaml", 'runs: runs\nlayout: "{scenario}/{build}"' + CHECKS)
    sppipe.runs(config, "--set", "outputs=html", code=1)
    throwing = sppipe.write("throwing.html", "<!DOCTYPE html><script>missing()</script>")

    with Firefox(tmp_path_factory.mktemp("firefox")) as firefox:
        firefox.open(sppipe.out / "index.html")
        until(lambda: firefox.script(COLOURED, ".plot") > 100)
        assert firefox.script(COUNT, "tbody tr") >= 8

        firefox.open(sppipe.out / "runs/battle/b8/report.html")
        until(lambda: firefox.script(COLOURED, "[data-chart=cpu_load]") > 100)
        assert firefox.script(COLOURED, ".flame") > 1000
        assert firefox.script(COUNT, ".graph .node") == 2

        # Errors arrive in order, so the last one shows that none is still on its way.
        firefox.open(throwing)
        assert until(firefox.errors) == ["ReferenceError: missing is not defined"]
