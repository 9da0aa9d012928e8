"""One reader, and what it gets at start-up."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from memtui.model.caps import Cap
from memtui.model.config import DEFAULT_CEILINGS, Ceilings
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.text.content import Text
from memtui.text.display import MOST_NAMED, rounded, shorten, some_of
from memtui.text.tokens import estimate_tokens

tokens_of = lru_cache(maxsize=256)(estimate_tokens)
"""For the texts that are weighed again at every reading."""


class LoadedAs(StrEnum):
    FILE = "file"
    SUMMARY = "summary"
    """Lines about files that do not load themselves."""
    TOOLS = "tools"
    """The reader's host sends it, apart from the text."""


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
    role: LoadedAs = LoadedAs.FILE
    cut_at: int | None = None
    """Where in `text` the loader cut, if not at its end."""
    importance: int | None = None
    """Higher is dropped later. By default its layer decides."""

    @classmethod
    def of(cls, path: str, layer: Layer, text: str, **rest: Any) -> "LoadedFile":
        return cls(path, layer, Text(text).size, tokens_of(text), text, **rest)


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
    layout: str = ""
    ceilings: Ceilings = DEFAULT_CEILINGS
    workstreams: frozenset[str] | None = None
    """Those whose memory it is shown, if not all."""

    def sees(self, memory: Memory) -> bool:
        is_open = self.workstreams is None or memory.layer is not Layer.WORKSTREAM
        return memory.layout == self.layout and (is_open or memory.workstream in (self.workstreams or ()))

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
    def lost_lines(self) -> Mapping[str, set[int]]:
        return {path: {cut.line for cut in cuts} for path, cuts in groupby(self.cut, lambda cut: cut.path)}

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(
            path for file in self.files if file.role is LoadedAs.FILE for path in (file.path, file.real)
        )


@dataclass(frozen=True)
class BudgetShift:
    """What a Change does to one profile, in tokens."""

    profile: str
    before: int
    after: int
    limit: int
    lost: tuple[str, ...] = ()
    """What it would no longer get."""


def amount_of(written: str) -> int | None:
    """A whole number, as in 10000, 10,000 or 10k."""
    text = written.strip().lower()
    if found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) ?k", text):
        return round(float(found[1]) * 1000)
    is_whole = re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,2}", text)
    return int(re.sub(r"\D", "", text)) if is_whole else None


def describe_shifts(shifts: Sequence[BudgetShift], most: int = MOST_NAMED) -> list[str]:
    """A line for the profiles that change alike, growth first, and one for what stops loading."""
    alike: dict[int, list[BudgetShift]] = {}
    for shift in shifts:
        if shift.after != shift.before:
            alike.setdefault(shift.after - shift.before, []).append(shift)
    lines = []
    for change in sorted(alike, key=lambda change: (change < 0, -alike[change][0].after)):
        first, *others = alike[change]
        totals = f"{first.profile} {first.before:,} → {first.after:,} of {rounded(first.limit)}"
        also = some_of([shift.profile for shift in others], most)
        lines.append(f"{change:+,} tokens: {totals}" + (also and f"; also {also}"))
    lines = lines or ["no profile grows"]
    lost = list(dict.fromkeys(f'"{shorten(name, 60)}"' for shift in shifts for name in shift.lost))
    if lost:
        return [*lines, f"stops loading: {some_of(lost, most)}"]
    return [*lines[:-1], f"{lines[-1]}; nothing stops loading"]
