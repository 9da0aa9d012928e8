"""The settings in `.memtui/config.yaml`."""

from dataclasses import field, fields, replace
from typing import Literal

from memtui.frozen import frozen
from memtui.model.layer import Load
from memtui.model.paths import FALLBACK_FOLDER, HOME

FORMAT = 1


@frozen
class Owners:
    policy: tuple[str, ...] = ()
    decision: tuple[str, ...] = ()
    workstreams: dict[str, tuple[str, ...]] = field(default_factory=dict)
    handles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The addresses behind each @name in CODEOWNERS."""
    self_approval: bool = True


@frozen
class Ceilings:
    """Limits on what a reader loads. None means the layout's default, and 0 turns a limit off."""

    tokens: int | None = None
    rule_bytes: int | None = None
    index_lines: int | None = None
    topic_files: int | None = None
    fact_words: int | None = None

    def over(self, defaults: "Ceilings") -> "Ceilings":
        """Return these ceilings, with `defaults` for those that are not set."""
        values = {field.name: getattr(self, field.name) for field in fields(Ceilings)}
        return replace(defaults, **{name: value for name, value in values.items() if value is not None})


DEFAULT_CEILINGS = Ceilings(tokens=10_000, rule_bytes=16_000, index_lines=200, topic_files=45, fact_words=500)
EVERY_PROFILE = "*"


@frozen
class Budgets(Ceilings):
    window: int = 200_000
    warn_percent: int = 80
    profiles: dict[str, int] = field(default_factory=dict)
    layouts: dict[str, Ceilings] = field(default_factory=dict)
    tools: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Files of tool definitions, by profile or layout."""


@frozen
class StateLocation:
    """The branch or repository that holds the agents' notes, if they are not kept with the code."""

    branch: str = ""
    repo: str = ""


@frozen
class Lifecycle:
    scratch_days: int = 7
    state_days: int = 14
    review_days: int = 30
    log_days: int = 30


@frozen
class Evidence:
    """How much use earns a promotion, and how many failures mark a memory as doubted."""

    agents: int = 2
    places: int = 2
    sessions: int = 5
    expiring_days: int = 2
    failures: int = 3


@frozen
class Glob:
    """What the files of no known layout that match one pattern are."""

    layer: Literal["scratch", "workstream", "decision", "policy"]
    load: Load | None = None
    """By default a policy always loads, and the rest load on demand."""
    workstream: str = ""
    entries: Literal["file", "sections", "items"] = "file"
    profile: str = "custom"


@frozen
class Config:
    format: int = FORMAT
    folder: str = FALLBACK_FOLDER
    owners: Owners = field(default_factory=Owners)
    signers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Public SSH keys, by address."""
    state: StateLocation = field(default_factory=StateLocation)
    budgets: Budgets = field(default_factory=Budgets)
    lifecycle: Lifecycle = field(default_factory=Lifecycle)
    evidence: Evidence = field(default_factory=Evidence)
    caps: dict[str, str] = field(default_factory=dict)
    globs: dict[str, Glob] = field(default_factory=dict)
    """By pattern."""
    home_files: bool = True
    """Whether the user's own files, outside the store, are read too."""
    commit: bool = False
    require_enforcement: bool = False

    @property
    def names_folder(self) -> bool:
        """Whether the config gives the native layout a folder, as `memtui init` does."""
        return self.folder != FALLBACK_FOLDER


def folder_error(folder: str) -> str:
    """Say why `folder` cannot hold the native layout, or return ""."""
    parts = folder.split("/")
    if {"", ".", "..", ".git", "~"} & set(parts) or {"\\", ":"} & set(folder) or not folder.isprintable():
        return "must be a folder inside the store, written with /, such as memory or docs/memory"
    if parts[0] == HOME and folder != FALLBACK_FOLDER:
        return f"must lie outside {HOME}/"
    return ""
