"""The command line. A command imports what it needs when it runs, so that `--help` starts at once."""

import atexit
import gc
import io
import logging
import sys

from digest.cli.app import build
from digest.cli.console import Messages, say
from digest.errors import DigestError, UsageError, explain


def main() -> None:
    gc.set_threshold(200_000)  # records hold no cycles, and scanning them often costs a sixth of a run
    atexit.register(gc.freeze)  # nor need they be scanned on the way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would otherwise pipe in its legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]  # it may stand anywhere
    debug = len(arguments) < len(sys.argv[1:])
    log = logging.getLogger("digest")
    log.handlers, log.propagate = [Messages()], False
    log.setLevel(logging.INFO)
    try:
        app = build("".join(arguments[:1]))
        app(arguments, prog_name="litdigest", windows_expand_args=False)  # a `*` is a wildcard for PubMed
    except Exception as error:
        if debug:
            raise
        if isinstance(error, DigestError | OSError):
            say(explain(error))
        else:
            say(f"litdigest failed unexpectedly ({type(error).__name__}). Run it again with --debug, and report that.")
        sys.exit(2 if isinstance(error, UsageError) else 1)
