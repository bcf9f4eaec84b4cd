"""`python -m benchmarks [NAME...]` prints the rows of the table in docs/measurements.md."""

import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import scenarios
from benchmarks.bench import Bench
from tests.standin.server import started

print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
with started() as standin:
    for scenario in scenarios.ALL:
        if scenario.__name__ in (sys.argv[1:] or [scenario.__name__]):
            standin.control(reset=True)
            with TemporaryDirectory() as folder:
                for what, figure in scenario(Bench(standin, Path(folder))):
                    print(f"| {what} | {figure} |", flush=True)
