import plistlib
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from digest import Settings
from tests.world import down

NAME = "it's 100% $HOME & <more>"


@pytest.fixture
def schedule(cli, watchlist):
    file = watchlist("keywords: [zorbin]\nto: a@example.org", NAME)
    return lambda scheduler: cli("schedule", file, "--for", scheduler)


def test_the_cron_line_runs_the_right_command(schedule, monkeypatch):
    monkeypatch.setattr("digest.upkeep.schedule.command", lambda: ["printf", "[%s]"])
    line = schedule("cron").out.splitlines()[-1].removeprefix("17 6 * * 1 ")
    assert line.count("%") == line.count(r"\%")
    subprocess.run(line.replace(r"\%", "%"), shell=True, check=True, cwd="/")
    assert (
        Path("litdigest.log").read_text().splitlines()[1]
        == f"[run][{Path.cwd()}/watchlists/{NAME}.yaml][--out][{Path.cwd()}/digests][--send]"
    )


def test_the_other_schedulers_quote_the_path(schedule):
    assert plistlib.loads(schedule("launchd").out.encode())["ProgramArguments"][5].endswith(f"{NAME}.yaml")
    assert "it's 100%% $$HOME & <more>.yaml\"" in schedule("systemd").out
    assert "it''s 100% $HOME" in schedule("windows").out


def test_the_workflow_keeps_its_history_even_after_a_failure(schedule):
    *_, restore, run, keep = YAML(typ="safe").load(schedule("github").out)["jobs"]["digest"]["steps"]
    assert ("history import" in restore["run"], "--send" in run["run"]) == (True, True)
    assert ("history export" in keep["run"], "always()" in keep["if"]) == (True, True)


def test_a_schedule_names_unsaved_settings_and_holds_no_secret(schedule, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "the-secret")
    ran = schedule("systemd")
    assert ("NCBI_API_KEY" in ran.err, "the-secret" in ran.out + ran.err) == (True, False)


def test_settings_come_from_the_environment_and_then_the_file(home, monkeypatch):
    home.mkdir()
    (home / "config.env").write_bytes("NCBI_API_KEY = a$b\r\nNCBI_EMAIL=file\r\n".encode("utf-8-sig"))
    monkeypatch.setenv("NCBI_API_KEY", " ")
    monkeypatch.setenv("NCBI_EMAIL", "environment")
    settings = Settings.load()
    assert (settings.ncbi_api_key, settings.ncbi_email, "a$b" in repr(settings)) == ("a$b", "environment", False)


def test_doctor_passes_when_all_is_well_and_names_each_fault(cli, world, mailbox, home, monkeypatch):
    world.article(title="Cancer")
    assert [line[:2] for line in cli("doctor", "--as-of", "2026-05-25").out.splitlines()] == ["ok"] * 7
    world.faults = {"esummary": down(), "details/medrxiv": down(200)}
    (home / "config.env").write_text("NCBI_KEY=x")
    monkeypatch.setenv("LITDIGEST_SMTP_URL", f"smtp://me:password@127.0.0.1:{mailbox.port}")
    ran = cli("doctor", "--as-of", "2026-05-25")
    failed = [line.split()[1] for line in ran.out.splitlines() if line.startswith("FAIL")]
    assert (ran.code, failed) == (1, ["Settings", "PubMed", "medRxiv", "Mail"])


def test_skills_are_installed_for_every_agent_and_edits_are_kept(cli):
    assert len(cli("skills", "install", "--project").out.splitlines()) == 12
    edited = Path(".claude/skills/weekly-digest/SKILL.md")
    assert "## This installation" in edited.read_text("utf-8")
    edited.write_text("Mine")
    assert len(cli("skills", "install", "--project").out.splitlines()) == 11
    assert edited.read_text() == "Mine"


def test_doctor_names_the_line_of_a_broken_template(cli, world, monkeypatch):
    Path("mail.html.j2").write_text("\n{{ digest.titel }}")
    monkeypatch.setenv("LITDIGEST_TEMPLATES", ".")
    assert "mail.html.j2:2: " in cli("doctor").out
