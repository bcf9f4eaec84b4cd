"""A clean install with no extras, used from outside the checkout. `make wheel` runs this."""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from mcp import Client, StdioServerParameters

from tests.conftest import ROOT
from tests.world import World


@pytest.fixture
def services(monkeypatch):
    world = World()
    world.article()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(world(httpx.Request(self.command, f"http://127.0.0.1{self.path}", content=body)).content)

        do_POST = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        for name in ("LITDIGEST_EUTILS_URL", "LITDIGEST_BIORXIV_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install(source, services, tmp_path):
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", "dist", ROOT], check=True)
    requirement = str(next(Path("dist").glob("*.whl"))) if source == "wheel" else f"git+{ROOT.as_uri()}"
    venv.create("env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=scripts)
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", requirement], check=True)
    program = shutil.which("litdigest", path=scripts)

    def output(*command):
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8").stdout

    async def search():
        async with Client(StdioServerParameters(command=program, args=["mcp"], env=dict(os.environ))) as client:
            return await client.call_tool("search_pubmed", {"query": "zorbin"})

    assert "2026-W22.html" in output(program, "demo")
    output(program, "init", "w.yaml", "-k", "zorbin")
    assert "2026-W21: 1 new paper" in output(program, "run", "w.yaml", "--as-of", "2026-05-25")
    assert "crontab" in output(program, "schedule", "w.yaml", "--for", "cron")
    output(program, "skills", "install", "--project")
    assert ("git+file://" if source == "git" else ".whl") in Path(".agents/skills/weekly-digest/SKILL.md").read_text(
        "utf-8"
    )
    assert asyncio.run(search()).structured_content["total"] == 1
    assert "litdigest[review]" in output(program, "review", "x")
    assert "litdigest[dlt]" in output(python, "-c", "import digest; digest.pubmed_source('x')")
