"""Turn the model's dataclasses into plain values that `marshal` can save, and back.

Decoding runs for every memory at every start, so it does as little as it can:

- A field that has its default is left out. The class holds the default.
- A long text that is part of the file is saved as its start and its end.
- An instance is filled through its `__dict__`, without a call to `__init__`.

Any other value that is not plain is saved as a pair, whose first item names its type.
"""

from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from functools import cache, lru_cache
from typing import Any

from memtui.model import finding, inbox, layer, memory, proposal

EncodedInstance = tuple[str, dict[str, Any], list[tuple[str, int, int]], list[tuple[str, Any]]]
"""The type's name; the plain fields; the fields that are spans of the file; and the other fields."""

_PLAIN_TYPES = (str, int, bool, type(None))
_LONGEST_COPIED_TEXT = 200


def _model_types() -> dict[str, Any]:
    """Return, by name, the only types that a cache file can make."""
    types = {}
    for module in (finding, inbox, layer, memory, proposal):
        for name, value in vars(module).items():
            if isinstance(value, type) and (is_dataclass(value) or issubclass(value, Enum)):
                types[name] = value
    return types


_TYPES = _model_types()


@cache
def _field_defaults(type_name: str) -> dict[str, object]:
    return {field.name: field.default for field in fields(_TYPES[type_name])}


class Encoder:
    """Encodes what was found in one file, whose text is `content`."""

    def __init__(self, content: str = "") -> None:
        self._content = content
        self._search_from = 0

    def instance(self, item: Any) -> EncodedInstance:
        type_name = type(item).__name__
        values = vars(item)
        plain = {}
        spans = []
        others = []
        for name, default in _field_defaults(type_name).items():
            value = values.get(name, default)
            if value is default:
                continue
            if type(value) is str and len(value) > _LONGEST_COPIED_TEXT:
                start = self._find(value)
                if start >= 0:
                    spans.append((name, start, start + len(value)))
                    continue
            if type(value) in _PLAIN_TYPES or value in ((), {}):
                plain[name] = value
            else:
                others.append((name, self.value(value)))
        return type_name, plain, spans, others

    def value(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return type(value).__name__, value.value
        if isinstance(value, date):  # or a datetime
            return type(value).__name__, value.isoformat()
        if isinstance(value, tuple):
            return "tuple", [self.value(item) for item in value]
        if isinstance(value, dict):
            return "dict", [(self.value(key), self.value(item)) for key, item in value.items()]
        if is_dataclass(value):
            return "instance", self.instance(value)
        return value

    def _find(self, text: str) -> int:
        """Return where `text` starts in the file, or -1."""
        if self._content.endswith(text):
            return len(self._content) - len(text)
        # Entries come in the file's order, so look only a little past the one before.
        search_to = self._search_from + 4 * len(text) + 65_536
        start = self._content.find(text, self._search_from, search_to)
        self._search_from = max(self._search_from, start)
        return start


def decode_instance(encoded: EncodedInstance, content: str = "") -> Any:
    type_name, values, spans, others = encoded
    for name, start, end in spans:
        values[name] = content[start:end]
    for name, value in others:
        if type(value[1]) is str:  # an enum or a date; most are, and this saves them a call
            values[name] = _decode_text(*value)
        else:
            values[name] = decode_value(value, content)
    item = object.__new__(_TYPES[type_name])
    item.__dict__.update(values)
    return item


def decode_value(value: Any, content: str = "") -> Any:
    if type(value) is not tuple:
        return value
    type_name, data = value
    if type_name == "tuple":
        return tuple([decode_value(item, content) for item in data])
    if type_name == "dict":
        return {decode_value(key, content): decode_value(item, content) for key, item in data}
    if type_name == "instance":
        return decode_instance(data, content)
    return _decode_text(type_name, data)


@lru_cache(maxsize=8192)
def _decode_text(type_name: str, text: str) -> Any:
    """Decode an enum's member, a date or a datetime."""
    if type_name == "date":
        return date.fromisoformat(text)
    if type_name == "datetime":
        return datetime.fromisoformat(text)
    return _TYPES[type_name](text)
