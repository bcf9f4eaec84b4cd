"""The tools for watchlists. They reach only the files in the configured folder."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from digest.agents.arguments import one_or_many
from digest.agents.tool import checked
from digest.errors import UsageError, did_you_mean
from digest.files import read_text
from digest.model.record import Model
from digest.watchlist import edit
from digest.watchlist.keys import RuleKey
from digest.watchlist.lint import lint
from digest.watchlist.load import LARGEST_FILE, load_watchlist, read, watchlists_in
from digest.weekly.preview import Preview, preview
from digest.weekly.why import Why, explain_paper
from digest.workspace import Workspace, using

Name = Annotated[str, Field(description="A name from list_watchlists")]


class WatchlistNames(Model):
    watchlists: list[str]


class WatchlistText(Model):
    text: str
    problems: list[str] = Field(default_factory=list)


@checked
def list_watchlists(*, workspace: Workspace | None = None) -> WatchlistNames:
    """The names of the user's watchlists."""
    with using(workspace) as workspace:
        return WatchlistNames(watchlists=list(_files(workspace)))


@checked
def read_watchlist(watchlist: Name, *, workspace: Workspace | None = None) -> WatchlistText:
    """A watchlist's YAML, with its errors and warnings."""
    with using(workspace) as workspace:
        file = file_of(watchlist, workspace)
    reading = read(text := read_text(file, LARGEST_FILE))
    return WatchlistText(text=text, problems=[problem.at(file.name) for problem in [*reading.problems, *lint(reading)]])


@checked
def edit_watchlist(
    watchlist: Name,
    action: Annotated[Literal["add", "remove", "create"], Field(description="create starts a new one from keywords")],
    values: Annotated[list[str], Field(min_length=1, max_length=100), one_or_many],
    *,
    key: RuleKey = "keywords",
    topic: Annotated[str | None, Field(description="Made if new. Default: the whole watchlist")] = None,
    workspace: Workspace | None = None,
) -> WatchlistText:
    """Add or remove terms, rules, or liked and disliked papers. The file keeps its comments."""
    with using(workspace) as workspace:
        if action != "create":
            change = edit.add if action == "add" else edit.remove
            edit.edit(file_of(watchlist, workspace), lambda text: change(text, key, values, topic))
        elif not re.fullmatch(r"\w[\w -]{0,79}", watchlist) or watchlist in _files(workspace):
            raise UsageError("A new watchlist needs an unused name of letters, digits, spaces and hyphens.")
        elif key != "keywords" or topic:
            raise UsageError("Create the watchlist from keywords, with no topic. Then add the rest.")
        else:
            edit.create(_confined(workspace.settings.watchlists / f"{watchlist}.yaml", workspace), values)
        return read_watchlist(watchlist, workspace=workspace)


@checked
def preview_watchlist(watchlist: Name, *, weeks: int = 2, workspace: Workspace | None = None) -> Preview:
    """Each term's hits by source over the last weeks, with sample titles. Flags terms that find nothing or flood."""
    with using(workspace) as workspace:
        return preview(load_watchlist(file_of(watchlist, workspace)), weeks, workspace)


@checked
def why(
    watchlist: Name,
    id: Annotated[str, Field(description="A PMID, a DOI or the paper's URL")],
    *,
    workspace: Workspace | None = None,
) -> Why:
    """Why a watchlist reported a paper, or why it did not."""
    with using(workspace) as workspace:
        return explain_paper(file_of(watchlist, workspace), id, workspace)


def file_of(name: str, workspace: Workspace) -> Path:
    """A name is looked up among the files, and never joined to a path."""
    files = _files(workspace)
    if not (file := files.get(name) or next((file for file in files.values() if file.name == name), None)):
        known = f"They are: {', '.join(files)}." if files else "There are none; LITDIGEST_WATCHLISTS names the folder."
        raise UsageError(f"There is no watchlist {name!r}.{did_you_mean(name, files)} {known}")
    return _confined(file, workspace)


def _confined(file: Path, workspace: Workspace) -> Path:
    if not file.resolve().is_relative_to(workspace.settings.watchlists.resolve()):
        raise UsageError(f"{file.name} is a link that leads out of the watchlist folder.")
    return file


def _files(workspace: Workspace) -> dict[str, Path]:
    folder = workspace.settings.watchlists
    return {file.stem: file for file in watchlists_in(folder)} if folder.is_dir() else {}
