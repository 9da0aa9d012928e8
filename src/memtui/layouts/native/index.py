"""Generate `index.md`, which has one line that points to each memory, grouped by load.

If that would be more lines than the cap allows, the largest groups are folded into one line each.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import groupby
from urllib.parse import quote

from memtui.frozen import frozen
from memtui.layouts.native.memories import INDEX, base_of
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import STATE
from memtui.text.conflicts import first_conflict, resolve_conflicts
from memtui.text.content import line_end, with_line_end
from memtui.text.display import shorten, visible_line
from memtui.text.index_entries import without_entries
from memtui.text.link_targets import LinkTargets
from memtui.text.links import Pointer, links_in, relative_link, resolve_link, with_links_replaced
from memtui.text.regex import Regex
from memtui.text.secrets.detection import without_secrets
from memtui.text.splice import append_block

INDEX_TITLE = "# Memory index\n"
_START, _END = "<!-- memtui:index (generated) -->", "<!-- /memtui:index -->"
# The generated block, from the start marker to the end marker
_GENERATED = Regex(rf"^{re.escape(_START)}.*?^{re.escape(_END)}[ \t]*\r?\n?", re.DOTALL | re.MULTILINE)
# The characters that need a backslash in a link's label: \ [ ] <
_SPECIAL_IN_LABEL = Regex(r"[\\\[\]<]")
_HEADINGS = {Load.ALWAYS: "## Always loaded", Load.ON_DEMAND: "## On demand"}
_STATE_PREFIX = STATE + "/"
# A title and a description are each shortened to this.
_LONGEST_TEXT = 110
TOP = ("index", "top")
"""The key and the value that list a memory first in its group, and by name even past the cap."""


@frozen
class Index:
    lines: tuple[str, ...]
    needed: int
    """How many lines it would have with no cap."""
    folded: tuple[int, ...]
    """The positions of the lines that stand for a whole group."""

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


def is_indexed(memory: Memory) -> bool:
    if memory.layer is Layer.INDEX:
        return False
    if memory.load is Load.ON_DEMAND:
        return memory.layer is not Layer.SCRATCH
    return memory.load is Load.ALWAYS


def is_in_index_file(memory: Memory) -> bool:
    """Say whether `index.md` lists it. Memory on the state branch would change that file with every note."""
    return is_indexed(memory) and not memory.path.startswith(_STATE_PREFIX)


def is_at_top(memory: Memory) -> bool:
    key, value = TOP
    return memory.other_keys.get(key) == value


def pointer_facts(memories: Iterable[Memory]) -> dict[str, tuple[object, ...]]:
    """Return, by path, all that `index.md` says about each memory. It changes only if these do."""
    return {
        memory.path: (memory.title, memory.description, memory.load, memory.doubted, is_at_top(memory))
        for memory in memories
        if is_in_index_file(memory)
    }


class IndexGroup:
    """The memories of one load, layer and workstream. Every index that lists them shares their lines."""

    def __init__(self, folder: str, members: Sequence[Memory], today: date) -> None:
        self._folder = folder
        self._today = today
        self.members = members
        self.load = members[0].load
        self.workstream = members[0].workstream

    @cached_property
    def lines(self) -> list[str]:
        top_first = sorted(self.members, key=is_at_top, reverse=True)
        return [_pointer(self._folder, memory, self._today) for memory in top_first]

    @property
    def always_named(self) -> list[Memory]:
        """The members that keep a line of their own when the group is folded."""
        return [
            memory for memory in self.members if memory.doubted or (memory.other_keys and is_at_top(memory))
        ]

    @cached_property
    def folded_lines(self) -> list[str]:
        pointers = [_pointer(self._folder, memory, self._today) for memory in self.always_named]
        return [_group_line(self._folder, self.members), *pointers]


def group_for_index(folder: str, memories: Iterable[Memory], today: date = date.min) -> list[IndexGroup]:
    """Group the indexed memories, in the index's order. Those due for review by `today` are marked."""
    members: defaultdict[tuple[Load, Layer, str], list[Memory]] = defaultdict(list)
    for memory in memories:
        members[memory.load, memory.layer, memory.workstream].append(memory)
    groups = [IndexGroup(folder, group, today) for group in members.values() if is_indexed(group[0])]
    return sorted(groups, key=lambda group: (group.load, -group.members[0].layer.rank, group.workstream))


def _lines_needed(groups: Sequence[IndexGroup]) -> int:
    heading_count = len({group.load for group in groups})
    return heading_count + sum(len(group.members) for group in groups)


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
    to_fold = _groups_to_fold(groups, cap)
    lines: list[str] = []
    folded: list[int] = []
    for load, same_load in groupby(groups, lambda group: group.load):
        lines.append(_HEADINGS[load])
        for group in same_load:
            if group in to_fold:
                folded.append(len(lines))
                lines += group.folded_lines
            else:
                lines += group.lines
    return Index(tuple(lines), _lines_needed(groups), tuple(folded))


def named_in_index(folder: str, memories: Sequence[Memory], cap: int) -> list[Memory]:
    """List the memories that may have a line of their own, and one of each group that has a single line."""
    groups = group_for_index(folder, memories)
    folded = _groups_to_fold(groups, cap)
    named: list[Memory] = []
    for group in groups:
        if group in folded:
            named += [group.members[0], *group.always_named]
        else:
            named += group.members
    return named


def _relative_to_index(folder: str, path: str) -> str:
    if path.startswith(folder + "/"):
        return path.removeprefix(folder + "/")
    depth = folder.count("/") + 1
    return "../" * depth + path


def _link(label: str, target: str) -> str:
    label = shorten(visible_line(label), _LONGEST_TEXT)
    label = _SPECIAL_IN_LABEL.sub(r"\\\g<0>", label)
    return f"[{label}]({_percent_encoded(target)})"


def _percent_encoded(path: str) -> str:
    """Encode a path for a link. Letters of any script stay readable."""
    return re.sub(r"[^\w./-]", lambda match: quote(match[0], errors="surrogateescape"), path)


def _pointer(folder: str, memory: Memory, today: date) -> str:
    target = _relative_to_index(folder, memory.path)
    return _format_pointer(memory.title, target, memory.reason_to_verify(today), memory.description)


@lru_cache(maxsize=4096)
def _format_pointer(title: str, target: str, warning: str, description: str) -> str:
    line = f"- {_link(without_secrets(title), target)}"
    if warning:
        line += f" ({warning}: verify first)"
    description = shorten(visible_line(without_secrets(description)), _LONGEST_TEXT)
    if description:
        line += f" — {description}"
    return line


def _group_line(folder: str, members: Sequence[Memory]) -> str:
    """Return the one line of a folded group. It links to the folder of the layer or the workstream."""
    first = members[0]
    base = base_of(first.path, folder)
    folders = first.path.removeprefix(base + "/").split("/")[:-1]
    depth = 2 if first.workstream else 1
    label = "/".join(folders[:depth]) + "/"
    target = _relative_to_index(folder, f"{base}/{label}")
    return f"- {_link(label, target)} — {len(members)} memories, too many to list"


def rewrite_index(
    existing: str, folder: str, memories: Sequence[Memory], moves: Mapping[str, str | None], cap: int
) -> str:
    """Regenerate the marked block. What a person wrote around it stays, and its links follow moves."""
    if first_conflict(existing):
        existing = _without_conflicts(existing)
    existing = _follow_moves(existing, folder, moves)
    old_block = _GENERATED.search(existing)
    above, below = existing, ""
    if old_block:
        above = existing[: old_block.start()]
        below = _GENERATED.sub("", existing[old_block.end() :])

    # A memory that a person has linked needs no second line, unless that line would carry a warning.
    linked = {resolve_link(link.target, _index_path(folder)) for link in links_in(above + below)}
    listed = [
        memory
        for memory in memories
        if (memory.path not in linked or memory.doubted) and not memory.path.startswith(_STATE_PREFIX)
    ]
    index = build_index(group_for_index(folder, listed), cap)
    block = f"{_START}\n{index.text}{_END}\n"
    end = line_end(existing)
    if old_block:
        return above + with_line_end(block, end) + below
    if above and not index.lines:
        return above
    return append_block(above or INDEX_TITLE, block, end)


def _without_conflicts(text: str) -> str:
    """Resolve a merge. Both sides stay if people's own text differs; the generated block does not matter."""
    ours = resolve_conflicts(text, ours=True, theirs=False)
    theirs = resolve_conflicts(text, ours=False, theirs=True)
    if _GENERATED.sub("", ours) == _GENERATED.sub("", theirs):
        return ours
    return resolve_conflicts(text, ours=True, theirs=True)


def _follow_moves(text: str, folder: str, moves: Mapping[str, str | None]) -> str:
    """Point each link at its file's new path. `moves` has None for a file whose entry must go."""
    index_path = _index_path(folder)
    targets = LinkTargets(dict.fromkeys(moves, ()))

    def repointed(link: Pointer) -> str:
        destination = moves.get(targets.path_of(link, index_path))
        if not destination or link.is_wiki:  # the file keeps its name
            return link.written
        return link.leading_to(relative_link(destination, index_path))

    def is_gone(link: Pointer) -> bool:
        path = targets.path_of(link, index_path)
        return path in moves and moves[path] is None

    lines = targets.lines_naming(text)
    if not lines:
        return text
    text = without_entries(text, lines, is_gone, is_index=True)
    return with_links_replaced(text, [(link, repointed(link)) for link in links_in(text)])


def _index_path(folder: str) -> str:
    return f"{folder}/{INDEX}"


def generated_lines(content: str) -> range:
    """Return the line numbers of the generated block, counted from 1."""
    block = _GENERATED.search(content)
    if not block:
        return range(0)
    return range(content.count("\n", 0, block.start()) + 1, content.count("\n", 0, block.end()) + 1)
