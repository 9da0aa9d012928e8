"""Read a file's YAML header, even a broken one, and change single keys in it.

The header's errors go into findings, and a finding's id is hashed from its message. To reword one brings back
the findings that users have dismissed.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from functools import lru_cache

from memtui.frozen import frozen
from memtui.text import plain_yaml
from memtui.text.plain_yaml import KeyLines, Value, YamlError
from memtui.text.regex import Regex

MAX_SIZE = 64 * 1024

# "---", perhaps after blank lines
_OPENING = Regex(r"(?:[ \t]*\r?\n)*---[ \t]*\r?\n")
# "---" or "...", alone on a line
_CLOSING = Regex(r"^(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.MULTILINE)
# The key in 'title: A' or '"my key" : A'
_KEY = Regex(r"""["']?(\w[\w .-]*?)["']?[ \t]*:(?=\s|$)""")
# The key in "title:A", which is not valid YAML
_KEY_WITHOUT_SPACE = Regex(r"(\w[\w-]*):")
# A key's line, then the indented or listed lines that continue its value: "tags:\n- a\n- b\n"
_ITEM = Regex(r"^(\S[^\n]*\n)((?:(?:[ \t]*\r?\n)*(?:[ \t]+\S|- )[^\n]*\n)*)", re.MULTILINE)
_QUOTED = Regex(r"\"[^\"\\]*\"|'[^']*'")
# The value in "  - a"
_LIST_VALUE = Regex(r"^\s*- +(.*\S)", re.MULTILINE)
# Several keys with no blank line between them: "title: A\ntags:\n- a\n"
_RUN_OF_KEYS = Regex(r"(?:\w[\w-]*:[^\n]*\n(?:(?:[ \t]+\S|- )[^\n]*\n)*)+")
# Any blank lines and comments, then a key or the end: "# note\ntitle:"
_STARTS_WITH_KEY = Regex(r"(?:[ \t]*(?:#[^\n]*)?\r?\n)*(?:[ \t]*[\"']?\w[\w .-]*[\"']?[ \t]*:|\Z)")
# The spaces in "  title: A", on the first line that is not a comment
_FIRST_INDENT = Regex(r"^([ \t]*)[^\s#]", re.MULTILINE)
# The "  # note" in "title: A  # note"
_TRAILING_COMMENT = Regex(r"""[ \t]+#[^"'\r\n]*(?=\r?\n)""")

_LineError = tuple[int, str]
"""A line number and a message."""


class UnsafeEdit(ValueError):
    """Setting a key would change how something else in the file is read."""


@frozen
class Header:
    """A file's header. Its keys are in lower case, with `_` for `-` and spaces."""

    values: Mapping[str, Value] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each key."""
    errors: tuple[_LineError, ...] = ()
    # These are offsets in the file's text. All are 0 if it has no header.
    keys_start: int = 0
    keys_end: int = 0
    body_start: int = 0

    def text(self, key: str) -> str:
        """Return a key's value as text. It is empty if the key is missing or null."""
        value = self.values.get(key, "")
        if not isinstance(value, str):
            return ", ".join(self.items(key))
        if value in ("~", "null"):
            return ""
        return value.strip()

    def items(self, key: str) -> tuple[str, ...]:
        """Return a key's value as a list, whether it was written as one or as `a, b`."""
        value = self.values.get(key)
        if not value:
            return ()
        parts = self.text(key).split(",") if isinstance(value, str) else _flatten(value)
        return tuple(part.strip() for part in parts if part.strip())


def _flatten(value: Value) -> list[str]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        return [f"{key}:{' '.join(_flatten(inner))}" for key, inner in value.items()]
    return [part for inner in value for part in _flatten(inner)]


@lru_cache(maxsize=1024)
def _normalize_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_header(content: str, may_be_doubled: bool = True) -> Header:
    """Read as much of the header as can be read, and list its errors.

    With `may_be_doubled`, a second header straight below the first is read too, and is an error.
    """
    opening = _OPENING.match(content)
    if not opening:
        return Header()
    start = opening.end()
    opening_line = opening[0].count("\n")
    errors: list[_LineError] = []
    closing = _CLOSING.search(content, start)
    if closing and _STARTS_WITH_KEY.match(content[start : closing.start()]):
        end, body_start = closing.span()
    elif keys := _RUN_OF_KEYS.match(content, start):
        end = body_start = keys.end()
        errors.append((opening_line, "the header is never closed; add a line of --- after its last key"))
    else:
        return Header()  # the "---" is a horizontal rule above prose

    if end - start > MAX_SIZE:
        error = (opening_line, f"the header is over {MAX_SIZE // 1024} KB; move its text into the body")
        return Header(errors=(error,), keys_start=start, keys_end=end, body_start=body_start)
    values, lines = _read_keys(content[start:end], opening_line, errors)
    second = second_header(content, body_start) if may_be_doubled else None
    if second:
        second_keys, second_end = second
        line = content.count("\n", 0, second_end) - second_keys.count("\n") - 1
        errors.append((max(line, 1), "a second header follows the first; merge the two"))
        second_values, _ = _read_keys(second_keys, line, errors)
        values = second_values | values
    return Header(values, lines, errors=tuple(errors), keys_start=start, keys_end=end, body_start=body_start)


def second_header(content: str, start: int) -> tuple[str, int] | None:
    """Return the lines of keys of a header that begins at `start`, and the offset at which it ends."""
    opening = _OPENING.match(content, start)
    if not opening:
        return None
    keys = _RUN_OF_KEYS.match(content, opening.end(), opening.end() + MAX_SIZE)
    if not keys:
        return None
    closing = _CLOSING.match(content, keys.end())
    if not closing:
        return None
    return keys[0], closing.end()


def header_items(keys: str) -> Iterator[tuple[str, str]]:
    """Split lines of YAML into (key, text) pairs. The text between two keys has "" for its key."""
    position = 0
    for item in _ITEM.finditer(keys):
        if key := _match_key(item[1]):
            yield "", keys[position : item.start()]
            yield _normalize_key(key[1]), item[0]
            position = item.end()
    yield "", keys[position:]


def _match_key(line: str) -> re.Match[str] | None:
    return _KEY.match(line) or _KEY_WITHOUT_SPACE.match(line)


def _read_keys(
    source: str, opening_line: int, errors: list[_LineError]
) -> tuple[dict[str, Value], dict[str, int]]:
    """Return the value and the line of each key, and add what is wrong to `errors`."""
    key_lines: KeyLines = {}
    yaml_error = None
    try:
        parsed = plain_yaml.parse(source, key_lines)
    except YamlError as error:
        yaml_error = (opening_line + error.line, f"the header is not valid YAML ({error}); fix the header")
    else:
        if isinstance(parsed, dict):
            values = {_normalize_key(key): value for key, value in parsed.items()}
            lines = {_normalize_key(key): opening_line + key_lines[(key,)] for key in parsed}
            return values, lines
    error_count = len(errors)
    values, lines = _read_key_by_key(_unindented(source), opening_line, errors)
    if yaml_error and len(errors) == error_count:  # no single key is to blame
        errors.append(yaml_error)
    return values, lines


def _unindented(keys: str) -> str:
    """Remove the indent of a header that is indented as a whole, as YAML allows."""
    indent = _FIRST_INDENT.search(keys)
    if not indent or not indent[1]:
        return keys
    return re.sub(f"^{indent[1]}", "", keys, flags=re.MULTILINE)


def _read_key_by_key(
    source: str, opening_line: int, errors: list[_LineError]
) -> tuple[dict[str, Value], dict[str, int]]:
    """Read each key on its own, so that one bad line does not hide the others."""
    values: dict[str, Value] = {}
    lines: dict[str, int] = {}
    for item in _ITEM.finditer(source):
        text, first_line, more_lines = item[0], item[1], item[2]
        line = opening_line + 1 + source.count("\n", 0, item.start())
        key = _match_key(first_line)
        if not key:
            if not first_line.startswith("#"):
                errors.append((line, "this header line is not `key: value`; fix it or move it to the body"))
            continue
        name = _normalize_key(key[1])
        if name in values:
            errors.append((line, f"{name} is given twice; keep one"))
        lines[name] = line
        try:
            values[name] = _parse_value(text)
        except YamlError as error:
            items: list[Value] = [_without_quotes(item) for item in _LIST_VALUE.findall(more_lines)]
            values[name] = items or " ".join(text[key.end() :].split())
            fix = "indent with spaces" if "\t" in text else "put the value in double quotes"
            errors.append((line, f"{name} is not valid YAML ({error}); {fix}"))
    return values, lines


def _without_quotes(item: str) -> str:
    return item[1:-1] if _QUOTED.fullmatch(item) else item


def _parse_value(item: str) -> Value:
    parsed = plain_yaml.parse(item)
    if not isinstance(parsed, dict):
        raise YamlError(1, "no space follows the colon")
    return next(iter(parsed.values()))


def render_header(values: Mapping[str, str | list[str]], end: str = "\n") -> str:
    """Format a whole header. Empty values are left out."""
    keys = [f"{key}: {plain_yaml.serialize(value)}" for key, value in values.items() if value]
    return end.join(["---", *keys, "---", ""])


def set_keys(content: str, values: Mapping[str, str | list[str] | None], end: str = "\n") -> str:
    """Set each key, or remove it for None. Other keys, comments and their order are left alone."""
    before = read_header(content)
    non_empty = {key: value for key, value in values.items() if value}
    changed = content
    if before.body_start:
        keys = with_keys(content[before.keys_start : before.keys_end], values, end)
        changed = content[: before.keys_start] + keys + content[before.keys_end :]
    elif non_empty:
        changed = render_header(non_empty, end) + content
    if before.errors and changed != content:
        raise UnsafeEdit("its header is broken; repair it first, by hand or with `memtui fix`")

    after = read_header(changed)
    others_before = {key: value for key, value in before.values.items() if key not in values}
    others_after = {key: value for key, value in after.values.items() if key not in values}
    is_set = all(key in after.values for key in non_empty)
    has_same_body = changed[after.body_start :] == content[before.body_start :]
    if not is_set or others_before != others_after or not has_same_body:
        key = next(iter(values))
        raise UnsafeEdit(
            f"`{key}` cannot be set safely; rewrite the header as plain `key: value` lines first"
        )
    return changed


def with_keys(keys: str, values: Mapping[str, str | list[str] | None], end: str = "\n") -> str:
    """Set each key in lines of YAML, or remove it for None. Every line must have a line end."""
    keys = _unindented(keys)
    for name, value in values.items():
        new_line = "" if value is None else f"{name}: {plain_yaml.serialize(value)}"
        keys = _replace_key(keys, _normalize_key(name), new_line, end)
    return keys


def _replace_key(keys: str, name: str, new_line: str, end: str) -> str:
    """Put `new_line` where the key first is, or else at the end. Repeats go, but their comments stay."""
    pieces = []
    for key, text in header_items(keys):
        if key != name:
            pieces.append(text)
            continue
        line, new_line = new_line, ""
        if comment := _TRAILING_COMMENT.search(text, 0, text.index("\n") + 1):
            line = (line + comment[0]).lstrip()
        if line:
            pieces.append(line + end)
    if new_line:
        pieces.append(new_line + end)
    return "".join(pieces)
