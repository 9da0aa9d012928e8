"""Promote a passage of a log or a history as a memory of its own. The log stays whole, and is its source."""

from dataclasses import dataclass, field, replace
from textwrap import dedent

from memtui.actions.engine import gates
from memtui.actions.engine.batch import find_memories
from memtui.actions.engine.moving import MoveOptions, stage_new, with_workstream
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.layouts.protocol import Draft
from memtui.model.layer import Direction, Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Justification
from memtui.text.content import split_lines, with_lf
from memtui.text.display import one_line, quoted, shorten
from memtui.text.outline import Outline

_TITLE_LENGTH = 70


def passage_of(memory: Memory, first: int, last: int) -> tuple[str, str]:
    """A title for it, and its text. Lines are counted as in the file."""
    lines = split_lines(memory.text)
    end = memory.line + len(lines) - 1
    if not memory.line <= first <= last <= end:
        raise UsageError(
            f"{memory.id} is lines {memory.line}-{end} of {memory.path}; choose lines among those"
        )
    outline = Outline(dedent(with_lf("".join(lines[first - memory.line : last - memory.line + 1]))))
    if outline.first_content() is None:
        raise UsageError("those lines are blank")
    heading = outline.title_heading()
    body = "\n".join(outline.lines[heading.index + 1 if heading else 0 :]).strip("\n")
    return shorten(one_line(outline.title()), _TITLE_LENGTH), body


@dataclass(frozen=True)
class Excerpt(Intent):
    name: str
    first: int
    last: int
    to: Layer
    title: str = ""
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    direction: Direction | None = None

    def stage(self, staging: Staging) -> Outcome:
        [source] = find_memories(staging, [self.name], self.expect)
        staging.check(gates.direction_gate(source, self.to, self.direction))
        suggested, body = passage_of(source, self.first, self.last)
        title = one_line(self.title) or suggested
        cited = Justification(
            sources=() if is_outside(source.path) else (f"file:{source.path}:{self.first}-{self.last}",)
        )
        justification = with_workstream(staging, source, self.to, self.options.justification.over(cited))
        draft = Draft(
            title, body, self.to, source.author or staging.actor.name, justification, layout=source.layout
        )
        staging.needs_confirmation = self.to is Layer.POLICY
        if arrival := stage_new(
            staging, draft, replace(self.options, justification=justification), [source], Layer.INDEX
        ):
            made = staging.memory_at(arrival.place)
            staging.record(made, agree_always=self.options.load is Load.ALWAYS, marks=arrival.marks)
            staging.moves.append((replace(source, is_fixed_in_place=True), made))
        summary = f"Promote {quoted(title)} to {self.to}, from {source.path.rpartition('/')[2]}"
        return Outcome("promote", summary, self.options.reason)
