"""Read Claude Code's transcripts. The structs name the only fields that are decoded."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Raw, Struct, json

from memtui.layouts.claude.places import home_folder
from memtui.layouts.shell_reads import absolute_path, touches_of_command
from memtui.model.transcripts import Access, Touch, Transcript, TranscriptFormat, about_notes
from memtui.text.regex import Regex

# How the text of a skill begins when it is loaded, by the agent or by a slash command
_SKILL_LOADED = re.compile(rb'"Base directory for this skill: ((?:[^"\\]|\\\\)+)')
# A work tree that Claude Code makes has the project's own files, and is usually gone soon after.
_OWN_WORKTREE = Regex(r"/\.claude/worktrees/[^/]+(?=/)")
_READ_TOOL = "mcp__memtui__read"


class _Input(Struct):
    file_path: str = ""
    command: str = ""
    id: str = ""


class _Block(Struct):
    type: str = ""
    id: str = ""
    name: str = ""
    input: Raw = Raw(b"{}")
    """Each tool has its own fields, so they are decoded only for a tool that is known."""
    tool_use_id: str = ""
    is_error: bool | None = None


class _Message(Struct):
    content: Raw = Raw(b"[]")


class _File(Struct):
    path: str = ""


class _Attachment(Struct):
    type: str = ""
    path: str = ""
    files: list[_File] = []


class _Record(Struct, rename="camel"):
    type: str
    session_id: str
    cwd: str
    timestamp: Annotated[datetime, Meta(tz=True)]
    is_meta: bool = False
    message: _Message | None = None
    attachment: _Attachment | None = None
    tool_use_result: Raw = Raw(b"{}")


class _WriteResult(Struct):
    type: str = ""


_RECORD = json.Decoder(_Record)
_BLOCKS = json.Decoder(list[_Block])


class ClaudeTranscripts(TranscriptFormat):
    client = "Claude Code"
    patterns = ("projects/*/*.jsonl", "projects/*/*/subagents/**/*.jsonl")
    project_folder = ".claude"

    @property
    def home(self) -> str:
        return home_folder(self.machine)

    def read_line(self, line: bytes, transcript: Transcript) -> None:
        record = _RECORD.decode(line)
        # Records of other types repeat the calls.
        if record.type not in ("user", "assistant", "attachment"):
            return
        transcript.begin(record.session_id, record.cwd)
        transcript.note_time(record.timestamp)
        transcript.note(self._located(_loads(record), record), record.timestamp)
        for block in _blocks(record):
            if block.type == "tool_use":
                touches = about_notes(self._located(self._touches(block, record), record))
                if touches:
                    transcript.waiting[block.id] = touches
            elif block.type == "tool_result":
                touches = transcript.waiting.pop(block.tool_use_id, [])
                if not block.is_error:
                    transcript.note((_as_done(touch, record) for touch in touches), record.timestamp)

    def _touches(self, call: _Block, record: _Record) -> Iterator[Touch]:
        if call.name not in ("Read", "Write", "Edit", "MultiEdit", "Bash", _READ_TOOL):
            return
        given = json.decode(call.input, type=_Input)
        if call.name == "Bash":
            yield from touches_of_command(given.command, record.cwd, self.machine.home)
        elif call.name == _READ_TOOL:
            yield Access.SHOWN, given.id
        elif call.name == "Read":
            yield Access.OPENED, given.file_path
        elif call.name == "Write":
            yield Access.CREATED, given.file_path
        else:
            yield Access.EDITED, given.file_path

    def _located(self, touches: Iterable[Touch], record: _Record) -> Iterator[Touch]:
        for access, name in touches:
            if access is not Access.SHOWN:
                name = _OWN_WORKTREE.sub("", absolute_path(name, record.cwd, self.machine.home))
            yield access, name


def _blocks(record: _Record) -> list[_Block]:
    """Return a message's blocks. What a person typed is a string, and has none."""
    if not record.message or memoryview(record.message.content)[0] != ord("["):
        return []
    return _BLOCKS.decode(record.message.content)


def _loads(record: _Record) -> Iterator[Touch]:
    """Yield the files that Claude Code gave the agent by itself: a folder's instructions, a rule, a skill."""
    attachment = record.attachment
    if attachment and attachment.type == "nested_memory":
        yield Access.OPENED, attachment.path
    elif attachment and attachment.type == "instructions":
        # A session that starts in a subfolder gets files that are on demand for the others.
        yield from ((Access.OPENED, file.path) for file in attachment.files)
    elif record.is_meta and record.message:
        skill = _SKILL_LOADED.search(record.message.content)
        if skill:
            folder = json.decode(b'"' + skill[1] + b'"', type=str)
            yield Access.OPENED, f"{folder}/SKILL.md"


def _as_done(touch: Touch, result: _Record) -> Touch:
    """Only its result tells whether a Write replaced a file. A subagent's result does not say."""
    access, name = touch
    if access is Access.CREATED and json.decode(result.tool_use_result, type=_WriteResult).type != "create":
        return Access.EDITED, name
    return touch
