"""Fixtures for the end-to-end tests, which drive the program as a user does."""
import pytest

from harness import SHARED, Sppipe


@pytest.fixture
def sppipe(tmp_path):
    return Sppipe(tmp_path)


@pytest.fixture
def captures():
    """The public captures, which are not part of the project."""
    if not (SHARED / "captures").is_dir():
        pytest.skip("the public captures in ../shared are absent")
    return SHARED / "captures"
