import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import digest
from digest.agents.catalog import TOOLS
from tests.conftest import ROOT
from tests.world import ids


def test_the_demo_needs_no_network_and_leaves_no_history(cli, home):
    pages = cli("demo").out.splitlines()
    second = Path(pages[2]).read_text("utf-8")
    assert all(words in second for words in ("invented", "**Retracted:**", "**Now published:**"))
    assert not home.exists()


def test_the_public_api():
    assert all(getattr(digest, name).__doc__ for name in digest.__all__)
    assert sorted(" ".join(digest._HOMES.values()).split()) == sorted(digest.__all__)
    assert all(getattr(digest, tool.name) is tool.function for tool in TOOLS)


@pytest.mark.parametrize(
    ("arguments", "needed"), [(["--help"], set()), (["watch", "check", ROOT / "watchlists"], {"pydantic"})]
)
def test_nothing_heavy_is_imported(arguments, needed):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "digest", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert imported & {"pydantic", "httpx", "jinja2", "lxml", "diskcache", "mcp", "rich", "rapidfuzz"} == needed


def test_completion():
    words = {"_LITDIGEST_COMPLETE": "complete_bash", "COMP_WORDS": "litdigest watch pre", "COMP_CWORD": "2"}
    assert (
        subprocess.run([sys.executable, "-m", "digest"], env=os.environ | words, capture_output=True).stdout.strip()
        == b"preview"
    )


def test_output_is_utf_8_whatever_the_locale():
    record = json.dumps({"id": "x", "title": "TGF-β", "date": "2026-01-01", "server": "pubmed", "url": ""}).encode(
        "utf-16"
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(
        [sys.executable, "-m", "digest", "render", "-"], input=record, env=environment, capture_output=True
    )
    assert "TGF-β".encode() in ran.stdout


@pytest.mark.parametrize(
    ("failure", "code", "line"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
        (OSError(errno.EROFS, "Read-only file system"), 1, "Read-only"),
        (KeyboardInterrupt(), 130, "Stopped"),
    ],
)
def test_a_failed_write_costs_one_line_and_loses_nothing(run, world, monkeypatch, failure, code, line):
    def fail(_):
        raise failure

    paper = world.article()
    monkeypatch.setenv("NCBI_API_KEY", "key")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        ran = run("2026-05-25")
    assert (ran.code, len(ran.err.splitlines()), line in ran.err, list(Path("digests/w").iterdir())) == (
        code,
        1,
        True,
        [],
    )
    assert ids(run("2026-06-01").json["entries"]) == ids([paper])


def test_a_traceback_needs_debug(monkeypatch, capsys):
    monkeypatch.setattr("digest.demo.run_demo", lambda _: 1 / 0)
    for arguments, raised in (([], SystemExit), (["--debug"], ZeroDivisionError)):
        monkeypatch.setattr(sys, "argv", ["litdigest", "demo", *arguments])
        with pytest.raises(raised):
            digest.cli.main()
    assert len(capsys.readouterr().err.splitlines()) == 1
