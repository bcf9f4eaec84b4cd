"""Tests against the stand-in server and its real records. They skip where ../shared is absent."""

import pytest

from tests.standin.server import SHARED, started


@pytest.fixture(autouse=True, scope="session")
def shared():
    if not (SHARED / "standin").is_dir():
        pytest.skip("../shared is absent")


@pytest.fixture(scope="session")
def running(shared):
    with started() as server:
        yield server


@pytest.fixture
def standin(running, monkeypatch):
    """Its rate limit is off, so that a test may skip the waits."""
    running.control(reset=True, rate_limit=False)
    for name, url in running.environment.items():
        monkeypatch.setenv(name, url)
    return running
