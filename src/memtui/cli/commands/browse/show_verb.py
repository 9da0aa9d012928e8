import click

from memtui.cli.commands.browse.shapes import brief_shape, dates_shape, memory_shape
from memtui.cli.commands.inbox.output import print_incident
from memtui.cli.commands.inbox.shapes import message_shape, task_shape
from memtui.cli.commands.queue.shapes import proposal_shape
from memtui.cli.comparison import compare_masked, print_comparison
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_findings, print_json, say
from memtui.cli.sessions import sessions_of, use_shape
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.model.inbox import Incident, Task, WorkItem
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.dates import dates_of
from memtui.queries.inbox.messages import read_inbox
from memtui.queries.lookup import find_anything
from memtui.queries.reach.readers import readers_of
from memtui.queries.similarity.related import related_to
from memtui.text.display import visible_line


@verb(HelpGroup.READ, "memtui show retry-with-jitter", is_common=True)
@click.argument("name", metavar="ID")
@click.option("--reveal", is_flag=True, help="Do not mask its secrets.")
@json_option
def show_verb(name: str, reveal: bool, as_json: bool) -> None:
    """Print a memory, proposal, message, incident or task.

    A proposal comes with the checks that approving it must pass.
    """
    curator = open_store()
    sessions = sessions_of(curator.snapshot)
    item = find_anything(curator.learn_sessions(sessions), name)
    if isinstance(item, Memory):
        _show_memory(curator.snapshot, sessions, item, reveal, as_json)
    elif isinstance(item, Proposal):
        _show_proposal(curator, item, reveal, as_json)
    else:
        _show_work_item(curator.snapshot, item, as_json)


def _show_memory(snapshot: Snapshot, sessions: Sessions, memory: Memory, reveal: bool, as_json: bool) -> None:
    shape = memory_shape(snapshot, memory)
    dates = dates_of(snapshot, [memory])[memory.ref]
    readers = readers_of(snapshot, memory)
    related = related_to(snapshot, memory)
    if as_json:
        shape["related"] = [brief_shape(each.memory) | {"percent": each.percent} for each in related]
        reach = {profile: group.reach for group in readers for profile in group.profiles}
        evidence = dates_shape(dates) | use_shape(sessions, memory)
        print_json(shape | evidence | {"text": memory.text, "reach": reach}, reveal)
        return
    if memory.loads_at_start and memory.load is not Load.ALWAYS:
        shape["load"] = f"{Load.ALWAYS}, as its kind is {memory.kind}"
    _print_fields(shape | dates.facts | sessions.facts(memory))
    for group in readers:
        say(f"{'read by':<15}{visible_line(str(group))}")
    for each in related:
        say(f"{'related':<15}{each.percent}% {visible_line(each.memory.id)}")
    print_findings(snapshot.findings_on(memory))
    say("\n" + memory.text.rstrip("\r\n"), reveal_secrets=reveal)


def _show_proposal(curator: Curator, proposal: Proposal, reveal: bool, as_json: bool) -> None:
    memory = proposal.subject
    checks = curator.checklist(proposal)
    shape = proposal_shape(proposal, checks)
    text = proposal.text
    if memory:
        shape = memory_shape(curator.snapshot, memory) | shape
        text = memory.text
    if as_json:
        print_json(shape | {"text": text}, reveal)
        return

    _print_fields({key: value for key, value in shape.items() if key not in ("blockers", "warnings")})
    for check in checks:
        say(f"{check.verdict.glyph} {check}")
    if memory:
        print_findings(curator.snapshot.findings_on(memory))
    if proposal.approved:
        current_text = memory.text if memory else ""
        print_comparison(compare_masked(proposal.approved.text or "", current_text))
    else:
        say("\n" + text.rstrip("\r\n"), reveal_secrets=reveal)


def _print_fields(shape: Shape) -> None:
    for key, value in shape.items():
        if isinstance(value, list):
            value = ", ".join(value)
        if value:
            say(f"{key:<15}{visible_line(str(value))}")


def _show_work_item(snapshot: Snapshot, item: WorkItem, as_json: bool) -> None:
    if isinstance(item, Incident):
        print_incident(snapshot, item, as_json)
    elif not as_json:
        say(item.text.rstrip("\r\n"))
    elif isinstance(item, Task):
        print_json(task_shape(item) | {"text": item.text})
    else:
        print_json(_find_message_shape(snapshot, item))


def _find_message_shape(snapshot: Snapshot, message: WorkItem) -> Shape:
    for row in read_inbox(snapshot):
        if row.message is message:
            return message_shape(row)
    return {"id": message.id, "path": message.path, "text": message.text}
