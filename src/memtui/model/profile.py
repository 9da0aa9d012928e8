"""One reader, and what it gets at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memtui.model.caps import Cap
from memtui.model.memory import Layer
from memtui.model.text import counted


@dataclass(frozen=True)
class LoadedFile:
    path: str
    layer: Layer
    bytes: int
    tokens: int
    text: str
    """As the reader gets it."""
    real: str = ""
    """The file itself, if `path` is a link."""
    note: str = ""


@dataclass(frozen=True)
class Cut:
    """Something that a cap keeps from the reader."""

    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Profile:
    name: str
    files: tuple[LoadedFile, ...]
    limit: int
    cut: tuple[Cut, ...] = ()
    index_lines: int | None = None
    """How many lines the full index needs, where the layout has one."""
    caps: tuple[Cap, ...] = ()

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files)

    def tokens_in(self, layer: Layer) -> int:
        return sum(file.tokens for file in self.files if file.layer is layer)

    def loads(self, path: str) -> bool:
        return path in self._paths

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(path for file in self.files for path in (file.path, file.real))


@dataclass(frozen=True)
class BudgetShift:
    """What a Change does to one profile, in tokens."""

    profile: str
    before: int
    after: int
    limit: int


def rounded(tokens: int) -> str:
    """A count of tokens, with no more digits than an estimate deserves."""
    if abs(tokens) < 1000:
        return str(tokens)
    return f"{tokens / 1000:.{1 if abs(tokens) < 99_950 else 0}f}".removesuffix(".0") + "k"


def describe_shifts(shifts: Sequence[BudgetShift]) -> str:
    """`shifts` are heaviest first."""
    if not shifts:
        return "no change to what loads at start-up"
    first, others = shifts[0], len(shifts) - 1
    change = first.after - first.before
    totals = f"{rounded(first.before)} → {rounded(first.after)} of {rounded(first.limit)}"
    more = f", and {counted(others, 'other')}" if others else ""
    return f"{'+' * (change > 0)}{rounded(change)} tokens: {first.profile} {totals}{more}"
