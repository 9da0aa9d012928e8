"""One Squad file as memories, or as a proposal."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from memtui.layouts.document import Document
from memtui.layouts.plain.role import with_ids
from memtui.layouts.protocol import fence_findings
from memtui.layouts.squad.entries import Entry, added_rules, boundary_doubts, history_entries, ledger_entries
from memtui.layouts.squad.grammar import LEADING_DATE, author_in, clean_title, is_directive
from memtui.layouts.squad.roles import Shape, SquadRole
from memtui.layouts.squad.supersession import read_links
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, split_lines
from memtui.text.dates import date_doubt, find_date
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline, plain

NAME = "squad"

_FINDERS = {Shape.LEDGER: ledger_entries, Shape.HISTORY: history_entries, Shape.RULES: added_rules}
_TYPED_KEYS = ("id", "title", "description", "author", "createdat")
_BYLINE_REACH = 12


def read_file(path: str, text: Text, role: SquadRole, agent: str, today: date) -> ParsedFile:
    template = Memory(
        id=f"{NAME}:{path}",
        title="",
        layer=role.layer,
        layout=NAME,
        path=path,
        text=text.content,
        body=text.content,
        load=role.load,
        status=Status.ARCHIVED if role.load is Load.ARCHIVE else Status.ACTIVE,
        workstream=agent or role.workstream,
        author=agent if role.layer is Layer.WORKSTREAM else "",
        kind=role.kind,
        own_provenance=True,
        is_fixed_in_place=role.is_fixed_in_place,
    )
    if role.shape is Shape.WHOLE:
        document = Document(path, text.content)
        memory, findings = _whole(template, document), document.findings
        if role.kind == "log" and (
            doubt := date_doubt(document.stem, today, [memory.created, text.modified])
        ):
            findings.append(Finding("bad-date", path, 1, f"the date in its name {doubt}; rename it"))
            memory = replace(memory, created=None)
        return ParsedFile(text, (memory,), findings=tuple(findings))
    outline, lines = Outline(text.content), split_lines(text.content)
    entries = _FINDERS[role.shape](outline)
    doubts = boundary_doubts(outline, entries, role.shape is Shape.LEDGER)
    memories = with_ids(
        [_entry(template, outline, lines, *pair) for pair in zip(entries, doubts, strict=True)]
    )
    findings = fence_findings(path, outline)
    for entry in entries:
        stamp = entry.heading if LEADING_DATE.match(plain(entry.heading)) else ""
        if doubt := date_doubt(stamp, today):
            findings.append(Finding("bad-date", path, entry.start + 1, f"{doubt}; correct it"))
    if role.shape is Shape.RULES:
        own = _whole(template, Document(path, text.content))
        if entries:
            count = outline.content_end(0, entries[0].start)
            own = replace(own, text="".join(lines[:count]), body="".join(lines[:count]), line_count=count)
        memories.insert(0, own)
    return ParsedFile(text, tuple(memories), findings=tuple(findings))


def _date(heading: str, fields: Mapping[str, str]) -> date | None:
    if LEADING_DATE.match(plain(heading)):
        return find_date(heading)
    return find_date(fields.get("date", "")) or find_date(heading)


def _whole(template: Memory, document: Document) -> Memory:
    header, outline = document.header, document.outline
    fields = outline.fields_in(0, min(_BYLINE_REACH, len(outline.lines)))
    title = one_line(header.text("title")) or document.title
    stamps = [header.text(key) for key in ("createdat", "updated_at", "last_updated")] + [document.stem]
    return replace(
        template,
        title=clean_title(title),
        body=document.body,
        author=one_line(header.text("author")) or author_in(fields) or template.author,
        description=one_line(header.text("description")),
        created=_date(document.title, fields) or find_date(" ".join(stamps)),
        other_keys=document.keys_other_than(_TYPED_KEYS),
    )


def _entry(template: Memory, outline: Outline, lines: list[str], entry: Entry, doubt: str) -> Memory:
    fields = outline.fields_in(entry.start, min(entry.end, entry.start + _BYLINE_REACH))
    text = "".join(lines[entry.start : entry.end])
    text += "" if text.endswith("\n") else "\n"  # or its hash would change when the next entry arrives
    title = clean_title(entry.heading)
    if title.lower() == "user directive" and fields.get("what"):
        title += ": " + shorten(plain(fields["what"]), 70)
    links = read_links(text)
    return replace(
        template,
        status=Status.SUPERSEDED if links.is_superseded else template.status,
        supersedes=links.supersedes,
        superseded_by=links.superseded_by,
        title=title,
        text=text,
        body=text,
        line=entry.start + 1,
        line_count=entry.end - entry.start,
        author=template.author or author_in(fields),
        created=_date(entry.heading, fields) or find_date(lines[entry.start]),
        sources=tuple(filter(None, map(str.strip, fields.get("sources", "").split(",")))),
        enforced_by=fields.get("enforced by", ""),
        is_fixed_in_place=False,
        is_directive=is_directive(title, fields, text),
        boundary_doubt=doubt,
    )


def read_submission(path: str, text: Text, held: bool) -> ParsedFile:
    """A file in the decision inbox. Squad merges it whole, so it is one proposal whatever it holds."""
    document = Document(path, text.content)
    template = Memory(f"{NAME}:{path}", "", Layer.SCRATCH, NAME, path, text.content, "", Load.NEVER)
    subject = _whole(replace(template, own_provenance=True), document)
    subject = replace(subject, author=subject.author or document.stem.partition("-")[0])
    subject = replace(subject, supersedes=read_links(document.body).supersedes)
    fault = ""
    if not document.body.strip():
        fault = f"{path}:1: the proposal is empty; write it, or reject it"
    elif "\0" in text.content:
        fault = f"{path}:1: this is not a text file; reject it"
    proposal = Proposal(
        id=subject.id,
        kind=ProposalKind.SUBMISSION,
        title=subject.title,
        layout=NAME,
        path=path,
        text=text.content,
        to=Layer.DECISION,
        subject=subject,
        author=subject.author,
        created=subject.created,
        held=held,
        error=fault,
    )
    return ParsedFile(text, proposals=(proposal,), findings=tuple(document.findings))
