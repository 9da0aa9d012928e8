"""Work out which notes a Change takes from their files, and what a link to one of them should say now."""

import posixpath
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.model.change import Mark
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.text.link_targets import LinkTargets
from memtui.text.links import Pointer, has_anchor, heading_anchor, relative_link, resolve_link
from memtui.text.outline import Outline


@frozen
class Departure:
    """A note whose file is gone, or is no longer in use."""

    old: Memory
    new: Sequence[Memory]
    """The same note in its new place, or else its successors. Empty if it is only archived."""
    is_superseded: bool = False


class Departures:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging
        self.by_path: dict[str, Departure] = {}
        for old, new in staging.staged.moves:
            is_retired_in_place = new.is_archived and new.path == old.path
            if old.is_entry or (staging.workspace.exists(old.path) and not is_retired_in_place):
                continue
            if new.is_archived:
                successors = self._successors_of(old)
                self.by_path[old.path] = Departure(old, successors, is_superseded=bool(successors))
            elif not old.is_fixed_in_place:
                self.by_path[old.path] = Departure(old, [new])
        self.targets = LinkTargets({path: gone.old.aliases for path, gone in self.by_path.items()})
        successors = [new for gone in self.by_path.values() if gone.is_superseded for new in gone.new]
        self.successors = LinkTargets({new.path: new.aliases for new in successors if not new.is_entry})

    def _successors_of(self, old: Memory) -> list[Memory]:
        """Find the successors that the audit entry pairs it with, or else those that its text names."""
        subjects = self._staging.entry.subjects
        pairs = {
            subject.marks[Mark.REPLACED]
            for subject in subjects
            if Mark.REPLACED in subject.marks and old.path in (subject.old_path, subject.path)
        }
        places = [
            (subject.path, subject.id) for subject in subjects if subject.marks.get(Mark.REPLACES) in pairs
        ]
        if not places and any(not link.in_part for link in old.superseded_by):
            places = [(new.path, new.id) for new in lineage_of(self._staging.base).successors(old)]
        successors = []
        for path, memory_id in places:
            memories = self._staging.parse(path).memories
            successors += [new for new in memories if new.id == memory_id and not new.is_archived]
        return successors

    @cached_property
    def staying(self) -> LinkTargets:
        """The notes that a wiki link can lead to after the Change."""
        notes = [memory for memory in self._staging.base.memories if memory.path not in self.by_path]
        notes += [new for departure in self.by_path.values() for new in departure.new]
        return LinkTargets(
            {note.path: note.aliases for note in notes if not note.is_entry and not note.is_archived}
        )

    def path_of(self, link: Pointer, linking_file: str) -> str:
        """Return the file that a link led to before the Change. A wiki link that still works gives ""."""
        if link.is_wiki:
            path = self.targets.path_of(link)
            return "" if path and self.staying.path_of(link) else path
        if not link.target:
            return ""
        # Agents often write a link from the project's root, so try that too.
        for path in (self.path_beside(link, linking_file), resolve_link(link.target, "")):
            if self._staging.base.context.files.exists(path):
                return path
        return ""

    def path_beside(self, link: Pointer, linking_file: str) -> str:
        """Return the path that a link means if it starts from its file's folder."""
        machine = self._staging.context.machine
        return machine.to_store_path(machine.locate(link.target, beside=linking_file))

    def target_left_behind(self, link: Pointer, written_in: str, now_in: str) -> str:
        """Return the file that a link in moved text leads to, if it must now be written in another way.

        A link from the project's root need not be.
        """
        if not link.target:
            return self._file_with_anchor(link, written_in, now_in) if link.anchor else ""
        path = self.path_of(link, written_in)
        if self.path_beside(link, written_in) != path:
            return ""
        is_back_with_heading = path == now_in and bool(link.anchor)
        return path if is_back_with_heading or self.path_beside(link, now_in) != path else ""

    def _file_with_anchor(self, link: Pointer, written_in: str, now_in: str) -> str:
        """Return the other file that has the heading of a `#heading` link whose text has moved, or "".

        That is the text's old file, unless the Change moves the heading out of it too.
        """
        content = self._staging.workspace.content
        if has_anchor(content(now_in), link.anchor):
            return ""
        moves = self._staging.staged.moves
        others = [new.path for old, new in moves if old.path == written_in and not new.is_archived]
        paths = dict.fromkeys([written_in, *others])
        return next((path for path in paths if has_anchor(content(path), link.anchor)), "")

    def repointed(self, link: Pointer, path: str, written_in: str, now_in: str) -> str:
        """Return a link that led to `path` from the file `written_in`, as it must be in the file `now_in`."""
        departure = self.by_path.get(path)
        new = departure.new[0] if departure else None
        new_path = new.path if new else path
        if link.is_wiki and new and self._has_wiki_name(new, path):
            return link.leading_to(posixpath.basename(new_path).removesuffix(".md"))

        if new_path == now_in and link.anchor and not link.is_wiki and not link.is_definition:
            return link.leading_to("")  # it is in one file with its heading

        target = self._target_for(link, new_path, now_in, self._starts_at_root(link, path, written_in))
        if link.written.startswith("`"):
            return link.leading_to(unquote(target) if posixpath.dirname(target) in ("", ".") else new_path)
        if link.written.startswith("@"):
            return link.leading_to(unquote(target).replace(" ", "\\ "))

        heading = Outline(new.text).title_heading() if new and new.is_entry else None
        if heading and (link.is_wiki or not link.anchor):
            target += "#" + heading_anchor(heading.title)
        if link.is_wiki:
            return f"[{link.label}]({target})"
        written = link.leading_to(target)
        # A label that is the path itself follows it, unless it is still right from the project's root.
        if link.target and link.label.strip("`") == link.target != new_path and not link.is_definition:
            return written.replace(link.target, unquote(target.partition("#")[0]), 1)
        return written

    def _starts_at_root(self, link: Pointer, path: str, written_in: str) -> bool:
        return bool(link.target) and not link.is_wiki and self.path_beside(link, written_in) != path

    def _target_for(self, link: Pointer, path: str, linking_file: str, starts_at_root: bool) -> str:
        """Return the target that leads to `path`, in the style of the link's old one."""
        if is_outside(path) and not is_outside(linking_file):  # such as "../" from a store in a subfolder
            machine = self._staging.context.machine
            return relative_link(machine.locate(path), machine.locate(linking_file))
        if is_outside(linking_file) and not is_outside(path):  # the agent works in the project's root
            return relative_link(path, "")
        target = relative_link(path, "" if starts_at_root else linking_file)
        if link.target.endswith("/"):
            target += "/"
        if starts_at_root and link.target.startswith("/"):
            return "/" + target
        if link.target.startswith("./") and not target.startswith(("../", "/", "~")):
            return "./" + target
        return target

    def _has_wiki_name(self, new: Memory, old_path: str) -> bool:
        """Tell whether a reader who found the old note by its name will find the new one in that way."""
        if new.is_entry or posixpath.dirname(new.path) != posixpath.dirname(old_path):
            return False
        by_name = Pointer(0, "", posixpath.basename(new.path), "", is_wiki=True)
        return self.staying.path_of(by_name) == new.path
