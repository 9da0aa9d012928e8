"""Make links follow the memories that a Change moves, supersedes or archives.

It never blocks a Change. A link that must not be changed is left, with a warning.
"""

import posixpath
from collections.abc import Iterator, Sequence
from enum import StrEnum

from memtui.actions.engine import gates
from memtui.actions.engine.departures import Departures
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.staging import Staging
from memtui.model.change import Verdict
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.text.content import split_lines
from memtui.text.index_entries import without_entries
from memtui.text.link_places import Prose, entries_in, prose_at
from memtui.text.link_targets import LinkTargets
from memtui.text.links import Pointer, anchor_links_in, links_in, with_links_replaced
from memtui.text.outline import outline_of_file
from memtui.text.path_mentions import imports_in, paths_in_code

_MOST_FILES_NAMED = 4


class _Left(StrEnum):
    """Why a link is left as it is. Each is the start of a warning."""

    ARCHIVED = "links to what is archived stay in"
    PRIVATE = "a shared file must not name a private one, so old links stay in"
    IMPORT = "an import cannot name a section, so old imports stay in"
    READ_ONLY = "old links stay in what is read-only:"
    NOT_OWNED = "old links stay in what only its owners may change:"
    UNDER_REVIEW = "old links stay in what has an open proposal:"


def stage_relinking(staging: Staging) -> None:
    """Update the links to the memories that have moved, and the relative links in their own text."""
    if staging.staged.moves and staging.updates_links:
        _Relinker(staging).stage()


def with_links_moved(staging: Staging, old: Memory, content: str, path: str, older_text: str) -> str:
    """Make the relative links of `old` lead where they led, now that its text is in the document `path`.

    A link that the document had in its `older_text` is left alone.
    """
    departures = Departures(staging)
    replacements = []
    for link in _links_and_imports(content):
        if link.is_wiki or link.written not in old.text or link.written in older_text:
            continue
        if target := departures.target_left_behind(link, old.path, now_in=path):
            replacements.append((link, departures.repointed(link, target, old.path, now_in=path)))
    return with_links_replaced(content, replacements)


class _Relinker:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging
        self._departures = Departures(staging)
        self._left: dict[_Left, set[str]] = {}
        self._is_private: dict[str, bool] = {}
        self._arrivals: dict[str, list[tuple[Memory, Memory]]] = {}
        """By its new file, each text that may have links that lead elsewhere from there."""
        for old, new in staging.staged.moves:
            # An archived text is never changed, so that it can be restored as it was.
            if old.is_archived or new.is_archived or not any(_links_and_imports(old.text)):
                continue
            names_headings = old.path != new.path and any(
                link.anchor for link in _links_and_imports(old.text)
            )
            if names_headings or posixpath.dirname(old.path) != posixpath.dirname(new.path):
                self._arrivals.setdefault(new.path, []).append((old, new))

    def stage(self) -> None:
        for path in self._files_to_relink():
            self._relink(path)
        self._pass_entries_to_successors()
        for why, paths in self._left.items():
            names = sorted(map(_short_name, paths))
            if len(names) > _MOST_FILES_NAMED:
                names[_MOST_FILES_NAMED - 1 :] = [f"and {len(names) - _MOST_FILES_NAMED + 1} more"]
            self._staging.warn("links", f"{why} {', '.join(names)}")

    def _files_to_relink(self) -> list[str]:
        staging = self._staging
        paths = set(self._arrivals)
        if not self._departures.by_path:
            return sorted(paths)
        touched = staging.workspace.touched
        names_departure = self._departures.targets.lines_naming
        paths.update(path for path in touched if names_departure(staging.workspace.content(path)))
        for path, file in staging.base.parsed_files.items():
            if not file.source or not names_departure(file.source.content):
                continue
            is_history = all(memory.is_archived or memory.kind == "log" for memory in file.memories)
            if not is_history:
                paths.add(path)
        return sorted(paths)

    def _relink(self, path: str) -> None:
        staging = self._staging
        parsed_file = staging.base.parsed_files.get(path)
        if not parsed_file or path in staging.workspace.touched:
            parsed_file = staging.parse(path)
        memories = [memory for memory in parsed_file.memories if self._is_live(memory)]
        if not memories:
            return
        old_content = staging.workspace.content(path)
        content = self._without_dead_entries(memories[0], old_content)
        content = self._with_links_followed(memories, content)
        if content == old_content:
            return
        why = self._why_not_writable(memories, content, is_submission=bool(parsed_file.proposals))
        if why:
            self._leave(why, path)
            return
        staging.workspace.write(path, content)
        # No link makes or ends a memory, so the two lists match.
        for old, new in zip(parsed_file.memories, staging.parse(path).memories, strict=False):
            if old.text != new.text:
                self._record(old, new)

    def _is_live(self, memory: Memory) -> bool:
        """Tell whether it is in use. A log and a decision record are history, and keep their old links."""
        if memory.is_archived or memory.status.is_retired:
            return False
        if memory.path in self._arrivals:
            return True
        return memory.kind != "log" and not self._staging.layout(memory.layout).archiver.keeps_records

    def _leave(self, why: _Left, path: str) -> None:
        self._left.setdefault(why, set()).add(path)

    # The new text

    def _without_dead_entries(self, note: Memory, content: str) -> str:
        """Remove a hub's entries for archived notes, and for those whose successor it lists already."""
        if note.is_entry or note.layer in (Layer.POLICY, Layer.DECISION):
            return content
        departures = self._departures
        if all(gone.new and not gone.is_superseded for gone in departures.by_path.values()):
            return content
        listed = self._listed_successors(note.path, content)

        def is_gone(link: Pointer) -> bool:
            departure = departures.by_path.get(departures.path_of(link, note.path))
            if not departure or self._is_index_of(note.path, departure.old):
                return False
            return not departure.new or departure.new[0].path in listed

        return without_entries(content, departures.targets.lines_naming(content), is_gone, is_index=False)

    def _listed_successors(self, path: str, content: str) -> set[str]:
        """Return the files of the successors for which a note has an entry."""
        departures = self._departures
        lines = split_lines(content)
        listed = set()
        for prose in prose_at(outline_of_file(content), departures.successors.lines_naming(content)):
            for entry in entries_in(prose.kind, prose.text_in(lines)):
                listed.add(departures.successors.path_of(entry.link, path))
        return listed

    def _is_index_of(self, path: str, memory: Memory) -> bool:
        """Tell whether the file is the memory's index, whose entries its layout keeps up to date."""
        return self._staging.layout(memory.layout).index_of(memory) == path

    def _with_links_followed(self, memories: Sequence[Memory], content: str) -> str:
        lines = split_lines(content)
        wanted = set(self._departures.targets.lines_naming(content))
        for memory in memories:
            if self._origins_of(memory):
                wanted.update(_lines_of(memory, len(lines)))
        for prose in reversed(prose_at(outline_of_file(content), sorted(wanted))):
            holders = [memory for memory in memories if prose.lines.start in _lines_of(memory, len(lines))]
            if holders:
                text = self._prose_relinked(holders[0], prose, prose.text_in(lines))
                lines[prose.lines.start : prose.lines.stop] = split_lines(text)
        return "".join(lines)

    def _origins_of(self, memory: Memory) -> list[Memory]:
        """List the texts in other files that the memory is made from."""
        arrivals = self._arrivals.get(memory.path, [])
        return [old for old, new in arrivals if new.holder.id == memory.id or new.text == memory.text]

    def _prose_relinked(self, memory: Memory, prose: Prose, text: str) -> str:
        links = list(_links_and_imports(text))
        for mention in paths_in_code(text):
            if not any(link.start <= mention.start < link.end for link in links):
                links.append(mention)
        entry_starts = {entry.link.start for entry in entries_in(prose.kind, text)}
        replacements = [(link, self._followed(memory, link, link.start in entry_starts)) for link in links]
        return with_links_replaced(text, replacements)

    def _followed(self, memory: Memory, link: Pointer, is_entry: bool) -> str:
        """Return what should stand in the place of one of the memory's links."""
        departures = self._departures
        origins = [old.path for old in self._origins_of(memory) if link.written in old.text]
        written_in = origins[0] if origins else memory.path
        path = departures.path_of(link, written_in)
        departure = departures.by_path.get(path)
        if not departure:
            has_moved = bool(origins) and not link.is_wiki and not link.written.startswith("`")
            path = departures.target_left_behind(link, written_in, now_in=memory.path) if has_moved else ""
            if not path:
                return link.written
        elif self._is_index_of(memory.path, departure.old) and (is_entry or not departure.new):
            return link.written
        elif not departure.new:
            self._leave(_Left.ARCHIVED, memory.path)
            return link.written
        elif departure.is_superseded and any(new.ref == memory.ref for new in departure.new):
            return link.written  # it says what it replaces
        elif departure.new[0].is_entry and link.written.startswith("@"):
            self._leave(_Left.IMPORT, memory.path)
            return link.written

        new_path = departure.new[0].path if departure else path
        is_above_store = not departure and is_outside(path) and not is_outside(written_in)
        if not is_above_store and not self._may_name(memory.path, new_path):
            self._leave(_Left.PRIVATE, memory.path)
            return link.written
        return departures.repointed(link, path, written_in, now_in=memory.path)

    def _may_name(self, path: str, other_path: str) -> bool:
        if is_outside(path):
            return True
        if is_outside(other_path):
            return False
        context = self._staging.context
        if other_path not in self._is_private:  # asking git is slow
            self._is_private[other_path] = context.is_private(other_path)
        return not self._is_private[other_path] or bool(context.surely_private_files([path]))

    # Writing it

    def _why_not_writable(
        self, memories: Sequence[Memory], content: str, is_submission: bool
    ) -> _Left | None:
        staging = self._staging
        path = memories[0].path
        if path in self._arrivals:  # the Change writes it anyway, and passes the gates for that
            return None
        files = staging.base.context.files
        if gates.why_locked(staging, path) or not files.is_writable(path):
            return _Left.READ_ONLY
        changed = [memory for memory in memories if memory.text not in content]
        for memory in changed:
            checks = list(gates.owner_gate(staging, memory.layer, memory.workstream, path))
            if (
                memory.layer is Layer.POLICY
                and staging.base.context.authority.signers
                and not is_outside(path)
            ):
                checks += gates.signer_gate(staging)
            if any(check.verdict is Verdict.BLOCKED for check in checks):
                return _Left.NOT_OWNED
        # A proposed text was written against the memory as it is now.
        edited = {each.subject.ref for each in staging.base.proposals if each.subject and each.new_text}
        if is_submission or any(memory.ref in edited for memory in changed):
            return _Left.UNDER_REVIEW
        return None

    def _record(self, old: Memory, new: Memory) -> None:
        """Update the attestations, moves, proposals and subjects that have the memory's old hash."""
        staging = self._staging
        staged = staging.staged
        if old.hash in staged.attested_hashes:
            staging.attest(new)
        originals = [memory for memory in staging.base.by_path.get(old.path, ()) if memory.id == old.id]
        for position, (source, moved) in enumerate(staged.moves):
            if (moved.path, moved.id) == (old.path, old.id):
                staged.moves[position] = (source, new)
                if not source.is_fixed_in_place:
                    originals = [source]
        original = originals[0] if originals else old
        if originals:
            update_proposals(staging, original, new)

        # Naming a memory in the entry says that a person knows its text, so that is done only if one did.
        record = staging.base.record_of(original)
        if any((subject.path, subject.id) == (old.path, old.id) for subject in staging.entry.subjects):
            staging.entry.record(new, old)
        elif record and record.subject.text_sha256 == original.hash:
            staging.entry.record(new, original)

    def _pass_entries_to_successors(self) -> None:
        """Give a predecessor's place in a hand-written index to its successors that have none."""
        staging = self._staging
        for departure in self._departures.by_path.values():
            layout = staging.layout(departure.old.layout)
            index = layout.index_of(departure.old)
            if not departure.is_superseded or not index or layout.is_generated(index):
                continue
            if LinkTargets({departure.old.path: ()}).lines_naming(staging.workspace.content(index)):
                layout.finish([departure.old], departure.new, staging.workspace)


def _links_and_imports(text: str) -> Iterator[Pointer]:
    yield from links_in(text)
    yield from anchor_links_in(text)
    if "@" in text:
        yield from imports_in(text)


def _lines_of(memory: Memory, lines_in_file: int) -> range:
    if memory.line_count is None:
        return range(lines_in_file)
    return range(memory.line - 1, memory.line - 1 + memory.line_count)


def _short_name(path: str) -> str:
    return posixpath.basename(path) if is_outside(path) else path
