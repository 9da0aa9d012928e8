"""Find the reviews that a merge or an agent has undone."""

from collections.abc import Iterator

from memtui.model.audit import AuditEntry
from memtui.model.finding import CONFLICTING_REVIEWS, RETIRED_RETURNED, Finding
from memtui.queries.governance.conflicting_reviews import conflicting_reviews
from memtui.queries.governance.returned import ReturnedText, returned_text
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.text.display import quoted

_TITLE_LENGTH = 60


def returned(check: CheckContext) -> Iterator[Finding]:
    for item in returned_text(check.snapshot):
        is_memory = item.memory is not None and item.memory.ref in check.snapshot.by_ref
        yield Finding(
            RETIRED_RETURNED,
            item.path,
            item.line,
            f"{quoted(item.title, _TITLE_LENGTH)} is back{_in_what_way(item)}. {item.story}",
            is_fixable=True,
            subject=item.memory.ref if item.memory and is_memory else "",
            other=item.id,
            fix_label="Reject it again" if item.proposal else "",
            needs_person=not item.is_certain,
        )


def _in_what_way(item: ReturnedText) -> str:
    if item.has_lost_successor:
        return ", in place of its successor"
    if item.is_reworded:
        return ", with some changes"
    return " in the queue" if item.proposal else ""


def opposite_reviews(check: CheckContext) -> Iterator[Finding]:
    for conflict in conflicting_reviews(check.snapshot):
        memory = conflict.memories[0]
        approved, rejected = _verdict(conflict.approval, "approved"), _verdict(conflict.rejection, "rejected")
        advice = "Fix this to archive it" if conflict.can_archive else f"Undo {conflict.approval.id}"
        message = (
            f"{quoted(memory.title, _TITLE_LENGTH)} has two verdicts: {approved}, and in another clone "
            f"{rejected}. The approval is in force. {advice}, or dismiss this to keep it"
        )
        yield finding_about(
            memory,
            CONFLICTING_REVIEWS,
            message,
            other=conflict.id,
            is_fixable=conflict.can_archive,
            needs_person=True,
        )


def _verdict(entry: AuditEntry, verb: str) -> str:
    verdict = f"{entry.actor_name} {verb} it on {entry.time:%Y-%m-%d}"
    return f"{verdict} ({entry.reason})" if entry.reason else verdict


RULES = [
    HealthRule(
        name=RETIRED_RETURNED,
        is_about_review=True,
        order=1,
        why="Agents get text again that a person had taken out of use.",
        finder=returned,
        fix_label="Retire it again",
    ),
    HealthRule(
        name=CONFLICTING_REVIEWS,
        is_about_review=True,
        order=2,
        why="One reviewer believes that agents do not get this, and they do.",
        finder=opposite_reviews,
        fix_label="Archive it: the rejection stands",
    ),
]
