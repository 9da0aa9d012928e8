"""Describe this machine for the layouts, which may not look for themselves."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from memtui.model.machine import Machine

_SETTINGS = {"win32": ("APPDATA", "AppData/Roaming"), "darwin": ("", "Library/Application Support")}


def checkout_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)


def _main_worktree(checkout: Path) -> Path:
    with suppress(OSError, ValueError):
        own = checkout / (checkout / ".git").read_text().removeprefix("gitdir:").strip()
        return (own / (own / "commondir").read_text().strip()).resolve().parent
    return checkout


def describe_machine(root: Path) -> Machine:
    home, checkout = Path(os.path.expanduser("~")), checkout_of(root) or root

    def folder(variable: str, default: str) -> Path:
        return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or home / default)))

    data = (
        folder("LOCALAPPDATA", "AppData/Local")
        if sys.platform == "win32"
        else folder("XDG_DATA_HOME", ".local/share")
    )
    return Machine(
        root.as_posix(),
        home.as_posix(),
        checkout.as_posix(),
        _main_worktree(checkout).as_posix(),
        folder("CLAUDE_CONFIG_DIR", ".claude").as_posix(),
        os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", ""),
        folder("CODEX_HOME", ".codex").as_posix(),
        (data / "memtui" / "archive").as_posix(),
        folder(*_SETTINGS.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))).as_posix(),
    )


def may_have_notes(root: Path) -> bool:
    """Quicker than asking git, which most verbs need not start at all."""
    checkout = checkout_of(root)
    own = _main_worktree(checkout) / ".git" if checkout else None
    if own is None or not own.is_dir() or (own / "refs/notes").exists() or (own / "reftable").exists():
        return own is not None
    with suppress(OSError):
        return b" refs/notes/" in (own / "packed-refs").read_bytes()
    return False
