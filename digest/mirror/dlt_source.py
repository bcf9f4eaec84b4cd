"""The dlt outlet, and through it cognee and any warehouse."""

import logging
import re
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from digest.errors import needing_extra
from digest.mirror.engine import MOST_RECORDS, Sync, scope_of
from digest.mirror.plan import State
from digest.text.fingerprint import fingerprint
from digest.text.fold import fold
from digest.workspace import Workspace, using

if TYPE_CHECKING:
    from dlt.extract import DltSource

log = logging.getLogger(__name__)


def pubmed_source(
    term: str,
    mindate: date | str | None = None,
    *,
    full_text: bool = False,
    max_records: int = MOST_RECORDS,
    allow_shrink: bool = False,
    table: str | None = None,
    workspace: Workspace | None = None,
) -> "DltSource":
    """A dlt source of the papers that match `term` and entered PubMed on or after `mindate`. Load it with merge.

    Each query gets a table and a cursor of its own. Name the `table` to keep both when you edit the query.
    """
    with needing_extra("dlt"):
        import dlt

    scope = scope_of(term, mindate, full_text)
    table = table or "_".join(
        ["pubmed", *re.findall("[a-z]+", fold(term)[:30]), str(int(fingerprint(scope.query)[:8], 16))]
    )

    @dlt.resource(
        name=table,
        primary_key="id",
        write_disposition="merge",
        columns={
            **{name: {"data_type": "text"} for name in ("id", "title", "content", "url")},
            "_deleted": {"data_type": "bool", "hard_delete": True},
        },
    )
    def articles() -> Iterator[dict[str, Any]]:
        stored = dlt.current.resource_state()  # dlt commits it together with the rows, or not at all
        with using(workspace) as own:
            engine = Sync(scope, State.model_validate(stored.get("sync", {})), own, max_records, allow_shrink)
            for _, pmid, made, _ in engine.changes():
                if made:
                    yield {
                        "id": f"pubmed:{pmid}",
                        "title": made.record.title,
                        "content": made.content,
                        "url": made.record.url,
                    }
                else:
                    yield {"id": f"pubmed:{pmid}", "_deleted": True}
        for warning in engine.warnings:
            log.warning(warning)
        stored["sync"] = engine.state.model_dump(mode="json")

    source = dlt.source(lambda: articles, name="pubmed", section="pubmed")()
    source.cognee_document_source = "pubmed"
    source.cognee_pipeline_scope = f"pubmed_{fingerprint(table)}"
    return source
