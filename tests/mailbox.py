"""A real SMTP server on loopback."""

import email
import email.policy
import socket
from contextlib import contextmanager

import rispy
from aiosmtpd.controller import Controller


class Mailbox:
    def __init__(self):
        self.messages, self.refusals, self.port = [], {}, free_port()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address) or self.refusals.get("*") or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        assert len(envelope.rcpt_tos) == 1
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]


@contextmanager
def serving(**options):
    mailbox = Mailbox()
    controller = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, ready_timeout=30, **options)
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def papers_in(message):
    """The ids in its RIS attachment."""
    texts = (part.get_content().decode() for part in message.iter_attachments() if part.get_filename().endswith(".ris"))
    entries = (entry for text in texts for entry in rispy.loads(text))
    return [f"PMID:{entry['accession_number']}" if "accession_number" in entry else entry["doi"] for entry in entries]


def text_of(message, kind="plain"):
    return message.get_body([kind]).get_content()
