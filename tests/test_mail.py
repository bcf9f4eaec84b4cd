import base64
import ssl
import sys
from pathlib import Path

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from digest.history.outbox import Outbox
from tests.mailbox import Mailbox, papers_in, serving, text_of
from tests.world import down, ids, notice

A, B = "a@example.org", "b@example.org"
PASSWORD = "s3cret/#?@word"


@pytest.fixture
def send(run, watchlist):
    watchlist(f"name: Mine\nkeywords: [zorbin]\nto: [{A}, {B}]")
    return lambda today: run(today, "--send")


def test_each_recipient_gets_one_message_of_their_own(send, world, mailbox):
    papers = [world.article(), world.preprint()]
    assert [send(today).code for today in ("2026-05-25", "2026-05-26")] == [0, 0]
    assert [message["To"] for message in mailbox.messages] == [A, B]
    [message] = mailbox.to(A)
    assert (message["Subject"], sorted(papers_in(message))) == ("Mine, 2026-W21: 2 new papers", ids(papers))
    assert all("study 101" in text_of(message, kind) for kind in ("plain", "html"))
    assert B not in message.as_string()


def test_subjects_tell_of_quiet_weeks_retractions_and_failures(send, world, mailbox):
    notice(world.article(), "RetractionIn", "2026-06-03")
    send("2026-05-25")
    send("2026-06-01")
    world.faults["details/medrxiv"] = down()
    send("2026-06-08")
    world.faults["/"] = down()
    assert [send("2026-06-15").code, send("2026-06-16").code] == [1, 1]
    assert [message["Subject"] for message in mailbox.to(A)[1:]] == [
        "Mine, 2026-W22: no new papers",
        "INCOMPLETE · 1 retraction · Mine, 2026-W23: 1 update",
        "INCOMPLETE · Mine, 2026-W24: every source failed",
    ]


def test_a_quiet_week_can_be_silent_but_a_broken_one_cannot(send, watchlist, world, mailbox):
    watchlist(f"keywords: [zorbin]\nto: {A}\nmail_when_quiet: no")
    send("2026-05-25")
    world.faults["esearch"] = down()
    send("2026-06-01")
    assert [message["Subject"][:10] for message in mailbox.messages] == ["INCOMPLETE"]


def test_a_run_without_send_uses_nothing_up(send, run, world, mailbox):
    paper = world.article()
    run("2026-05-25", "--eml", "preview")
    send("2026-06-01")
    assert (len(list(Path("preview").glob("*.eml"))), papers_in(mailbox.to(A)[0])) == (2, ids([paper]))


def test_a_failed_send_is_retried_for_that_recipient_only(send, world, mailbox):
    world.article()
    mailbox.refusals[A] = "451 later"
    assert send("2026-05-25").code == 3
    mailbox.refusals.clear()
    assert send("2026-05-26").code == 0
    assert [message["To"] for message in mailbox.messages] == [B, A]


def test_a_rejected_address_is_reported_to_the_admin_and_not_retried(send, world, mailbox, monkeypatch):
    monkeypatch.setenv("LITDIGEST_ADMIN", "admin@example.org")
    paper = world.article()
    mailbox.refusals[A] = "550 no such user"
    assert send("2026-05-25").code == 3
    assert "550 no such user" in text_of(mailbox.to("admin@example.org")[0])
    mailbox.refusals.clear()
    assert (send("2026-05-26").code, mailbox.to(A), len(mailbox.to(B))) == (0, [], 1)
    send("2026-06-01")
    assert papers_in(mailbox.to(A)[0]) == ids([paper])


def test_a_crash_after_sending_resends_under_the_same_id(send, mailbox, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "mark", lambda *_: sys.exit(9))
        send("2026-05-25")
    send("2026-05-25")
    first, again = mailbox.to(A)
    assert first["Message-ID"] == again["Message-ID"]


def test_a_new_recipient_hears_nothing_of_papers_they_never_got(send, watchlist, world, mailbox):
    notice(world.article(), "RetractionIn", "2026-05-27")
    send("2026-05-25")
    watchlist(f"keywords: [zorbin]\nto: [{A}, new@example.org]")
    send("2026-06-01")
    assert ["retraction" in message["Subject"] for message in mailbox.messages[2:]] == [True, False]
    assert len(mailbox.to(B)) == 1


def test_a_huge_week_fits_and_loses_no_paper(send, world, mailbox):
    papers = [world.preprint(title=f"Zorbin {n} {'long words ' * 12}") for n in range(700)]
    send("2026-05-25")
    message = mailbox.to(A)[0]
    [whole] = (part for part in message.iter_attachments() if part.get_filename().endswith(".html"))
    assert len(text_of(message, "html").encode()) < 90_000
    assert all(paper["doi"] in whole.get_content() for paper in papers)


@pytest.fixture
def secure(monkeypatch, tmp_path, send):
    """Sends through a server that wants a login; returns the run and what the server got."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "stranger.pem")
    monkeypatch.setenv("LITDIGEST_FROM", A)
    logins = []

    def check(server, session, envelope, mechanism, data):
        logins.append(data.password.decode())
        return AuthResult(success=logins[-1] == PASSWORD, handled=False)

    async def xoauth2(self, server, arguments):
        logins.append(base64.b64decode(arguments[1]).decode())
        return AuthResult(success=True)

    monkeypatch.setattr(Mailbox, "auth_XOAUTH2", xoauth2, raising=False)

    def through(scheme, encryption, login=f"me@example.org:{PASSWORD}", trusted=True):
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / ("ca.pem" if trusted else "stranger.pem")))
        with serving(
            authenticator=check, auth_require_tls=False, **({encryption: context} if encryption else {})
        ) as box:
            monkeypatch.setenv("LITDIGEST_SMTP_URL", f"{scheme}://{login}@127.0.0.1:{box.port}")
            ran = send("2026-05-25")
        assert PASSWORD not in ran.out + ran.err
        return ran.code, set(logins), len(box.messages)

    return through


@pytest.mark.parametrize(("scheme", "encryption"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_crosses_only_a_verified_connection(secure, scheme, encryption):
    assert secure("smtp", None) == (3, set(), 0)
    assert secure(scheme, encryption, trusted=False) == (3, set(), 0)
    assert secure(scheme, encryption) == (0, {PASSWORD}, 2)


def test_a_wrong_password(secure):
    assert secure("smtp", "tls_context", f"me:{PASSWORD}x") == (3, {f"{PASSWORD}x"}, 0)


def test_xoauth2(secure, monkeypatch):
    monkeypatch.setenv("LITDIGEST_SMTP_TOKEN_COMMAND", "echo fresh")
    assert secure("smtp", "tls_context", "me") == (0, {"user=me\x01auth=Bearer fresh\x01\x01"}, 2)


def test_correcting_the_only_address_loses_nothing(send, watchlist, world, mailbox):
    papers = [world.article(), world.article("2026-05-27")]
    mailbox.refusals["typo@example.org"] = "550 no such user"
    for address, today in (("typo@example.org", "2026-05-25"), (A, "2026-06-01")):
        watchlist(f"keywords: [zorbin]\nto: {address}")
        send(today)
    assert [sorted(papers_in(message)) for message in mailbox.messages] == [ids(papers)]
