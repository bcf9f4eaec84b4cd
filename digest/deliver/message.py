"""Build the mail for one reader."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid
from typing import NamedTuple

import css_inline

from digest.errors import UsageError
from digest.model import Digest, Window
from digest.render import exports
from digest.render.formats import render_digest
from digest.render.page import Room, lay_out
from digest.render.templates import fill
from digest.render.wording import headline, plural
from digest.settings import Settings
from digest.text.dates import span
from digest.text.fold import squeeze
from digest.watchlist.schema import mail_address

LARGEST_HTML = 85_000  # Gmail clips near 102 KB
_POLICY = SMTP.clone(cte_type="7bit")


class Content(NamedTuple):
    """A mail without its addresses, so that readers who get the same one share the work."""

    subject: str
    text: str
    html: str | None = None
    attachments: tuple[tuple[str, str, str], ...] = ()  # name, media type, text


def digest_content(digest: Digest, settings: Settings) -> Content:
    for room in _rooms(len(digest.entries) + len(digest.updates)):
        page = lay_out(digest, room)
        html = fill("mail.html.j2", settings.templates, settings.link_proxy, digest=digest, page=page)
        html = css_inline.inline(re.sub(r"\n\s+", "\n", html), keep_at_rules=True, load_remote_stylesheets=False)
        if len(html.encode()) <= LARGEST_HTML:
            break
    attachments = []
    if digest.entries:
        attachments.append((f"{digest.week}.ris", "application/x-research-info-systems", exports.ris(digest.entries)))
    if room.is_tight:
        attachments.append((f"{digest.week}.html", "text/html", render_digest(digest, "html", settings=settings)))
    text = fill("mail.txt.j2", settings.templates, settings.link_proxy, digest=digest, page=lay_out(digest))
    return Content(_subject(digest), text, html, tuple(attachments))


def notice_content(name: str, week: Window, cause: str) -> Content:
    text = (
        f"There is no {squeeze(name)} digest for {span(week)}, because no source could be reached. "
        f"This was not a quiet week: its papers will be in the next digest.\n\n{cause}\n"
    )
    return Content(f"INCOMPLETE · {name}, {week.week}: every source failed", text)


def sender(setting: str | None) -> Address:
    if not setting:
        raise UsageError("Set LITDIGEST_FROM to the address that the mail comes from.")
    name = setting.rpartition("<")[0].strip(' "') or "litdigest"
    return Address(_header(name), addr_spec=mail_address(setting))


def address(content: Content, author: Address, recipient: str, now: float) -> bytes:
    message = EmailMessage(_POLICY)
    message["Subject"], message["From"], message["To"] = _header(content.subject), author, recipient
    message["Date"] = format_datetime(datetime.fromtimestamp(now, UTC))
    message["Message-ID"] = make_msgid(domain=author.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(content.text, cte="quoted-printable")
    if content.html:
        message.add_alternative(content.html, subtype="html", cte="quoted-printable")
    for name, media_type, text in content.attachments:
        maintype, subtype = media_type.split("/")
        message.add_attachment(text.encode(), maintype, subtype, filename=name, params={"charset": "utf-8"})
    return message.as_bytes()


def _rooms(items: int) -> Iterator[Room]:
    """Shorter and shorter. Papers are left to the attachment only when even their titles do not fit."""
    yield from (Room(), Room(full=5), Room(full=2), Room(full=0), Room(full=0, bare=True))
    while items:
        items = items * 3 // 4
        yield Room(picks=5, full=0, lines=items, bare=True)
    yield Room(picks=0, full=0, lines=0, bare=True)


def _subject(digest: Digest) -> str:
    counts = Counter(update.kind for update in digest.updates)
    nouns = {"retracted": "retraction", "withdrawn": "withdrawal"}
    warnings = [] if digest.complete else ["INCOMPLETE"]
    warnings += [plural(count, nouns[kind]) for kind, count in counts.items() if kind in nouns]
    return " · ".join([*warnings, f"{digest.name}, {digest.week}: {headline(digest).lower()}"])


def _header(text: str) -> str:
    """The mail library would decode an encoded word, and with it any line break inside."""
    return squeeze("".join(filter(str.isprintable, squeeze(text)))).replace("=?", "= ?")
