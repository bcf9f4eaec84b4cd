"""The folder outlet: one `<PMID>.md` for each paper, beside whatever else the user keeps there."""

import logging
import re
from collections import Counter
from datetime import date
from pathlib import Path

from pydantic import Field, ValidationError

from digest.errors import DigestError
from digest.files import write_atomically
from digest.history.store import only_run
from digest.mirror.engine import MOST_RECORDS, Change, Sync, scope_of
from digest.mirror.plan import Known, State
from digest.model.record import Model
from digest.text.fingerprint import fingerprint
from digest.workspace import Workspace, using

log = logging.getLogger(__name__)

OWN_FOLDER = ".litdigest"
_SEAL = re.compile(r"^litdigest: \"([0-9a-f]{16})\"\n", re.M)


class SyncReport(Model):
    """`left_alone` names the files that a change was kept from, because the user made or edited them."""

    added: int
    updated: int
    removed: int
    unchanged: int
    complete: bool
    left_alone: dict[str, str]
    warnings: list[str]


class _FolderState(State):
    withheld: dict[str, str] = Field(default_factory=dict)  # by PMID, what happened to the paper


def sync(
    query: str,
    into: str | Path,
    *,
    since: date | str | None = None,
    full_text: bool = False,
    max_records: int = MOST_RECORDS,
    allow_shrink: bool = False,
    workspace: Workspace | None = None,
) -> SyncReport:
    """Bring a folder of Markdown files up to date with a PubMed query. `since` is the first entry date."""
    scope, folder = scope_of(query, since, full_text), _Folder(Path(into))
    with using(workspace) as workspace, only_run(folder.state_file):
        engine = Sync(scope, folder.open(), workspace, max_records, allow_shrink)
        counts = Counter(folder.apply(change) for change in engine.changes())
        folder.save(engine.state)
    held = sum(bool(known.fingerprint) and pmid not in folder.withheld for pmid, known in engine.state.known.items())
    return SyncReport(
        added=counts["added"],
        updated=counts["updated"],
        removed=counts["removed"],
        unchanged=held - counts["added"] - counts["updated"],
        complete=not engine.incomplete,
        left_alone={f"{pmid}.md": f"The paper {what}." for pmid, what in sorted(folder.withheld.items())},
        warnings=engine.warnings,
    )


class _Folder:
    """Each file carries a seal of its own text, which tells ours from the user's even after a crash."""

    def __init__(self, path: Path) -> None:
        self._path, self.state_file = path, path / OWN_FOLDER / "state.json"
        self._journal = path / OWN_FOLDER / "unsaved.txt"  # the PMIDs written since the state was saved
        self.withheld: dict[str, str] = {}

    def open(self) -> State:
        """The saved state, corrected by what is really in the folder."""
        state, known = self._saved(), {}
        unsaved = self._journal.read_text("ascii", "replace").split() if self._journal.exists() else []
        if not self.state_file.exists():  # it was lost, but the seals still tell which files are ours
            unsaved += [file.stem for file in self._path.glob("*.md")]
        for pmid in filter(str.isdecimal, {*state.known, *state.withheld, *unsaved}):
            entry, seal = state.known.get(pmid, Known("", None)), self._seal(pmid)
            if seal is None and pmid in state.withheld:
                self.withheld[pmid] = state.withheld[pmid]
            if seal is not None and seal != entry.fingerprint:
                known[pmid] = Known(seal, None)
            elif pmid in state.known:
                known[pmid] = entry
        return state.replace(known=known)

    def apply(self, change: Change) -> str | None:
        """What was done, if anything."""
        file, seal = self._file(change.pmid), self._seal(change.pmid)
        if seal is None:
            self.withheld[change.pmid] = change.reason or ("matches" if change.kind == "added" else "has changed")
            return None
        if not change.document:
            file.unlink(missing_ok=True)
            log.info("Removed %s: the paper %s.", file.name, change.reason)
            return "removed"
        with self._journal.open("a", encoding="ascii") as journal:
            journal.write(f"\n{change.pmid}\n")
        text = change.document.text
        new_seal = fingerprint(text)
        if seal == new_seal:
            return None
        write_atomically(file, text.replace("\n---\n", f'\nlitdigest: "{new_seal}"\n---\n', 1))
        return "updated" if seal else "added"

    def save(self, state: State) -> None:
        write_atomically(self.state_file, _FolderState(**dict(state), withheld=self.withheld).model_dump_json())
        self._journal.unlink(missing_ok=True)

    def _saved(self) -> _FolderState:
        try:
            return _FolderState.model_validate_json(self.state_file.read_bytes())
        except FileNotFoundError:
            return _FolderState()
        except ValidationError as error:
            raise DigestError(
                f"{self.state_file} is damaged, or from a newer litdigest. Upgrade, or delete it to fetch all again."
            ) from error

    def _file(self, pmid: str) -> Path:
        return self._path / f"{pmid}.md"

    def _seal(self, pmid: str) -> str | None:
        """The fingerprint of a file that is as we wrote it; "" if there is no file; None if it is the user's."""
        file = self._file(pmid)
        if file.is_symlink() or file.is_dir():
            return None
        try:
            text = file.read_text("utf-8-sig", "replace")  # new line ends from git or an editor are no edit
        except FileNotFoundError:
            return ""
        seal = _SEAL.search(text)
        return seal[1] if seal and seal[1] == fingerprint(_SEAL.sub("", text, 1)) else None
