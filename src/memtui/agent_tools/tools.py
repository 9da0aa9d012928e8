"""The tools. Each is one function, whose signature is its schema.

A tool that reads returns its answer. A tool that writes returns an Intent, and the server applies it.
Agents load these names and descriptions at every start, so keep them short.

Every verb imports this module, because the budget counts the definitions. So a tool imports its planner or
its queries inside its function.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from memtui.agent_tools.tool import Access, Caller, Tool, ToolFunction
from memtui.model.curation import CurationAction
from memtui.model.destination import Destination
from memtui.model.inbox import Priority, Section, TaskStatus
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.text.display import one_line

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Intent

TOOLS: dict[str, Tool] = {}
_MAX_SEARCH_RESULTS = 10
_MATCHING_LINE_WIDTH = 160
_MAX_ROWS = 30


def tool(access: Access, description: str) -> Callable[[ToolFunction], ToolFunction]:
    """Offer a function to agents, under its own name."""

    def register(function: ToolFunction) -> ToolFunction:
        TOOLS[function.__name__] = Tool(function, description, access)
        return function

    return register


def definitions() -> list[dict[str, object]]:
    return [each.definition() for each in TOOLS.values()]


@tool(Access.READS, "Your start-up memory. Read it first.")
def context(caller: Caller, workstream: str = "", topic: str = "", max_tokens: int = 0) -> str:
    from memtui.queries.budget.start_up_text import reader_profile, start_up_text_of

    snapshot = caller.read_store()
    profile = reader_profile(snapshot, "", workstream, caller.name)
    return start_up_text_of(snapshot, profile, [topic], max_tokens).text or "There is no memory yet."


@tool(Access.READS, "Find memories by words or a question.")
def search(caller: Caller, query: str) -> str:
    from memtui.queries.lifecycle.lineage import lineage_of
    from memtui.queries.search.matching_line import matching_line
    from memtui.queries.search.ranking import Searcher

    snapshot = caller.read_store()
    results = Searcher(snapshot).find(query)
    matches = results.memories
    lines = []
    for memory in matches[:_MAX_SEARCH_RESULTS]:
        state = str(memory.status)
        successors = lineage_of(snapshot).latest(memory)
        if successors:
            state += " by " + ", ".join(successor.id for successor in successors)
        warning = memory.reason_to_verify(snapshot.context.today)
        line = f"{memory.id} [{memory.layer}, {warning or state}] {memory.title}"
        if memory.description:
            line += f": {memory.description}"
        lines.append(one_line(line))
        matching = matching_line(memory, results.terms)
        if matching and matching.text.strip("\"'") not in line:
            lines.append(f"  > {matching.excerpt(_MATCHING_LINE_WIDTH)}")
    if results.are_all_partial:
        lines.append("None has every word; these are the closest.")
    if len(matches) > _MAX_SEARCH_RESULTS:
        lines.append(f"and {len(matches) - _MAX_SEARCH_RESULTS} more; add a word")
    return "\n".join(lines) or "Nothing matches."


@tool(Access.READS, "A memory, message, incident or task, whole.")
def read(caller: Caller, id: str) -> str:
    from memtui.queries.lookup import find_anything

    snapshot = caller.read_store()
    item = find_anything(snapshot, id)
    if not isinstance(item, Memory):
        return item.text
    labels = f"{item.layer}, {item.status}"
    warning = item.reason_to_verify(snapshot.context.today)
    if warning:
        labels += f", {warning}: verify first"
    return f"[{labels}] {item.path}\n{item.text}"


@tool(
    Access.ADDS,
    "Save a note; with no workstream it expires. End with a line 'Why: ...'. If a memory says nearly the "
    "same, you get that instead, unless anyway.",
)
def add(
    caller: Caller,
    title: str,
    body: str,
    workstream: str = "",
    kind: Literal["note", "fact", "lesson"] = "note",
    source: str = "",
    anyway: bool = False,
) -> "Intent":
    from memtui.actions.lifecycle.add import Add

    return Add(
        title,
        body,
        workstream=workstream,
        kind="" if kind == "note" else kind,  # the default kind is not written to the file
        sources=_as_tuple(source),
        anyway=anyway,
        held=bool(workstream),
    )


@tool(Access.REPLACES, "Replace a workstream's state. Do it before you stop.")
def set_state(caller: Caller, workstream: str, body: str) -> "Intent":
    from memtui.actions.lifecycle.state_and_log import SetState

    return SetState(workstream, body)


@tool(Access.ADDS, "Add a line to today's log.")
def append_log(caller: Caller, text: str, workstream: str = "") -> "Intent":
    from memtui.actions.lifecycle.state_and_log import AppendLog

    return AppendLog(text, workstream)


@tool(
    Access.ADDS,
    "Ask a person to promote a memory (to), edit it (text), or let it replace another (supersedes). "
    "Or give an action; then id may be blocks (path:line, path:A-B), one per line. merge and shorten "
    "take text. move takes file and when, paths (a glob), section, or into (skill, on-demand).",
)
def propose(
    caller: Caller,
    id: str,
    why: str,
    to: Literal[Layer.WORKSTREAM, Layer.DECISION, Layer.POLICY] | None = None,
    text: str = "",
    supersedes: str = "",
    workstream: str = "",
    source: str = "",
    enforced_by: str = "",
    action: CurationAction | None = None,
    file: str = "",
    when: str = "",
    paths: str = "",
    section: str = "",
    into: str = "",
) -> "Intent":
    from memtui.actions.queue.proposal_request import proposal_for

    justification = Justification(workstream, _as_tuple(source), why, enforced_by, _as_tuple(supersedes))
    destination = Destination(to=to, into=into, paths=_lines(paths), file=file, when=when, section=section)
    return proposal_for(_lines(id), action, destination, text, justification)


@tool(Access.READS, "What is stale, broken or repeated in the memory, worst first.")
def findings(caller: Caller) -> str:
    from memtui.queries.health.rows import ranked_rows
    from memtui.queries.health.rules import findings_of

    snapshot = caller.read_store()
    found = [finding for row in ranked_rows(snapshot, findings_of(snapshot)) for finding in row.findings]
    lines = [one_line(f"{each.path}:{each.line} [{each.rule}] {each.message}") for each in found[:_MAX_ROWS]]
    if len(found) > _MAX_ROWS:
        lines.append(f"and {len(found) - _MAX_ROWS} more")
    return "\n".join(lines) or "There are no findings."


@tool(Access.READS, "The largest blocks that load at start, with their ids.")
def heaviest(caller: Caller, profile: str = "") -> str:
    from memtui.queries.budget.heaviest import describe_heaviest

    return describe_heaviest(caller.read_store(), profile, caller.name, _MAX_ROWS)


@tool(Access.READS, "What became of your proposals, and why.")
def proposals(caller: Caller) -> str:
    from memtui.queries.queue.outcomes import outcomes

    results = outcomes(caller.read_store(), caller.name)[:_MAX_ROWS]
    return "\n".join(str(outcome) for outcome in results) or "You have made none."


@tool(Access.ADDS, "Record that you applied a memory, or that it proved wrong.")
def used(caller: Caller, id: str, workstream: str = "", failed: bool = False, note: str = "") -> "Intent":
    from memtui.actions.lifecycle.use import RecordUse

    return RecordUse(id, failed=failed, workstream=workstream, note=note)


@tool(Access.ADDS, "Message a person or an agent. re is the id that you answer.")
def send(
    caller: Caller,
    text: str,
    priority: Priority = Priority.NORMAL,
    to: str = "",
    need: str = "",
    evidence: str = "",
    re: str = "",
) -> "Intent":
    from memtui.actions.inbox.messages import Send

    return Send(text, priority, to=to, need=need, evidence=_as_tuple(evidence), replies_to=_as_tuple(re))


@tool(Access.READS, "Your unread messages.")
def inbox(caller: Caller) -> str:
    from memtui.queries.inbox.messages import unread_by

    lines = []
    for message in unread_by(caller.read_store(), caller.name)[:_MAX_ROWS]:
        line = f"{message.id} [{message.priority}] {message.author or 'unsigned'}: {one_line(message.body)}"
        if message.need:
            line += f"; need: {one_line(message.need)}"
        lines.append(line)
    return "\n".join(lines) or "Nothing is unread."


@tool(Access.ADDS, "Report something that went wrong.")
def open_incident(caller: Caller, title: str, what: str, cause: str = "", source: str = "") -> "Intent":
    from memtui.actions.inbox.incidents import OpenIncident

    return OpenIncident(title, sections={Section.WHAT: what, Section.CAUSE: cause}, sources=_as_tuple(source))


@tool(Access.READS, "List the open tasks.")
def tasks(caller: Caller, workstream: str = "", role: str = "") -> str:
    from memtui.queries.inbox.tasks import list_tasks

    lines = []
    for task in list_tasks(caller.read_store(), role=role, workstream=workstream)[:_MAX_ROWS]:
        status = str(task.status)
        if task.claimed_by:
            status += f" by {task.claimed_by}"
        lines.append(f"{task.id} [{task.priority}, {status}] {task.title}")
    return "\n".join(lines) or "No task is open."


@tool(Access.ADDS, "Claim a task, or set its status.")
def set_task(
    caller: Caller,
    id: str,
    status: Literal["claimed", "open", "blocked", "complete", "failed"],
    note: str = "",
) -> "Intent":
    from memtui.actions.inbox.tasks import SetTask

    return SetTask(id, TaskStatus(status), note=note)


def _as_tuple(value: str) -> tuple[str, ...]:
    """Return the value alone in a tuple, or an empty tuple if it is blank."""
    value = value.strip()
    return (value,) if value else ()


def _lines(value: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in value.splitlines() if line.strip())
