"""One file's entry in the parse cache, as MessagePack.

msgspec rebuilds the model's dataclasses from their type annotations. Every start decodes every entry, so an
entry is kept small: a memory's defaults are left out, and its long texts are saved as spans of the file.
"""

from dataclasses import MISSING, Field, fields
from datetime import date, datetime
from functools import cache
from typing import Any

from msgspec import MsgspecError, Raw, Struct, defstruct, field, msgpack, structs

from memtui.model.finding import Finding
from memtui.model.inbox import WorkItem
from memtui.model.memory import Memory, Use
from memtui.model.proposal import Proposal
from memtui.model.snapshot import ParsedFile
from memtui.store.signature import SeenFile, Signature
from memtui.text.content import Text

_SPAN_FIELDS = ("text", "body", "portable_text")
_LONGEST_COPIED_TEXT = 200
_WORK_ITEM_TYPES = {kind.noun: kind for kind in WorkItem.__subclasses__()}

_Span = tuple[int, str, int, int]
"""A memory's position in the entry, the name of its field, and the text's start and end in the file."""


def _struct_field(of_dataclass: Field[Any]) -> tuple[Any, ...]:
    name, kind = of_dataclass.name, of_dataclass.type
    if of_dataclass.default_factory is not MISSING:
        return name, kind, field(default_factory=of_dataclass.default_factory)
    if of_dataclass.default is not MISSING:
        return name, kind, of_dataclass.default
    return name, kind


_SavedMemory: Any = defstruct("_SavedMemory", map(_struct_field, fields(Memory)), gc=False)
"""It has the fields of a Memory. msgspec decodes its own classes three times as fast as a dataclass."""


class Entry(Struct, array_like=True, omit_defaults=True, gc=False):
    path: str
    signature: Signature
    content: str
    encoding: str
    modified: date | None
    memories: tuple[_SavedMemory, ...] = ()
    spans: tuple[_Span, ...] = ()
    findings: tuple[Finding, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    uses: tuple[Use, ...] = ()
    work_items: tuple[tuple[str, Raw], ...] = ()
    """Each is saved with its noun, since msgspec cannot choose between dataclasses by itself."""

    def seen_file(self) -> SeenFile:
        return SeenFile(self.signature, Text(self.content, self.encoding, self.modified))

    def parsed_file(self, source: Text | None) -> ParsedFile:
        for position, name, start, end in self.spans:
            setattr(self.memories[position], name, self.content[start:end])
        work_items = [msgpack.decode(data, type=_WORK_ITEM_TYPES[noun]) for noun, data in self.work_items]
        return ParsedFile(
            source,
            memories=tuple([Memory(*structs.astuple(saved)) for saved in self.memories]),
            proposals=self.proposals,
            findings=self.findings,
            uses=self.uses,
            work_items=tuple(work_items),
        )


def encode_entry(path: str, seen: SeenFile, parsed_file: ParsedFile) -> Raw | None:
    """Return the encoded entry, or None if the file cannot be cached, such as one that is not valid UTF-8."""
    # They are encoded as plain dicts, and come back as the class that `Entry` declares.
    memories: Any = [_fields_to_save(memory) for memory in parsed_file.memories]
    spans = _cut_out_spans(memories, seen.text.content)
    try:
        entry = Entry(
            path=path,
            signature=seen.signature,
            content=seen.text.content,
            encoding=seen.text.encoding,
            modified=seen.text.modified,
            memories=memories,
            spans=tuple(spans),
            findings=parsed_file.findings,
            proposals=parsed_file.proposals,
            uses=parsed_file.uses,
            work_items=tuple(map(_encode_work_item, parsed_file.work_items)),
        )
        data = msgpack.encode(entry)
        # Only decoding checks the types. One entry that fails it must not spoil the whole cache.
        msgpack.decode(data, type=Entry).parsed_file(None)
    except (UnicodeEncodeError, OverflowError, TypeError, MsgspecError):
        return None
    return Raw(data)


def _encode_work_item(item: WorkItem) -> tuple[str, Raw]:
    return item.noun, Raw(msgpack.encode(_fields_to_save(item)))


def _fields_to_save(item: Memory | WorkItem) -> dict[str, Any]:
    """Return the fields that do not have their default."""
    values = {}
    kind: type = type(item)
    for name, default in _field_defaults(kind):
        value = getattr(item, name)
        if value is not default:
            # MessagePack's own timestamps lose the time zone.
            values[name] = value.isoformat() if type(value) is datetime else value
    return values


@cache
def _field_defaults(kind: Any) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(kind)]


def _cut_out_spans(memories: list[dict[str, Any]], content: str) -> list[_Span]:
    """Empty each long text that is part of the file's content, and return where those texts lie."""
    spans = []
    search_from = 0
    for position, values in enumerate(memories):
        for name in _SPAN_FIELDS:
            text = values.get(name, "")
            if len(text) <= _LONGEST_COPIED_TEXT:
                continue
            start = _find(text, content, search_from)
            if start >= 0:
                spans.append((position, name, start, start + len(text)))
                values[name] = ""
                search_from = start
    return spans


def _find(text: str, content: str, search_from: int) -> int:
    if content.endswith(text):
        return len(content) - len(text)
    # Memories come in the file's order, so look only a little past the one before.
    return content.find(text, search_from, search_from + 4 * len(text) + 65_536)
