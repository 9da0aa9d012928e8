"""Read a JSON settings file that may have comments, and edit it without changing the rest."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import Any

from memtui.text.regex import Regex

_TOKEN = Regex(
    r'"(?:[^"\\\n]|\\.)*"'  # a string
    r"|//[^\n]*|/\*.*?\*/"  # a comment
    r"|[{}\[\],:]"  # punctuation
    r'|[^\s{}\[\],:"/]+'  # a number, true, false or null
    r"|\S",  # anything else, which `json` then reports
    re.DOTALL,
)
# The spaces before a key, as in '  "name": 1'
_INDENT = Regex(r'^([ \t]+)"', re.MULTILINE)

_JSON5_TOKEN = Regex(
    r"""(?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\\n])*)(?P=quote)"""
    r"|//[^\n]*|/\*.*?\*/"  # a comment
    r"|(?P<word>[\w$.+-]+)",  # a key with no quotes, a number, true, false or null
    re.DOTALL,
)
_JSON_WORD = Regex(r"true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?")
_ESCAPE_OR_QUOTE = Regex(r'\\\r?\n|\\.|"')

_Tokens = Sequence[re.Match[str]]


def loads(content: str) -> dict[str, Any]:
    """Parse a JSON object. Raise a ValueError whose message starts with the line number."""
    try:
        value = json.loads(_as_strict_json(content) or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.lineno}: this is not JSON ({error.msg})") from None
    except RecursionError:
        value = None
    if not isinstance(value, dict):
        raise ValueError("1: this is not a JSON object")
    return value


def loads_json5(content: str) -> dict[str, Any]:
    """Parse as `loads` does, and allow single quotes and bare keys. A number such as 0xFF becomes text."""
    return loads(_JSON5_TOKEN.sub(_as_json_token, content))


def _as_json_token(token: re.Match[str]) -> str:
    if token["quote"]:
        return '"' + _ESCAPE_OR_QUOTE.sub(_as_json_escape, token["text"]) + '"'
    if token["word"] and not _JSON_WORD.fullmatch(token["word"]):
        return f'"{token["word"]}"'
    return token[0]


def _as_json_escape(escape: re.Match[str]) -> str:
    character = escape[0][-1]
    if character in '"\\/bfnrtu':
        return "\\" + character
    return "" if character == "\n" else character


def comment_lines(content: str) -> list[int]:
    """List the lines on which a comment starts."""
    return [_line_of(token) for token in _TOKEN.finditer(content) if _is_comment(token)]


def trailing_comma_lines(content: str) -> list[int]:
    """List the lines with a comma that only a closing bracket follows."""
    pairs = pairwise(_tokens(content))
    return [_line_of(token) for token, following in pairs if _is_trailing_comma(token, following)]


def _is_comment(token: re.Match[str]) -> bool:
    return token[0].startswith(("//", "/*"))


def _is_trailing_comma(token: re.Match[str], following: re.Match[str] | None) -> bool:
    return token[0] == "," and following is not None and following[0] in ("}", "]")


def _tokens(content: str) -> _Tokens:
    """Split the text into tokens, and leave out the comments."""
    return [token for token in _TOKEN.finditer(content) if not _is_comment(token)]


@lru_cache(maxsize=32)  # the same settings are read at every look for a tool
def _as_strict_json(content: str) -> str:
    """Remove comments and trailing commas. Each token stays on its line, so that errors name that line."""
    tokens = _tokens(content)
    pieces = []
    previous_start = 0
    for token, following in zip_longest(tokens, tokens[1:]):
        line_breaks = content.count("\n", previous_start, token.start())
        pieces.append("\n" * line_breaks + " ")
        if not _is_trailing_comma(token, following):
            pieces.append(token[0])
        previous_start = token.start()
    return "".join(pieces)


def with_added(content: str, path: Sequence[str], value: object, end: str = "\n") -> str:
    """Add `value` under the keys in `path`, unless a value is there. A list adds its new items there."""
    if not _tokens(content):
        content += "{}" + end
    tokens = _tokens(content)
    start = 0
    for depth, key in enumerate(path):
        if tokens[start][0] != "{":
            raise ValueError(f"{_line_of(tokens[start])}: {path[depth - 1]} is not an object")
        value_start = _find_value(tokens, start, key)
        if value_start is None:
            for missing_key in reversed(path[depth:]):
                value = {missing_key: value}
            return _insert(content, tokens, start, value, depth, end)
        start = value_start
    if not isinstance(value, list):
        return content
    if tokens[start][0] != "[":
        raise ValueError(f"{_line_of(tokens[start])}: {path[-1]} is not a list")
    written = content[tokens[start].start() : tokens[_last_token_of(tokens, start)].end()]
    old_items = json.loads(_as_strict_json(written))
    new_items = [item for item in value if item not in old_items]
    return _insert(content, tokens, start, new_items, len(path), end) if new_items else content


def with_value(content: str, path: Sequence[str], value: object, end: str = "\n") -> str:
    """Set the value under the keys in `path`, in place of any that is there."""
    tokens = _tokens(content)
    start = _find_nested_value(tokens, path)
    if start is None:
        return with_added(content, path, value, end)
    first, last = tokens[start], tokens[_last_token_of(tokens, start)]
    if "\n" in content[first.start() : last.end()]:
        indent = _indent_of(content)
        written = json.dumps(value, indent=indent).replace("\n", end + indent * len(path))
    else:
        written = json.dumps(value)
    return content[: first.start()] + written + content[last.end() :]


def without(content: str, path: Sequence[str]) -> str:
    """Remove the last key in `path`, with its value and its comma."""
    tokens = _tokens(content)
    start = _find_nested_value(tokens, path)
    if start is None:
        return content
    last = _last_token_of(tokens, start)
    before, key, after = tokens[start - 3], tokens[start - 2], tokens[last + 1]
    kept = content[: key.start()].rstrip()
    if after[0] == ",":
        rest = content[after.end() :]
    else:
        rest = content[tokens[last].end() :]
        if before[0] == ",":
            kept = kept[: before.start()] + kept[before.end() :]
    return kept + rest


def _find_nested_value(tokens: _Tokens, path: Sequence[str]) -> int | None:
    start: int | None = 0
    for key in path:
        if start is None or not tokens or tokens[start][0] != "{":
            return None
        start = _find_value(tokens, start, key)
    return start


def _indent_of(content: str) -> str:
    first_indent = _INDENT.search(content)
    return first_indent[1] if first_indent else "  "


def _line_of(token: re.Match[str]) -> int:
    return token.string.count("\n", 0, token.start()) + 1


def _last_token_of(tokens: _Tokens, start: int) -> int:
    """Return the position of the last token of the value that starts at `start`."""
    position = start
    depth = 0
    while True:
        if tokens[position][0] in ("{", "["):
            depth += 1
        elif tokens[position][0] in ("}", "]"):
            depth -= 1
        if depth == 0:
            return position
        position += 1


def _find_value(tokens: _Tokens, start: int, key: str) -> int | None:
    """Return where the value of `key` starts, in the object that opens at `start`. The last one counts."""
    match = None
    position = start + 1
    while tokens[position][0] != "}":
        value_start = position + 2  # past the key and the colon
        if json.loads(tokens[position][0]) == key:
            match = value_start
        position = _last_token_of(tokens, value_start) + 1
        if tokens[position][0] == ",":
            position += 1
    return match


def _insert(content: str, tokens: _Tokens, start: int, members: object, depth: int, end: str) -> str:
    """Add the contents of `members` at the end of the object or list that opens at `start`."""
    indent = _indent_of(content)
    new_line = end + indent * depth
    lines_inside_brackets = json.dumps(members, indent=indent).split("\n")[1:-1]
    added = "".join(new_line + line for line in lines_inside_brackets)

    position = _last_token_of(tokens, start)
    last, bracket = tokens[position - 1], tokens[position]
    comma = "" if last[0] in ("{", "[", ",") else ","
    comments = content[last.end() : bracket.start()].rstrip()
    return content[: last.end()] + comma + comments + added + new_line + content[bracket.start() :]
