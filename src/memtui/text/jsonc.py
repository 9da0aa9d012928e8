"""Add to a settings file in JSON, perhaps with comments, and leave every other character alone."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, zip_longest
from typing import Any

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/|[{}\[\],:]|[^\s{}\[\],:"/]+|\S', re.DOTALL)


def _tokens(content: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(content) if not token[0].startswith(("//", "/*"))]


def loads(content: str) -> dict[str, Any]:
    """Raises ValueError, whose message starts with the line."""
    tokens = _tokens(content)
    pieces, line, done = [], 0, 0
    for token, following in zip_longest(tokens, tokens[1:]):
        is_trailing = token[0] == "," and following and following[0] in "}]"
        line, done = content.count("\n", done, token.start()), token.start()
        pieces.append("\n" * line + " " + ("" if is_trailing else token[0]))
    try:
        value = json.loads("".join(pieces) or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.lineno}: this is not JSON ({error.msg})") from None
    except RecursionError:
        value = None
    if not isinstance(value, dict):
        raise ValueError("1: this is not a JSON object")
    return value


def _closing(tokens: Sequence[re.Match[str]], start: int) -> int:
    depths = accumulate((token[0] in ("{", "[")) - (token[0] in ("}", "]")) for token in tokens[start:])
    return start + next(offset for offset, depth in enumerate(depths) if depth == 0)


def _member(tokens: Sequence[re.Match[str]], start: int, key: str) -> int | None:
    """Where the value of that key starts, in the object that opens at `start`."""
    position, found = start + 1, None
    while tokens[position][0] != "}":
        found = position + 2 if json.loads(tokens[position][0]) == key else found
        position = _closing(tokens, position + 2) + 1
        position += tokens[position][0] == ","
    return found


def with_added(content: str, path: Sequence[str], value: object, end: str = "\n") -> str:
    """`value` under those keys, if nothing is there. A list is added to the list that is there."""
    content = content if _tokens(content) else content + "{}" + end
    tokens, start = _tokens(content), 0
    for depth, key in enumerate(path):
        if tokens[start][0] != "{":
            raise ValueError(
                f"{content.count(chr(10), 0, tokens[start].start()) + 1}: {path[depth - 1]} is not an object"
            )
        if (member := _member(tokens, start, key)) is None:
            nested = reduce(lambda inner, name: {name: inner}, reversed(path[depth:]), value)
            return _inserted(content, tokens, start, nested, depth, end)
        start = member
    if isinstance(value, list) and tokens[start][0] != "[":
        raise ValueError(f"{content.count(chr(10), 0, tokens[start].start()) + 1}: {path[-1]} is not a list")
    return _inserted(content, tokens, start, value, len(path), end) if isinstance(value, list) else content


def _inserted(
    content: str, tokens: Sequence[re.Match[str]], start: int, value: object, depth: int, end: str
) -> str:
    """What is inside `value` goes last in the object or list that opens at `start`."""
    indent = next(iter(re.findall(r'(?m)^([ \t]+)"', content)), "  ")
    lines = json.dumps(value, indent=indent).split("\n")[1:-1]
    closing = _closing(tokens, start)
    last, close = tokens[closing - 1], tokens[closing]
    comma = "" if last[0] in ("{", "[", ",") else ","
    between = content[last.end() : close.start()].rstrip()
    added = "".join(end + indent * depth + line for line in lines)
    return content[: last.end()] + comma + between + added + end + indent * depth + content[close.start() :]
