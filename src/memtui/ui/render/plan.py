"""Render a proposal as a row and as a page, and the preview of a plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.engine.plan import Plan
from memtui.actions.engine.shared_warnings import merged
from memtui.actions.queue.checklist import QueueItem
from memtui.model.change import Check, Verdict
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.compare import compare
from memtui.queries.reach.wording import Tone, describe_effect
from memtui.text.display import shorten
from memtui.ui.render.comparison import compared_lines
from memtui.ui.render.parts import (
    Clipped,
    Divider,
    age,
    diff_lines,
    labelled,
    marked,
    slow_if_long,
    source_lines,
)
from memtui.ui.styles import block, joined, line, secret_mask

_MAX_FILES_WITHOUT_SUMMARY = 4
_VERDICT_ORDER = (Verdict.BLOCKED, Verdict.OVERRIDDEN, Verdict.WARNING, Verdict.MET)
_TONE_STYLES = {Tone.HEADLINE: "", Tone.PLAIN: "muted", Tone.LOSS: "warning", Tone.RULE_LOSS: "blocked"}
_ORIGINS = {ProposalKind.SUBMISSION: "inbox", ProposalKind.LOAD: "on demand", ProposalKind.STATUS: "proposed"}


def destination(proposal: Proposal) -> str:
    """Return a label for where a proposal would put its memory."""
    if proposal.kind is ProposalKind.LOAD:
        return "always load"
    return proposal.to or "unreadable"


def route(proposal: Proposal) -> str:
    """Return a label for what a proposal does, such as "scratch → decision"."""
    if proposal.kind is ProposalKind.UNREVIEWED:
        return f"{proposal.to} {proposal.event} outside memtui"
    if proposal.new_text:
        return f"an edit of a {proposal.to}"
    if not proposal.subject or not proposal.to:
        return "unreadable proposal"
    origin = _ORIGINS.get(proposal.kind, proposal.subject.layer)
    return f"{origin} → {destination(proposal)}"


def queue_row(item: QueueItem, today: date) -> tuple[Text, Text]:
    proposal = item.proposal
    left = Text()
    if item.group and item.group != proposal.id:
        left.append("↳ ", "faint")
    if item.is_risky:
        left.append("!", "blocked")
    elif item.is_blocked:
        left.append("✗", "warning")
    else:
        left.append("✓", "met")
    title = line(shorten(proposal.title, 200), "muted" if proposal.held else "")
    return Text.assemble(left, " ", title), _row_tag(item, today)


def _row_tag(item: QueueItem, today: date) -> Text:
    proposal = item.proposal
    if item.group == proposal.id:
        return Text(f"×{item.group_size}", "key")
    if proposal.kind is ProposalKind.UNREVIEWED:
        return Text(proposal.event, "warning")
    if not proposal.evidence:
        return Text(age(proposal.created, today), "muted")
    if proposal.kind is ProposalKind.EARNED:
        return Text("earned", "met")
    return Text("idea", "met")


def plan_page(plan: Plan) -> Iterator[RenderableType]:
    """Yield a plan's effect, then its checks, then its diffs."""
    change = plan.change
    yield from effect_lines(plan)
    yield from _check_lines(plan.checks)
    if len(change.edits) > _MAX_FILES_WITHOUT_SUMMARY:
        counts = Counter(edit.diff.verb for edit in change.edits)
        summary = ", ".join(f"{count:,} {verb}" for verb, count in counts.items())
        yield labelled("≡", f"files: {summary}")
    proposals_last = sorted(plan.shown_edits, key=lambda edit: edit.path.startswith(PROPOSAL_FOLDERS))
    yield from diff_lines(secret_mask.edit(edit) for edit in proposals_last)
    is_audit_only = (change.subjects or change.attestations) and not change.edits
    if is_audit_only and not plan.blockers:
        yield Text("No memory file changes. This is only recorded in the audit log.", "muted")


def effect_lines(plan: Plan) -> Iterator[RenderableType]:
    for tone, text in describe_effect(plan.effects) if plan.effects is not None else ():
        mark = "≈" if tone is Tone.HEADLINE else " "
        yield marked(mark, "muted", block(text, _TONE_STYLES[tone]))


def _check_lines(checks: Sequence[Check]) -> Iterator[RenderableType]:
    """Yield the checks, with the blockers first. In a batch, the checks that passed are left out."""
    for check in sorted(merged(checks), key=lambda check: _VERDICT_ORDER.index(check.verdict)):
        glyph, style = check.verdict.glyph, check.verdict
        name = Text(check.name, style)
        if check.verdict is not Verdict.MET:
            parts = [name, block(check.message)]
            if check.about:
                parts.append(line(f"({shorten(check.about, 40)})", "muted"))
            yield marked(glyph, style, joined(parts, " "))
        elif not check.about:
            description = joined([name, line(check.message)], " ")
            yield Clipped(Text.assemble((f"{glyph} ", style), description))


def planning_page(proposal: Proposal) -> Iterator[RenderableType]:
    """Yield what is shown of a proposal while its preview is being planned."""
    yield _title_line(proposal)
    yield Text("Working out the change…", "muted")
    source = proposal.subject or proposal
    yield from source_lines(shorten(source.text, 2000))


def proposal_page(item: QueueItem, preview: Plan | str, notice: str) -> Iterator[RenderableType]:
    """Yield a proposal's page. `preview` is the plan to approve it, or the reason why there is no plan."""
    if notice:
        yield marked("⚠", "warning", Text(notice, "overridden"))
    yield _title_line(item.proposal)
    if item.proposal.kind is ProposalKind.UNREVIEWED:
        yield from _unreviewed_change_lines(item.proposal, preview)
    else:
        yield from _proposal_details(item.proposal)
        yield from _proposal_preview(item.proposal, preview)


def _title_line(proposal: Proposal) -> Text:
    return line(shorten(proposal.title, 300), "strong")


def _proposal_details(proposal: Proposal) -> Iterator[RenderableType]:
    """Yield who made a proposal, when, and why."""
    details = []
    if proposal.author:
        details.append(f"by {proposal.author}")
    if proposal.created:
        details.append(str(proposal.created))
    if proposal.held:
        details.append("held")
    if details:
        yield joined([line(detail, "muted") for detail in details])
    if proposal.evidence:
        yield marked(proposal.kind, "met", proposal.evidence)
    if proposal.justification.why:
        yield labelled("because", proposal.justification.why)


def _proposal_preview(proposal: Proposal, preview: Plan | str) -> Iterator[RenderableType]:
    """Yield the plan, and then the proposed text if the plan's diffs do not show it."""
    if isinstance(preview, str):
        yield marked("✗", "blocked", preview)
    else:
        yield from plan_page(preview)
    if proposal.new_text and proposal.subject:
        yield Divider("changed words")
        yield from _word_diff_lines(proposal.subject.text, proposal.new_text)
    elif isinstance(preview, str) or not preview.moves_text:
        source = proposal.subject or proposal
        yield Divider(source.path)
        yield from source_lines(source.text)


def _unreviewed_change_lines(change: Proposal, preview: Plan | str) -> Iterator[RenderableType]:
    """Yield a change that was made outside memtui, compared with the text that was last approved."""
    rejecting = " removes it." if change.event == "added" else " restores what was approved."
    yield Text.assemble("It is already in effect. ", ("a", "key"), " accepts it; ", ("r", "key"), rejecting)
    if change.evidence:
        yield marked("⚠", "warning", change.evidence)
    if isinstance(preview, str):
        yield marked("✗", "blocked", preview)
    else:
        yield from _check_lines(preview.checks)
    yield Divider(change.path)
    approved_text = change.approved.text if change.approved else None
    current_text = change.text if change.subject else ""
    yield from _word_diff_lines(approved_text or "", current_text)


def _word_diff_lines(old: str, new: str) -> Iterator[RenderableType]:
    yield from slow_if_long(old, new)
    comparison = compare(secret_mask(old), secret_mask(new))
    comparison = replace(comparison, loosens=())  # the checks above already say what it loosens
    if comparison.verdict:
        yield Text(comparison.verdict, "muted")
    yield from compared_lines(
        comparison, side_by_side=False, unfolded=bool(comparison.verdict), can_unfold=False
    )
