"""The demo's miniature services, with a log, faults, and short ways to add papers."""

import threading
from datetime import date
from types import SimpleNamespace
from urllib.parse import parse_qsl

import httpx

from digest.demo.services import Services

day = date.fromisoformat
WEEK_21 = ("--from", "2026-05-18", "--to", "2026-05-24")


class World(Services):
    def __init__(self):
        super().__init__([], [], day("2026-05-25"))
        self.log, self.faults, self._lock = [], {}, threading.Lock()
        self.preprint("2026-05-20", "Snails", server="biorxiv")
        self.preprint("2026-05-20", "Knees", server="medrxiv")

    def __call__(self, request):
        """`faults` maps a part of the path to a response, or to a function that may return one."""
        form = dict(parse_qsl(request.read().decode()))
        asked = SimpleNamespace(
            path=request.url.path, url=str(request.url), form=form, ids=form.get("id", "").split(",")
        )
        with self._lock:
            self.log.append(asked)
        for part, fault in self.faults.items():
            if part in asked.path and (response := fault(asked) if callable(fault) else fault):
                return httpx.Response(response.status_code, content=response.content, headers=response.headers)
        return super().__call__(request)

    def asked(self, part):
        return [asked for asked in self.log if part in asked.path]

    def article(self, entered="2026-05-20", title=None, **fields):
        number = len(self.articles) + 101
        self.articles.append(
            {
                "pmid": number,
                "entered": day(entered),
                "title": title or f"Zorbin study {number}",
                "abstract": f"We studied cohort {number}. It went well for most people.",
                "journal": "Test Journal",
                "doi": f"10.5555/article.{number}",
                "authors": [f"Writer{chr(97 + number % 26)} A"],
                **fields,
            }
        )
        return self.articles[-1]

    def preprint(self, posted="2026-05-20", title=None, **fields):
        number = len(self.preprints) + 101
        self.preprints.append(
            {
                "server": "biorxiv",
                "doi": f"10.64898/2026.01.01.{number}",
                "date": day(posted),
                "title": title or f"Zorbin preprint {number}",
                "abstract": f"We looked at sample {number}.",
                "authors": f"Poster{chr(97 + number % 26)}, B.",
                **fields,
            }
        )
        return self.preprints[-1]

    def go_to(self, today):
        """Neither preprint server ever has an empty week."""
        self.today = day(today)
        for server in ("biorxiv", "medrxiv"):
            last = max(row["date"] for row in self.preprints if row["server"] == server and row["title"][0] in "SK")
            for ordinal in range(last.toordinal() + 7, self.today.toordinal(), 7):
                self.preprint(str(date.fromordinal(ordinal)), "Snails", server=server)


def notice(article, kind, on, pmid=""):
    article.setdefault("notices", []).append({"type": kind, "date": day(on), "citation": f"Notice {on}", "pmid": pmid})


def down(status=500, text=""):
    return httpx.Response(status, text=text)


def ids(papers):
    return sorted(
        (f"PMID:{p['pmid']}" if "pmid" in p else p.get("id") or p["doi"]) if isinstance(p, dict) else p.id
        for p in papers
    )
