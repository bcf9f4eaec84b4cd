import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from digest.history import database
from tests.world import ids


@pytest.fixture
def export(run, world, cli, watchlist):
    watchlist("keywords: [zorbin]\nto: [a@example.org]")
    world.article(title="Zorbin and TGF-β\u2028in mice")
    world.preprint("2026-05-27")
    for today in ("2026-05-25", "2026-06-01"):
        run(today, "--send", "--eml", "mail")
    return cli("history", "export").out


@pytest.mark.parametrize(
    ("query", "count"), [("zorbin", 2), ("tgf beta", 1), ("zorb* NOT mice", 1), ('"(', None), ("snails", 0)]
)
def test_search(export, cli, query, count):
    ran = cli("history", "search", query, "--json")
    assert (len(ran.json["records"]) if ran.code == 0 else None) == count


def test_an_export_moves_to_another_machine_without_loss(export, cli, run, monkeypatch, world):
    monkeypatch.setenv("LITDIGEST_HOME", "other")
    for _ in range(2):
        assert cli("history", "import", "-", stdin=export.replace("\n", "\r\n")).code == 0
    assert cli("history", "export").out == export
    wanted = world.article("2026-06-03")
    assert ids(run("2026-06-08").json["entries"]) == ids([wanted])


@pytest.mark.parametrize("damage", [lambda text: text[:-50], lambda text: text.rsplit("\n", 2)[0], lambda text: "[1]"])
def test_a_damaged_export_imports_nothing(export, cli, monkeypatch, damage):
    monkeypatch.setenv("LITDIGEST_HOME", "other")
    assert cli("history", "import", "-", stdin=damage(export)).code == 2
    assert cli("history", "export").json["rows"] == 0


def test_a_newer_file_is_refused_untouched(export, run, home):
    with closing(sqlite3.connect(file := home / "history.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before, ran = file.read_bytes(), run("2026-06-08")
    assert (ran.code, "newer litdigest" in ran.err, file.read_bytes()) == (1, True, before)


def test_a_migration_is_all_or_nothing(export, cli, monkeypatch):
    first = list(database.MIGRATIONS)
    monkeypatch.setattr(database, "MIGRATIONS", [*first, "CREATE TABLE later (x); NONSENSE"])
    assert cli("history", "export").code == 1
    monkeypatch.setattr(database, "MIGRATIONS", [*first, "CREATE TABLE later (x)"])
    assert cli("history", "export").out == export


def test_a_damaged_file_is_left_alone(run, home):
    home.mkdir()
    Path(home, "history.sqlite").write_text("rubbish" * 100)
    assert (run("2026-05-25").code, Path(home, "history.sqlite").read_text()) == (1, "rubbish" * 100)
