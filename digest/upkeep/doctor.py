"""Check, with a few real requests, that the settings work and that the services answer as the code expects."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple

from digest.deliver.message import digest_content, sender
from digest.deliver.smtp import Smtp
from digest.errors import DigestError, SourceError, UsageError, did_you_mean, explain
from digest.history.store import open_history
from digest.model import SERVER_NAMES, Digest, Record, Source, Window
from digest.model.window import DAY
from digest.render.formats import render_digest
from digest.settings import VARIABLES
from digest.sources.biorxiv.client import PREPRINT_SERVERS
from digest.sources.biorxiv.parse import read_preprint, read_publication
from digest.sources.pubmed.ids import IDS_PER_SEARCH
from digest.sources.pubmed.parse import read_record
from digest.sources.pubmed.query import by_ids, dated
from digest.watchlist.schema import mail_address
from digest.workspace import Workspace


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str


class _NotSetError(Exception):
    """Something optional that the user may want."""


def examine(workspace: Workspace) -> list[Finding]:
    checks: dict[str, Callable[[Workspace], str]] = {
        "Settings": _settings,
        "History": _history,
        "Cache": _cache,
        "PubMed": _pubmed,
        **{SERVER_NAMES[server]: partial(_preprints, server) for server in PREPRINT_SERVERS},
        "Mail": _mail,
    }

    def finding(subject: str) -> Finding:
        try:
            return Finding("ok", subject, checks[subject](workspace))
        except _NotSetError as note:
            return Finding("note", subject, str(note))
        except (DigestError, OSError) as error:
            return Finding("FAIL", subject, explain(error))

    with ThreadPoolExecutor(len(checks)) as pool:
        return list(pool.map(finding, checks))


def _settings(workspace: Workspace) -> str:
    settings = workspace.settings
    if unknown := [name for name in settings.stored() if name not in VARIABLES]:
        hint = did_you_mean(unknown[0], VARIABLES)  # with none, the line may be a stray secret
        which = f", {unknown[0]}" if hint and unknown[0].isidentifier() else ""
        raise UsageError(f"{settings.config_file} has an unknown setting{which}.{hint}")
    if settings.templates:
        week = Window.last_full_week(workspace.today)
        paper = Record(id="PMID:1", title="A trial of the templates", date=week.end, server="pubmed", url="")
        sample = Digest(watchlist="doctor", week=week.week, window=week, entries=[paper])
        render_digest(sample, "md", settings=settings)
        render_digest(sample, "html", settings=settings)
        digest_content(sample, settings)
    return f"From the environment, or else {settings.config_file}."


def _history(workspace: Workspace) -> str:
    file = workspace.settings.history_file
    with open_history(file) as history, history.transaction():
        if history.connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise DigestError(f"{file} is damaged. Move it away, and `history import` your last export.")
    return str(file)


def _cache(workspace: Workspace) -> str:
    workspace.cache.put({"doctor": True})
    return str(workspace.cache.folder)


def _pubmed(workspace: Workspace) -> str:
    eutils = workspace.eutils
    pmids = eutils.search('"cancer"[Title/Abstract]', IDS_PER_SEARCH).pmids
    records = filter(None, map(read_record, eutils.fetch(pmids[:5]))) if pmids else ()
    record = next((record for record in records if record.entered and record.abstract), None)
    if not (record and record.pmid and record.entered and eutils.summaries([record.pmid])):
        raise SourceError("PubMed answers, but gives no readable record for a common word. Try again later.")
    by_id_and_day = dated(by_ids(f"PMID:{pmid}" for pmid in pmids), Window(record.entered, record.entered), ["crdt"])
    if record.pmid not in eutils.search(by_id_and_day).pmids:
        raise SourceError("PubMed no longer finds a record by its id and creation date. Please report this.")
    has_key = workspace.settings.ncbi_api_key
    key = "The API key is accepted." if has_key else "A free NCBI_API_KEY would allow 10 requests a second, not 3."
    return f"Searches, records and summaries are as expected. {key}"


def _preprints(server: Source, workspace: Workspace) -> str:
    year = Window(workspace.today - 365 * DAY, workspace.today - DAY)  # too long to be truly empty
    details, links = (workspace.biorxiv.first_page(endpoint, server, year) for endpoint in ("details", "pubs"))
    if not details.rows:
        raise SourceError(f'{SERVER_NAMES[server]} says "no posts found" for a whole year: an outage. Try again later.')
    if not (all(read_preprint(row, server) for row in details.rows) and all(map(read_publication, links.rows[:1]))):
        raise SourceError(f"{SERVER_NAMES[server]} answers, but its rows have changed shape. Please report this.")
    return f"Lists {details.total:,} preprint versions and {links.total:,} journal links for the past year."


def _mail(workspace: Workspace) -> str:
    settings = workspace.settings
    if settings.admin:
        mail_address(settings.admin)
    if not settings.smtp_url:
        raise _NotSetError("Not set up. For `run --send`, set LITDIGEST_SMTP_URL and LITDIGEST_FROM.")
    with closing(Smtp(settings)) as server:
        if failure := server.connect():
            raise DigestError(failure)
    return f"The server lets us in. Mail comes from {sender(settings.sender).addr_spec}."
