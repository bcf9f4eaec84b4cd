"""Read what an earlier stage of a pipe wrote: results, digests, or records one to a line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from digest.errors import UsageError
from digest.model import Digest, Result

_SPACE = re.compile(r"[\s\ufeff]*")  # files joined by `cat` keep their byte order marks


def json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each of any number of JSON values, with its line."""
    decoder, end, line, counted = json.JSONDecoder(), 0, 1, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{name}:{getattr(error, 'lineno', line)}: this is not JSON, or is cut short.") from error
        yield line, value
    if not end:
        raise UsageError(f"{name} is empty. If it comes from another command, that one failed.")


def read_inputs(text: str, name: str) -> Iterator[Digest | Result]:
    for line, value in json_values(text, name):
        fields = value if isinstance(value, dict) else {"records": value}
        try:
            if "entries" in fields:
                given: Digest | Result = Digest.model_validate(fields)
            else:
                given = Result.model_validate(fields if "records" in fields else {"records": [fields]})
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"][0 if "records" in fields or "entries" in fields else 2 :]))
            raise UsageError(f"{name}:{line}: this is no record or result. `{where}`: {first['msg']}.") from error
        is_whole = all(receipt.complete for receipt in given.sources) and not fields.get("fetch_errors")
        yield given if is_whole else given.replace(complete=False)


def joined(inputs: Sequence[Digest | Result]) -> Result:
    receipts = {receipt.model_dump_json(): receipt for given in inputs for receipt in given.sources}
    return Result(
        complete=all(given.complete for given in inputs),
        sources=list(receipts.values()),
        records=[r for given in inputs for r in (given.entries if isinstance(given, Digest) else given.records)],
    )
