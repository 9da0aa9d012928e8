"""Fix a broken header, so that any YAML reader gets the same values from it as memtui does."""

import re

from memtui.text import plain_yaml
from memtui.text.frontmatter import header_items, read_header, second_header
from memtui.text.plain_yaml import Value, YamlError
from memtui.text.regex import Regex

_TAB_INDENT = Regex(r"^[ \t]+", re.MULTILINE)


def repair_header(content: str) -> str:
    """Return the text with its header fixed. Valid lines are left as they are.

    The text is returned unchanged if a fix would have to drop a value, or choose between two.
    """
    header = read_header(content)
    if not header.errors or not header.values:
        return content
    keys = content[header.keys_start : header.keys_end]
    end = "\r\n" if keys.endswith("\r\n") else "\n"
    closing_line = content[header.keys_end : header.body_start] or f"---{end}"
    body_start = header.body_start
    if second := second_header(content, body_start):
        second_keys, body_start = second
        keys += second_keys
    fixed_keys = _fix_keys(keys, end)
    if fixed_keys is None:
        return content
    fixed = content[: header.keys_start] + fixed_keys + closing_line + content[body_start:]
    fixed_header = read_header(fixed)
    if fixed_header.errors or fixed_header.values != header.values:
        return content
    return fixed


def _fix_keys(keys: str, end: str) -> str | None:
    """Quote the values that are not valid YAML, and drop repeats. Return None if a key has two values."""
    pieces = []
    values: dict[str, Value] = {}
    for key, text in header_items(keys):
        if not key:
            pieces.append(text)
            continue
        value = _value_of(text)
        if key in values:
            if values[key] != value:
                return None
            continue
        values[key] = value
        if _is_valid(text) or isinstance(value, dict):
            pieces.append(text)
            continue
        with_spaces = _TAB_INDENT.sub(lambda indent: indent[0].replace("\t", "  "), text)
        if _is_valid(with_spaces) and _value_of(with_spaces) == value:
            pieces.append(with_spaces)
            continue
        written_key = text.partition(":")[0].rstrip()
        plain_value = value if isinstance(value, str) else [str(item) for item in value]
        pieces.append(f"{written_key}: {plain_yaml.serialize(plain_value)}{end}")
    return "".join(pieces)


def _value_of(item: str) -> Value:
    """Return the value that memtui reads from the lines of one key."""
    header = read_header(f"---\n{item}---\n")
    return next(iter(header.values.values()), "")


def _is_valid(item: str) -> bool:
    try:
        return isinstance(plain_yaml.parse(item), dict)
    except YamlError:
        return False
