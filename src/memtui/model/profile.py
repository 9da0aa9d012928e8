"""A profile: one reader, such as a tool or an agent, and what it loads at start-up."""

import re
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import Any

from memtui.frozen import frozen
from memtui.model.caps import Cap
from memtui.model.config import DEFAULT_CEILINGS, Ceilings
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.text.caching import cached_by_text
from memtui.text.content import Text
from memtui.text.tokens import estimate_tokens

tokens_of = cached_by_text(maxsize=256)(estimate_tokens)
"""Estimates tokens, with a cache for the texts that are counted again at every refresh."""


class LoadedAs(StrEnum):
    FILE = "file"
    SUMMARY = "summary"
    """A few lines about files that are not loaded themselves."""
    NOTICE = "notice"
    """What the client itself says about its load. It costs tokens, but losing it is no loss."""
    TOOLS = "tools"
    """Tool definitions, which the reader's client sends separately from the text."""


@frozen
class LoadedFile:
    path: str
    layer: Layer
    bytes: int
    tokens: int
    text: str
    """The text as the reader gets it."""
    real: str = ""
    """The file itself, if `path` is a link."""
    note: str = ""
    role: LoadedAs = LoadedAs.FILE
    cut_at: int | None = None
    """Where in `text` the loader cut, if not at its end."""
    importance: int | None = None
    """Over a limit, the least important file is dropped first. If None, its layer decides."""
    is_vendors: bool = False
    """The tool's maker writes it and replaces it at each upgrade, so it is a fixed cost."""
    has_copy: bool = False
    """The reader skips an exact copy of it. If only this file changed, the copy would load too."""
    is_from_hook: bool = False
    """memtui's start hook prints it. The client does not load it by itself."""

    @classmethod
    def of(cls, path: str, layer: Layer, text: str, **rest: Any) -> "LoadedFile":
        return cls(path, layer, Text(text).size, tokens_of(text), text, **rest)


@frozen(slots=True)
class Cut:
    """A line that the reader does not get, because it lies past a cap."""

    path: str
    line: int
    text: str
    is_from_hook: bool = False
    """The cap is on what memtui's start hook may print, and not on this file."""


@frozen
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
    """The workstreams whose memory it is shown. None means all of them."""
    scoped_rules: frozenset[str] = frozenset()
    """The rules that it loads for some files. They may be in another tool's layout."""
    start_folder: str = ""
    """The subfolder in which the client is started, or "" for the store's root."""
    caveat: str = ""
    """Why it may differ from what the client loads. It is shown wherever the profile's load is."""

    @property
    def label(self) -> str:
        return f"{self.name} in {self.start_folder}/" if self.start_folder else self.name

    def sees(self, memory: Memory) -> bool:
        """Tell whether the memory is in this reader's layout, and in a workstream that it is shown."""
        if memory.layout != self.layout:
            return memory.path in self.scoped_rules
        if self.workstreams is None or memory.layer is not Layer.WORKSTREAM:
            return True
        return memory.workstream in self.workstreams

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files)

    @property
    def is_over_limit(self) -> bool:
        return self.tokens > self.limit

    @cached_property
    def cut_policy(self) -> tuple[Cut, ...]:
        """The lines of policy files that lie past its tool's cap."""
        policies = {file.path for file in self.files if file.layer is Layer.POLICY}
        return tuple(cut for cut in self.cut if cut.path in policies and not cut.is_from_hook)

    @property
    def fixed_tokens(self) -> int:
        """The part of `tokens` that is in the vendor's own files, which a person cannot slim."""
        return sum(file.tokens for file in self.files if file.is_vendors)

    def tokens_in(self, layer: Layer) -> int:
        return sum(file.tokens for file in self.files if file.layer is layer)

    def loads(self, path: str) -> bool:
        """Tell whether the reader gets this file at start-up."""
        return path in self._paths

    def times_sent(self, path: str) -> int:
        """Count how often the reader gets this file at start-up. An import may bring a second copy."""
        return max(self._counts[path], 1) if self.loads(path) else 0

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(file.real for file in self.files)

    @cached_property
    def lost_lines(self) -> Mapping[str, set[int]]:
        return {path: {cut.line for cut in cuts} for path, cuts in groupby(self.cut, lambda cut: cut.path)}

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(
            path for file in self.files if file.role is LoadedAs.FILE for path in (file.path, file.real)
        )


def parse_amount(written: str) -> int | None:
    """Parse a whole number written as 10000, 10,000 or 10k. Return None for anything else."""
    text = written.strip().lower()
    thousands = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) ?k", text)
    if thousands:
        return round(float(thousands[1]) * 1000)
    is_whole = re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,2}", text)
    return int(re.sub(r"\D", "", text)) if is_whole else None
