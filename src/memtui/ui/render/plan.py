"""A proposal's row, and the preview of a Change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.engine.plan import Plan
from memtui.actions.queue.checklist import QueueItem
from memtui.model.change import Check, Verdict
from memtui.model.paths import PROPOSAL_FOLDERS
from memtui.model.profile import describe_shifts
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.compare import compare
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

_FILES_AT_A_GLANCE = 4
_ORDER = (Verdict.BLOCKED, Verdict.OVERRIDDEN, Verdict.WARNING, Verdict.MET)


def destination(proposal: Proposal) -> str:
    return "always load" if proposal.kind is ProposalKind.LOAD else proposal.to or "unreadable"


def route(proposal: Proposal) -> str:
    if proposal.kind is ProposalKind.UNREVIEWED:
        return f"{proposal.to} {proposal.event} outside memtui"
    if proposal.new_text:
        return f"an edit of a {proposal.to}"
    if not proposal.subject or not proposal.to:
        return "unreadable proposal"
    origins = {
        ProposalKind.SUBMISSION: "inbox",
        ProposalKind.LOAD: "on demand",
        ProposalKind.STATUS: "proposed",
    }
    return f"{origins.get(proposal.kind, proposal.subject.layer)} → {destination(proposal)}"


def queue_row(item: QueueItem, today: date) -> tuple[Text, Text]:
    proposal = item.proposal
    glyph = ("!", "blocked") if item.is_risky else ("✗", "warning") if item.is_blocked else ("✓", "met")
    title = line(shorten(proposal.title, 200), "muted" if proposal.held else "")
    tag = (
        Text("earned" if proposal.kind is ProposalKind.EARNED else "idea", "met")
        if proposal.evidence
        else Text(age(proposal.created, today), "muted")
    )
    if proposal.kind is ProposalKind.UNREVIEWED:
        tag = Text(proposal.event, "warning")
    if item.group == proposal.id:
        tag = Text(f"×{item.group_size}", "key")
    return Text.assemble(("↳ " * (item.group not in ("", proposal.id)), "faint"), glyph, " ", title), tag


def checklist(checks: Sequence[Check]) -> Iterator[RenderableType]:
    """What stands in the way comes first. For a batch, what is met is left out."""
    for check in sorted(checks, key=lambda check: _ORDER.index(check.verdict)):
        if check.about and check.verdict is Verdict.MET:
            continue
        about = line(check.about and f"({shorten(check.about, 40)})", "muted")
        words = joined(
            [
                Text(check.name, check.verdict),
                (line if check.verdict is Verdict.MET else block)(check.message),
                about,
            ],
            " ",
        )
        if check.verdict is Verdict.MET:
            yield Clipped(Text.assemble((f"{check.verdict.glyph} ", check.verdict), words))
        else:
            yield marked(check.verdict.glyph, check.verdict, words)


def plan_page(plan: Plan) -> Iterator[RenderableType]:
    yield from checklist(plan.checks)
    yield from (marked("≈", "muted", said) for said in describe_shifts(plan.shifts))
    if len(plan.change.edits) > _FILES_AT_A_GLANCE:
        verbs = Counter(edit.diff.verb for edit in plan.change.edits)
        yield marked(
            "≡", "muted", "files: " + ", ".join(f"{count:,} {verb}" for verb, count in verbs.items())
        )
    memory_first = sorted(plan.shown_edits, key=lambda edit: edit.path.startswith(PROPOSAL_FOLDERS))
    yield from diff_lines(map(secret_mask.edit, memory_first))
    if (plan.change.subjects or plan.change.attestations) and not plan.change.edits and not plan.blockers:
        yield Text("No file of memory changes. The audit log keeps it.", "muted")


def change_page(change: Proposal, preview: Plan | str, notice: str) -> Iterator[RenderableType]:
    if notice:
        yield marked("⚠", "warning", Text(notice, "overridden"))
    yield line(shorten(change.title, 300), "strong")
    yield Text.assemble(
        "It is live. ",
        ("a", "key"),
        " accepts it; ",
        ("r", "key"),
        " takes it out." if change.event == "added" else " restores what was approved.",
    )
    if change.evidence:
        yield marked("⚠", "warning", change.evidence)
    yield from [marked("✗", "blocked", preview)] if isinstance(preview, str) else checklist(preview.checks)
    yield Divider(change.path)
    old, new = (change.approved and change.approved.text) or "", change.text if change.subject else ""
    yield from _edit_lines(old, new)


def _edit_lines(old: str, new: str) -> Iterator[RenderableType]:
    """What it loosens is in the checklist already."""
    yield from slow_if_long(old, new)
    comparison = replace(compare(secret_mask(old), secret_mask(new)), loosens=())
    if comparison.verdict:
        yield Text(comparison.verdict, "muted")
    yield from compared_lines(comparison, False, bool(comparison.verdict), hint="")


def unplanned_page(proposal: Proposal) -> Iterator[RenderableType]:
    yield line(shorten(proposal.title, 300), "strong")
    yield Text("Working out the change…", "muted")
    yield from source_lines(shorten((proposal.subject or proposal).text, 2000))


def proposal_page(item: QueueItem, preview: Plan | str, notice: str) -> Iterator[RenderableType]:
    """`preview` is the plan of its approval, or why there is none."""
    proposal = item.proposal
    if proposal.kind is ProposalKind.UNREVIEWED:
        yield from change_page(proposal, preview, notice)
        return
    if notice:
        yield marked("⚠", "warning", Text(notice, "overridden"))
    yield line(shorten(proposal.title, 300), "strong")
    made = [proposal.author and f"by {proposal.author}", str(proposal.created or ""), "held" * proposal.held]
    if any(made):
        yield joined([line(part, "muted") for part in made])
    if proposal.evidence:
        yield marked(proposal.kind, "met", proposal.evidence)
    if proposal.justification.why:
        yield labelled("because", proposal.justification.why)
    if isinstance(preview, str):
        yield marked("✗", "blocked", preview)
    else:
        yield from plan_page(preview)
    if proposal.new_text and proposal.subject:
        yield Divider("by word")
        yield from _edit_lines(proposal.subject.text, proposal.new_text)
    elif isinstance(preview, str) or not preview.moves_text:
        shown = proposal.subject or proposal
        yield Divider(shown.path)
        yield from source_lines(shown.text)
