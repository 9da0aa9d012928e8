"""How much other tools load. Each cap is dated and can be overridden, since they change between versions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from memtui.text.content import split_lines


class Unit(StrEnum):
    LINES = "lines"
    BYTES = "bytes"
    UTF16 = "utf16"
    """What JavaScript calls characters."""

    def measure(self, text: str) -> int:
        if self is Unit.LINES:
            return text.count("\n") + (bool(text) and not text.endswith("\n"))
        return (
            len(text.encode("utf-8", "replace"))
            if self is Unit.BYTES
            else len(text.encode("utf-16-le", "replace")) // 2
        )

    def fitting(self, text: str, amount: int) -> int:
        """How many characters from the start of `text` fit."""
        if self is Unit.LINES:
            return sum(len(line) for line in split_lines(text)[: max(0, amount)])
        low, high = 0, min(len(text), max(0, amount))
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.measure(text[:middle]) <= amount else (low, middle - 1)
        return low


@dataclass(frozen=True)
class Cap:
    name: str
    amount: int
    unit: Unit
    basis: str
    """When it was true, and on whose word."""

    def __str__(self) -> str:
        return f"{self.name}: {self.amount:,} {self.unit} ({self.basis})"


_CLAUDE_DOCS, _OPENCLAW_SOURCE = "2026-08-22, Claude Code's docs", "2026-12-25, OpenClaw's source at 0487131"
CAPS = {
    cap.name: cap
    for cap in (
        Cap("claude.index_lines", 200, Unit.LINES, _CLAUDE_DOCS),
        Cap("claude.index_size", 25_000, Unit.UTF16, f"{_CLAUDE_DOCS}; the unit is from third parties"),
        Cap("claude.file_size", 4 * 2**20, Unit.BYTES, _CLAUDE_DOCS),
        Cap("claude.skill_size", 1536, Unit.UTF16, _CLAUDE_DOCS),
        Cap("openclaw.file_size", 20_000, Unit.UTF16, _OPENCLAW_SOURCE),
        Cap("openclaw.user_size", 4000, Unit.UTF16, "as of 2026-12-25, OpenClaw's docs at 00a3459"),
        Cap("openclaw.total_size", 60_000, Unit.UTF16, _OPENCLAW_SOURCE),
        Cap("codex.total_size", 32_768, Unit.BYTES, "2026-12-25, Codex's source as others quote it"),
    )
}
_WRITTEN = re.compile(rf"([1-9][\d,_]{{0,14}}) ?({'|'.join(Unit)}|characters|chars)?", re.IGNORECASE)


def overridden(cap: Cap, written: str, basis: str) -> Cap | None:
    """`written` is a number, and perhaps a unit. None if it is not."""
    found = _WRITTEN.fullmatch(written.strip())
    if not found:
        return None
    unit = (found[2] or cap.unit).lower()
    amount = int(re.sub(r"\D", "", found[1]))
    return replace(
        cap, amount=amount, unit=Unit.UTF16 if unit.startswith("char") else Unit(unit), basis=basis
    )


def cap_named(name: str, configured: Mapping[str, str], tools_own: str = "") -> Cap:
    """memtui's config wins over the tool's own setting, and that over the default."""
    cap = CAPS[name]
    return (
        overridden(cap, configured.get(name, ""), "set in the config")
        or overridden(cap, tools_own, "the tool's own setting")
        or cap
    )
