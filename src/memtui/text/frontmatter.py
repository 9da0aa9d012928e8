"""Read a file's YAML header forgivingly, and change one key of it at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from memtui.text import plain_yaml
from memtui.text.plain_yaml import Value, YamlError

MAX_SIZE = 64 * 1024

_OPENING = re.compile(r"(?:[ \t]*\r?\n)*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.MULTILINE)
_KEY = re.compile(r"""["']?(\w[\w .-]*?)["']?[ \t]*:(?=\s|$)""")
# A key's line, and the indented or listed lines that continue its value.
_ITEM = re.compile(r"^(\S[^\n]*\n)((?:(?:[ \t]*\r?\n)*(?:[ \t]+\S|- )[^\n]*\n)*)", re.MULTILINE)
_KEY_LINES = re.compile(r"(?:\w[\w-]*:[^\n]*\n(?:(?:[ \t]+\S|- )[^\n]*\n)*)+")
_STARTS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#[^\n]*)?\r?\n)*(?:[ \t]*[\"']?\w[\w .-]*[\"']?[ \t]*:|\Z)")
_FIRST_INDENT = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)
_TRAILING_COMMENT = re.compile(r"""[ \t]+#[^"'\r\n]*(?=\r?\n)""")


class UnsafeEdit(ValueError):
    """Setting a key would change how something else in the file is read."""


@dataclass(frozen=True)
class Header:
    """Keys are lower-cased, with `_` for `-` and spaces. Offsets index the file's text."""

    values: Mapping[str, Value] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    errors: tuple[tuple[int, str], ...] = ()
    keys_start: int = 0
    keys_end: int = 0
    body_start: int = 0

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if isinstance(value, str):
            return "" if value in ("~", "null") else value.strip()
        return ", ".join(self.items(key))

    def items(self, key: str) -> tuple[str, ...]:
        """A list, whether it was written as one or as `a, b`."""
        if not (value := self.values.get(key)):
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
def _canonical(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_header(content: str, may_be_doubled: bool = True) -> Header:
    opening = _OPENING.match(content)
    if not opening:
        return Header()
    start, first_line = opening.end(), opening[0].count("\n")
    closing = _CLOSING.search(content, start)
    errors: list[tuple[int, str]] = []
    if closing and _STARTS_WITH_KEY.match(content[start : closing.start()]):
        end, body_start = closing.span()
    elif keys := _KEY_LINES.match(content, start):
        end = body_start = keys.end()
        errors.append((first_line, "the header is never closed; add a line of --- after its last key"))
    else:
        return Header()  # a ruled line above prose
    if end - start > MAX_SIZE:
        fault = (first_line, f"the header is over {MAX_SIZE // 1024} KB; move its text into the body")
        return Header({}, {}, (fault,), start, end, body_start)
    values, lines = _read_keys(content[start:end], first_line, errors)
    if may_be_doubled and (second := second_header(content, body_start)):
        line = content.count("\n", 0, second[1]) - second[0].count("\n") - 1
        errors.append((max(line, 1), "a second header follows the first; merge the two"))
        values = {**_read_keys(second[0], line, errors)[0], **values}
    return Header(values, lines, tuple(errors), start, end, body_start)


def second_header(content: str, start: int) -> tuple[str, int] | None:
    """Its key lines, and where it ends."""
    opening = _OPENING.match(content, start)
    keys = opening and _KEY_LINES.match(content, opening.end(), opening.end() + MAX_SIZE)
    closing = keys and _CLOSING.match(content, keys.end())
    return (keys[0], closing.end()) if keys and closing else None


def header_items(keys: str) -> Iterator[tuple[str, str]]:
    """All of `keys`, piece by piece: a key with its lines, or with no key, whatever lies between."""
    done = 0
    for item in _ITEM.finditer(keys):
        if key := _key_of(item[1]):
            yield from (("", keys[done : item.start()]), (_canonical(key[1]), item[0]))
            done = item.end()
    yield "", keys[done:]


def _key_of(line: str) -> re.Match[str] | None:
    return _KEY.match(line) or re.match(r"(\w[\w-]*):", line)


def _read_keys(
    source: str, first_line: int, errors: list[tuple[int, str]]
) -> tuple[dict[str, Value], dict[str, int]]:
    found: dict[tuple[str, ...], int] = {}
    problem = None
    try:
        parsed = plain_yaml.parse(source, found)
    except YamlError as error:
        parsed, problem = [], (first_line + error.line, f"the header is not valid YAML ({error}); mend it")
    if isinstance(parsed, dict):
        lines = {_canonical(key): first_line + found[(key,)] for key in parsed}
        return {_canonical(key): value for key, value in parsed.items()}, lines
    known = len(errors)
    keys = _read_key_by_key(_unindented(source), first_line, errors)
    if problem and len(errors) == known:
        errors.append(problem)
    return keys


def _unindented(keys: str) -> str:
    """YAML allows a whole header to be indented."""
    first = _FIRST_INDENT.search(keys)
    return re.sub(rf"(?m)^{first[1]}", "", keys) if first and first[1] else keys


def _read_key_by_key(
    source: str, first_line: int, errors: list[tuple[int, str]]
) -> tuple[dict[str, Value], dict[str, int]]:
    """One bad line must not hide the others."""
    values: dict[str, Value] = {}
    lines: dict[str, int] = {}
    for item in _ITEM.finditer(source):
        line = first_line + 1 + source.count("\n", 0, item.start())
        key = _key_of(item[1])
        if not key:
            if not item[1].startswith("#"):
                errors.append((line, "this header line is not `key: value`; mend it or move it to the body"))
            continue
        name = _canonical(key[1])
        if name in values:
            errors.append((line, f"{name} is given twice; keep one"))
        lines[name] = line
        try:
            parsed = plain_yaml.parse(item[0])
            if not isinstance(parsed, dict):
                raise YamlError(1, "no space follows the colon")
            values[name] = next(iter(parsed.values()))
        except YamlError as error:
            listed = re.findall(r"^\s*- +(.*\S)", item[2], re.MULTILINE)
            values[name] = listed or " ".join(item[0][key.end() :].split())
            mend = "indent with spaces" if "\t" in item[0] else "put the value in double quotes"
            errors.append((line, f"{name} is not valid YAML ({error}); {mend}"))
    return values, lines


def render_header(values: Mapping[str, str | list[str]], end: str = "\n") -> str:
    keys = [f"{key}: {plain_yaml.serialize(value)}" for key, value in values.items() if value]
    return end.join(["---", *keys, "---", ""])


def set_keys(content: str, values: Mapping[str, str | list[str] | None], end: str = "\n") -> str:
    """Set each key, or remove it for None. Other keys, comments and their order are left alone."""
    header = read_header(content)
    if not header.body_start:
        given = {key: value for key, value in values.items() if value}
        changed = render_header(given, end) + content if given else content
    else:
        keys = with_keys(content[header.keys_start : header.keys_end], values, end)
        changed = content[: header.keys_start] + keys + content[header.keys_end :]
    if header.errors and changed != content:
        raise UnsafeEdit("its header is broken; repair it first, by hand or with `memtui fix`")
    after = read_header(changed)
    others = [{key: value for key, value in h.values.items() if key not in values} for h in (header, after)]
    is_set = all(key in after.values for key, value in values.items() if value)
    if not is_set or others[0] != others[1] or changed[after.body_start :] != content[header.body_start :]:
        raise UnsafeEdit(
            f"`{next(iter(values))}` cannot be set in its header as that is written; mend it first"
        )
    return changed


def with_keys(keys: str, values: Mapping[str, str | list[str] | None], end: str = "\n") -> str:
    """`keys` are lines of YAML, each with its end."""
    keys = _unindented(keys)
    for name, value in values.items():
        spelt = "" if value is None else f"{name}: {plain_yaml.serialize(value)}"
        items = [
            i for i in _ITEM.finditer(keys) if (k := _key_of(i[1])) and _canonical(k[1]) == _canonical(name)
        ]
        for item in reversed(items):
            comment = _TRAILING_COMMENT.search(item[1])
            line = ((spelt if item is items[0] else "") + (comment[0] if comment else "")).lstrip()
            keys = keys[: item.start()] + (line and line + end) + keys[item.end() :]
        if spelt and not items:
            keys += spelt + end
    return keys
