"""The settings in `.memtui/config.yaml`, and the places that memtui owns."""

from dataclasses import dataclass, field

FORMAT = 1

HOME = ".memtui"
CONFIG_PATH = f"{HOME}/config.yaml"
PROPOSALS = f"{HOME}/proposals"
AUDIT = f"{HOME}/audit"
HELD = f"{HOME}/held"
LOCAL = f"{HOME}/local"
PRIVATE_HELD = f"{LOCAL}/held"
FALLBACK_FOLDER = f"{HOME}/memory"


@dataclass(frozen=True)
class Owners:
    policy: tuple[str, ...] = ()
    decision: tuple[str, ...] = ()
    workstreams: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Budgets:
    tokens: int = 10_000
    window: int = 200_000
    index_lines: int = 200
    profiles: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    format: int = FORMAT
    folder: str = FALLBACK_FOLDER
    owners: Owners = field(default_factory=Owners)
    budgets: Budgets = field(default_factory=Budgets)
    commit: bool = False
    require_enforcement: bool = False

    @property
    def names_folder(self) -> bool:
        return self.folder != FALLBACK_FOLDER


def folder_fault(folder: str) -> str:
    """Why `folder` cannot hold the native layout; empty if it can."""
    parts = folder.split("/")
    if {"", ".", "..", ".git"} & set(parts) or {"\\", ":"} & set(folder) or not folder.isprintable():
        return "must be a folder inside the store, written with /, such as memory or docs/memory"
    if parts[0] == HOME and folder != FALLBACK_FOLDER:
        return f"must lie outside {HOME}/"
    return ""
