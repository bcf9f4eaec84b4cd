"""Requests to one service: paced, retried, and given up on in bounded time."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote_plus

import tenacity

from digest.errors import SourceError
from digest.sources.clock import Clock
from digest.sources.pacing import Pacer

if TYPE_CHECKING:
    import httpx  # imported at the first request, so that a run from the cache starts sooner

T = TypeVar("T")
ATTEMPTS = 5
SILENCE = 12.0  # seconds without a byte; bioRxiv's slowest pages take 9
PATIENCE = 24.0  # a request is not tried again after this, so none outlasts PATIENCE + SILENCE
LONGEST_TRANSFER = 180.0
LARGEST_RESPONSE = 64_000_000
IN_FLIGHT = 4


class RefusedError(SourceError):
    """Asking again would not help."""


class SilenceError(SourceError):
    """No answer came in time."""


class _TooFastError(SourceError):
    pass


class Wire:
    def __init__(
        self,
        base_url: str,
        pacer: Pacer,
        clock: Clock,
        *,
        transport: "httpx.BaseTransport | None" = None,
        offline: bool = False,
        secret: str | None = None,
    ) -> None:
        self.offline = offline
        self._base_url, self._pacer, self._clock = base_url.rstrip("/"), pacer, clock
        self._transport, self._secret = transport, secret
        self._slots, self._opening = threading.BoundedSemaphore(IN_FLIGHT), threading.Lock()
        self._closed, self._last_answer = threading.Event(), 0.0

    def ask(
        self,
        path: str,
        read: Callable[[int, bytes], T],
        form: dict[str, str] | None = None,
        *,
        name: str,
        attempts: int = ATTEMPTS,
        patience: float = PATIENCE,
    ) -> T:
        """`read` turns a status and a body into a result. Its SourceError counts as a failed attempt."""
        if self.offline:
            raise RefusedError(f"{name} was not asked (--offline), and the cache does not hold this.")

        def pause(state: tenacity.RetryCallState) -> float:
            return float(min(0.5 * 2 ** (state.attempt_number - 1), 4))

        def should_stop(state: tenacity.RetryCallState) -> bool:
            too_fast = state.outcome is not None and isinstance(state.outcome.exception(), _TooFastError)
            spent = self._clock.now() - started + pause(state)
            return spent > patience or state.attempt_number >= (2 * ATTEMPTS if too_fast else attempts)

        can_retry = tenacity.retry_if_exception(lambda e: isinstance(e, SourceError) and type(e) is not RefusedError)
        retrying = tenacity.Retrying(self._clock.sleep, should_stop, pause, can_retry, reraise=True)
        try:
            queued = self._clock.now()
            with self._slots:
                started = max(queued, self._last_answer)  # a wait behind a silent service uses up patience too
                return retrying(lambda: read(*self._exchange(path, form)))
        except SourceError as error:
            kind = type(error)
            raise kind(self._redacted(f"{name} {error}")) from None  # the cause may hold the key

    def close(self) -> None:
        """Threads that are still retrying stop at their next attempt."""
        self._closed.set()
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        return httpx.Client(transport=self._transport, timeout=SILENCE, headers={"User-Agent": "litdigest"})

    def _exchange(self, path: str, form: dict[str, str] | None) -> tuple[int, bytes]:
        import httpx

        with self._opening:
            client = self._client
        self._pacer.wait()
        if self._closed.is_set():
            raise RefusedError("was not asked, because the run was stopped.")
        try:
            with client.stream("POST" if form else "GET", f"{self._base_url}/{path}", data=form) as response:
                self._last_answer = self._clock.now()
                self._check(response)
                return response.status_code, self._body(response)
        except httpx.TimeoutException as error:
            raise SilenceError(f"did not answer within {SILENCE:.0f} s.") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SourceError(f"could not be reached: {error or type(error).__name__}.") from error

    def _check(self, response: "httpx.Response") -> None:
        if response.status_code == 429:
            asked = response.headers.get("Retry-After", "")
            hold = float(asked) if asked.isdecimal() else 2.0
            self._pacer.slow_down(hold)
            if hold > SILENCE:
                raise RefusedError(f"asked for a pause of {hold:.0f} s (HTTP 429). Try again later.")
            raise _TooFastError("kept answering that we ask too often (HTTP 429).")
        if response.is_redirect:
            if "abuse" in response.headers.get("Location", ""):
                raise RefusedError("has blocked this network address. Write to info@ncbi.nlm.nih.gov.")
            raise RefusedError(f"redirected the request (HTTP {response.status_code}). Check the URL and any proxy.")
        if response.status_code >= 500:
            raise SourceError(f"answered HTTP {response.status_code}.")
        self._pacer.recover()

    def _body(self, response: "httpx.Response") -> bytes:
        body, deadline = bytearray(), self._clock.now() + LONGEST_TRANSFER
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > LARGEST_RESPONSE:
                raise SourceError(f"sent more than the limit of {LARGEST_RESPONSE // 1_000_000} MB.")
            if self._clock.now() > deadline:
                raise SourceError(f"took over {LONGEST_TRANSFER:.0f} s to send one answer.")
        return bytes(body)

    def _redacted(self, message: str) -> str:
        for form in (self._secret, quote_plus(self._secret)) if self._secret else ():
            message = message.replace(form, "[key]")
        return message


def unexpected(status: int, body: bytes) -> SourceError:
    """Name what came in place of a result."""
    if status != 200:
        return SourceError(f"answered HTTP {status}.")
    if not body.strip():
        return SourceError("sent an empty answer.")
    is_page = b"<html" in body[:500].lower()
    return SourceError("sent a web page instead of data." if is_page else "sent a cut-off or unreadable answer.")
