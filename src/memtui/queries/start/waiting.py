"""The things to do that wait for a person: messages, incidents, proposals and memories that are due."""

from collections.abc import Iterator, Sequence

from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import RuleStatus, rule_of, sort_incidents
from memtui.queries.inbox.messages import InboxRow, Thread, threads
from memtui.queries.lifecycle.tidy import TidyAction, TidyItem, TidyReason, tidy_items
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.text.display import counted

_FEWEST_OLD_LOGS = 10
_SUGGESTED = (ProposalKind.SUGGESTED, ProposalKind.EARNED)
_OUT_OF_DATE = (TidyReason.DOUBTED, TidyReason.EXPIRED, TidyReason.SUPERSEDED, TidyReason.DUE)


def waiting_todos(snapshot: Snapshot, inbox: Sequence[InboxRow]) -> Iterator[Todo]:
    yield from _message_todos(inbox)
    yield from _incident_todos(snapshot)
    yield from _proposal_todos(snapshot)
    yield from _tidy_todos(snapshot)


def _message_todos(inbox: Sequence[InboxRow]) -> Iterator[Todo]:
    """A message that was sent many times counts once."""
    critical, unanswered = [], []
    for thread in threads(inbox):
        if any(row.is_alarm for row in thread.rows):
            critical.append(thread)
        elif thread.needs_answer:
            unanswered.append(thread)
    if critical:
        text = counted(len(critical), "critical message is unread", "critical messages are unread")
        gain = "the alarm is heard"
        advice = "An agent has raised an alarm. Read it, and acknowledge it."
        yield _message_todo(
            "critical", Rank.CRITICAL, text, gain, advice, critical, "--unread --priority critical"
        )
    if unanswered:
        text = counted(len(unanswered), "message waits for your answer", "messages wait for your answer")
        gain = "the agent can go on"
        advice = "Reply, or acknowledge it if that is answer enough."
        yield _message_todo("unanswered", Rank.UNANSWERED, text, gain, advice, unanswered, "--needs-answer")


def _message_todo(
    kind: str, rank: Rank, text: str, gain: str, advice: str, found: Sequence[Thread], flags: str
) -> Todo:
    messages = [thread.head.message for thread in found[:MOST_EXAMPLES]]
    return Todo(
        kind=kind,
        rank=rank,
        text=text,
        gain=gain,
        advice=advice,
        count=len(found),
        examples=[(message.author, message.title) for message in messages],
        command=f"memtui inbox {flags}",
        place=Place.INBOX,
        target=found[0],
    )


def _incident_todos(snapshot: Snapshot) -> Iterator[Todo]:
    incidents = sort_incidents(snapshot.incidents)
    found = [incident for incident in incidents if rule_of(snapshot, incident).status is RuleStatus.NOWHERE]
    if found:
        yield Todo(
            kind="no-rule",
            rank=Rank.NO_RULE,
            text=counted(len(found), "incident has no rule", "incidents have no rule"),
            gain="agents avoid it next time",
            advice="Write what should be done differently, and promote it to a rule.",
            count=len(found),
            examples=[(incident.title, incident.status) for incident in found[:MOST_EXAMPLES]],
            command="memtui incident list --no-rule",
            place=Place.INBOX,
            target=found[0],
        )


def _proposal_todos(snapshot: Snapshot) -> Iterator[Todo]:
    """A proposal that a person has put off is left out."""
    unreviewed, suggested, proposed = [], [], []
    for proposal in snapshot.proposals:
        if proposal.held:
            continue
        if proposal.kind is ProposalKind.UNREVIEWED:
            unreviewed.append(proposal)
        elif proposal.kind in _SUGGESTED:
            suggested.append(proposal)
        else:
            proposed.append(proposal)
    if unreviewed:
        text = counted(len(unreviewed), "change in force is unreviewed", "changes in force are unreviewed")
        gain = "only agreed rules stand"
        advice = "Agents already follow these. Approve or revert each."
        yield _queue_todo("unreviewed", Rank.UNREVIEWED, text, gain, advice, unreviewed)
    if proposed:
        text = counted(len(proposed), "proposal waits for you", "proposals wait for you")
        gain = "agents know what holds"
        advice = "Approve or reject each."
        yield _queue_todo("proposals", Rank.PROPOSALS, text, gain, advice, proposed)
    if suggested:
        text = counted(len(suggested), "note may be worth promoting", "notes may be worth promoting")
        gain = "agents get them unasked"
        advice = "Promote the ones that should always hold, and reject the rest."
        yield _queue_todo("suggestions", Rank.SUGGESTIONS, text, gain, advice, suggested)


def _queue_todo(kind: str, rank: Rank, text: str, gain: str, advice: str, found: Sequence[Proposal]) -> Todo:
    return Todo(
        kind=kind,
        rank=rank,
        text=text,
        gain=gain,
        advice=advice,
        count=len(found),
        examples=[(proposal.title, proposal.author) for proposal in found[:MOST_EXAMPLES]],
        command="memtui queue",
        place=Place.QUEUE,
        target=frozenset(proposal.id for proposal in found),
    )


def _tidy_todos(snapshot: Snapshot) -> Iterator[Todo]:
    items = tidy_items(snapshot)
    out_of_date = [item for item in items if item.reason in _OUT_OF_DATE]
    old_logs = [item for item in items if item.action is TidyAction.ROLL]
    if out_of_date:
        text = counted(len(out_of_date), "memory may be out of date", "memories may be out of date")
        gain = "agents rely on what is true"
        advice = "Confirm or archive each."
        yield _tidy_todo("tidy", Rank.TIDY, text, gain, advice, out_of_date)
    if len(old_logs) >= _FEWEST_OLD_LOGS:
        text = f"{len(old_logs):,} old logs can be put away"
        gain = "fewer files to look through"
        advice = "A tidy rolls them into one archive file for each month. A search still finds them."
        yield _tidy_todo("old-logs", Rank.OLD_LOGS, text, gain, advice, old_logs)


def _tidy_todo(kind: str, rank: Rank, text: str, gain: str, advice: str, found: Sequence[TidyItem]) -> Todo:
    return Todo(
        kind=kind,
        rank=rank,
        text=text,
        gain=gain,
        advice=advice,
        count=len(found),
        examples=[(item.memory.title, item.reason.value) for item in found[:MOST_EXAMPLES]],
        command="memtui tidy",
        place=Place.TIDY,
        target=found[0].memory.ref,
    )
