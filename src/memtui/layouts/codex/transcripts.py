"""Read Codex's transcripts, which it calls rollouts. The structs name the only fields that are decoded."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated
from urllib.parse import unquote

from msgspec import Meta, Raw, Struct, json

from memtui.layouts.codex.layout import CodexLayout
from memtui.layouts.shell_reads import absolute_path, touches_of_command
from memtui.model.transcripts import Access, Touch, Transcript, TranscriptFormat
from memtui.text.regex import Regex

# "file://" before "/home/kim", and "file:///" before "C:/Users"
_FILE_URL = Regex(r"^file://(?:/(?=[A-Za-z]:))?")


class _ParsedCommand(Struct):
    type: str = ""
    cmd: str = ""
    path: str | None = None


class _Change(Struct):
    type: str = ""


class _Arguments(Struct):
    id: str = ""


class _Item(Struct):
    type: str = ""
    status: str = ""
    cwd: str = ""
    parsed_cmd: list[_ParsedCommand] = []
    changes: dict[str, _Change] = {}
    server: str = ""
    tool: str = ""
    arguments: Raw = Raw(b"{}")


class _Payload(Struct):
    type: str = ""
    id: str | None = None
    session_id: str | None = None
    """In a subagent's rollout, `id` is its own and this is that of the session that started it."""
    cwd: str = ""
    item: _Item | None = None


class _Record(Struct):
    type: str
    timestamp: Annotated[datetime, Meta(tz=True)]
    payload: _Payload


_RECORD = json.Decoder(_Record)


class CodexTranscripts(TranscriptFormat):
    client = "Codex"
    patterns = ("sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
    project_folder = ".codex"

    @property
    def home(self) -> str:
        return CodexLayout.client.home(self.machine)

    def read_line(self, line: bytes, transcript: Transcript) -> None:
        record = _RECORD.decode(line)
        payload = record.payload
        if record.type == "session_meta":
            transcript.begin(payload.session_id or payload.id or "", payload.cwd)
            transcript.note_time(record.timestamp)
        elif record.type == "response_item" and payload.type.endswith("_call"):
            transcript.has_raw_calls = True  # a raw call may be any program, so only its outcome is read
        elif record.type == "event_msg" and payload.type == "item_completed" and payload.item:
            transcript.has_outcomes = True
            transcript.note_time(record.timestamp)
            if payload.item.status == "completed":
                transcript.note(self._touches(payload.item, transcript.folder), record.timestamp)

    def _touches(self, item: _Item, start_folder: str) -> Iterator[Touch]:
        home = self.machine.home
        folder = unquote(_FILE_URL.sub("", item.cwd)) or start_folder
        if item.type == "CommandExecution":
            for command in item.parsed_cmd:
                if command.type == "read" and command.path:
                    yield Access.OPENED, absolute_path(command.path, folder, home)
                elif command.type == "unknown":
                    yield from touches_of_command(command.cmd, folder, home)
        elif item.type == "FileChange":
            for path, change in item.changes.items():
                access = Access.CREATED if change.type == "add" else Access.EDITED
                yield access, absolute_path(path, folder, home)
        elif item.type == "McpToolCall" and (item.server, item.tool) == ("memtui", "read"):
            yield Access.SHOWN, json.decode(item.arguments, type=_Arguments).id
