"""A limit on how much a tool loads. The config can override one, since they change between versions."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import StrEnum

from memtui.frozen import frozen
from memtui.text.regex import Regex

CapCheck = Callable[[str, str], str]
"""Given a cap's name and its amount as the config has them, it says what is wrong, or returns ""."""


class Unit(StrEnum):
    LINES = "lines"
    BYTES = "bytes"
    UTF16 = "utf16"
    """What JavaScript calls characters."""

    def measure(self, text: str) -> int:
        """Return the size of the text in this unit."""
        if self is Unit.BYTES:
            return len(text.encode("utf-8", "replace"))
        if self is Unit.UTF16:
            return len(text.encode("utf-16-le", "replace")) // 2
        if text and not text.endswith("\n"):
            return text.count("\n") + 1
        return text.count("\n")

    def fitting(self, text: str, amount: int) -> int:
        """Count the characters from the start of `text` that fit in `amount` of this unit."""
        amount = max(0, amount)
        if self is Unit.LINES:
            *lines, rest = text.split("\n", amount)
            return len(text) - len(rest) if len(lines) == amount else len(text)
        low, high = 0, min(len(text), amount)
        while low < high:
            middle = (low + high + 1) // 2
            if self.measure(text[:middle]) <= amount:
                low = middle
            else:
                high = middle - 1
        return low


_WRITTEN = Regex(rf"([1-9][\d,_]{{0,14}}) ?({'|'.join(Unit)}|characters|chars)?", re.IGNORECASE)


@frozen
class Cap:
    name: str
    """Its key under `caps` in the config."""
    amount: int
    unit: Unit
    basis: str
    """Where the number comes from, and when it was checked."""

    def __str__(self) -> str:
        return f"{self.name}: {self.amount:,} {self.unit} ({self.basis})"

    def overridden(self, written: str, basis: str) -> "Cap | None":
        """Return the cap with the amount in `written`, such as `25000 bytes`, or None if that is invalid."""
        match = _WRITTEN.fullmatch(written.strip())
        if not match:
            return None
        amount = int(re.sub(r"\D", "", match[1]))
        unit_name = (match[2] or self.unit).lower()
        unit = Unit.UTF16 if unit_name.startswith("char") else Unit(unit_name)
        return replace(self, amount=amount, unit=unit, basis=basis)

    def in_force(self, configured: Mapping[str, str], tool_setting: str = "") -> "Cap":
        """Return the cap as memtui's config sets it, else as the tool's own setting does, else as it is."""
        from_config = self.overridden(configured.get(self.name, ""), "set in the config")
        return from_config or self.overridden(tool_setting, "the tool's own setting") or self
