"""Set or remove one value of a TOML file, and leave its other lines as they are."""

import json
import re
import tomllib
from collections.abc import Sequence
from typing import Any

from memtui.frozen import frozen
from memtui.text.content import line_end, split_lines


@frozen
class _Statement:
    """A table's header, a key with its value, a comment or a blank line."""

    text: str
    keys: tuple[str, ...] = ()
    """The whole name of the table or of the key."""
    is_header: bool = False


def with_value(content: str, keys: Sequence[str], value: object) -> str:
    """Set the value under these keys. It must be a string, a number, a boolean or a list of those."""
    end = line_end(content)
    if content and not content.endswith("\n"):
        content += end
    table = tuple(keys[:-1])
    written = json.dumps(value, ensure_ascii=False)
    line = f"{_dotted(keys[-1:])} = {written}{end}"
    statements = _statements(content)
    texts = [statement.text for statement in statements]
    for position, statement in enumerate(statements):
        if statement.keys == tuple(keys) and not statement.is_header:
            name = statement.text.partition("=")[0]
            texts[position] = f"{name}= {written}{end}"
            return "".join(texts)
    if not table:
        return "".join([line, *texts])
    for position, statement in enumerate(statements):
        if statement.is_header and statement.keys == table:
            texts.insert(position + 1, line)
            return "".join(texts)
        if statement.keys[: len(table)] == table and _opens_inline(statement, table[-1]):
            before, _, after = statement.text.partition("{")
            comma = "" if after.lstrip().startswith("}") else ","
            texts[position] = f"{before}{{ {line.rstrip()}{comma}{after}"
            return "".join(texts)
    gap = end if texts and texts[-1].strip() else ""
    return "".join([*texts, gap, f"[{_dotted(table)}]{end}", line])


def _opens_inline(statement: _Statement, name: str) -> bool:
    """Tell whether a statement writes the table of this name in braces, such as `name = { a = 1 }`."""
    key, _, value = statement.text.partition("=")
    return key.rpartition(".")[2].strip(" \t\"'") == name and value.lstrip().startswith("{")


def without(content: str, keys: Sequence[str]) -> str:
    """Remove a key, or a table with all that is in it."""
    kept = [statement for statement in _statements(content) if statement.keys[: len(keys)] != tuple(keys)]
    return "".join(statement.text for statement in kept)


def _statements(content: str) -> list[_Statement]:
    statements = []
    table: tuple[str, ...] = ()
    text = ""
    for line in split_lines(content):
        text += line
        try:
            keys = _first_keys(tomllib.loads(text))
        except tomllib.TOMLDecodeError:  # the value goes on in the next line
            continue
        if text.lstrip().startswith("["):
            table = keys
            statements.append(_Statement(text, table, is_header=True))
        else:
            statements.append(_Statement(text, table + keys if keys else ()))
        text = ""
    return [*statements, _Statement(text)] if text else statements


def _first_keys(values: Any) -> tuple[str, ...]:
    """Return the name that one statement defines, such as ("a", "b") for `a.b = 1`."""
    keys: list[str] = []
    while isinstance(values, dict) and len(values) == 1:
        [(key, values)] = values.items()
        keys.append(key)
    return tuple(keys)


def _dotted(keys: Sequence[str]) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key) for key in keys)
