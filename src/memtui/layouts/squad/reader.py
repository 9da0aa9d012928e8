"""Read one Squad file as memories, or as a proposal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from memtui.layouts.document import Document, fence_findings
from memtui.layouts.plain.role import entry_text, with_ids
from memtui.layouts.squad.boundary_doubts import boundary_doubts
from memtui.layouts.squad.entries import Entry, added_rules, end_of_own_rules
from memtui.layouts.squad.grammar import LEADING_DATE, author_in, clean_title, is_directive
from memtui.layouts.squad.history import history_entries
from memtui.layouts.squad.ledger import ledger_entries
from memtui.layouts.squad.roles import Shape, SquadRole
from memtui.layouts.squad.supersession import read_links
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, split_lines
from memtui.text.dates import date_problem, find_date
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline, plain, shared_outline

NAME = "squad"

_ENTRY_FINDERS = {Shape.LEDGER: ledger_entries, Shape.HISTORY: history_entries, Shape.RULES: added_rules}
_KNOWN_KEYS = ("id", "title", "description", "author", "createdat")
# The author and the date are looked for in this many lines at the top.
_BYLINE_LINES = 12


def read_file(path: str, text: Text, role: SquadRole, agent: str, today: date) -> ParsedFile:
    template = _template(path, text, role, agent)
    if role.shape is Shape.WHOLE:
        return _read_whole_file(template, text, today)
    outline, lines = shared_outline(text.content), split_lines(text.content)
    entries = _ENTRY_FINDERS[role.shape](outline)
    doubts = boundary_doubts(outline, entries, is_ledger=role.shape is Shape.LEDGER)
    memories = [
        _entry_memory(template, outline, lines, entry, doubt)
        for entry, doubt in zip(entries, doubts, strict=True)
    ]
    memories = with_ids(memories)
    if role.shape is Shape.RULES:  # all that is above the entries is a memory too
        rules = _file_memory(template, Document(path, text.content))
        if entries:
            line_count = end_of_own_rules(outline, entries[0])
            rules_text = "".join(lines[:line_count])
            rules = replace(rules, text=rules_text, body=rules_text, line_count=line_count)
        memories.insert(0, rules)
    findings = (*fence_findings(path, outline), *_bad_dates(path, entries, today))
    return ParsedFile(text, tuple(memories), findings=findings)


def _template(path: str, text: Text, role: SquadRole, agent: str = "") -> Memory:
    """Return a memory with the fields that all the memories of this file share."""
    return Memory(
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


def _read_whole_file(template: Memory, text: Text, today: date) -> ParsedFile:
    document = Document(template.path, text.content)
    memory = _file_memory(template, document)
    if memory.kind == "log" and not document.check_date_in_name(today, [memory.created, text.modified]):
        memory = replace(memory, created=None)
    return ParsedFile(text, (memory,), findings=tuple(document.findings))


def _bad_dates(path: str, entries: Sequence[Entry], today: date) -> Iterator[Finding]:
    for entry in entries:
        if not LEADING_DATE.match(plain(entry.heading)):
            continue
        if problem := date_problem(entry.heading, today):
            yield Finding("bad-date", path, entry.start + 1, f"{problem}; correct it")


def _stated_date(heading: str, fields: Mapping[str, str]) -> date | None:
    """Return the date that starts the heading, or else the Date field, or else any date in the heading."""
    if LEADING_DATE.match(plain(heading)):
        return find_date(heading)
    return find_date(fields.get("date", "")) or find_date(heading)


def _file_memory(template: Memory, document: Document) -> Memory:
    header, outline = document.header, document.outline
    fields = outline.fields_in(0, min(_BYLINE_LINES, len(outline.lines)))
    title = one_line(header.text("title")) or document.title
    other_dates = [header.text(key) for key in ("createdat", "updated_at", "last_updated")] + [document.stem]
    return replace(
        template,
        title=clean_title(title),
        body=document.body,
        author=one_line(header.text("author")) or author_in(fields) or template.author,
        description=one_line(header.text("description")),
        created=_stated_date(document.title, fields) or find_date(" ".join(other_dates)),
        other_keys=document.keys_other_than(_KNOWN_KEYS),
    )


def _entry_memory(template: Memory, outline: Outline, lines: list[str], entry: Entry, doubt: str) -> Memory:
    fields = outline.fields_in(entry.start, min(entry.end, entry.start + _BYLINE_LINES))
    text = entry_text(lines[entry.start : entry.end])
    title = clean_title(entry.heading)
    if title.lower() == "user directive" and fields.get("what"):  # many entries have this title
        title += ": " + shorten(plain(fields["what"]), 70)
    sources = [source.strip() for source in fields.get("sources", "").split(",")]
    links = read_links(text)
    is_policy = template.layer is Layer.DECISION and fields.get("layer") == Layer.POLICY
    return replace(
        template,
        layer=Layer.POLICY if is_policy else template.layer,
        status=Status.SUPERSEDED if links.is_superseded else template.status,
        supersedes=links.supersedes,
        superseded_by=links.superseded_by,
        title=title,
        text=text,
        body=text,
        line=entry.start + 1,
        line_count=entry.end - entry.start,
        author=template.author or author_in(fields),
        created=_stated_date(entry.heading, fields) or find_date(lines[entry.start]),
        sources=tuple(source for source in sources if source),
        enforced_by=fields.get("enforced by", ""),
        is_fixed_in_place=False,
        is_directive=is_directive(title, fields, text),
        boundary_doubt=doubt,
    )


def read_submission(path: str, text: Text, held: bool) -> ParsedFile:
    """Read a file in the decision inbox. Squad merges it whole, so it is always one proposal."""
    document = Document(path, text.content)
    subject = _file_memory(_template(path, text, SquadRole(Layer.SCRATCH, Load.NEVER)), document)
    subject = replace(
        subject,
        author=subject.author or document.stem.partition("-")[0],  # files are named AGENT-TOPIC.md
        supersedes=read_links(document.body).supersedes,
    )
    error = ""
    if not document.body.strip():
        error = f"{path}:1: the proposal is empty; write it, or reject it"
    elif "\0" in text.content:
        error = f"{path}:1: this is not a text file; reject it"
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
        error=error,
    )
    return ParsedFile(text, proposals=(proposal,), findings=tuple(document.findings))
