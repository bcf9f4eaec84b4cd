"""paperscraper fetching a week's preprints from the stand-in: `peer_fetch.py START END default|tuned`.

PubMed is left out, in its favour: its GET requests are too long for the copies' PMIDs, and it loses time retrying.
"""

import json
import os
import sys
import time
from pathlib import Path

from paperscraper.xrxiv.xrxiv_api import XRXivApi, launch_dates

start, end, setting = sys.argv[1:]
window_days = 1 if setting == "tuned" else 30  # 30, and 8 workers, are the defaults of `get_dumps.biorxiv`

began, rows = time.perf_counter(), 0
for server in ("biorxiv", "medrxiv"):
    api = XRXivApi(server, launch_dates[server], os.environ["LITDIGEST_BIORXIV_URL"], window_days=window_days)
    api.dump_papers("./dump.jsonl", start, end, max_workers=8, window_days=window_days, show_progress=False)
    rows += len(Path("dump.jsonl").read_bytes().splitlines())
print(json.dumps({"seconds": time.perf_counter() - began, "rows": rows}))
