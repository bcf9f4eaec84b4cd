"""Answer "why did I get this?" and "why did I miss this?"."""

from datetime import date
from pathlib import Path

from digest.curation.match import Paper, excluding_term, holds, judge
from digest.errors import UsageError
from digest.history.ledger import Ledger
from digest.history.store import History, open_history
from digest.literature.lookup import look_up
from digest.model import SERVER_NAMES, Record, Window
from digest.model.ids import parse_id
from digest.model.record import Model
from digest.render.wording import UPDATE_LABELS
from digest.sources.pubmed.ids import among
from digest.sources.pubmed.query import topic_clause
from digest.text.dates import day
from digest.watchlist.criteria import Criteria, Term
from digest.watchlist.schema import Watchlist
from digest.weekly.job import Subscription
from digest.workspace import Workspace

_NEVER = "9999"  # later than any week


class TopicAnswer(Model):
    topic: str
    matches: bool
    explanation: str


class Why(Model):
    """`weeks` names the digests that had the paper; `topics` goes by the watchlist as it is today."""

    id: str
    title: str
    answer: str
    weeks: list[str]
    topics: list[TopicAnswer]


def explain_paper(file: Path, paper_id: str, workspace: Workspace) -> Why:
    subscription, wanted = Subscription.load(file), parse_id(paper_id)
    watchlist = subscription.watchlist
    with open_history(workspace.settings.history_file, create=False) as history:
        ledger = history.ledger(subscription.history_id)
        if not (record := _find(wanted, history, workspace)):
            raise UsageError(f"Neither PubMed, bioRxiv nor medRxiv knows {wanted}, so no digest could have had it.")
        reports = ledger.weeks_of(record.id) or ledger.weeks_of(record.doi or record.id)
        topics = [_answer(record, topic, None if reports else workspace) for topic in watchlist.criteria]
        answer = _got(record, reports, ledger, history) if reports else _missed(record, watchlist, topics, ledger)
    weeks = list(dict.fromkeys(week for week, _ in reports))
    return Why(id=record.id, title=record.title, answer=answer, weeks=weeks, topics=topics)


def _find(paper_id: str, history: History, workspace: Workspace) -> Record | None:
    stored = history.papers.get(paper_id)
    return stored if stored and not stored.relayed else look_up([paper_id], workspace).get(paper_id)


def _answer(record: Record, topic: Criteria, workspace: Workspace | None) -> TopicAnswer:
    """With a `workspace`, PubMed has the last word on its own records, as it has in a run."""
    paper = Paper(record)
    verdict = judge(paper, topic)
    found = "; ".join(_where(term, paper) for term in verdict.terms)
    matches = verdict.accepted
    explanation = f"{found}, but {verdict.objection}" if verdict.objection else found or "none of its terms is there"
    plain = topic.narrowed([term for term in topic.terms if term.kind != "symbols"])
    if workspace and record.pmid and plain.terms and not verdict.excluded:
        is_hit = bool(among(workspace.searcher, [record.id], f"({topic_clause(plain)})"))
        if is_hit and not matches:
            excluded = excluding_term(paper, topic)
            matches, explanation = not excluded, "PubMed's own search finds it, by a field or a term that we do not see"
            explanation += f", but it holds the excluded term {excluded!r}" if excluded else ""
        elif matches and not is_hit and not any(t.kind == "symbols" or "*" in t.text for t in verdict.terms):
            matches, explanation = False, f"{found}, but PubMed's own search does not find it (yet)"
    return TopicAnswer(topic=topic.name, matches=matches, explanation=explanation)


def _where(term: Term, paper: Paper) -> str:
    if term.kind not in ("keywords", "symbols"):
        what = {"authors": "the author", "journals": "the journal", "mesh": "the MeSH term", "query": "the query"}
        return f"{what[term.kind]} “{term.text}” matches"
    record = paper.record
    blank = record.replace(title="", abstract=None, author_keywords=[])
    fields = {"title": "title", "abstract": "abstract", "author_keywords": "author keywords"}
    places = [name for key, name in fields.items() if holds(Paper(blank.replace(**{key: getattr(record, key)})), term)]
    return f"“{term.text}” is in the {', '.join(places[:-1])}{' and ' * (len(places) > 1)}{''.join(places[-1:])}"


def _got(record: Record, reports: list[tuple[str, str]], ledger: Ledger, history: History) -> str:
    editions = {edition.week: edition for edition in ledger.editions()}
    counted = [report for report in reports if editions[report[0]].sent or not editions[report[0]].addressed]
    week, paper = (counted or reports[-1:])[0]
    digest, news = ledger.digest(week), []
    entry = next((e for e in digest.entries if e.id == paper), None) if digest else None
    if entry:
        role = "was" if entry.id == record.id else f"was listed as another version of {entry.id}"
        terms = f", for {', '.join(entry.matched_keywords)}" if entry.matched_keywords else ""
        sentences = [f"It {role} in the {week} digest, under {' and '.join(entry.topics)}{terms}."]
    elif paper != record.id:
        sentences = [f"In {week} it was found to be a version of {paper}, which you had, so it was no new entry."]
    else:
        sentences = [f"It was the notice in an update of the {week} digest."]
    for later in filter(None, (ledger.digest(other) for other in dict(counted) if other > week)):
        kinds = [UPDATE_LABELS[update.kind].lower() for update in later.updates if update.id in (record.id, paper)]
        news += [f"The {later.week} digest reported news of it: {', '.join(kinds)}."] if kinds else []
    letters = [each for each in history.outbox(ledger.id).letters() if (each.week, each.kind) == (week, "digest")]
    fates = {"accepted": "was sent to", "pending": "is still to be sent to", "rejected": "was refused for"}
    sentences += [f"That digest {fates[each.state]} {each.recipient}. {each.detail}".strip() for each in letters]
    if editions[week].addressed and not editions[week].sent:
        sentences.append("That digest has not been sent, so the paper will be in the next one that is.")
    return " ".join([*sentences, *news])


def _missed(record: Record, watchlist: Watchlist, topics: list[TopicAnswer], ledger: Ledger) -> str:
    source = SERVER_NAMES[record.server]
    if record.server not in watchlist.sources:
        return f"It is from {source}, which is not among this watchlist's sources."
    if not any(topic.matches for topic in topics):
        return "No topic takes it."
    if not (registered := ledger.registration()):
        return "It matches, but this watchlist has not been run yet."
    arrived = (record.entered or record.date) if record.pmid else record.date
    fell = f"It matches, but it reached {source} on {day(arrived)}"
    if arrived < registered[1]:
        week = Window.week_of(arrived).week
        return f"{fell}, before the weeks covered, which begin on {day(registered[1])}. `run --week {week}` shows it."
    last = ledger.last_received(_NEVER)
    through = last[1].through.get(record.server, date.min) if last else date.min
    if last and arrived > through and arrived <= Window.from_week(last[0]).end:
        return f"{fell}, and {source} was incomplete for that day. The next digest catches up on it."
    if not last or arrived > through:
        return f"{fell}, after the weeks covered so far. It will be in the digest for that week."
    paper = Paper(record)
    terms = [term for topic in watchlist.criteria for term in judge(paper, topic).terms]
    if terms and all(last[1].since.get(term.key, date.max) > arrived for term in terms):
        return f"{fell}, before “{terms[0].text}” was added. A new term applies from the current week on."
    return f"{fell} and did not match then: the watchlist's rules, or the record, have changed since."
