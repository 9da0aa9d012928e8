"""A memory: its row, and its page."""

from collections.abc import Iterator, Sequence
from datetime import date

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.profiles import readers_of
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.snapshot.suggestions import describe_use
from memtui.text.display import counted, rounded, shorten
from memtui.ui.render.markdown import Rendered
from memtui.ui.render.parts import Divider, age, finding_lines, labelled, marked, slow_if_long, source_lines
from memtui.ui.styles import joined, line, secret_mask

LOAD_GLYPHS = {Load.ALWAYS: "●", Load.ON_DEMAND: "○", Load.ARCHIVE: "▫", Load.NEVER: "×"}

_LOAD_WORDS = {Load.ALWAYS: "loads at start", Load.ON_DEMAND: "on demand", Load.NEVER: "never loads"}
_LONGEST_RENDERED = 100_000


def _load(memory: Memory) -> Load:
    return Load.ALWAYS if memory.loads_at_start else memory.load


def memory_row(memory: Memory, today: date) -> tuple[Text, Text]:
    is_active = memory.status is Status.ACTIVE
    glyph = Text(LOAD_GLYPHS[_load(memory)], memory.layer if is_active else "muted")
    title = line(shorten(memory.title, 200), "" if is_active else "muted")
    if memory.doubted:
        tag = Text("doubted", "blocked")
    elif not is_active:
        tag = Text(memory.status, "warning" if memory.status is Status.EXPIRED else "muted")
    elif memory.expires == today:
        tag = Text("last day", "warning")
    elif memory.is_due(today):
        tag = Text("review due", "warning")
    elif memory.pinned:
        tag = Text("pinned", "muted")
    else:
        tag = Text(age(memory.verified or memory.created, today), "muted")
    return Text.assemble(glyph, " ", title), tag


def memory_page(
    snapshot: Snapshot, memory: Memory, as_source: bool, commits: Sequence[Commit]
) -> Iterator[RenderableType]:
    yield from slow_if_long(memory.text)
    yield from _facts(snapshot, memory)
    yield from finding_lines(snapshot.findings_on(memory))
    yield Divider("source" if as_source else "")
    if as_source or len(memory.body) > _LONGEST_RENDERED:
        yield from source_lines(memory.text)
    else:
        yield Rendered(memory.body)
    entries = snapshot.context.audit.about(memory.id)
    if entries or commits:
        yield Text()
        yield Divider("history")
    for entry in reversed(entries):
        why = entry.reason and f" — {entry.reason}"
        yield marked(f"{entry.time:%Y-%m-%d}", "muted", f"{entry.actor_name}: {entry.summary}{why}")
    for commit in commits:
        what = f"{commit.author} committed {'its file' if memory.is_entry else 'it'}: {commit.subject}"
        yield marked(f"{commit.time:%Y-%m-%d}", "muted", f"{what} ({commit.sha})")


def _facts(snapshot: Snapshot, memory: Memory) -> Iterator[RenderableType]:
    today = snapshot.context.today
    dates = {"created": memory.created, "review": memory.due, "expires": memory.expires}
    since = age(memory.verified, today)
    yield joined(
        [
            line(f"{memory.layer} {memory.workstream}", memory.layer),
            line(memory.kind),
            line(_LOAD_WORDS.get(_load(memory), "")),
            line("" if memory.status is Status.ACTIVE else memory.status, "warning"),
            line(f"≈{rounded(memory.tokens)} tokens"),
            line(memory.author),
            line(since and f"verified {since}{' ago' * since[0].isdigit()}"),
            line("pinned" * memory.pinned),
            line("review due" * memory.is_due(today), "warning"),
            *(line(f"{name} {day}", "muted") for name, day in dates.items() if day),
        ]
    )
    yield line(memory.path + (f":{memory.line}" if memory.is_entry else ""), "muted")
    if memory.doubted:
        yield marked("!", "blocked", "Doubted: it keeps proving wrong. v confirms it, s supersedes it.")
    yield from _chain(snapshot, memory)
    readers = readers_of(snapshot, memory)
    facts = {
        "read by": ", ".join(readers) if len(readers) < 4 else counted(len(readers), "profile"),
        "about": shorten(memory.description, 300),
        "sources": ", ".join(memory.sources),
        "enforced by": memory.enforced_by + (" (advisory)" if memory.enforced_by == "review" else ""),
        "so far": describe_use(memory),
        "last failure": next((use.note for use in reversed(memory.uses) if use.failed), ""),
        "approved by": _approver(snapshot, memory),
        **{key: shorten(value, 120) for key, value in secret_mask.fields(memory.other_keys).items()},
    }
    yield from (labelled(line(label).plain, value) for label, value in facts.items() if value)


def _chain(snapshot: Snapshot, memory: Memory) -> Iterator[RenderableType]:
    lineage = lineage_of(snapshot)
    sides = [("supersedes", step, step.old) for step in lineage.before(memory)]
    sides += [("superseded by", step, step.new) for step in lineage.after(memory)]
    for label, step, other in sides:
        name = line(shorten(other.title, 80), "strong") if other else line(step.gap, "warning")
        yield marked(label + ", in part," * step.link.in_part, "muted", name)
    if any(other for _, _, other in sides):
        yield Text.assemble(("d", "key"), (" shows the chain and its diffs", "muted"))


def _approver(snapshot: Snapshot, memory: Memory) -> str:
    """From the audit log alone: a key in the file counts for nothing."""
    log = snapshot.context.audit
    rulings = [e for e in log.about(memory.id) if e.action in ("approve", "promote") and not log.is_undone(e)]
    if not rulings or memory.layer is Layer.SCRATCH:
        return ""
    return f"{rulings[-1].actor_name} on {rulings[-1].time:%Y-%m-%d}"
