"""Where a Claude Code store begins, and which projects Claude Code has worked in."""

import posixpath
from collections.abc import Iterator

from memtui.frozen import frozen
from memtui.layouts.auto_memory.folder import INDEX
from memtui.layouts.claude.old_projects import listed_projects, working_folder
from memtui.layouts.claude.places import home_folder
from memtui.layouts.locator import Locator
from memtui.model.machine import Machine, MachineFiles


@frozen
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
        listed = {
            name: path for name, path in listed_projects(machine, files).items() if files.is_folder(path)
        }
        yield from listed.values()
        for index in files.glob(home_folder(machine), f"projects/*/memory/{INDEX}"):
            memory_folder = posixpath.dirname(index)
            project = posixpath.dirname(memory_folder)
            if posixpath.basename(project) not in listed:
                folder = working_folder(project, files)
                yield folder if files.is_folder(folder) else memory_folder
