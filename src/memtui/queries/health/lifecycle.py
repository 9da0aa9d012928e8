"""What has expired, is due or doubted, and chains of supersession with a link missing."""

from collections.abc import Iterator
from datetime import date

from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, about
from memtui.queries.health.repeats import place_of
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.tidy import TidyAction, tidy_items
from memtui.text.display import counted, quoted

RETIRE = "retire"
"""The mend of a chain whose old end is still in use."""
_STALE_DAYS = 365


def ageing(survey: CheckContext) -> Iterator[Finding]:
    swept = {chore.memory.ref for chore in tidy_items(survey.snapshot) if chore.action is TidyAction.ARCHIVE}
    for memory in survey.kept:
        if memory.status is Status.EXPIRED:
            severity = Severity.NOTE if memory.layer is Layer.SCRATCH else Severity.WARNING
            message = f"it expired on {memory.expires}; archive, extend or pin it"
            yield about(memory, "expired", message, severity=severity, is_fixable=memory.ref in swept)
        elif memory.doubted:
            yield about(
                memory,
                "doubted",
                f"it has failed {counted(memory.failures, 'time')}; confirm or supersede it",
            )
        elif memory.is_due(survey.context.today):
            yield about(
                memory, "review-due", f"its review was due on {memory.due}; confirm it if it is still true"
            )
        elif _is_stale(memory, survey.context.today):
            message = f"it was last verified on {memory.verified}; confirm it if it is still true"
            yield about(memory, "review-due", message, severity=Severity.NOTE)


def _is_stale(memory: Memory, today: date) -> bool:
    has_no_date = memory.status is Status.ACTIVE and not memory.due and not memory.pinned
    return has_no_date and (today - (memory.verified or today)).days > _STALE_DAYS


def broken_chains(survey: CheckContext) -> Iterator[Finding]:
    lineage = lineage_of(survey.snapshot)
    for memory in survey.snapshot.memories:
        if not (memory.supersedes or memory.superseded_by or memory.status is Status.SUPERSEDED):
            continue
        archiver = survey.layouts[memory.layout].archiver
        has_both_links = archiver.stores_dates or archiver.keeps_records  # elsewhere, links are loose prose
        if memory.is_archived and not has_both_links:
            continue
        steps = [step for step in (*lineage.before(memory), *lineage.after(memory)) if not step.link.in_part]
        for step in steps:
            if not (step.old and step.new) and not (memory.is_archived and step.new):
                how = "supersedes" if step.new else "is superseded by"
                yield about(
                    memory, "broken-chain", f"it {how} {step.gap}; correct the link", other=step.link.name
                )
        if memory.status is Status.SUPERSEDED and not memory.is_archived:
            message = "it is marked as superseded, but still loads; archive it"
            yield about(memory, "broken-chain", message, is_fixable=not memory.is_essential)
        if any(
            memory.ref == later.ref
            for new in lineage.successors(memory)
            for later in lineage.descendants(new)
        ):
            yield about(
                memory, "broken-chain", "its chain of successors leads back to it; restore one of them"
            )
            continue
        for old in lineage.predecessors(memory):
            if old.status is Status.ACTIVE and memory.status is Status.ACTIVE:
                message = (
                    f"it supersedes {quoted(old.title)} ({place_of(old)}), "
                    f"which does not say so and is still in use"
                )
                may_finish = memory.layer.rank >= old.layer.rank and not old.is_essential
                yield about(
                    memory, "broken-chain", message, is_fixable=may_finish, other=old.ref, replacement=RETIRE
                )
        for new in lineage.successors(memory) if has_both_links else ():
            named = {m.ref for link in new.supersedes for m in lineage.named(link.name, new, in_use=False)}
            is_audited = any(step.entry for step in lineage.before(new))
            if (
                memory.ref not in named
                and not new.is_archived
                and new.layout == memory.layout
                and not is_audited
            ):
                message = f"{place_of(memory)} is superseded by it, but it does not link back"
                yield about(new, "broken-chain", message, is_fixable=True, other=memory.ref)
