"""Read and write YAML in which every scalar is text, so that `007` and `no` stay as they were typed."""

from contextlib import suppress
from typing import TypeAlias

from memtui.text.regex import Regex

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
KeyLines = dict[tuple[str, ...], int]
"""The line of each key, by the keys that lead to it."""

MAX_DEPTH = 20

_TOO_DEEP = f"it nests more than {MAX_DEPTH} levels deep"
# "retry-backoff" or "commit:4be21c0"
_ITEM = r"[A-Za-z0-9][A-Za-z0-9_./@+-]*+(?::[A-Za-z0-9_./@+-]++)*+"
# 'key: some words', 'key: "some words"' or 'key: [a, b]', in ASCII and with nothing special to YAML
_SIMPLE_LINE = Regex(
    r"([A-Za-z_][A-Za-z0-9_-]{0,60}): "
    rf"""(?:"([ !#-\[\]-~]*)"|([A-Za-z0-9][ -"$-9;-~]*)(?<! )|\[({_ITEM}(?:, {_ITEM})*+)\])\n"""
)
_OPENING_COMMENTS = Regex(r"(?:#[ -~]*\n)+")
# "some words", "commit:4be21c0" or "2030-01-31"
_SAFE_UNQUOTED = Regex(r"[^\W\d][\w ./@+-]*(?::[\w./@+-]+)*(?<! )|\d{4}-\d\d-\d\d")
_BOOLEANS_AND_NULL = {"true", "false", "yes", "no", "on", "off", "null", "y", "n"}


class YamlError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line
        """Counted from 1, within the text that was parsed."""


def parse(source: str, lines: KeyLines | None = None) -> Value:
    """Parse YAML, and fill `lines` with the line of each key. Simple lines need no YAML library."""
    if not source:
        return ""
    values: dict[str, Value] = {}
    opening = _OPENING_COMMENTS.match(source)
    comments = opening[0] if opening else ""
    rest = source.removeprefix(comments)
    simple_lines = _SIMPLE_LINE.findall(rest)
    for key, quoted, unquoted, items in simple_lines:
        values[key] = items.split(", ") if items else quoted or unquoted
    has_repeated_key = len(values) != len(simple_lines)
    if not values or has_repeated_key or _SIMPLE_LINE.sub("", rest):
        return parse_in_full(source, lines)
    if lines is not None:
        lines.update({(key,): number for number, key in enumerate(values, comments.count("\n") + 1)})
    return values


def line_of_key(source: str, key: str) -> int:
    """Return the line of a top-level key, or 1 if it is not there or the text is not valid."""
    lines: KeyLines = {}
    with suppress(YamlError):
        parse(source, lines)
    return lines.get((key,), 1)


def parse_in_full(source: str, lines: KeyLines | None = None) -> Value:
    """Parse YAML from the library's events, so that aliases and deep nesting cannot use up the memory."""
    import yaml  # imported late, because it is slow to load and most headers are simple lines

    tree = _TreeBuilder({} if lines is None else lines)
    try:
        for event in yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.ScalarEvent):
                tree.add(event.value, line)
            elif isinstance(event, yaml.MappingStartEvent):
                tree.add({}, line)
            elif isinstance(event, yaml.SequenceStartEvent):
                tree.add([], line)
            elif isinstance(event, yaml.CollectionEndEvent):
                tree.close_collection()
            elif isinstance(event, yaml.AliasEvent):
                raise YamlError(line, "a value starts with *, which YAML takes for an alias")
            elif isinstance(event, yaml.DocumentStartEvent) and tree.documents:
                raise YamlError(line, "a second document starts here")
    except yaml.MarkedYAMLError as error:
        if "nesting" in (error.problem or ""):  # the parser's own limit, met while it looks ahead
            raise YamlError(1, _TOO_DEEP) from None
        mark = error.context_mark or error.problem_mark
        raise YamlError(mark.line + 1 if mark else 1, error.problem or "it is not YAML") from None
    except (yaml.YAMLError, UnicodeError):
        raise YamlError(1, "it holds a control character or a byte that is not UTF-8") from None
    return tree.documents[0] if tree.documents else ""


class _TreeBuilder:
    """Puts the parser's scalars, lists and mappings together into one value."""

    def __init__(self, lines: KeyLines) -> None:
        self.documents: list[Value] = []
        self._lines = lines
        self._open_collections: list[list[Value] | dict[str, Value]] = [self.documents]
        self._keys: list[str | None] = [None]
        """For each open collection, the key whose value is being read."""

    def add(self, value: Value, line: int) -> None:
        """Add a key or a value to the innermost open collection. A list or a mapping then stays open."""
        parent, key = self._open_collections[-1], self._keys[-1]
        if isinstance(parent, list):
            parent.append(value)
        elif key is None:
            self._add_key(parent, value, line)
            return
        else:
            parent[key] = value
        if isinstance(value, str):
            self._keys[-1] = None
            return
        if len(self._open_collections) > MAX_DEPTH:
            raise YamlError(line, _TOO_DEEP)
        self._open_collections.append(value)
        self._keys.append(None)

    def _add_key(self, mapping: dict[str, Value], key: Value, line: int) -> None:
        if not isinstance(key, str):
            raise YamlError(line, "a key is not plain text")
        if key in mapping:
            raise YamlError(line, f"{key} is given twice")
        self._keys[-1] = key
        self._lines[tuple(name for name in self._keys if name is not None)] = line

    def close_collection(self) -> None:
        self._open_collections.pop()
        self._keys.pop()
        self._keys[-1] = None


def serialize(value: str | list[str]) -> str:
    """Write `value` on one line, in a form that every YAML reader takes for the same text."""
    if isinstance(value, list):
        return f"[{', '.join(map(serialize, value))}]"
    if _SAFE_UNQUOTED.fullmatch(value) and value.lower() not in _BOOLEANS_AND_NULL:
        return value
    return '"' + "".join(map(_quoted_character, value)) + '"'


def _quoted_character(character: str) -> str:
    code = ord(character)
    if character in '"\\':
        return "\\" + character
    if 0xD800 <= code <= 0xDFFF:  # YAML has no way to hold a byte that is not UTF-8
        return "\ufffd"
    if character.isprintable():
        return character
    if character == "\n":
        return "\\n"
    if code <= 0xFFFF:
        return f"\\u{code:04X}"
    return f"\\U{code:08X}"
