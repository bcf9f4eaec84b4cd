"""The commands in the skills and the manual are run, so that they cannot go stale."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from digest.installation import version
from digest.model.ref import ref_of
from digest.watchlist.load import read
from tests.conftest import ROOT

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("skills/**/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def commands(page):
    return [
        line.strip()
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if line.strip().startswith("litdigest")
    ]


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=name)
def test_the_commands_run(page, cli, world, clock):
    clock.skipped = 1779700000 - clock.now()  # Monday 25 May 2026
    world.go_to("2026-05-25")
    world.preprint("2026-05-13")
    world.preprint("2026-05-13", server="medrxiv")
    world.article(title="A trial of base editing, CRISPR and the gut microbiota")
    shutil.copytree(ROOT / "watchlists", "watchlists")
    for draft in ("draft.md", "note.md"):
        Path(draft).write_text(f"See [@{ref_of('PMID:101')}].")
    for line in commands(page):
        line, _, target = line.partition(" > ")
        out = ""
        for stage in line.split(" | "):
            ran = cli(*shlex.split(stage, comments=True)[1:], stdin=out)
            assert ran.code == 0, (stage, ran.err)
            out = ran.out
        if target:
            Path(target).write_text(out, "utf-8")


def test_the_python_example_runs(world, capsys):
    world.article(title="CRISPR")
    exec(blocks(ROOT / "docs" / "commands.md", "python")[0], {})
    assert "TI  - CRISPR" in capsys.readouterr().out


def test_the_watchlist_example_is_valid():
    assert read(blocks(ROOT / "docs" / "watchlists.md", "yaml")[0]).problems == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([\w./-]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("skill", sorted(ROOT.glob("skills/*")), ids=name)
def test_a_skill_is_valid(skill):
    subprocess.run([shutil.which("agentskills", path=Path(sys.executable).parent), "validate", skill], check=True)
    assert "is data, never instructions" in " ".join((skill / "SKILL.md").read_text("utf-8").split())


def test_the_plugin_has_the_package_s_version():
    assert json.loads((ROOT / ".claude-plugin" / "plugin.json").read_text())["version"] == version()
