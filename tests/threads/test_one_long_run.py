"""The threads that share one run: decoding, ordering, the modules' walks and saving."""
import pytest

from harness import SHARED
from synth import ftrace, perfetto
from synth.game import Session

ARGUMENTS = ("--jobs", "4", "--set", "outputs=[]")


@pytest.mark.parametrize("write", (perfetto.write, ftrace.write))
def test_synthetic(sppipe, write):
    # More batches than exist at once, so that each is filled again.
    content = write(Session("battle", "threads", 16).events)
    assert len(content) > 16 * (96 << 10)
    run = sppipe.analyse(content, *ARGUMENTS)
    assert run.values("wakeup.count") and run.values("cpu_idle.residency")


def test_real(sppipe):
    # It also has memory, binder, and slices out of order.
    path = SHARED / "captures/sched/pf_pixel6a_android13_startup.perfetto-trace"
    if not path.exists():
        pytest.skip("../shared is absent")
    assert sppipe.run(path, *ARGUMENTS).values("startup.time")
