"""The verbs that only read."""

import click

from memtui.cli import shapes
from memtui.cli.comparing import masked_comparison, print_comparison
from memtui.cli.desk_shapes import message_shape, task_shape
from memtui.cli.flags import choice_of, json_option
from memtui.cli.incidents import print_incident
from memtui.cli.options import open_store
from memtui.cli.output import print_findings, print_json, print_table, say, warn
from memtui.model.change import Verdict
from memtui.model.inbox import Incident, Task, WorkItem
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.messages import read_inbox
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_anything
from memtui.queries.search import Filter, Searcher, in_reading_order
from memtui.text.display import shorten, visible_line

_TITLE_WIDTH = 70


@click.command("list")
@click.argument("query", nargs=-1)
@click.option("--layer", type=choice_of(*Layer))
@click.option("--workstream", default="")
@click.option("--author", default="")
@click.option("--status", type=choice_of(*Status))
@click.option("--load", type=choice_of(*Load))
@json_option
def list_verb(
    query: tuple[str, ...], layer: str, workstream: str, author: str, status: str, load: str, as_json: bool
) -> None:
    """List memories, archives included, or search them."""
    snapshot = open_store().snapshot
    wanted = Filter(
        Layer(layer) if layer else None,
        workstream,
        author,
        Status(status) if status else None,
        Load(load) if load else None,
    )
    admitted = in_reading_order(filter(wanted.admits, snapshot.memories))
    found = Searcher(admitted).find(" ".join(query)) if query else admitted
    print_findings(snapshot.findings)
    if as_json:
        print_json([shapes.memory_shape(snapshot, memory) for memory in found])
    elif found:
        print_table(_memory_row(snapshot, memory) for memory in found)
    else:
        warn("No memory matches." if snapshot.memories else "No memory yet. `memtui add TITLE` writes one.")


def _memory_row(snapshot: Snapshot, memory: Memory) -> tuple[object, ...]:
    state = (
        "doubted"
        if memory.doubted
        else "review due"
        if memory.is_due(snapshot.context.today)
        else memory.status
    )
    successors = ", ".join(later.id for later in lineage_of(snapshot).latest(memory))
    name = memory.id + (successors and f" → {successors}")
    return (memory.layer, state, memory.load, memory.tokens, shorten(memory.title, 50), name)


@click.command("show")
@click.argument("name", metavar="ID")
@click.option("--reveal", is_flag=True, help="Do not mask its secrets.")
@json_option
def show_verb(name: str, reveal: bool, as_json: bool) -> None:
    """Print a memory, a proposal with its checklist, a message, an incident or a task."""
    curator = open_store()
    item = find_anything(curator.snapshot, name)
    if isinstance(item, WorkItem):
        _show_paper(curator.snapshot, item, as_json)
        return
    memory = item if isinstance(item, Memory) else item.subject
    checks = () if isinstance(item, Memory) else curator.checklist(item)
    shape = shapes.memory_shape(curator.snapshot, memory) if memory else {}
    if not isinstance(item, Memory):
        shape |= shapes.proposal_shape(item, checks)
    text = (memory or item).text
    if as_json:
        print_json({**shape, "text": text}, reveal)
        return
    for key, value in shape.items():
        if value and key not in ("blockers", "warnings"):
            say(f"{key:<15}{visible_line(', '.join(value) if isinstance(value, list) else str(value))}")
    for check in checks:
        say(f"{check.verdict.glyph} {check}")
    print_findings(curator.snapshot.findings_on(memory) if memory else ())
    if isinstance(item, Proposal) and item.approved:
        old, new = item.approved.text or "", item.subject.text if item.subject else ""
        print_comparison(masked_comparison(old, new))
    else:
        say("\n" + text.rstrip("\r\n"), reveals=reveal)


def _show_paper(snapshot: Snapshot, work_item: WorkItem, as_json: bool) -> None:
    if isinstance(work_item, Incident):
        print_incident(snapshot, work_item, as_json)
    elif not as_json:
        say(work_item.text.rstrip("\r\n"))
    elif isinstance(work_item, Task):
        print_json(task_shape(work_item) | {"text": work_item.text})
    else:
        listed = (message_shape(mail) for mail in read_inbox(snapshot) if mail.message is work_item)
        print_json(next(listed, {"id": work_item.id, "path": work_item.path, "text": work_item.text}))


@click.command("queue")
@json_option
def queue_verb(as_json: bool) -> None:
    """List the proposals that wait for a person, riskiest first."""
    curator = open_store()
    print_findings(curator.snapshot.blocking_findings)
    reviewed = [(item, curator.checklist(item.proposal)) for item in curator.queue()]
    if as_json:
        print_json(
            [
                shapes.proposal_shape(item.proposal, checks) | {"group": item.group or None}
                for item, checks in reviewed
            ]
        )
        return
    for item, checks in reviewed:
        proposal = item.proposal
        title = visible_line(shorten(proposal.title, _TITLE_WIDTH))
        say(
            f"{proposal.to or '?':<11}{title}{' (held)' if proposal.held else ''}"
            + f" ({proposal.event} outside memtui)" * (proposal.kind is ProposalKind.UNREVIEWED)
        )
        say(f"{'':<11}{visible_line(proposal.id)}" + (proposal.author and f"  by {proposal.author}"))
        if item.group not in ("", proposal.id):
            say(f"{'':<11}a rewording of {visible_line(item.group)}")
        if proposal.evidence:
            say(f"{'':<11}{visible_line(proposal.evidence)}")
        for check in checks:
            if check.verdict is not Verdict.MET:
                say(f"{'':<11}{check.verdict.glyph} {visible_line(str(check))}", "yellow")
    if not reviewed:
        warn("The queue is empty.")
