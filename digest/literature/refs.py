"""Store each record that leaves litdigest, so that its `ref` can be cited."""

from collections.abc import Iterable

from digest.history.store import open_history
from digest.model import Record
from digest.workspace import Workspace


def remember(records: Iterable[Record], workspace: Workspace, full_text: str | None = None) -> None:
    """`full_text`, which belongs to each of the records, is what their quotations are also checked against."""
    versions = [version for record in records for version in record.versions]
    with open_history(workspace.settings.history_file) as history, history.transaction():
        history.papers.save(versions)
        for version in versions if full_text else []:
            history.papers.save_full_text(version.id, str(full_text))
