"""The tool that turns a draft into a cited text."""

from typing import Annotated

from pydantic import Field

from digest.agents.tool import checked
from digest.history.store import open_history
from digest.literature.cite import resolve
from digest.model.record import Model
from digest.workspace import Workspace, using


class Cited(Model):
    markdown: str
    warnings: list[str] = Field(default_factory=list)


@checked
def cite(
    draft: Annotated[str, Field(description="Markdown that cites as [@ref] or [@ref; @ref]")],
    *,
    workspace: Workspace | None = None,
) -> Cited:
    """Turn each [@ref] into a link and add the reference list. Pass the result on unchanged.

    Refuses unknown refs, typed PMIDs or DOIs that no tool returned, and quotations that are not in the cited paper.
    """
    with using(workspace) as workspace, open_history(workspace.settings.history_file, create=False) as history:
        resolved = resolve(draft, history, workspace)
    return Cited(markdown=resolved.markdown, warnings=resolved.warnings)
