"""Render a proposal as a row, and as a page with the text that a person must read to decide it."""

from collections.abc import Iterator
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.queue.checklist import QueueItem
from memtui.model.curation import Curation, CurationAction
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.compare import compare
from memtui.queries.lifecycle.bodies import text_below_title
from memtui.text.display import shorten
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline
from memtui.ui.key_hints import key_for
from memtui.ui.render.comparison import compared_lines
from memtui.ui.render.memory import body_lines
from memtui.ui.render.parts import Divider, labelled, marked, slow_if_long, source_lines
from memtui.ui.styles import line, secret_mask

_ORIGINS = {ProposalKind.SUBMISSION: "inbox", ProposalKind.LOAD: "on demand", ProposalKind.STATUS: "proposed"}


def destination(proposal: Proposal) -> str:
    """Return a label for where a proposal would put its memory."""
    if proposal.kind is ProposalKind.LOAD:
        return "always load"
    return proposal.to or "unreadable"


def page_title(proposal: Proposal) -> str:
    """Return what a proposal does, such as "scratch → decision", and who made it when."""
    parts = [_route(proposal)]
    if proposal.author:
        parts.append(f"by {proposal.author}")
    if proposal.drafted_by:
        parts.insert(1, f"model-drafted by {proposal.drafted_by}")
    if proposal.created:
        parts.append(str(proposal.created))
    if proposal.held:
        parts.append("held")
    return " · ".join(parts)


def _route(proposal: Proposal) -> str:
    if proposal.kind is ProposalKind.UNREVIEWED:
        return f"{proposal.to} {proposal.event} outside memtui"
    if proposal.curation:
        return proposal.curation.claim or proposal.curation.action
    if proposal.new_text:
        return f"an edit of a {proposal.to}"
    if not proposal.subject or not proposal.to:
        return "unreadable proposal"
    origin = _ORIGINS.get(proposal.kind, proposal.subject.layer)
    return f"{origin} → {destination(proposal)}"


def queue_row(item: QueueItem) -> tuple[Text, Text]:
    """Return a row's title and its tag. Only a proposal that needs care has a mark."""
    proposal = item.proposal
    if item.is_risky:
        mark = Text("!", "blocked")
    elif item.is_blocked:
        mark = Text("✗", "warning")
    else:
        mark = Text(" ")
    title = line(shorten(proposal.title, 200), "muted" if proposal.held else "")
    return Text.assemble(mark, " ", ("↳ " if item.is_rewording else "", "faint"), title), _row_tag(item)


def _row_tag(item: QueueItem) -> Text:
    proposal = item.proposal
    if proposal.drafted_by:
        return Text("model-drafted", "warning")
    if proposal.curation:
        return Text()
    if item.group == proposal.id and not item.is_of_run:
        return Text(f"×{item.group_size}", "key")
    if proposal.kind is ProposalKind.UNREVIEWED:
        return Text(proposal.event, "warning")
    if proposal.new_text:
        return Text("edit", "muted")
    if not proposal.evidence:
        return Text()
    return Text("earned" if proposal.kind is ProposalKind.EARNED else "idea", "met")


def proposal_page(item: QueueItem, as_source: bool) -> Iterator[RenderableType]:
    """Yield a proposal's own text. If it changes a text that is in use, yield that change."""
    proposal = item.proposal
    memory = proposal.subject
    if proposal.kind is ProposalKind.UNREVIEWED:
        yield from _unreviewed_change_lines(proposal, as_source)
    elif proposal.curation and not proposal.error:
        yield _title_line(proposal.title)
        yield from _reason_lines(proposal)
        yield from _curation_lines(proposal.curation, proposal.new_text, as_source)
    elif memory is None:
        yield _title_line(proposal.title)
        yield Divider(proposal.path)
        yield from source_lines(proposal.text)
    elif proposal.new_text:
        yield _title_line(proposal.title)
        yield from _reason_lines(proposal)
        yield from _change_lines(memory.text, proposal.new_text, as_source)
    elif proposal.sentence:
        yield _title_line(proposal.sentence)
        yield from _reason_lines(proposal)
        yield Divider(f"taken from {memory.path}")
        yield from body_lines(memory.text if as_source else memory.body, as_source)
    elif item.replaces and not as_source:
        yield from _successor_lines(item, memory)
    else:
        yield from _text_lines(memory, as_source, proposal)


def _title_line(title: str) -> Text:
    return line(title, "strong")


def _reason_lines(proposal: Proposal) -> Iterator[RenderableType]:
    if proposal.evidence:
        # The sentence is just above, and need not be quoted again.
        yield marked(proposal.kind, "met", proposal.evidence.removesuffix(f': "{proposal.sentence}"'))
    why = proposal.justification.why
    if why and not (proposal.evidence and proposal.evidence in why):
        yield labelled("because", why)


def _text_lines(
    memory: Memory, as_source: bool, proposal: Proposal | None = None
) -> Iterator[RenderableType]:
    """Yield a memory's title, the proposal's reasons and the text. A header comes last, so none is hidden."""
    reasons = _reason_lines(proposal) if proposal else ()
    if as_source:
        yield from reasons
        yield from source_lines(memory.text)
        return
    title, body = _title_and_body(memory)
    yield _title_line(title)
    yield from reasons
    yield from slow_if_long(body)
    yield from body_lines(body, as_source=False)
    header = "" if memory.is_entry else memory.text[: read_header(memory.text).body_start]
    if header.strip():
        yield Text()
        yield Divider(f"header of {memory.path}")
        yield from source_lines(header)


def _title_and_body(memory: Memory) -> tuple[str, str]:
    """Split off the heading that only repeats the title, which saves two rows."""
    outline = Outline(memory.body)
    heading = outline.title_heading()
    if heading and not any(outline.lines[: heading.index]) and memory.title in heading.title:
        return heading.title, text_below_title(outline)
    return shorten(memory.title, 300), memory.body


def _curation_lines(curation: Curation, new_text: str, as_source: bool) -> Iterator[RenderableType]:
    """Yield the new text, if there is one, and then each text that would leave its place."""
    if curation.action is CurationAction.MOVE:
        yield labelled("goes to", curation.destination.describe())
    if new_text:
        yield Divider("the new text")
        yield from slow_if_long(new_text)
        yield from body_lines(new_text, as_source)
    verb = "replaces" if new_text else f"{curation.action}s"
    for memory in curation.subjects:
        yield from _passage_lines(verb, memory, as_source)
    if curation.kept:
        yield from _passage_lines("keeps", curation.kept, as_source)
        yield Text.assemble((key_for("keep-other"), "key"), (" keeps the first one instead", "muted"))


def _passage_lines(verb: str, memory: Memory, as_source: bool) -> Iterator[RenderableType]:
    yield Divider(f"{verb} {memory.path.rpartition('/')[2]}:{memory.line}")
    yield from slow_if_long(memory.body)
    yield from body_lines(memory.text if as_source else memory.body, as_source)


def _successor_lines(item: QueueItem, memory: Memory) -> Iterator[RenderableType]:
    """Yield the changed words if it rewords one memory. Otherwise yield the new text, then the old ones."""
    first = item.replaces[0]
    yield from slow_if_long(first.body, memory.body)
    if len(item.replaces) == 1 and _share_a_paragraph(first, memory):
        yield _title_line(memory.title)
        yield from _reason_lines(item.proposal)
        yield Divider(f"replaces {shorten(first.title, 80)}")
        yield from _change_lines(first.body, memory.body, shows_all=True)
        return
    yield from _text_lines(memory, False, item.proposal)
    for old in item.replaces:
        yield Text()
        yield Divider(f"replaces this, in {old.path}")
        yield from _text_lines(old, as_source=False)


def _share_a_paragraph(old: Memory, new: Memory) -> bool:
    rows = compare(_title_and_body(old)[1], _title_and_body(new)[1]).rows
    return any(row.old and row.new for row in rows)


def _unreviewed_change_lines(change: Proposal, as_source: bool) -> Iterator[RenderableType]:
    """Yield a change that was made outside memtui, compared with the text that was last approved."""
    yield _title_line(shorten(change.title, 300))
    rejecting = " removes it." if change.event == "added" else " restores what was approved."
    approve, reject = (key_for("approve"), "key"), (key_for("reject"), "key")
    yield Text.assemble("It is already in effect. ", approve, " accepts it; ", reject, rejecting)
    if change.evidence:
        yield marked("⚠", "warning", change.evidence)
    yield Divider(change.path)
    approved_text = change.approved.text if change.approved else None
    current_text = change.text if change.subject else ""
    yield from _change_lines(approved_text or "", current_text, as_source)


def _change_lines(old: str, new: str, shows_all: bool) -> Iterator[RenderableType]:
    """Yield the changed words. Unless `shows_all`, the paragraphs that are far from a change are folded."""
    yield from slow_if_long(old, new)
    comparison = compare(secret_mask(old), secret_mask(new))
    comparison = replace(comparison, loosens=())  # the checks already say what it loosens
    if comparison.verdict:
        yield Text(comparison.verdict, "muted")
    unfolded = shows_all or bool(comparison.verdict)
    yield from compared_lines(comparison, side_by_side=False, unfolded=unfolded, can_unfold=False)
