"""Two weeks of digests through the real clients, parsers and templates, with no network and no lasting history."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from ruamel.yaml import YAML

from digest.demo.services import Services, SkippingClock
from digest.errors import DigestError
from digest.files import read_text
from digest.settings import Settings
from digest.weekly.run import run
from digest.workspace import Workspace

MONDAYS = (date(2026, 5, 25), date(2026, 6, 1))
_HERE = Path(__file__).parent


def run_demo(out: Path) -> list[Path]:
    """The pages that it wrote."""
    sample, files = YAML(typ="safe").load(read_text(_HERE / "sample.yaml")), []
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        settings = Settings(home=Path(home), ncbi_api_key="not-needed")
        for today in MONDAYS:
            transport = httpx.MockTransport(Services(sample["articles"], sample["preprints"], today))
            with Workspace(settings, today=today, transport=transport, clock=SkippingClock()) as workspace:
                [outcome] = run(_HERE / "demo.yaml", out=out, workspace=workspace)
            if outcome.problems:
                raise DigestError(outcome.problems[0])
            files += [file for file in outcome.files if file.suffix != ".json"]
    return files
