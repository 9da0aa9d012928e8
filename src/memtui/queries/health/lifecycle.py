"""Find memories that have expired, are due for review or keep failing, and broken supersede links."""

import re
from collections.abc import Iterator
from datetime import date

from memtui.layouts.adr.record import alias
from memtui.layouts.native.memories import NAME as NATIVE
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, finding_about, location_of
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.lifecycle.lineage import Lineage, Succession, lineage_of
from memtui.queries.lifecycle.tidy import TidyAction, tidy_items
from memtui.text.display import counted, quoted
from memtui.text.outline import Outline
from memtui.text.regex import Regex
from memtui.text.work_status import OBSOLETE_LABEL

RETIRE_OLD_MEMORY = "retire"
"""The `replacement` of a broken-chain finding whose fix is to archive the superseded memory."""
_STALE_DAYS = 365
_DATED = Regex(r"\d{4}-\d\d-\d\d")
_RECORD_NUMBER = Regex(r"\bA?DR[- ]?(\d{1,8})\b", re.IGNORECASE)
_UNDECIDED = Regex(r"\W*(?:propos|pending|draft|open|rfc|wip|deferred|on hold|(?:in|under) )", re.IGNORECASE)


def ageing(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each memory that has expired, is doubted, or is due for review."""
    today = check.context.today
    archivable = {item.memory.ref for item in tidy_items(check.snapshot) if item.action is TidyAction.ARCHIVE}
    for memory in (*check.current, *check.snapshot.marked_blocks):
        if memory.status is Status.EXPIRED:
            severity = Severity.NOTE if memory.layer is Layer.SCRATCH else Severity.WARNING
            message = f"it expired on {memory.expires}; archive, extend or pin it"
            yield finding_about(
                memory,
                "expired",
                message,
                severity=severity,
                is_fixable=memory.ref in archivable,
                cause="scratch notes past their date" if memory.layer is Layer.SCRATCH else "",
            )
        elif memory.doubted:
            message = f"it has failed {counted(memory.failures, 'time')}; confirm or supersede it"
            yield finding_about(memory, "doubted", message)
        elif memory.is_due(today):
            yield finding_about(memory, "review-due", _due_message(memory))
        elif _was_verified_long_ago(memory, today):
            message = f"it was last verified on {memory.verified}; confirm it if it is still true"
            cause = "not verified for a year"
            yield finding_about(memory, "review-due", message, severity=Severity.NOTE, cause=cause)


def _due_message(memory: Memory) -> str:
    if memory.review:
        return f"its review was due on {memory.due}; confirm it if it is still true"
    day = max(day for day in (memory.verified, memory.created) if day)
    return (
        f"it tells agents how things stand, and dates from {day}; update it, or confirm that it still holds"
    )


def _was_verified_long_ago(memory: Memory, today: date) -> bool:
    if memory.status is not Status.ACTIVE or memory.due or memory.pinned or not memory.verified:
        return False
    return (today - memory.verified).days > _STALE_DAYS


def broken_chains(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each supersede link that is one-way, circular, or leads nowhere."""
    lineage = lineage_of(check.snapshot)
    for memory in check.snapshot.memories:
        if not (memory.supersedes or memory.superseded_by or memory.status is Status.SUPERSEDED):
            continue
        archiver = check.layouts[memory.layout].archiver
        # In the other layouts a link is free text, and need not have a link back.
        links_both_ways = archiver.stores_dates or archiver.keeps_records
        if memory.is_archived and not links_both_ways:
            continue
        yield from _links_to_nothing(check, lineage, memory)
        if memory.status is Status.SUPERSEDED and not memory.is_archived:
            message = "it is marked as superseded, but still loads; archive it"
            yield finding_about(
                memory, "broken-chain", message, is_fixable=_can_archive(memory), fix_label="Archive it"
            )
        if _supersedes_itself(lineage, memory):
            message = "it is superseded by a memory that it also supersedes; restore one of them"
            yield finding_about(memory, "broken-chain", message)
            continue
        yield from _predecessors_still_in_use(check, lineage, memory)
        if links_both_ways:
            yield from _missing_back_links(lineage, memory)


def _links_to_nothing(check: CheckContext, lineage: Lineage, memory: Memory) -> Iterator[Finding]:
    for step in (*lineage.before(memory), *lineage.after(memory)):
        if step.link.in_part or (step.old and step.new):
            continue
        if memory.is_archived and step.new:
            continue  # what an archived memory once replaced no longer matters
        if step.link.name and memory.numbered_in and check.context.files.exists(step.link.name):
            continue  # a record may replace, or give way to, a document that is no record
        relation = "supersedes" if step.new else "is superseded by"
        message = f"it {relation} {step.gap}; correct the link"
        if not step.link.name:
            if _explains_its_status(memory):
                continue
            message = "it is superseded, but no successor is named; add a link to the one that replaced it"
        # "Superseded by the move to the cloud" explains, and was never meant as a link.
        is_prose = " " in step.link.name and not _DATED.match(step.link.name)
        is_default = memory.layout == NATIVE or not is_prose
        yield finding_about(memory, "broken-chain", message, other=step.link.name, is_default=is_default)


def _explains_its_status(memory: Memory) -> bool:
    """Tell whether its Status section has a link. What replaced a record need not be another record."""
    outline = Outline(memory.body)
    for position, heading in enumerate(outline.headings):
        if heading.title.lower() == "status":
            return "](" in "".join(outline.lines[heading.end : outline.section_end(position)])
    return False


def _supersedes_itself(lineage: Lineage, memory: Memory) -> bool:
    for successor in lineage.successors(memory):
        if any(later.ref == memory.ref for later in lineage.descendants(successor)):
            return True
    return False


def _can_archive(memory: Memory) -> bool:
    """An entry whose end is uncertain may have swallowed the next one, which would go with it."""
    return not memory.is_essential and not memory.boundary_doubt


def _predecessors_still_in_use(check: CheckContext, lineage: Lineage, memory: Memory) -> Iterator[Finding]:
    if memory.status is not Status.ACTIVE or _is_undecided(memory):
        return
    for step in lineage.before(memory):
        old = step.old
        if not old or step.link.in_part or old.status is not Status.ACTIVE:
            continue
        message = (
            f"it supersedes {quoted(old.title)} ({location_of(old)}), "
            "which is not marked as superseded and is still in use"
        )
        yield finding_about(
            memory,
            "broken-chain",
            message,
            is_fixable=_can_retire(check, step),
            other=old.ref,
            replacement=RETIRE_OLD_MEMORY,
            cause=f"{quoted(memory.title)} supersedes text that is still in use",
            # People often leave a record accepted because a part of it still holds.
            needs_person=bool(old.numbered_in),
        )


def _is_undecided(memory: Memory) -> bool:
    """Tell whether its status says that it is only proposed. Until it is accepted, it replaces nothing."""
    outline = Outline(memory.body)
    fields = outline.fields_in(0, len(outline.lines))
    status = memory.other_keys.get("status") or fields.get("status", "")
    return _UNDECIDED.match(status) is not None


def _can_retire(check: CheckContext, step: Succession) -> bool:
    """Tell whether the link surely means all of the old memory, and the new one can take its place."""
    old, new = step.old, step.new
    assert old and new
    if step.is_guess or not _can_archive(old) or new.layer.rank < old.layer.rank:
        return False
    if any(link.in_part for link in old.superseded_by):
        return False
    if new.layer is Layer.WORKSTREAM and old.layer is Layer.WORKSTREAM and new.workstream != old.workstream:
        return False  # the old one's readers would get neither
    return check.context.is_private(old.path) or not check.context.is_private(new.path)


def _missing_back_links(lineage: Lineage, memory: Memory) -> Iterator[Finding]:
    for step in lineage.after(memory):
        new = step.new
        if not new or step.link.in_part or new.is_archived or new.layout != memory.layout:
            continue
        if any(earlier.entry for earlier in lineage.before(new)):
            continue  # the audit log has the link
        if memory.numbered_in and (_names_record(new.text, memory) or _is_undecided(new)):
            continue  # a record may link back in its own words, or once it is accepted
        linked = {old.ref for link in new.supersedes for old in lineage.named(link.name, new, in_use=False)}
        if memory.ref not in linked:
            message = f"{location_of(memory)} is superseded by it, but it does not link back"
            yield finding_about(
                new,
                "broken-chain",
                message,
                severity=Severity.NOTE,
                is_fixable=not step.is_guess,
                other=memory.ref,
                fix_label="Add the link back",
                cause="successors that do not link back",
            )


def _names_record(text: str, record: Memory) -> bool:
    """Tell whether a text names a numbered record, by its file or as in "ADR-7"."""
    if record.path.rpartition("/")[2] in text:
        return True
    return any(alias(number) in record.aliases for number in _RECORD_NUMBER.findall(text))


def marked_obsolete(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each listed topic whose description, or whose line in the index, retires it."""
    for memory in check.in_use:
        if memory.path not in check.hooks or memory.pinned:
            continue
        for where, text in (
            ("its description", memory.description),
            ("its index line", check.hooks[memory.path]),
        ):
            label = OBSOLETE_LABEL.search(text)
            if label:
                message = f"{where} says {quoted(label[1])}, but the index still offers it; archive it"
                yield finding_about(memory, "marked-obsolete", message, cause="retired notes in the index")
                break


RULES = [
    HealthRule(
        name="doubted",
        order=170,
        why="Agents keep acting on it, and it keeps turning out to be wrong.",
        finder=ageing,
    ),
    HealthRule(
        name="broken-chain",
        order=200,
        why="A reader of the old text cannot tell that it was replaced.",
        finder=broken_chains,
        fix_label="Mark the old one as superseded, and archive it",
    ),
    HealthRule(
        name="marked-obsolete",
        order=205,
        why="Its line loads at every start, and leads agents to text that no longer holds.",
        finder=marked_obsolete,
    ),
    HealthRule(
        name="review-due",
        order=270,
        why="Nobody has checked lately that it is still true.",
        finder=ageing,
    ),
    HealthRule(
        name="expired",
        order=280,
        why="It is past its expiry date, and has not been archived.",
        finder=ageing,
        fix_label="Archive it",
    ),
]
