import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest
from hypothesis import HealthCheck, settings

from digest.cli import main
from digest.demo.services import SkippingClock
from digest.settings import VARIABLES
from tests.mailbox import serving
from tests.world import World

ROOT = Path(__file__).parent.parent
settings.register_profile(
    "usual", deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("usual"), derandomize=False, max_examples=5_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "usual"))


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a folder of its own, and can reach no real service."""
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name in ("LITDIGEST_EUTILS_URL", "LITDIGEST_BIORXIV_URL"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    monkeypatch.setenv("LITDIGEST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RUNTIME__DLTHUB_TELEMETRY", "false")
    monkeypatch.setenv("DLT_DATA_DIR", str(tmp_path / "dlt"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def clock(monkeypatch):
    clock = SkippingClock()
    monkeypatch.setattr("digest.workspace.Clock", lambda: clock)
    return clock


@pytest.fixture
def world(monkeypatch, clock):
    world = World()
    monkeypatch.setattr(httpx, "HTTPTransport", lambda **_: httpx.MockTransport(world))
    monkeypatch.setattr("httpx._client.HTTPTransport", httpx.HTTPTransport)
    return world


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(*arguments, stdin=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["litdigest", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        ran = Ran(stop.value.code or 0, *capsys.readouterr())
        assert "failed unexpectedly" not in ran.err, call(*arguments, "--debug", stdin=stdin)
        return ran

    return call


@pytest.fixture
def watchlist():
    def write(text="keywords: [zorbin]", name="w"):
        file = Path("watchlists", f"{name}.yaml")
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, "utf-8")
        return file

    return write


@pytest.fixture
def run(cli, world, watchlist):
    """Run watchlists/w.yaml on a day."""
    watchlist()

    def on(today, *options, file="watchlists/w.yaml"):
        world.go_to(today)
        return cli("run", file, "--as-of", today, "--json", *options)

    return on


@pytest.fixture
def mailbox(monkeypatch):
    with serving() as mailbox:
        monkeypatch.setenv("LITDIGEST_SMTP_URL", f"smtp://127.0.0.1:{mailbox.port}")
        monkeypatch.setenv("LITDIGEST_FROM", "digest@example.org")
        yield mailbox
