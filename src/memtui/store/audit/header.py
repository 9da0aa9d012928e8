"""Write an audit entry's header as text, and read it back.

Format 1 is YAML with a key to a line. Format 2 is JSON, which is YAML too, with several keys to a line.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from memtui.store.audit.hashing import Header
from memtui.text import plain_yaml

FORMAT = 2
"""The format of new entries. It is not that of the store, which the config gives."""

# Each of these starts a line. Any other key stays on the line of the key before it.
_LINE_STARTS = ("subjects", "files")
_MOST_ITEMS_ON_A_LINE = 4


def render_header(header: Header) -> str:
    """Write the header in the format that it names, between two rules."""
    if header["format"] == "1":
        return "".join(["---\n", *_yaml_lines(header), "---\n"])
    lines: list[list[str]] = [[]]
    for key, value in {**header, "format": int(header["format"])}.items():
        if key in _LINE_STARTS:
            lines.append([])
        lines[-1].append(f"{_json(key)}: {_json_value(value)}")
    return "---\n{" + ",\n ".join(", ".join(keys) for keys in lines) + "}\n---\n"


def parse_header(text: str) -> Any:
    """Parse the text between the rules. Raise ValueError if it is neither JSON nor YAML."""
    try:
        return json.loads(text, parse_int=str, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, RecursionError):
        return plain_yaml.parse(text)


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> Header:
    keys = dict(pairs)
    if len(keys) != len(pairs):
        raise ValueError("a key is given twice")
    return keys


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _json_value(value: object) -> str:
    if isinstance(value, list) and len(value) > _MOST_ITEMS_ON_A_LINE and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(map(_json, value)) + "]"
    return _json(value)


def _yaml_lines(keys: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, dict):
            yield f"{indent}{key}:\n"
            yield from _yaml_lines(value, indent + "  ")
        elif value and isinstance(value, list) and isinstance(value[0], dict):
            yield f"{indent}{key}:\n"
            for item in value:
                yield f"{indent}  - " + "".join(_yaml_lines(item, indent + "    ")).lstrip()
        elif key == "format":  # it is a number, so it gets no quotes
            yield f"{indent}{key}: {value}\n"
        else:
            yield f"{indent}{key}: {plain_yaml.serialize(value)}\n"
