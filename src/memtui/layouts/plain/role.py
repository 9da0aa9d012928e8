"""What a file is, and its memories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from memtui.layouts.document import FIRST_LINE_TITLE_LENGTH, Document
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import FEEDBACK, Memory
from memtui.model.snapshot import ParsedFile
from memtui.text import sections
from memtui.text.content import Text, split_lines
from memtui.text.dates import date_doubt, find_date
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline
from memtui.text.splice import slug

_TYPED_KEYS = ("title", "name", "description", "author", "created", "date")


class Entries(StrEnum):
    FILE = "file"
    SECTIONS = "sections"
    ITEMS = "items"


@dataclass(frozen=True)
class Role:
    layer: Layer
    load: Load
    entries: Entries = Entries.FILE
    workstream: str = ""
    kind: str = ""
    is_fixed_in_place: bool = False


RULES = Role(Layer.POLICY, Load.ALWAYS, Entries.SECTIONS)
DAILY_LOG = Role(Layer.SCRATCH, Load.ON_DEMAND, kind="log", is_fixed_in_place=True)


def read_role(layout: str, path: str, text: Text, role: Role, today: date) -> tuple[ParsedFile, Document]:
    document = Document(path, text.content)
    header, findings = document.header, document.findings
    whole = Memory(
        id=f"{layout}:{path}",
        title=document.title,
        layer=role.layer,
        layout=layout,
        path=path,
        text=text.content,
        body=document.body,
        load=role.load,
        status=Status.ARCHIVED if role.load is Load.ARCHIVE else Status.ACTIVE,
        workstream=role.workstream,
        kind=role.kind,
        own_provenance=True,
        is_fixed_in_place=role.is_fixed_in_place,
    )
    if role.entries is not Entries.FILE:
        spans = (sections.sections if role.entries is Entries.SECTIONS else sections.items)(text.content)
        lines = split_lines(text.content)
        return ParsedFile(
            text, tuple(with_ids([_entry(whole, lines, span) for span in spans])), findings=tuple(findings)
        ), document
    created = find_date(f"{header.text('created')} {header.text('date')} {document.stem}")
    if role.kind == "log" and (
        doubt := date_doubt(document.stem, today, [find_date(document.title), text.modified])
    ):
        findings.append(Finding("bad-date", path, 1, f"the date in its name {doubt}; rename it"))
        created = None
    whole = replace(
        whole,
        author=one_line(header.text("author")),
        description=one_line(header.text("description")),
        created=created,
        other_keys=document.keys_other_than(_TYPED_KEYS),
        topics=header.items("paths") or header.items("globs"),
        is_directive=role.workstream == FEEDBACK,
    )
    return ParsedFile(text, (whole,), findings=tuple(findings)), document


def _entry(whole: Memory, lines: Sequence[str], span: sections.Span) -> Memory:
    text = "".join(lines[span.start : span.end])
    text += "" if text.endswith("\n") else "\n"  # or its hash would change when the next entry arrives
    title = shorten(one_line(span.title or Outline(text).title()), FIRST_LINE_TITLE_LENGTH)
    return replace(
        whole,
        title=title,
        text=text,
        body=text,
        line=span.start + 1,
        line_count=span.end - span.start,
        created=find_date(span.title[:40]) or find_date(span.section),
        other_keys={"section": span.section} if span.section else {},
    )


def with_ids(entries: Sequence[Memory]) -> list[Memory]:
    """Each has its file's id so far."""
    slugs = [slug(memory.title) for memory in entries]
    repeats, seen = Counter(slugs), Counter[str]()
    named = []
    for memory, name in zip(entries, slugs, strict=True):
        if repeats[name] > 1:
            name += "-" + memory.hash[:8]
        seen[name] += 1
        named.append(replace(memory, id=f"{memory.id}#{name}" + (f"-{seen[name]}" if seen[name] > 1 else "")))
    return named
