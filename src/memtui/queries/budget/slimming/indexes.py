"""Find the steps that fold an index's entries into hub notes, one for each of its sections."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from memtui.model.hubs import is_hub_note
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.folding import DEFAULT_TITLE, FoldGroup
from memtui.queries.budget.hubs import note_links
from memtui.queries.budget.index_notes import hubs_of, linked_notes
from memtui.queries.budget.slimming.division import divide_note
from memtui.queries.budget.slimming.step import Reason, Step, Way
from memtui.queries.budget.slimming.units import MARGIN, file_archiver, why_it_stays
from memtui.queries.reach.contents import rules_of
from memtui.snapshot.blocks import BlockNode, block_tree, with_marks
from memtui.text.blocks.tree import Kind
from memtui.text.content import with_lf
from memtui.text.display import shorten
from memtui.text.excerpts import is_remedy, lead_of
from memtui.text.links import links_in
from memtui.text.parts import entry_spans, without_part
from memtui.text.passages import passages_of
from memtui.text.regex import Regex
from memtui.text.rules import is_emphatic
from memtui.text.splice import slug
from memtui.text.tokens import estimate_tokens
from memtui.text.work_status import is_finished, is_negative_result, is_open

_TITLE_LENGTH = 48
# The stars before a heading, and its remarks in brackets or after a dash
_REMARKS = Regex(r"^\W+| \([^()]*\)| — .*")
_LEAST_SAVING = 10
_LINKS_OF_A_HUB = 12
_STILL_IN_USE = 2
"""A report of finished work that this many sessions opened is not the first to go."""


def index_steps(snapshot: Snapshot, path: str, index: Memory) -> Iterator[Step]:
    archiver = file_archiver(snapshot, index)
    nodes = list(_units_in(block_tree(index), is_in_section=False))
    for node, below in zip_longest(nodes, nodes[1:]):
        if below and is_remedy(below.block.text) and rules_of(snapshot, below.block):
            continue  # the rule stays, and this is the problem that it solves
        if archiver.on_demand_path(node.block, node.block.title):
            step = _step(snapshot, path, node)
            if step:
                yield step


def fold_group_of(snapshot: Snapshot, steps: Sequence[Step]) -> FoldGroup:
    """Return the group of steps that have one `shared_title`, with the hub that an earlier fold has made."""
    title = steps[0].shared_title
    entries = [step.memory for step in steps if isinstance(step.memory, MemoryBlock)]
    hubs = (hub for hub in hubs_of(snapshot, entries[0].holder) if slug(hub.title) == slug(title))
    open_titles = [kept for step in steps for kept in step.titles]
    return FoldGroup(title, entries=entries, hub=next(hubs, None), open_titles=open_titles)


def _hub_title(section: str) -> str:
    return shorten(_REMARKS.sub("", section).strip() or DEFAULT_TITLE, _TITLE_LENGTH)


def _short_title(entry: Memory) -> str:
    """Return the words that stand for an entry in its hub's line."""
    if entry_spans(entry.text):
        return next(links_in(entry.text)).label.replace("**", "")
    return entry.title


def _units_in(nodes: Sequence[BlockNode], is_in_section: bool) -> Iterator[BlockNode]:
    for node in nodes:
        block = node.block
        if block.shape is Kind.SECTION:
            yield from _units_in(node.children, is_in_section=True)
        elif block.shape in (Kind.ITEM, Kind.TABLE) or entry_spans(block.text):
            yield node
        elif block.shape in (Kind.PARAGRAPH, Kind.QUOTE) and is_in_section:
            yield node  # what stands before the first section tells how to use the index


def _needs_its_line(note: Memory) -> bool:
    """An agent learns of a directive only by its index line, and a hub's line cannot get shorter."""
    return bool(why_it_stays(note)) or is_hub_note(note) or len(note_links(note.body)) >= _LINKS_OF_A_HUB


def _step(snapshot: Snapshot, path: str, node: BlockNode) -> Step | None:
    """A line goes to the hub whole. Of a line with several entries, those that must stay remain."""
    line = with_marks(snapshot, node.block)
    parts = [with_marks(snapshot, child.block) for child in node.children if child.block.shape is Kind.ENTRY]
    if parts and len(parts) == len(node.children):
        leaving = [part for part in parts if not _must_stay(snapshot, part) and not rules_of(snapshot, part)]
        has_label_rule = len(leaving) == len(parts) and bool(rules_of(snapshot, line))
        if has_label_rule or is_emphatic(line.text):
            return None
        stays = _without(line.text, leaving) if len(leaving) < len(parts) else ""
    else:
        leaving = [] if any(_must_stay(snapshot, block) for block in (line, *parts)) else [line]
        stays = divide_note(snapshot, line).stays if rules_of(snapshot, line) else ""
    if not leaving or why_it_stays(line):
        return None
    reasons = [_reason(entry) for entry in leaving]
    needs_titles = not stays or leaving != [line]  # text that stays names the entry already
    titles = [
        _short_title(entry)
        for entry, reason in zip(leaving, reasons, strict=True)
        if reason.keeps_title and needs_titles
    ]
    left = " ".join([stays, *titles]).strip()
    saving = estimate_tokens(line.text.strip()) - (estimate_tokens(left) + MARGIN if left else 0)
    if saving < (_LEAST_SAVING if stays else 1):
        return None
    reason = max(reasons, key=list(Reason).index)
    why = "an index entry" if reason is Reason.REST else reason.value
    use_rank = (0, 0)
    sessions = snapshot.context.sessions
    note = _most_used_note(snapshot, leaving)
    if note:
        use_rank = sessions.rank(note)
        why += f"; its note: {sessions.describe(note)}"
    if reason is Reason.FINISHED_ENTRY and use_rank[0] >= _STILL_IN_USE:
        reason = Reason.REST
    return Step(
        memory=line,
        path=path,
        reason=reason,
        why=why,
        use_rank=use_rank,
        savings={Way.ON_DEMAND: saving},
        shared_title=_hub_title(line.other_keys.get("section", "")),
        stays=stays,
        titles=tuple(titles),
    )


def _most_used_note(snapshot: Snapshot, entries: Sequence[Memory]) -> Memory | None:
    """Return the note of these entries that agents opened most, if any of them has a count."""
    sessions = snapshot.context.sessions
    if not sessions.all:
        return None
    notes = [note for entry in entries for note in linked_notes(snapshot, entry) if sessions.use_of(note)]
    return max(notes, key=sessions.rank, default=None)


def _must_stay(snapshot: Snapshot, entry: Memory) -> bool:
    notes = linked_notes(snapshot, entry) if entry_spans(entry.text) else []
    return bool(why_it_stays(entry)) or any(map(_needs_its_line, notes))


def _without(line: str, parts: Sequence[Memory]) -> str:
    texts = {part.text.strip() for part in parts}
    for span in reversed(entry_spans(line)):
        if line[span.start : span.end].strip() in texts:
            line = without_part(line, span)
    return with_lf(line).rstrip("\n")


def _reason(entry: Memory) -> Reason:
    # A short hook is all status. In a long text, only the title says what it is.
    passages = () if entry_spans(entry.text) else passages_of(entry.text)
    words = lead_of(passages[0]) if passages else entry.text
    if is_open(words):
        return Reason.OPEN
    if is_negative_result(words, entry.text):
        return Reason.TRIED
    if is_finished(words) or is_finished(entry.other_keys.get("section", "")):
        return Reason.FINISHED_ENTRY
    return Reason.REST
