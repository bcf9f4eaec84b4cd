"""Change a YAML text in place. A dumper would reflow the rest of the file, and lose some of its comments."""

import json
import re

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from digest.watchlist.document import is_blank, key_name


def scalar(value: str) -> str:
    is_plain = re.fullmatch(r"\w([\w .*+/@'()-]|:(?=\w))*", value) and value != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def with_item(text: str, mapping: MappingNode, key: str, item: str) -> str:
    """Append `item`, which is YAML, to the list under `key`."""
    name, node = _pair(mapping, key)
    if name is None or node is None or is_blank(node):
        return with_value(text, mapping, key, f"[{item}]")
    if not isinstance(node, SequenceNode):
        return _replaced(text, node, f"[{_as_item(text, node)}, {item}]")
    if node.flow_style:
        place = _end(node.value[-1]) if node.value else node.end_mark.index - 1
        return f"{text[:place]}{', ' * bool(node.value)}{item}{text[place:]}"
    return _with_line(text, node, f"- {item}")


def with_value(text: str, mapping: MappingNode, key: str, value: str) -> str:
    name, node = _pair(mapping, key)
    if name is None or node is None:
        if mapping.flow_style:
            place = _end(mapping.value[-1][1])
            return f"{text[:place]}, {key}: {value}{text[place:]}"
        return _with_line(text, mapping, f"{key}: {value}")
    if isinstance(node, ScalarNode) and not node.value and not node.style:
        place = text.index(":", name.end_mark.index) + 1
        return f"{text[:place]} {value}{text[place:]}"
    return _replaced(text, node, value)


def with_mapping(text: str, root: MappingNode, key: str, pairs: dict[str, str]) -> str:
    """Append a mapping to the list under `key`, as a block where the file allows one."""
    name, node = _pair(root, key)
    lines = [f"{name}: {value}" for name, value in pairs.items()]
    if isinstance(node, SequenceNode) and not node.flow_style:
        return _with_line(text, node, "- " + "\n  ".join(lines))
    if name is None and not root.flow_style:
        return _with_line(text, root, f"{key}:\n  - " + "\n    ".join(lines))
    return with_item(text, root, key, f"{{{', '.join(lines)}}}")


def without_item(text: str, holder: Node, item: Node) -> str:
    """Comments stay, even one on the item's own line."""
    start, end = item.start_mark.index, _end(item)
    if holder is item:
        return f"{text[:start]}{text[end:]}"
    if isinstance(holder, SequenceNode) and holder.flow_style:
        after = re.match(r"[ \t]*,[ \t]*", text[end:])
        before = None if after else re.search(r",[ \t]*\Z", text[:start])
        return text[: before.start() if before else start] + text[end + (after.end() if after else 0) :]
    line_start, line_end = text.rfind("\n", 0, text.rindex("-", 0, start)) + 1, _line_end(text, end)
    indent = " " * holder.start_mark.column
    comments = "".join(f"{indent}{comment}\n" for comment in _comments(text, item, line_start, line_end))
    return text[:line_start] + comments + text[line_end + 1 :]


def _comments(text: str, node: Node, start: int, end: int) -> list[str]:
    """In a span that holds `node`. A `#` within one of its values is no comment."""
    gaps = []
    for leaf in _leaves(node):
        gaps.append(text[start : leaf.start_mark.index])
        start = leaf.end_mark.index
    return [comment for gap in [*gaps, text[start:end]] for comment in re.findall("#.*", gap)]


def _leaves(node: Node) -> list[Node]:
    if isinstance(node, ScalarNode):
        return [node] if node.value else []
    children = [part for pair in node.value for part in pair] if isinstance(node, MappingNode) else node.value
    return [leaf for child in children for leaf in _leaves(child)]


def _pair(mapping: MappingNode, key: str) -> tuple[Node | None, Node | None]:
    return next((pair for pair in mapping.value if key_name(pair[0]) == key), (None, None))


def _as_item(text: str, node: Node) -> str:
    """A value that stood alone may need quotes within brackets."""
    return scalar(node.value) if isinstance(node, ScalarNode) else text[node.start_mark.index : _end(node)]


def _replaced(text: str, node: Node, value: str) -> str:
    old = text[node.start_mark.index : _end(node)]
    return text[: node.start_mark.index] + value + text[node.start_mark.index + len(old.rstrip()) :]


def _with_line(text: str, block: Node, lines: str) -> str:
    first = block.value[0][0] if isinstance(block, MappingNode) else block
    place = _line_end(text, _end(block) - 1)
    return (
        text[:place] + "".join(f"\n{' ' * first.start_mark.column}{line}" for line in lines.split("\n")) + text[place:]
    )


def _line_end(text: str, place: int) -> int:
    return text.index("\n", place) if "\n" in text[place:] else len(text)


def _end(node: Node) -> int:
    """Where the node's last value ends. A block's own mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return int(node.end_mark.index)
    if isinstance(node, SequenceNode):
        return _end(node.value[-1])
    key, value = node.value[-1]
    return _end(key if isinstance(value, ScalarNode) and not value.value and not value.style else value)
