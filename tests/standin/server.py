"""Start and steer the stand-in, and read the calendar that it serves."""

import gzip
import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

SHARED = Path(__file__).parents[3] / "shared"


@dataclass
class Standin:
    url: str

    @property
    def environment(self):
        return {"LITDIGEST_EUTILS_URL": f"{self.url}/eutils", "LITDIGEST_BIORXIV_URL": f"{self.url}/biorxiv"}

    def control(self, **orders):
        httpx.post(f"{self.url}/control", json=orders, timeout=60).raise_for_status()

    def log(self, endpoint=None):
        entries = httpx.get(f"{self.url}/log", timeout=60).json()
        return [entry for entry in entries if endpoint in (None, entry["endpoint"])]


@contextmanager
def started():
    with subprocess.Popen([sys.executable, "-B", SHARED / "standin"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Standin(process.stdout.readline().strip())
        finally:
            process.kill()


def calendar(name):
    with gzip.open(SHARED / "data" / "calendar" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
