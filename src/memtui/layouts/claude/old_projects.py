"""Find Claude Code's records of projects whose folders are gone."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from memtui.layouts.claude.places import home_folder, project_name
from memtui.model.machine import Machine, MachineFiles

_TRANSCRIPTS_READ = 10
_TRANSCRIPT_LINES = 20


class PastSession(NamedTuple):
    """What the first lines of a transcript say."""

    folder: str
    branch: str
    time: str
    """In ISO format and UTC, so that times compare as text. Empty if it is not recorded."""


class OldProject(NamedTuple):
    records: str
    """The absolute path of its folder under `projects/`."""
    folder: str
    """Where the project was."""
    sessions: list[PastSession]

    @property
    def memory(self) -> str:
        return f"{self.records}/memory"


def old_projects(machine: Machine) -> Iterator[OldProject]:
    """Yield each project that has auto memory, and whose own folder is gone."""
    notes = machine.files.glob(home_folder(machine), "projects/*/memory/*.md")
    listed = listed_projects(machine, machine.files) if notes else {}
    for records in dict.fromkeys(note.rsplit("/", 2)[0] for note in notes):
        folder = _lost_folder(records, listed, machine.files)
        if folder:
            yield OldProject(records, folder, list(sessions_in(records, machine.files)))


def is_left_behind(machine: Machine, path: str) -> bool:
    """Tell whether an absolute path is in the auto memory of a project whose folder is gone."""
    projects = f"{home_folder(machine)}/projects/"
    name, _, within = path.removeprefix(projects).partition("/")
    if not path.startswith(projects) or not within.startswith("memory/"):
        return False
    return bool(_lost_folder(projects + name, listed_projects(machine, machine.files), machine.files))


def _lost_folder(records: str, listed: Mapping[str, str], files: MachineFiles) -> str:
    """Return where a project was, or "" if it is still there or nothing says where."""
    folder = listed.get(posixpath.basename(records)) or working_folder(records, files)
    return "" if files.is_folder(folder) else folder


def listed_projects(machine: Machine, files: MachineFiles) -> dict[str, str]:
    """Return the folders that Claude Code's settings list, by their names under `projects/`."""
    paths: list[str] = []
    for folder in (machine.home, home_folder(machine)):
        with suppress(ValueError, LookupError, TypeError):
            paths += map(str, json.loads(files.content(f"{folder}/.claude.json"))["projects"])
    # Two paths can have one name. One that still exists is sorted last, so that it wins.
    return {project_name(path): path for path in sorted(paths, key=files.is_folder)}


def working_folder(records: str, files: MachineFiles) -> str:
    """Return the folder that a project's transcripts were recorded in, or "" if they do not say."""
    name = posixpath.basename(records)
    folders = (session.folder for session in sessions_in(records, files))
    return next((folder for folder in folders if project_name(folder) == name), "")


def sessions_in(records: str, files: MachineFiles) -> Iterator[PastSession]:
    for transcript in files.glob(records, "*.jsonl")[:_TRANSCRIPTS_READ]:
        for line in files.first_lines(transcript, _TRANSCRIPT_LINES):
            session = _session_of(line)
            if session:
                yield session
                break


def _session_of(line: str) -> PastSession | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    if not isinstance(record, dict) or not isinstance(record.get("cwd"), str):
        return None
    return PastSession(record["cwd"], str(record.get("gitBranch") or ""), str(record.get("timestamp") or ""))
