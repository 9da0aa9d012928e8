"""YAML in which every scalar is text, so that `007` and `no` stay as they were typed."""

import re
from typing import TypeAlias

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

MAX_DEPTH = 20

_TOO_DEEP = f"it nests more than {MAX_DEPTH} levels deep"
_SIMPLE_LINE = re.compile(
    r"""([A-Za-z_][A-Za-z0-9_-]{0,60}): (?:"([ !#-\[\]-~]*)"|([A-Za-z0-9][ -"$-9;-~]*)(?<! ))\n"""
)
_SAFE_UNQUOTED = re.compile(r"[^\W\d][\w ./@+-]*(?::[\w./@+-]+)*(?<! )|\d{4}-\d\d-\d\d")
_TYPED_WORDS = {"true", "false", "yes", "no", "on", "off", "null", "y", "n"}


class YamlError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line
        """Counted from 1, within the text that was parsed."""


def parse(source: str, lines: dict[tuple[str, ...], int] | None = None) -> Value:
    """`lines`, if given, is filled with the line of each key."""
    if not source:
        return ""
    simple = _SIMPLE_LINE.findall(source)
    values: dict[str, Value] = {key: quoted or bare for key, quoted, bare in simple}
    if not values or len(values) != len(simple) or _SIMPLE_LINE.sub("", source):
        return parse_in_full(source, lines)
    if lines is not None:
        lines.update({(key,): number for number, key in enumerate(values, 1)})
    return values


def parse_in_full(source: str, lines: dict[tuple[str, ...], int] | None = None) -> Value:
    """Built from events rather than loaded, so that aliases and deep nesting cannot run away."""
    import yaml  # late: most headers are simple lines

    top: list[Value] = []
    open_nodes: list[list[Value] | dict[str, Value]] = [top]
    keys: list[str | None] = [None]
    try:
        for event in yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent):
                raise YamlError(line, "a value starts with *, which YAML takes for an alias")
            if isinstance(event, yaml.DocumentStartEvent) and top:
                raise YamlError(line, "a second document starts here")
            if isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
                keys.pop()
                keys[-1] = None
            if not isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
                continue
            value: Value = {} if isinstance(event, yaml.MappingStartEvent) else []
            if isinstance(event, yaml.ScalarEvent):
                value = event.value
            parent, key = open_nodes[-1], keys[-1]
            if isinstance(parent, list):
                parent.append(value)
            elif key is not None:
                parent[key] = value
            elif isinstance(value, str):
                if value in parent:
                    raise YamlError(line, f"{value} is given twice")
                keys[-1] = value
                if lines is not None:
                    lines[tuple(name for name in keys if name is not None)] = line
                continue
            else:
                raise YamlError(line, "a key is not plain text")
            if isinstance(value, str):
                keys[-1] = None
            elif len(open_nodes) > MAX_DEPTH:
                raise YamlError(line, _TOO_DEEP)
            else:
                open_nodes.append(value)
                keys.append(None)
    except yaml.MarkedYAMLError as error:
        if "nesting" in (error.problem or ""):  # the parser's own limit, met while it looks ahead
            raise YamlError(1, _TOO_DEEP) from None
        mark = error.context_mark or error.problem_mark
        raise YamlError(mark.line + 1 if mark else 1, error.problem or "it is not YAML") from None
    except (yaml.YAMLError, UnicodeError):
        raise YamlError(1, "it holds a control character or a byte that is not UTF-8") from None
    return top[0] if top else ""


def serialize(value: str | list[str]) -> str:
    """`value` on one line, in a form that every YAML reader takes for the same text."""
    if isinstance(value, list):
        return f"[{', '.join(map(serialize, value))}]"
    if _SAFE_UNQUOTED.fullmatch(value) and value.lower() not in _TYPED_WORDS:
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
    return "\\n" if character == "\n" else f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"
