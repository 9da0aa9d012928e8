"""Render a memory as a page."""

from collections.abc import Iterator, Sequence
from datetime import date

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.dates import Dates
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.reach.contents import is_generated
from memtui.queries.reach.readers import readers_of
from memtui.queries.reach.routes import reach_of
from memtui.queries.similarity.related import Related
from memtui.snapshot.suggestions import describe_use
from memtui.text.caching import HUGE_CHARACTERS
from memtui.text.display import format_token_count, shorten
from memtui.ui.key_hints import key_for
from memtui.ui.render.markdown import Rendered
from memtui.ui.render.memory_row import REACH_GLYPHS, effective_load
from memtui.ui.render.parts import (
    Divider,
    age,
    describe_age,
    fact_lines,
    finding_lines,
    labelled,
    marked,
    slow_if_long,
    source_lines,
)
from memtui.ui.styles import joined, line, secret_mask
from memtui.ui.widgets.text_view import SLOW

_LOAD_LABELS = {Load.ALWAYS: "loads at start", Load.ON_DEMAND: "on demand", Load.NEVER: "never loads"}
_MAX_RENDERED_LENGTH = 100_000
"""A longer body is shown as source."""


def memory_page(
    snapshot: Snapshot,
    memory: Memory,
    dates: Dates,
    as_source: bool = False,
    commits: Sequence[Commit] = (),
    related: Sequence[Related] = (),
) -> Iterator[RenderableType]:
    yield from slow_if_long(memory.text)
    yield _heading(memory, snapshot.context.today)
    yield line(f"{memory.path}:{memory.line}" if memory.is_entry else memory.path, "muted")
    if memory.doubted:
        advice = f"{key_for('confirm')} confirms it; {key_for('supersede')} supersedes it."
        yield marked("!", "blocked", f"Doubted: it keeps failing in use. {advice}")
    yield from reader_lines(snapshot, memory)
    yield from _lineage_lines(snapshot, memory)
    yield from finding_lines(snapshot.findings_on(memory))
    yield Divider("source" if as_source else "")
    yield from body_lines(memory.text if as_source else memory.body, as_source)
    # Below the text, so that a small screen has room for its start.
    facts = [*fact_lines(dates.facts), *fact_lines(_collect_facts(snapshot, memory))]
    if facts:
        yield Text()
        yield Divider("facts")
        yield from facts
    yield from _related_lines(related)
    yield from _history_lines(snapshot, memory, commits)


def body_lines(text: str, as_source: bool) -> Iterator[RenderableType]:
    if as_source or len(text) > _MAX_RENDERED_LENGTH:
        yield from source_lines(text)
    else:
        yield Rendered(text)


def _heading(memory: Memory, today: date) -> Text:
    parts = [
        line(f"{memory.layer} {memory.workstream}", memory.layer),
        line(memory.kind),
        line(_LOAD_LABELS.get(effective_load(memory), "")),
    ]
    if memory.status is not Status.ACTIVE:
        parts.append(line(memory.status, "warning"))
    parts.append(line(f"≈{format_token_count(memory.tokens)} tokens"))
    parts.append(line(memory.author))
    parts.append(line(describe_age("verified", age(memory.verified, today))))
    if memory.pinned:
        parts.append(line("pinned"))
    if memory.is_due(today):
        parts.append(line("review due", "warning"))
    dates = {"created": memory.created, "review": memory.due, "expires": memory.expires}
    parts += [line(f"{label} {day}", "muted") for label, day in dates.items() if day]
    return joined(parts)


def reader_lines(snapshot: Snapshot, memory: Memory) -> Iterator[RenderableType]:
    """Yield who gets a memory or a block, and why or why not."""
    if not reach_of(snapshot).is_ready:
        yield Text("Working out who gets it…", "faint")
        return
    if not memory.is_archived and len(snapshot.context.content(memory.path) or "") > HUGE_CHARACTERS:
        yield SLOW  # what follows may parse the whole file
    for readers in readers_of(snapshot, memory):
        yield marked(REACH_GLYPHS[readers.reach], "muted", line(str(readers)))
    if not memory.is_archived and is_generated(snapshot, memory):
        yield marked("⚙", "warning", "A tool writes this text, and will overwrite a change to it.")


def _lineage_lines(snapshot: Snapshot, memory: Memory) -> Iterator[RenderableType]:
    """Yield what a memory supersedes, and what supersedes it."""
    lineage = lineage_of(snapshot)
    relations = [("supersedes", step, step.old) for step in lineage.before(memory)]
    relations += [("superseded by", step, step.new) for step in lineage.after(memory)]
    for label, step, other in relations:
        if step.link.in_part:
            label += ", in part,"
        if other:
            yield marked(label, "muted", line(shorten(other.title, 80), "strong"))
        else:
            yield marked(label, "muted", line(step.gap, "warning"))
    if any(other for _, _, other in relations):
        yield Text.assemble((key_for("diff"), "key"), (" shows the chain and its diffs", "muted"))


def _collect_facts(snapshot: Snapshot, memory: Memory) -> dict[str, str]:
    failure_notes = [use.note for use in memory.uses if use.failed]
    facts = {
        "about": shorten(memory.description, 300),
        "sources": ", ".join(memory.sources),
        "enforced by": "review (advisory)" if memory.enforced_by == "review" else memory.enforced_by,
        **snapshot.context.sessions.facts(memory),
        "in use": describe_use(memory),
        "last failure": failure_notes[-1] if failure_notes else "",
        "approved by": _approved_by(snapshot, memory),
    }
    for key, value in secret_mask.fields(memory.other_keys).items():
        facts[key] = shorten(value, 120)
    return facts


def _approved_by(snapshot: Snapshot, memory: Memory) -> str:
    """Return who last approved a memory, and when. Only the audit log counts: anyone can edit a header."""
    if memory.layer is Layer.SCRATCH:
        return ""
    log = snapshot.context.audit
    for entry in reversed(log.about(memory.id)):
        if entry.meaning.approves_memory and not log.is_undone(entry):
            return f"{entry.actor_name} on {entry.time:%Y-%m-%d}"
    return ""


def _related_lines(related: Sequence[Related]) -> Iterator[RenderableType]:
    if related:
        yield Text()
        yield Divider("related")
    for each in related:
        title = line(shorten(each.memory.title, 120))
        yield marked(
            f"{each.percent:>3}%", "muted", joined([title, line(each.memory.layer, each.memory.layer)])
        )


def _history_lines(snapshot: Snapshot, memory: Memory, commits: Sequence[Commit]) -> Iterator[RenderableType]:
    entries = snapshot.context.audit.about(memory.id)
    if entries or commits:
        yield Text()
        yield Divider("history")
    for entry in reversed(entries):
        description = f"{entry.actor_name}: {entry.summary}"
        if entry.reason:
            description += f" — {entry.reason}"
        yield labelled(f"{entry.time:%Y-%m-%d}", description)
    committed = "its file" if memory.is_entry else "it"
    for commit in commits:
        description = f"{commit.author} committed {committed}: {commit.subject} ({commit.sha})"
        yield labelled(f"{commit.time:%Y-%m-%d}", description)
