"""Fixtures for `sppipe trace`."""
import pytest

from standin.device import Device


@pytest.fixture(autouse=True)
def device(tmp_path):
    """Every test has it, so that none can reach a real adb."""
    return Device(tmp_path / "standin")


@pytest.fixture
def trace(sppipe, device):
    def record(modules, *flags, code=0, **options):
        done = sppipe("trace", modules, "test", "-d", "1s", *flags, code=code, env=device.env,
                      **options)
        return done.stderr
    return record


@pytest.fixture
def folder(sppipe):
    return sppipe.folder / "runs" / "test"
