"""Add to a watchlist or remove from it, keeping its comments, its order and its encoding."""

import json
import secrets
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError
from ruamel.yaml.nodes import MappingNode, Node

from digest.errors import UsageError, WatchlistError, did_you_mean
from digest.files import bundled, read_text, write_atomically
from digest.text.fingerprint import fingerprint
from digest.text.fold import squeeze
from digest.watchlist import splice
from digest.watchlist.document import compose, items_of, value_of
from digest.watchlist.load import LARGEST_FILE, describe, read
from digest.watchlist.schema import Rules, Watchlist, json_schema

SCHEMA_FILE = "watchlist.schema.json"
_OPPOSITES = {"liked": "disliked", "disliked": "liked"}


def create(path: Path, keywords: Iterable[str], to: Iterable[str] = ()) -> None:
    """Write a commented watchlist, and beside it the schema with which editors complete its keys."""
    if path.exists():
        raise UsageError(f"{path} already exists. Choose another name, or edit it with `litdigest watch add`.")
    text = read_text(bundled("templates") / "watchlist.yaml").format(
        id=secrets.token_hex(6),
        name=splice.scalar(squeeze(path.stem.replace("-", " ").replace("_", " "))),
        keywords=", ".join(splice.scalar(_cleaned("keywords", keyword)) for keyword in keywords),
        to=", ".join(splice.scalar(_cleaned("to", address)) for address in to),
    )
    read(text).or_raise(path)
    write_atomically(path, text)
    write_atomically(path.with_name(SCHEMA_FILE), json.dumps(json_schema(), indent=2) + "\n")


def edit(path: Path, change: Callable[[str], str]) -> tuple[str, str]:
    """Returns the old text and the new. Nothing is written unless both are valid."""
    lock_name = fingerprint(f"{Path.home()} {path.resolve()}")
    with FileLock(Path(tempfile.gettempdir(), f"litdigest-{lock_name}.lock")):
        old = read_text(path, LARGEST_FILE)
        read(old).or_raise(path)
        new = change(old.replace("\r\n", "\n"))
        new = new.replace("\n", "\r\n") if "\r\n" in old else new
        raw = new.encode(json.detect_encoding(path.read_bytes()))
        if len(raw) > LARGEST_FILE:
            raise WatchlistError(f"{path} would pass the limit of {LARGEST_FILE // 1000} KB. Split it in two.")
        if new != old:
            write_atomically(path, raw)
        return old, new


def add(text: str, key: str, values: Iterable[str], topic: str | None = None) -> str:
    """A topic that is not there is made. A value that is there already changes nothing."""
    for value in (_cleaned(key, value) for value in values):
        if key in _OPPOSITES and _holds(_watchlist(text), _OPPOSITES[key], value):
            text = remove(text, _OPPOSITES[key], [value])
        text = _add(text, key, value, topic)
    return text


def remove(text: str, key: str, values: Iterable[str], topic: str | None = None) -> str:
    """Without `topic`: from the top of the file, or else the one topic with it. A topic goes with its last term."""
    for value in (_cleaned(key, value) for value in values):
        watchlist = _watchlist(text)
        places = [_place(watchlist, topic)] if topic else [None, *range(len(watchlist.topics))]
        if not (holders := [place for place in places if _holds(_rules(watchlist, place), key, value)]):
            present = [v for place in places for v in _values(_rules(watchlist, place), key)]
            raise UsageError(f"{value!r} is not under `{key}:`.{did_you_mean(value, present)}")
        if len(holders) > 1 and holders[0] is not None:
            names = " and ".join(repr(watchlist.topics[place].heading) for place in holders if place is not None)
            raise UsageError(f"{value!r} stands in the topics {names}. Name the topic to remove it from.")
        text = _remove(text, key, value, holders[0])
    return text


def _add(text: str, key: str, value: str, topic: str | None) -> str:
    watchlist = _watchlist(text)
    expected, item = watchlist.model_dump(), splice.scalar(value)
    if topic and key not in Rules.model_fields:
        raise UsageError(f"`{key}:` belongs to the whole watchlist, not to a topic.")
    if topic and squeeze(topic).casefold() not in (each.heading.casefold() for each in watchlist.topics):
        expected["topics"].append({"name": squeeze(topic), key: value if key == "query" else [value]})
        pairs = {"name": splice.scalar(squeeze(topic)), key: item if key == "query" else f"[{item}]"}
        return _verified(splice.with_mapping(text, _mapping(text, None), "topics", pairs), expected)
    place = _place(watchlist, topic) if topic else None
    rules, changed = _rules(watchlist, place), expected if place is None else expected["topics"][place]
    if _holds(rules, key, value):
        return text
    if key == "query" and rules.query:
        raise UsageError(f"There is a query here already: {rules.query}. Remove it first, or name another topic.")
    changed[key] = value if key == "query" else [*changed[key], value]
    write = splice.with_value if key == "query" else splice.with_item
    return _verified(write(text, _mapping(text, place), key, item), expected)


def _remove(text: str, key: str, value: str, place: int | None) -> str:
    watchlist = _watchlist(text)
    expected, rules = watchlist.model_dump(), _rules(watchlist, place)
    kept = [other for other in _values(rules, key) if not _is_same(key, other, value)]
    if place is not None and not rules.model_copy(update={key: None if key == "query" else kept}).terms:
        del expected["topics"][place]
        node = _mapping(text, place)
        return _verified(splice.without_item(text, value_of(_mapping(text, None), "topics") or node, node), expected)
    (expected if place is None else expected["topics"][place])[key] = None if key == "query" else kept
    while (holder := value_of(_mapping(text, place), key)) and (item := _item(text, holder, key, value)):
        text = splice.without_item(text, holder, item)
    return _verified(text, expected)


def _item(text: str, holder: Node, key: str, value: str) -> Node | None:
    for item in items_of(holder):
        typed = item.value if isinstance(item.value, str) else text[item.start_mark.index : item.end_mark.index]
        if any(_is_same(key, other, value) for other in _read_alone(key, typed.strip())):
            return item
    return None


def _verified(text: str, expected: dict[str, Any]) -> str:
    """An alias or an unusual layout can make a small change reach further than it should."""
    try:
        wanted = Watchlist.model_validate(expected)
    except ValidationError as error:
        cause = describe(error.errors()[0])
        raise UsageError(f"Nothing was changed, because the result would not be valid. {cause}") from error
    if not (result := read(text).watchlist) or result.model_dump() != wanted.model_dump():
        raise UsageError("Nothing was changed: this part of the file has an alias or a layout that needs an editor.")
    return text


def _cleaned(key: str, value: str) -> str:
    """As it would be read from a file."""
    if not (values := _read_alone(key, value)):
        raise UsageError(f"A value for `{key}:` cannot be empty.")
    if len(values) > 1:
        raise UsageError(f"{value!r} is more than one value. Give each on its own.")
    return values[0]


def _read_alone(key: str, value: str) -> list[str]:
    reading = read(json.dumps({key: value, "topics": [{"keywords": "any"}]}, ensure_ascii=False))
    if not reading.watchlist:
        raise UsageError(reading.problems[0].message)
    return _values(reading.watchlist, key)


def _watchlist(text: str) -> Watchlist:
    return read(text).or_raise("the watchlist")


def _place(watchlist: Watchlist, topic: str) -> int:
    names = [each.heading for each in watchlist.topics]
    try:
        return [name.casefold() for name in names].index(squeeze(topic).casefold())
    except ValueError:
        raise UsageError(f"There is no topic named {topic!r}.{did_you_mean(topic, names)}") from None


def _rules(watchlist: Watchlist, place: int | None) -> Rules:
    return watchlist if place is None else watchlist.topics[place]


def _values(rules: Rules, key: str) -> list[str]:
    values = getattr(rules, key, None) or []
    return [values] if isinstance(values, str) else values


def _holds(rules: Rules, key: str, value: str) -> bool:
    return any(_is_same(key, other, value) for other in _values(rules, key))


def _is_same(key: str, a: str, b: str) -> bool:
    return a == b if key in ("symbols", "query") else a.casefold() == b.casefold()


def _mapping(text: str, place: int | None) -> MappingNode:
    node = compose(text)
    if isinstance(node, MappingNode) and place is not None:
        node = items_of(value_of(node, "topics"))[place]
    if not isinstance(node, MappingNode):
        raise UsageError("Nothing was changed: this part of the file has a layout that needs an editor.")
    return node
