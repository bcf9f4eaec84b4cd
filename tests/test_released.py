"""What users stored with a release opens, whole, in every later one. The files in released/ are never edited."""

import shutil

import pytest

from tests.conftest import ROOT
from tests.mailbox import papers_in
from tests.world import ids


@pytest.fixture(params=sorted((ROOT / "tests" / "released").iterdir()), ids=lambda folder: folder.name)
def known(request, world, tmp_path):
    """The papers that the stored files already hold."""
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    return [world.article(), world.preprint()]


@pytest.mark.parametrize("is_export", [False, True])
def test_a_history_goes_on_where_it_stopped(known, run, cli, world, home, mailbox, is_export):
    home.mkdir()
    if is_export:
        assert cli("history", "import", "history.jsonl").code == 0
    else:
        shutil.copy("history.sqlite", home)
    new = world.article("2026-05-27")
    assert run("2026-06-01", "--send", file="kept.yaml").code == 0
    got = {who: [sorted(papers_in(message)) for message in mailbox.to(f"{who}@example.org")] for who in "ab"}
    assert got == {"a": [ids([new])], "b": [ids(known), ids([new])]}
    assert ids(run("2026-06-01", "--week", "2026-W21", file="kept.yaml").json["entries"]) == ids(known)


def test_a_synced_folder_goes_on_where_it_stopped(known, cli):
    report = cli("sync", "zorbin[tiab]", "--into", "vault", "--as-of", "2026-06-01").json
    assert (report["added"], report["updated"] + report["unchanged"], report["left_alone"]) == (0, 1, {})
