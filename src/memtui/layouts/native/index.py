"""`index.md`: one-line pointers, grouped by load, and capped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from itertools import groupby
from urllib.parse import quote, unquote

from memtui.layouts.native.memories import base_of
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import STATE
from memtui.text.conflicts import first_conflict, resolved
from memtui.text.content import line_end, split_lines, with_line_end
from memtui.text.display import shorten, visible_line
from memtui.text.secrets.detection import without_secrets
from memtui.text.splice import append_block

INDEX_TITLE = "# Memory index\n"
_START, _END = "<!-- memtui:index (generated) -->", "<!-- /memtui:index -->"
_GENERATED = re.compile(rf"^{re.escape(_START)}.*?^{re.escape(_END)}[ \t]*\r?\n?", re.DOTALL | re.MULTILINE)
_LINK_TARGET = re.compile(r"(?<=\]\()(?:\./)?([^)#\s]+)")
_HEADINGS = {Load.ALWAYS: "## Always loaded", Load.ON_DEMAND: "## On demand"}
_APART = STATE + "/"
_PART_LENGTH = 110
TOP = ("index", "top")
"""The key and the value that list a memory first in its group, and by name even past the cap."""


@dataclass(frozen=True)
class Index:
    lines: tuple[str, ...]
    needed: int
    """Lines, had there been no cap."""
    folded: tuple[int, ...]
    """The positions of the lines that stand for a whole group."""

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


def is_indexed(memory: Memory) -> bool:
    if memory.layer is Layer.INDEX:
        return False
    return memory.load is Load.ALWAYS or (memory.load is Load.ON_DEMAND and memory.layer is not Layer.SCRATCH)


def is_in_index_file(memory: Memory) -> bool:
    """What is on the state branch would make the file change with every note."""
    return is_indexed(memory) and not memory.path.startswith(_APART)


def _from_index(folder: str, path: str) -> str:
    return (
        path[len(folder) + 1 :] if path.startswith(folder + "/") else "../" * (folder.count("/") + 1) + path
    )


def is_at_top(memory: Memory) -> bool:
    return memory.other_keys.get(TOP[0]) == TOP[1]


def pointer_facts(memories: Iterable[Memory]) -> dict[str, tuple[object, ...]]:
    """By path, all that the index file says."""
    return {
        m.path: (m.title, m.description, m.load, m.doubted, is_at_top(m))
        for m in memories
        if is_in_index_file(m)
    }


class IndexGroup:
    """The memories of one load, layer and workstream. Every index that lists them shares their lines."""

    def __init__(self, folder: str, members: Sequence[Memory], today: date) -> None:
        self._folder, self._today, self.members = folder, today, members
        self.load, self.workstream = members[0].load, members[0].workstream

    @cached_property
    def lines(self) -> list[str]:
        return [
            _pointer(self._folder, m, self._today)
            for m in sorted(self.members, key=lambda m: not is_at_top(m))
        ]

    @property
    def always_named(self) -> list[Memory]:
        """The members that keep a line of their own when the group is folded."""
        return [m for m in self.members if m.doubted or (m.other_keys and is_at_top(m))]

    @cached_property
    def folded_lines(self) -> list[str]:
        pointers = [_pointer(self._folder, memory, self._today) for memory in self.always_named]
        return [_group_line(self._folder, self.members), *pointers]


def grouped(folder: str, memories: Iterable[Memory], today: date = date.min) -> list[IndexGroup]:
    """Those that are indexed, in the index's order. What is due by `today` is marked."""
    members: defaultdict[tuple[Load, Layer, str], list[Memory]] = defaultdict(list)
    for memory in memories:
        members[memory.load, memory.layer, memory.workstream].append(memory)
    keys = sorted(members, key=lambda key: (key[0], -key[1].rank, key[2]))
    return [IndexGroup(folder, members[key], today) for key in keys if is_indexed(members[key][0])]


def _lines_needed(groups: Sequence[IndexGroup]) -> int:
    return sum(len(group.members) for group in groups) + len({group.load for group in groups})


def _groups_to_fold(groups: Sequence[IndexGroup], cap: int) -> set[IndexGroup]:
    """Choose the groups that shrink to one line each, the largest first, until the index fits its cap."""
    excess = _lines_needed(groups) - cap if cap else 0
    to_fold = set()
    for group in sorted(groups, key=lambda group: (group.load is Load.ALWAYS, -len(group.members))):
        if excess > 0 and len(group.members) > 1:
            to_fold.add(group)
            excess -= len(group.members) - 1
    return to_fold


def build_index(groups: Sequence[IndexGroup], cap: int) -> Index:
    needed, to_fold = _lines_needed(groups), _groups_to_fold(groups, cap)
    lines: list[str] = []
    folded: list[int] = []
    for load, same_load in groupby(groups, lambda group: group.load):
        lines.append(_HEADINGS[load])
        for group in same_load:
            folded += [len(lines)] * (group in to_fold)
            lines += group.folded_lines if group in to_fold else group.lines
    return Index(tuple(lines), needed, tuple(folded))


def named_in_index(folder: str, memories: Sequence[Memory], cap: int) -> list[Memory]:
    """List the memories that may have a line of their own, and one of each group that has a single line."""
    groups = grouped(folder, memories)
    folded = _groups_to_fold(groups, cap)
    named: list[Memory] = []
    for group in groups:
        named += [group.members[0], *group.always_named] if group in folded else group.members
    return named


def _link(label: str, target: str) -> str:
    label = re.sub(r"[\\\[\]<]", r"\\\g<0>", shorten(visible_line(label), _PART_LENGTH))
    return f"[{label}]({_target(target)})"


def _target(path: str) -> str:
    return re.sub(r"[^\w./-]", lambda found: quote(found[0], errors="surrogateescape"), path)


def _pointer(folder: str, memory: Memory, today: date) -> str:
    return _line(memory.title, _from_index(folder, memory.path), memory.caution(today), memory.description)


@lru_cache(maxsize=4096)
def _line(title: str, target: str, caution: str, description: str) -> str:
    title = without_secrets(title)
    hook = shorten(visible_line(without_secrets(description)), _PART_LENGTH)
    return f"- {_link(title, target)}" + (caution and f" ({caution}: verify first)") + (hook and f" — {hook}")


def _group_line(folder: str, group: Sequence[Memory]) -> str:
    base = base_of(group[0].path, folder)
    parts = group[0].path.removeprefix(base + "/").split("/")[:-1]
    place = "/".join(parts[: 2 if group[0].workstream else 1]) + "/"
    return (
        f"- {_link(place, _from_index(folder, f'{base}/{place}'))} — {len(group)} memories, too many to list"
    )


def rewrite_index(
    existing: str, folder: str, memories: Sequence[Memory], moves: Mapping[str, str | None], cap: int
) -> str:
    """Regenerate the marked block. What a person wrote around it stays, and its links follow moves."""
    if first_conflict(existing):
        existing = _merged(existing)
    found = _GENERATED.search(existing)
    parts = (
        (existing[: found.start()], _GENERATED.sub("", existing[found.end() :])) if found else (existing, "")
    )
    above, below = (_follow_moves(part, folder, moves) for part in parts)
    linked = {f"{folder}/{unquote(target)}" for target in _LINK_TARGET.findall(above + below)}
    listed = [m for m in memories if (m.path not in linked or m.doubted) and not m.path.startswith(_APART)]
    index = build_index(grouped(folder, listed), cap)
    block, end = f"{_START}\n{index.text}{_END}\n", line_end(existing)
    if found:
        return above + with_line_end(block, end) + below
    return append_block(above or INDEX_TITLE, block, end) if index.lines or not above else above


def _merged(text: str) -> str:
    """The generated block is about to be replaced. Of what people wrote, both sides stay."""
    ours, theirs = resolved(text, True, False), resolved(text, False, True)
    return ours if _GENERATED.sub("", ours) == _GENERATED.sub("", theirs) else resolved(text, True, True)


def _follow_moves(text: str, folder: str, moves: Mapping[str, str | None]) -> str:
    """`moves` has None for a file that has left the index; a line that points only there goes too."""

    def followed(link: re.Match[str]) -> str:
        destination = moves.get(f"{folder}/{unquote(link[1])}")
        return _target(destination.removeprefix(folder + "/")) if destination else link[0]

    def is_dead(line: str) -> bool:
        targets = [moves.get(f"{folder}/{unquote(target)}", "") for target in _LINK_TARGET.findall(line)]
        return line.startswith(("- [", "* [")) and targets == [None]

    return "".join(_LINK_TARGET.sub(followed, line) for line in split_lines(text) if not is_dead(line))


def generated_lines(content: str) -> range:
    """Counted from 1."""
    found = _GENERATED.search(content)
    return range(*(content.count("\n", 0, edge) + 1 for edge in found.span())) if found else range(0)
