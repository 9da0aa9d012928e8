"""Work out which files an agent can get to from another, by links, wiki links and file names."""

import posixpath
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memtui.layouts.on_demand_files import FROM_KEY, subproject_keeping
from memtui.model.layer import Layer
from memtui.model.listing import paths_below
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import HOME
from memtui.model.snapshot import Snapshot
from memtui.text.links import wiki_name
from memtui.text.mentions import MARKDOWN_SUFFIXES, Form, Mention, Mentions, mentions_in

_DOCUMENTS_IN_A_ROW = 2
"""How far a chain of documents is followed. Beyond that it is the project's manual, and not its memory."""


class _Note(NamedTuple):
    """A note whose links lead only to memories."""

    names: frozenset[str]
    targets: Sequence[str]


@dataclass
class KnownLinks:
    """What a graph has worked out, for the graph of the next Snapshot to start from."""

    memories: Mapping[str, Memory] = field(default_factory=dict)
    notes: dict[str, _Note] = field(default_factory=dict)
    by_wiki_name: Mapping[str, str] | None = None

    def still_true_of(self, memories: Mapping[str, Memory]) -> "KnownLinks":
        """Leave out each note that has changed, or may name a file which has come, gone or been renamed."""
        if not self.notes and self.by_wiki_name is None:
            return KnownLinks(memories)
        changed = [memory for path, memory in memories.items() if self.memories.get(path) is not memory]
        replaced = [memory for path, memory in self.memories.items() if memories.get(path) is not memory]
        differences = {_names_of(memory) for memory in changed} ^ {_names_of(memory) for memory in replaced}
        notes = dict(self.notes)
        for memory in replaced:
            notes.pop(memory.path, None)
        if not differences:
            return KnownLinks(memories, notes, self.by_wiki_name)
        names = {wiki_name(posixpath.basename(name)) for of_file in differences for name in of_file}
        for path in [path for path, note in notes.items() if note.names and note.names & names]:
            del notes[path]
        return KnownLinks(memories, notes)


def _names_of(memory: Memory) -> tuple[str, ...]:
    return (memory.path,) if memory.is_entry else (memory.path, memory.title, *memory.aliases)


class LinkGraph:
    """A link leads to any memory that is not archived.

    It also leads to a document, which is any other Markdown file, if rules or an index name that document
    or a line says to read it. One that a note merely cites is not the agent's memory.
    """

    def __init__(self, snapshot: Snapshot, earlier: KnownLinks, generated_indexes: Collection[str]) -> None:
        self._snapshot = snapshot
        self._generated_indexes = generated_indexes
        in_use = (memory for memory in reversed(snapshot.memories) if not memory.is_archived)
        self._first_memories = {memory.path: memory for memory in in_use}
        self.known = earlier.still_true_of(self._first_memories)
        self._targets: dict[tuple[str, str], Sequence[str]] = {}
        self._existing: dict[str, bool] = {}

    def reached_from(
        self, texts: Mapping[str, str], known: Mapping[str, str] = {}, loaded: Collection[str] = ()
    ) -> dict[str, str]:
        """Return each file that these texts lead to, with the file that names it. `texts` is by path.

        The result also has all of `known`, which is an earlier result for the files `loaded`.
        """
        reached = dict(known)
        starts = {*texts, *loaded}
        notes = self.known.notes
        waiting = deque((path, text, 0) for path, text in texts.items())
        while waiting:
            path, text, documents_passed = waiting.popleft()
            for target in self._targets_of(path, text, is_document=documents_passed > 0):
                if target in reached or target in starts:
                    continue
                note = notes.get(target)
                if note and not note.targets:  # most notes lead nowhere, and need not wait their turn
                    reached[target] = path
                    continue
                passed = 0 if self.is_memory(target) else documents_passed + 1
                if passed <= _DOCUMENTS_IN_A_ROW:
                    reached[target] = path
                    waiting.append((target, self.content(target), passed))
        return reached

    def content(self, path: str) -> str:
        parsed_file = self._snapshot.parsed_files.get(path)
        if parsed_file and parsed_file.source:
            return parsed_file.source.content
        return self._snapshot.context.content(path) or ""

    def is_memory(self, path: str) -> bool:
        return path in self._first_memories

    def leads_somewhere(self, mention: Mention) -> bool:
        """Tell whether a mention names a memory in use, or any file that is not in an archive."""
        if mention.form is Form.WIKI and mention.name in self._by_wiki_name:
            return True
        if any(map(self.is_memory, mention.paths)) or self._found_by_ending(mention):
            return True
        return any(path not in self._snapshot.by_path and self._exists(path) for path in mention.paths)

    def _targets_of(self, path: str, text: str, is_document: bool) -> Sequence[str]:
        if path in self._generated_indexes and "\n" in text:
            # Each profile has its own text of such an index, but they share most of their lines.
            return [
                target for line in text.split("\n") for target in self._targets_of(path, line, is_document)
            ]
        is_whole_memory = self.is_memory(path) and text is self.content(path)
        if is_whole_memory and path in self.known.notes:
            return self.known.notes[path].targets
        if (path, text) not in self._targets:
            mentions = mentions_in(text, path)
            targets = [*self._memories_named(mentions), *self._other_targets(mentions, path, is_document)]
            targets += self._named_from_origin(path, text)
            if is_whole_memory and not mentions.to_read and not self._gives_directions(path):
                self.known.notes[path] = _Note(mentions.names, tuple(targets))
                return targets
            self._targets[path, text] = targets
        return self._targets[path, text]

    def _named_from_origin(self, path: str, text: str) -> list[str]:
        """Text that was moved on demand in a subfolder still names files as from that subfolder."""
        memory = self._first_memories.get(path)
        if not memory or FROM_KEY not in memory.other_keys or not subproject_keeping(path):
            return []
        mentions = mentions_in(text, memory.other_keys[FROM_KEY])
        return [*self._memories_named(mentions), *self._other_targets(mentions, path, is_document=False)]

    def _gives_directions(self, path: str) -> bool:
        """Tell whether a file is rules, an index, a skill or a document, and no mere note."""
        memory = self._first_memories.get(path)
        return memory is None or memory.layer in (Layer.POLICY, Layer.INDEX)

    def _memories_named(self, mentions: Mentions) -> list[str]:
        paths = self._first_memories.keys() & mentions.paths
        if mentions.wiki_names:
            paths |= {self._by_wiki_name[name] for name in mentions.wiki_names if name in self._by_wiki_name}
        for mention in mentions.only_named:
            if paths.isdisjoint(mention.paths):
                paths |= self._found_by_ending(mention)
        return sorted(paths)

    def _found_by_ending(self, mention: Mention) -> frozenset[str]:
        """Return the one memory whose path ends with the name, if the name itself leads to no file."""
        ending = "/" + mention.name.removeprefix("./")
        if ending == "/SKILL.md":  # every skill has that name, even if the store has only one
            return frozenset()
        same_name = self._by_file_name.get(ending.rpartition("/")[2], ())
        matches = frozenset(path for path in same_name if path.endswith(ending))
        if len(matches) != 1 or any(map(self._exists, mention.paths)):
            return frozenset()
        return matches

    def _other_targets(self, mentions: Mentions, path: str, is_document: bool) -> Iterator[str]:
        """Yield the documents that a text leads to, and the memories in each folder that an index links."""
        memory = self._first_memories.get(path)
        followed: Sequence[Mention] = mentions.to_read
        if is_document:
            followed = [
                mention for mention in mentions.each if mention.form is Form.LINK or mention.says_to_read
            ]
        elif self._gives_directions(path):
            followed = mentions.each
        is_index = not is_document and (memory is None or memory.layer is Layer.INDEX)
        for mention in followed:
            if any(map(self.is_memory, mention.paths)):
                continue
            if is_index and mention.form is Form.LINK and not mention.name.endswith(MARKDOWN_SUFFIXES):
                yield from self._memories_in_folder(mention.paths[0])
            else:
                yield from self._document_named(mention, path)

    def _exists(self, path: str) -> bool:
        if path not in self._existing:
            self._existing[path] = self._snapshot.context.files.exists(path)
        return self._existing[path]

    @cached_property
    def _by_file_name(self) -> Mapping[str, Sequence[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._first_memories:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    @property
    def _by_wiki_name(self) -> Mapping[str, str]:
        if self.known.by_wiki_name is None:
            self.known.by_wiki_name = self._list_wiki_names()
        return self.known.by_wiki_name

    def _list_wiki_names(self) -> Mapping[str, str]:
        files = [memory for memory in self._first_memories.values() if not memory.is_entry]
        by_name = {
            wiki_name(name): memory.path for memory in files for name in (memory.title, *memory.aliases)
        }
        return by_name | {wiki_name(memory.path.rpartition("/")[2]): memory.path for memory in files}

    @cached_property
    def _sorted_paths(self) -> Sequence[str]:
        return sorted(self._first_memories)

    def _memories_in_folder(self, folder: str) -> Iterable[str]:
        return paths_below(folder.rstrip("/"), self._sorted_paths)

    def _document_named(self, mention: Mention, linking_file: str) -> Iterator[str]:
        """Yield the one document that a mention means, if there is one."""
        context = self._snapshot.context
        for path in mention.paths:
            # What came with a clone must not make memtui read the person's own files.
            may_read = not is_outside(path) or (is_outside(linking_file) and context.config.home_files)
            is_markdown = path.endswith(MARKDOWN_SUFFIXES) and not path.startswith(("../", HOME + "/"))
            if may_read and is_markdown and self._exists(path):
                real_path = self._snapshot.own_name(context.files.real(path))
                parsed_file = self._snapshot.parsed_files.get(real_path)
                is_set_aside = parsed_file is not None and bool(parsed_file.memories or parsed_file.proposals)
                if self.is_memory(real_path) or not is_set_aside:
                    yield real_path
                return
