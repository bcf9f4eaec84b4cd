"""Run a process against the stand-in, and take its time, CPU, memory and requests."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from digest.settings import VARIABLES
from tests.standin.server import Standin

PREPRINT_ENDPOINTS = ("details", "pubs")
# A forked child starts out as large as this process, so it is started from a small one, which reports on it.
_METER = """
import os, resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stderr=None, stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: str
    log: list[dict[str, Any]]

    def requests(self, *endpoints: str) -> list[dict[str, Any]]:
        return [entry for entry in self.log if entry["endpoint"] in endpoints]

    def most_in_flight(self, *endpoints: str) -> int:
        steps = sorted(step for e in self.requests(*endpoints) for step in ((e["at"], 1), (e["done"], -1)))
        return max(accumulate(change for _, change in steps), default=0)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu:.1f} s CPU, {self.megabytes:.0f} MB"


@dataclass
class Bench:
    standin: Standin
    folder: Path

    def litdigest(self, *arguments: object, home: str = "home", has_key: bool = False) -> Cost:
        variables = {"LITDIGEST_HOME": str(self.folder / home), "NCBI_API_KEY": "k" * 36 * has_key}
        return self.python("-m", "digest", *arguments, **variables)

    def python(self, *arguments: object, **variables: str) -> Cost:
        unwanted = {*VARIABLES, "PYTHONDONTWRITEBYTECODE"}  # an installed program has its bytecode
        environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        self.standin.control()
        began = time.perf_counter()
        ran = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _METER, sys.executable, *map(str, arguments)],
            cwd=self.folder,
            env=environment | self.standin.environment | variables,
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - began
        if ran.returncode:
            sys.exit(ran.stderr)
        cpu, megabytes = map(float, ran.stdout.split())
        return Cost(seconds, cpu, megabytes, ran.stderr, self.standin.log())

    def watchlist(self, name: str, keywords: list[str], title: str = "Benchmark") -> Path:
        (file := self.folder / name).parent.mkdir(exist_ok=True)
        file.write_text(f"name: {title}\nkeywords: [{', '.join(keywords)}]", "utf-8")
        return file
