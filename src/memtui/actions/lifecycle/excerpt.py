"""Promote a passage of a log or a history as a memory of its own. The log stays whole, and is its source."""

from dataclasses import field, replace
from textwrap import dedent

from memtui.actions.engine import layer_gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.moving import MoveOptions, stage_new, with_workstream
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.layouts.protocol import Draft
from memtui.model.audit_names import PROMOTE
from memtui.model.layer import Direction, Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.queries.lifecycle.bodies import text_below_title
from memtui.text.content import split_lines, with_lf
from memtui.text.display import one_line, quoted, shorten
from memtui.text.outline import Outline

_TITLE_LENGTH = 70


def _title_and_body(memory: Memory, first: int, last: int) -> tuple[str, str]:
    """Return a title and a body for these lines of a memory. Lines are counted as in its file."""
    lines = split_lines(memory.text)
    end = memory.line + len(lines) - 1
    if not memory.line <= first <= last <= end:
        raise UsageError(
            f"{memory.id} is lines {memory.line}-{end} of {memory.path}; choose lines among those"
        )
    passage = "".join(lines[first - memory.line : last - memory.line + 1])
    outline = Outline(dedent(with_lf(passage)))
    if outline.first_content() is None:
        raise UsageError("those lines are blank")
    return shorten(one_line(outline.title()), _TITLE_LENGTH), text_below_title(outline)


@frozen
class Excerpt(Intent):
    name: str
    first: int
    last: int
    to: Layer
    title: str = ""
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    direction: Direction | None = None

    audit = AuditAction(PROMOTE)

    def stage(self, staging: Staging) -> Outcome:
        [source] = find_memories(staging, [self.name], self.expect)
        staging.check(layer_gates.direction_gate(source, self.to, self.direction))
        suggested, body = _title_and_body(source, self.first, self.last)
        title = one_line(self.title) or suggested
        cited = Justification()
        if not is_outside(source.path):
            cited = Justification(sources=(f"file:{source.path}:{self.first}-{self.last}",))
        justification = with_workstream(staging, source, self.to, self.options.justification.over(cited))
        draft = Draft(
            title=title,
            body=body,
            layer=self.to,
            author=source.author or staging.actor.name,
            justification=justification,
            layout=source.layout,
        )
        if self.to is Layer.POLICY:
            staging.require_confirmation()
        options = replace(self.options, justification=justification)
        arrival = stage_new(staging, draft, options, [source], start=Layer.INDEX)
        if arrival:
            new = staging.memory_at(arrival.place)
            staging.entry.record(new, agree_always=options.load is Load.ALWAYS, marks=arrival.marks)
            staging.note_copy(source, new)
        file_name = source.path.rpartition("/")[2]
        return Outcome(f"Promote {quoted(title)} to {self.to}, from {file_name}", options.reason)
