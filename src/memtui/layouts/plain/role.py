"""The role of a file, and how a file with that role is read as memories."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum
from functools import partial

from memtui.frozen import frozen
from memtui.layouts.document import FIRST_LINE_TITLE_LENGTH, Document
from memtui.layouts.leaving_text import without_regions
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import FEEDBACK, Memory
from memtui.model.snapshot import ParsedFile
from memtui.text import sections
from memtui.text.content import Text, split_lines
from memtui.text.dates import find_date
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline
from memtui.text.splice import slug

USER_WORKSTREAM = "user"
"""The workstream of a person's own instructions, which are for all projects."""
_KNOWN_KEYS = ("title", "name", "description", "author", "created", "date")


class Entries(StrEnum):
    """What one memory is: the whole file, each section, or each list item."""

    FILE = "file"
    SECTIONS = "sections"
    ITEMS = "items"


@frozen
class Role:
    """What a layout knows about a file from its path."""

    layer: Layer
    load: Load
    entries: Entries = Entries.FILE
    workstream: str = ""
    kind: str = ""
    is_fixed_in_place: bool = False
    is_directive: bool = False


RULES_FILE = Role(Layer.POLICY, Load.ALWAYS, Entries.SECTIONS)
"""A file of instructions: it always loads, and each section is a policy."""
DAILY_LOG = Role(Layer.SCRATCH, Load.ON_DEMAND, kind="log", is_fixed_in_place=True)


def read_role(layout: str, path: str, text: Text, role: Role, today: date) -> tuple[ParsedFile, Document]:
    """Read a file's memories. The document is returned too, so that a layout can read more of its header."""
    document = Document(path, text.content)
    make_memory = partial(
        Memory,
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
        is_directive=role.is_directive,
    )
    if role.entries is Entries.FILE:
        memories = [_file_memory(make_memory, role, document, text.modified, today)]
    else:
        find_spans = sections.sections if role.entries is Entries.SECTIONS else sections.items
        lines = split_lines(text.content)
        template = make_memory()
        memories = with_ids([_entry_memory(template, lines, span) for span in find_spans(text.content)])
        memories = [_titled_after_marker(memory) for memory in memories]
    return ParsedFile(text, tuple(memories), findings=tuple(document.findings)), document


def _file_memory(
    make_memory: Callable[..., Memory], role: Role, document: Document, modified: date | None, today: date
) -> Memory:
    header = document.header
    created = find_date(f"{header.text('created')} {header.text('date')} {document.stem}")
    if role.kind == "log" and not document.check_date_in_name(today, [find_date(document.title), modified]):
        created = None
    return make_memory(
        author=one_line(header.text("author")),
        description=one_line(header.text("description")),
        created=created,
        other_keys=document.keys_other_than(_KNOWN_KEYS),
        topics=header.items("paths") or header.items("globs"),
        is_directive=role.workstream == FEEDBACK,
    )


def _entry_memory(template: Memory, lines: Sequence[str], span: sections.Span) -> Memory:
    text = entry_text(lines[span.start : span.end])
    title = one_line(span.title or Outline(text).title())
    return replace(
        template,
        title=shorten(title, FIRST_LINE_TITLE_LENGTH),
        text=text,
        body=text,
        line=span.start + 1,
        line_count=span.end - span.start,
        created=find_date(span.title[:40]) or find_date(span.section),
        other_keys={"section": span.section} if span.section else {},
    )


def _titled_after_marker(entry: Memory) -> Memory:
    """Title an entry that starts with a marker by the text below. Its id must not change with that."""
    if not entry.title.startswith("<"):
        return entry
    title = Outline(without_regions(entry).text.lstrip().removeprefix("<!--\n")).title()
    return replace(entry, title=shorten(one_line(title), FIRST_LINE_TITLE_LENGTH) or entry.title)


def entry_text(lines: Sequence[str]) -> str:
    """Join an entry's lines. It always gets a last line end, or its hash would change when more is added."""
    text = "".join(lines)
    if not text.endswith("\n"):
        text += "\n"
    return text


def with_ids(entries: Sequence[Memory]) -> list[Memory]:
    """Make each entry's id unique, by adding `#` and its title to the id of the file that it has so far."""
    slugs = [slug(entry.title) for entry in entries]
    slug_counts = Counter(slugs)
    copies: Counter[str] = Counter()
    renamed = []
    for entry, name in zip(entries, slugs, strict=True):
        if slug_counts[name] > 1:
            name += f"-{entry.hash[:8]}"
        copies[name] += 1
        if copies[name] > 1:  # the text is the same too
            name += f"-{copies[name]}"
        renamed.append(replace(entry, id=f"{entry.id}#{name}"))
    return renamed
