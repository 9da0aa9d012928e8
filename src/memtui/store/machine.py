"""Describe this machine for the layouts, which may not look for themselves."""

import os
import sys
from pathlib import Path

from memtui.model.machine import Machine
from memtui.store.config.consent import answers_for
from memtui.store.git.checkouts import checkout_of, project_of
from memtui.store.mounts import other_repository

_SETTINGS = {"win32": ("APPDATA", "AppData/Roaming"), "darwin": ("", "Library/Application Support")}


def describe_machine(root: Path) -> Machine:
    home, checkout = Path(os.path.expanduser("~")), checkout_of(root) or root

    def folder(variable: str, default: str) -> Path:
        return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or home / default)))

    data = (
        folder("LOCALAPPDATA", "AppData/Local")
        if sys.platform == "win32"
        else folder("XDG_DATA_HOME", ".local/share")
    )
    state = other_repository(root)
    return Machine(
        root=root.as_posix(),
        home=home.as_posix(),
        checkout=checkout.as_posix(),
        repository=project_of(root).as_posix(),
        claude=folder("CLAUDE_CONFIG_DIR", ".claude").as_posix(),
        claude_project=os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", ""),
        codex=folder("CODEX_HOME", ".codex").as_posix(),
        archive=(data / "memtui" / "archive").as_posix(),
        settings=folder(*_SETTINGS.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))).as_posix(),
        state_repository=state.as_posix() if state else "",
        folder_answers=answers_for(project_of(root)),
    )
