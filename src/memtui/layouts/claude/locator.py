"""Where a Claude Code store begins, and which projects Claude Code has worked in."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from memtui.layouts.claude.places import INDEX, home_folder, project_name
from memtui.layouts.locator import Locator
from memtui.model.machine import Machine, MachineFiles

_TRANSCRIPTS_TRIED = 3
_TRANSCRIPT_LINES = 20


@dataclass(frozen=True)
class ClaudeLocator(Locator):
    nests: bool = True

    def other_root(self, machine: Machine) -> str:
        """Return the parent of a memory folder, so that `.memtui/` stays out of what Claude Code scans."""
        parent = posixpath.dirname(machine.root)
        is_auto_memory = posixpath.dirname(parent) == f"{home_folder(machine)}/projects"
        is_subagent_memory = posixpath.basename(parent) == "agent-memory"
        return parent if is_auto_memory or is_subagent_memory else ""

    def project_around(self, folder: str, home: str) -> str:
        """Return the project whose `.claude/` holds the folder. The home folder is no project."""
        while "/.claude/" in folder:
            folder = folder.rpartition("/.claude/")[0]
            if folder != home:
                return folder + "/"  # so that a project at the top of the disk is not ""
        return ""

    def known_folders(self, machine: Machine, files: MachineFiles) -> Iterator[str]:
        # A name under `projects/` cannot be turned back into a path, so the path is looked for elsewhere.
        listed = {project_name(path): path for path in _listed_projects(machine, files)}
        yield from listed.values()
        for index in files.glob(home_folder(machine), f"projects/*/memory/{INDEX}"):
            memory_folder = posixpath.dirname(index)
            project = posixpath.dirname(memory_folder)
            if posixpath.basename(project) not in listed:
                yield _working_folder(project, files) or memory_folder


def _listed_projects(machine: Machine, files: MachineFiles) -> list[str]:
    paths: list[str] = []
    for folder in (machine.home, home_folder(machine)):
        with suppress(ValueError, LookupError, TypeError):
            paths += map(str, json.loads(files.content(f"{folder}/.claude.json"))["projects"])
    return [path for path in paths if files.is_folder(path)]


def _working_folder(project: str, files: MachineFiles) -> str:
    """Return the folder that a project's transcripts were recorded in, or "" if they do not say."""
    name = posixpath.basename(project)
    for transcript in files.glob(project, "*.jsonl")[:_TRANSCRIPTS_TRIED]:
        with suppress(ValueError, AttributeError):
            for line in files.first_lines(transcript, _TRANSCRIPT_LINES):
                folder = json.loads(line).get("cwd")
                if isinstance(folder, str) and project_name(folder) == name and files.is_folder(folder):
                    return folder
    return ""
