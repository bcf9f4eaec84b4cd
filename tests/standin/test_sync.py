"""Both outlets follow the calendar, and end equal to a fresh sync."""

from datetime import date
from pathlib import Path

import dlt
import pytest

import digest
from digest.mirror import engine

QUERY = '"vitamin D"[ti]'


def into_folder(name, workspace):
    digest.sync(QUERY, name, since="2026-05-18", workspace=workspace)
    return {file.stem: file.read_text("utf-8") for file in Path(name).glob("*.md")}


def into_duckdb(name, workspace):
    pipeline = dlt.pipeline(name, destination="duckdb")
    pipeline.run(digest.pubmed_source(term=QUERY, mindate="2026/05/18", table="papers", workspace=workspace))
    with pipeline.sql_client() as client:
        rows = client.execute_sql("SELECT id, content FROM papers")
    assert len(rows) == len(dict(rows))
    return {key.removeprefix("pubmed:"): content for key, content in rows}


@pytest.mark.parametrize("outlet", [into_folder, into_duckdb])
def test_an_outlet_follows_the_calendar(standin, clock, monkeypatch, outlet):
    def sync(today, name="kept", **orders):
        standin.control(today=today, **{"faults": []} | orders)
        with digest.Workspace(today=date.fromisoformat(today)) as workspace:
            return outlet(name, workspace)

    def crash(record, article):
        if len(made) == 120:
            raise RuntimeError("crash")
        made.append(record)
        return document(record, article)

    first = sync("2026-05-25")
    assert (sync("2026-05-25"), standin.log("efetch")) == (first, [])
    revised, retracted, deleted, doubted = [pmid for pmid in sorted(first) if "## Abstract" in first[pmid]][:4]
    changes = {revised: "revised", retracted: "retracted", deleted: "deleted", doubted: "concern"}
    standin.control(today="2026-05-27", events=[{"pmid": pmid, "what": what} for pmid, what in changes.items()])
    with pytest.raises(Exception, match="PubMed"):
        sync("2026-06-01", faults=[{"on": "efetch", "kind": "502"}])
    made, document = [], engine.document
    with monkeypatch.context() as patch, pytest.raises(Exception, match="crash"):
        patch.setattr(engine, "document", crash)
        sync("2026-06-22")
    sync("2026-06-29")
    last = sync("2026-07-27")
    assert (retracted in last, deleted in last) == (False, False)
    assert ("was corrected" in last[revised], "Expression of concern" in last[doubted]) == (True, True)
    assert last == sync("2026-07-27", "fresh")
