"""Hand messages to a mail server, or to a folder."""

import logging
import re
import smtplib
import ssl
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, Self
from urllib.parse import unquote

from digest.errors import DigestError, UsageError
from digest.files import write_atomically
from digest.history.outbox import State
from digest.settings import Settings
from digest.text.fingerprint import fingerprint
from digest.text.fold import squeeze

log = logging.getLogger(__name__)

TIMEOUT = 60
_URL = re.compile(r"(?i)(smtps?)://(?:([^:]*)(?::(.*))?@)?([\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?")
_LOGIN_NEEDED = 530  # a fault of our settings, not of the address


class Carrier(Protocol):
    def send(self, sender: str, recipient: str, message: bytes, label: str) -> tuple[State, str]:
        """What became of the message, and why if it was not accepted."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Folder:
    path: Path

    def send(self, sender: str, recipient: str, message: bytes, label: str) -> tuple[State, str]:
        name = re.sub(r"[^\w@.+-]", "_", recipient)[:80]
        if name != recipient:
            name += fingerprint(recipient)[:6]
        write_atomically(file := self.path / f"{label}-{name}.eml", message)
        log.info("Wrote the mail for %s to %s.", recipient, file)
        return "accepted", ""

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    implicit_tls: bool
    user: str
    password: str = field(repr=False)

    @classmethod
    def parse(cls, url: str | None) -> Self:
        # Not urlsplit, which would cut a password at an unescaped `/`, `?` or `#` and show the rest as the host.
        if not (match := _URL.fullmatch(url or "")) or int(match[5] or 0) > 65535:
            raise UsageError("Set LITDIGEST_SMTP_URL like smtp://user:password@host:587, or smtps://… for port 465.")
        implicit_tls, user = match[1].lower() == "smtps", unquote(match[2] or "")
        port = int(match[5] or (465 if implicit_tls else 587 if user else 25))
        return cls(match[4].strip("[]"), port, implicit_tls, user, unquote(match[3] or ""))


class Smtp:
    """One connection for many messages. A server that cannot be reached is tried once."""

    def __init__(self, settings: Settings) -> None:
        self._account, self._settings = Account.parse(settings.smtp_url), settings
        self._secrets = [self._account.password, settings.smtp_token]
        self._client: smtplib.SMTP | None = None
        self._outage: str | None = None

    def send(self, sender: str, recipient: str, message: bytes, label: str) -> tuple[State, str]:
        if outage := self.connect():
            return "pending", outage
        assert self._client
        try:
            self._client.sendmail(sender, [recipient], message)
        except smtplib.SMTPRecipientsRefused as error:
            return self._refusal(*error.recipients[recipient])
        except smtplib.SMTPDataError as error:
            return self._refusal(error.smtp_code, error.smtp_error)
        except OSError as error:
            self.close()
            return "pending", self._explain(error)
        return "accepted", ""

    def connect(self) -> str | None:
        """Log in, if that is still to do. Returns what went wrong."""
        if not (self._client or self._outage):
            try:
                self._open()
            except (OSError, DigestError, UnicodeError) as error:
                self._outage = self._explain(error)
                self.close()
        return self._outage

    def close(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(OSError):
                client.quit()
            client.close()

    def _open(self) -> None:
        account, verified = self._account, ssl.create_default_context()  # smtplib's own context verifies nothing
        if account.implicit_tls:
            self._client = client = smtplib.SMTP_SSL(account.host, account.port, timeout=TIMEOUT, context=verified)
        else:
            self._client = client = smtplib.SMTP(account.host, account.port, timeout=TIMEOUT)  # type: ignore[assignment]
        client.ehlo_or_helo_if_needed()
        if not account.implicit_tls and client.has_extn("starttls"):
            client.starttls(context=verified)
            client.ehlo()
        if not account.user:
            return
        if not isinstance(client.sock, ssl.SSLSocket):
            raise DigestError("it offers no encryption (STARTTLS), so the login was not sent")
        if token := self._token():
            answer = f"user={account.user}\x01auth=Bearer {token}\x01\x01"
            client.auth("XOAUTH2", lambda challenge=None: answer if challenge is None else "")
        else:
            client.login(account.user, account.password)

    def _token(self) -> str | None:
        if not (command := self._settings.smtp_token_command):
            return self._settings.smtp_token
        try:
            output = subprocess.run(command, shell=True, capture_output=True, text=True, check=True, timeout=TIMEOUT)
        except subprocess.SubprocessError:
            raise DigestError("LITDIGEST_SMTP_TOKEN_COMMAND failed; run it by hand to see why") from None
        self._secrets.append(token := output.stdout.strip())
        return token

    def _refusal(self, code: int, reply: bytes | str) -> tuple[State, str]:
        if code == 421:  # the server has hung up
            self.close()
        is_final = code >= 500 and code != _LOGIN_NEEDED
        return "rejected" if is_final else "pending", self._explain(smtplib.SMTPResponseException(code, reply))

    def _explain(self, error: Exception) -> str:
        if isinstance(error, smtplib.SMTPAuthenticationError):  # its reply may quote what was sent
            cause = f"it refused the login ({error.smtp_code}); Gmail needs an app password, Microsoft 365 a token"
        elif isinstance(error, smtplib.SMTPResponseException):
            reply = error.smtp_error
            cause = f"{error.smtp_code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
        elif isinstance(error, ssl.SSLCertVerificationError):
            cause = f"its certificate is not trusted ({error.verify_message}); SSL_CERT_FILE can name a private CA"
        elif isinstance(error, UnicodeError):
            cause = "the user name, password or host has a character outside ASCII"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        for secret in filter(None, self._secrets):
            cause = cause.replace(secret, "[secret]")
        return f"Mail server {self._account.host}:{self._account.port}: {squeeze(cause)[:300]}."
