"""Which litdigest this is, and where it came from."""

import json
import sys
from functools import cache
from importlib import metadata


@cache
def version() -> str:
    return metadata.version("litdigest")


def command() -> list[str]:
    """What runs this installation from any folder, whatever the PATH."""
    return [sys.executable, "-P", "-m", "digest"]  # -P: a `digest` folder where it runs must not be imported


def origin() -> str | None:
    """The path or URL that it was installed from, as pip takes it. Installers record it without credentials."""
    recorded = json.loads(metadata.distribution("litdigest").read_text("direct_url.json") or "{}")
    if vcs := recorded.get("vcs_info"):
        return f"{vcs['vcs']}+{recorded['url']}@{vcs['commit_id']}"
    return recorded.get("url") or None
