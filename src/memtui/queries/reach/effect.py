"""Work out the effect of a change: how the reach of each block differs between two states of a store.

Blocks are matched by the words of their sentences, so a move or a new wrapping is no loss.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import field, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.contents import (
    count_rules,
    keys_in,
    memory_on,
    passages_in,
    rule_sentences,
    word_bits,
    word_bits_of_file,
    words_in_file,
    words_to_look_for,
)
from memtui.queries.reach.dead_pointers import is_dead_pointer
from memtui.queries.reach.profile_pairs import pair_profiles
from memtui.queries.reach.routes import Routes, Source, StoreReach, reach_of
from memtui.text.caching import cached_by_text
from memtui.text.mentions import mentions_in
from memtui.text.passages import Passage, Sentence, without_markup, words_of
from memtui.text.regex import Regex

# "[[a-note]]" or "src/app.py", or a folder: "src/", "`src/app`" or "cd src/app"
_FILE_NAME = Regex(
    r"\[\[[^\[\]]+\]\]|(?<![\w./~-])[\w./~@-]*\w(?:\.[a-z]\w{0,7}\b|/(?![\w.]))"
    r"|(?:(?<=`)|(?<=\bcd ))[\w.@-]+/[\w./@-]+"
)
# What memtui writes after a hub's link, and writes anew when more entries are folded into it
_HUB_HOOK = Regex(r"(?<=\.md\)) — \d+ (?:notes?|entry|entries)(?: on |; |$).*")

_Way = tuple[Reach, str]
"""A reach, with its scope if it has one."""
_Ways = Mapping[str, Collection[_Way]]
"""The ways in which a reader gets each sentence, by its key."""


@frozen
class Shift:
    """A block whose reach changes. Its place is the old one if it is lowered, and the new one if raised."""

    path: str
    passage: Passage
    memory: Memory | None
    affected: tuple[Sentence, ...]
    before: Reach
    after: Reach
    scope: str = ""
    """If it is scoped afterwards, when it loads."""
    is_derived: bool = False
    list_of: str = ""
    """If it is a line in a list of work items, what that lists."""
    dead_pointers: tuple[Sentence, ...] = ()
    """The lost sentences that point to a file which is gone afterwards. They are no rules."""

    @property
    def line(self) -> int:
        return self.passage.start + 1

    @property
    def sentence(self) -> str:
        """The first rule among the affected sentences, or else the first of them."""
        return (self._rule or self.affected[0]).text

    @property
    def is_rule(self) -> bool:
        return self._rule is not None

    @cached_property
    def _rule(self) -> Sentence | None:
        """It is found on first use, since one new link can bring thousands of blocks within reach."""
        sentences = [sentence for sentence in self.affected if sentence not in self.dead_pointers]
        return None if self.is_derived else _first_rule(sentences, self.passage, self.memory)

    @property
    def is_dead_pointer(self) -> bool:
        return self.dead_pointers == self.affected


@frozen
class Effect:
    """What a change does to one profile."""

    profile: str
    tokens_before: int
    tokens_after: int
    limit: int
    lost: Sequence[Shift]
    deferred: Sequence[Shift]
    """The blocks that are still within reach, but less so."""
    gained: Sequence[Shift]
    count_rules_before: Callable[[], int] = field(compare=False, repr=False)
    """Counts the rules that loaded at start. It is a function, because counting them is slow."""

    @property
    def loses_rule(self) -> bool:
        return any(shift.is_rule for shift in self.lost)


def effect_between(
    before: Snapshot,
    after: Snapshot,
    changed_paths: Collection[str],
    also_for: Sequence[Profile] = (),
    pause: Callable[[], None] = lambda: None,
) -> list[Effect]:
    """Return the effect on each profile that changes, the heaviest first.

    For `also_for`, see `pair_profiles`.
    `pause` is called between the steps, and may block to let other work go first.
    """
    if not changed_paths and before.profiles == after.profiles:
        return []
    comparison = _Comparison(reach_of(before), reach_of(after), changed_paths, pause)
    effects = []
    for pair in pair_profiles(before, after, also_for):
        old_routes = comparison.before.routes_for(pair.before)
        shifts = comparison.shifts(old_routes, comparison.after.routes_for(pair.after))
        if any(shifts) or pair.tokens_before != pair.tokens_after:
            effects.append(
                Effect(
                    pair.name,
                    tokens_before=pair.tokens_before,
                    tokens_after=pair.tokens_after,
                    limit=pair.limit,
                    lost=shifts.lost,
                    deferred=shifts.deferred,
                    gained=shifts.gained,
                    count_rules_before=partial(_count_rules, comparison.before, old_routes, shifts.lost),
                )
            )
    return effects


def _count_rules(before: StoreReach, routes: Routes, lost: Sequence[Shift]) -> int:
    """Count the rules at start, less the blocks whose only rule turns out to be a dead pointer."""
    count = count_rules(before, routes.at_start)
    for shift in lost:
        if shift.dead_pointers and shift.before is Reach.START and not shift.is_derived:
            rules = rule_sentences(shift.passage, shift.memory)
            count -= bool(rules) and all(rule in shift.dead_pointers for rule in rules)
    return count


class _Shifts(NamedTuple):
    lost: Sequence[Shift]
    deferred: Sequence[Shift]
    gained: Sequence[Shift]


class _Difference:
    """The sentences that differ between the sources that a profile loses and those that it gains."""

    def __init__(
        self, old: Mapping[Source, Sequence[Passage]], new: Mapping[Source, Sequence[Passage]]
    ) -> None:
        self.old, self.new = old, new
        self.old_ways, self.new_ways = _ways_in(old), _ways_in(new)
        self.lowered = self._not_covered(old, self.new_ways)
        self.raised = self._not_covered(new, self.old_ways)
        self.words = {key: words_to_look_for(_without_targets(text)) for key, text in self.lowered.items()}
        self.word_bits = set(map(word_bits, self.words.values()))
        self.copies: dict[Source, frozenset[str]] = {}
        """For a source that does not change, which of the lowered sentences it has too."""
        self.results: dict[frozenset[Source], _Shifts] = {}

    @staticmethod
    def _not_covered(passages: Mapping[Source, Sequence[Passage]], other_side: _Ways) -> dict[str, str]:
        """Return the text of each sentence that the other side gets less well, by its key."""
        return {
            sentence.key: sentence.text
            for source, of_source in passages.items()
            for passage in of_source
            for sentence in passage.sentences
            if not _covers(other_side.get(sentence.key, ()), source)
        }


class _Comparison:
    """Compares two states. It reads only the sources that differ, once for all profiles that share them."""

    def __init__(
        self, before: StoreReach, after: StoreReach, changed_paths: Collection[str], pause: Callable[[], None]
    ) -> None:
        self.before, self.after = before, after
        self._pause = pause
        paths = map(after.snapshot.own_name, changed_paths)
        self._changed_paths = [path for path in paths if not self._has_only_new_links(path)]
        self._differences: dict[tuple[tuple[Source, ...], tuple[Source, ...]], _Difference] = {}
        self._word_bits: dict[str, int] = {}

    def _has_only_new_links(self, path: str) -> bool:
        """Tell whether only the file's markup has changed, as when a link follows a note that moves."""
        old, new = self.before.graph.content(path), self.after.graph.content(path)
        if not old or old.count("\n") != new.count("\n"):
            return False
        for old_line, new_line in zip(old.split("\n"), new.split("\n"), strict=True):
            if old_line != new_line and without_markup(old_line) != without_markup(new_line):
                return False
        return True

    def shifts(self, old_routes: Routes, new_routes: Routes) -> _Shifts:
        self._pause()
        paths = self._paths_that_differ(old_routes, new_routes)
        old = tuple(source for path in paths for source in self.before.sources_of(old_routes, path))
        new = tuple(source for path in paths for source in self.after.sources_of(new_routes, path))
        if (old, new) not in self._differences:
            self._differences[old, new] = _Difference(
                {source: passages_in(self.before, source) for source in old},
                {source: passages_in(self.after, source) for source in new},
            )
        difference = self._differences[old, new]

        holders = frozenset(self._sources_with_copies(difference, new_routes, set(paths)))
        if holders not in difference.results:
            self._pause()
            difference.results[holders] = self._find_shifts(difference, holders)
        return difference.results[holders]

    def _paths_that_differ(self, old: Routes, new: Routes) -> list[str]:
        paths = {source.path for source in set(old.at_start) ^ set(new.at_start)}
        paths.update(path for path, _ in old.scoped.items() ^ new.scoped.items())
        paths.update(path for path, _ in old.cut_texts.items() ^ new.cut_texts.items())
        paths |= old.linked.keys() ^ new.linked.keys()
        paths.update(path for path in self._changed_paths if path in new.linked or path in new.scoped)
        return sorted(paths)

    def _sources_with_copies(
        self, difference: _Difference, routes: Routes, skipped: set[str]
    ) -> Iterator[Source]:
        """Yield the unchanged sources in which the reader keeps a copy of something that is lowered."""
        if not difference.lowered:
            return
        linked = self._with_all_words(routes.linked.keys(), difference.word_bits)
        for path in {*routes.at_start_by_path, *routes.scoped, *linked} - skipped:
            for source in self.after.sources_of(routes, path):
                if source not in difference.copies:
                    self._pause()
                    difference.copies[source] = self._copies_in(source, difference.words)
                if difference.copies[source]:
                    yield source

    def _with_all_words(self, paths: Set[str], sentences_bits: Collection[int]) -> set[str]:
        """Leave out the files in which a quick look finds none of these sentences."""
        bits = self._word_bits
        for path in paths - bits.keys():
            bits[path] = word_bits_of_file(self.after.graph.content(path))
        return {path for needed in sentences_bits for path in paths if bits[path] & needed == needed}

    def _copies_in(self, source: Source, words_by_key: Mapping[str, frozenset[bytes]]) -> frozenset[str]:
        words = words_in_file(source.text)
        candidates = [key for key, needed in words_by_key.items() if needed <= words]
        text = _running_words(source.text) if candidates else ""
        if not any(key in text for key in candidates):
            return frozenset()
        return frozenset(words_by_key.keys() & keys_in(passages_in(self.after, source)))

    def _find_shifts(self, difference: _Difference, holders: Collection[Source]) -> _Shifts:
        new_ways = {key: set(difference.new_ways.get(key, ())) for key in difference.lowered}
        for source in holders:
            for key in difference.copies[source]:
                new_ways[key].add((source.reach, source.scope))
        raised = set(difference.raised)
        for old_key, new_key in self._corrected_names(difference):
            new_ways[old_key].update(difference.new_ways[new_key])
            raised.discard(new_key)
        for label, new_key in _completed_labels(difference):
            new_ways[label].update(difference.new_ways[new_key])
        old_ways = {key: difference.old_ways.get(key, ()) for key in raised}

        shifts = _shifts_in(self.before.snapshot, difference.old, new_ways, is_lowered=True)
        lowered = list(map(self._with_dead_pointers, shifts))
        for shift in lowered:
            _ = shift.is_rule  # find it now, or the app would do so on the thread that takes keys
        return _Shifts(
            lost=[shift for shift in lowered if shift.after is Reach.NONE],
            deferred=[shift for shift in lowered if shift.after is not Reach.NONE],
            gained=list(_shifts_in(self.after.snapshot, difference.new, old_ways, is_lowered=False)),
        )

    def _with_dead_pointers(self, shift: Shift) -> Shift:
        lost = shift.affected if shift.after is Reach.NONE else ()
        dead = tuple(each for each in lost if is_dead_pointer(self.after.snapshot, shift.path, each.text))
        return replace(shift, dead_pointers=dead) if dead else shift

    def _corrected_names(self, difference: _Difference) -> Iterator[tuple[str, str]]:
        """Yield both keys of each sentence in which only a missing file's name, or a hub's count, is new."""
        if not difference.lowered:
            return
        new_keys = {_without_names(text): key for key, text in difference.raised.items()}
        for key, text in difference.lowered.items():
            new_key = new_keys.get(_without_names(text))
            if new_key and new_key != key:
                if _HUB_HOOK.search(text):
                    yield key, new_key
                    continue
                replaced = set(_FILE_NAME.findall(text)) - set(_FILE_NAME.findall(difference.raised[new_key]))
                if replaced and not any(map(self._is_there, replaced)):
                    yield key, new_key

    def _is_there(self, name: str) -> bool:
        mentions = mentions_in(name, "").each
        if mentions:
            return any(map(self.after.graph.leads_somewhere, mentions))
        return self.after.snapshot.context.files.exists(name)


def _completed_labels(difference: _Difference) -> Iterator[tuple[str, str]]:
    """Yield the key of each bold label that stood alone, with that of the new sentence that it starts."""
    for key, text in difference.lowered.items():
        if text.startswith("**") and text.endswith("**"):
            yield from ((key, other) for other in difference.new_ways if other.startswith(f"{key}: "))


def _ways_in(passages: Mapping[Source, Sequence[Passage]]) -> _Ways:
    ways: dict[str, tuple[_Way, ...]] = {}
    for source, of_source in passages.items():
        way = ((source.reach, source.scope),)
        for key in keys_in(of_source):
            ways[key] = ways.get(key, ()) + way
    return ways


def _covers(ways: Collection[_Way], source: Source) -> bool:
    """Tell whether one of these ways is as good as the source's. One scope does not stand in for another."""
    if (source.reach, source.scope) in ways:
        return True
    return any(reach.rank > source.reach.rank for reach, _ in ways)


def _shifts_in(
    snapshot: Snapshot, passages: Mapping[Source, Sequence[Passage]], other_side: _Ways, is_lowered: bool
) -> Iterator[Shift]:
    """Yield a Shift for each passage with a sentence that the other side gets less well.

    `other_side` has only the sentences that may be affected.
    """
    for source, of_source in passages.items():
        for passage in of_source:
            affected = [
                (sentence, _best(other_side[sentence.key]))
                for sentence in passage.sentences
                if sentence.key in other_side and not _covers(other_side[sentence.key], source)
            ]
            if affected:
                yield from _shifts_of_passage(snapshot, source, passage, affected, is_lowered)


def _shifts_of_passage(
    snapshot: Snapshot,
    source: Source,
    passage: Passage,
    affected: Sequence[tuple[Sentence, _Way]],
    is_lowered: bool,
) -> Iterator[Shift]:
    """Yield one Shift, or two if some sentences are lost and others only deferred."""
    memory = memory_on(snapshot, source.path, passage.start + 1)
    groups: dict[bool, dict[Sentence, _Way]] = {}
    for sentence, way in affected:
        is_lost = is_lowered and way[0] is Reach.NONE
        groups.setdefault(is_lost, {})[sentence] = way
    for ways in groups.values():
        sentences = tuple(ways)
        # If the sentences go different ways, the Shift reports that of the first rule.
        rule = None
        if len(set(ways.values())) > 1 and not source.is_derived:
            rule = _first_rule(sentences, passage, memory)
        other_reach, other_scope = ways[rule or sentences[0]]
        yield Shift(
            source.path,
            passage,
            memory=memory,
            affected=sentences,
            before=source.reach if is_lowered else other_reach,
            after=other_reach if is_lowered else source.reach,
            scope=other_scope if is_lowered else source.scope,
            is_derived=source.is_derived,
            list_of=source.list_of,
        )


def _first_rule(sentences: Sequence[Sentence], passage: Passage, memory: Memory | None) -> Sentence | None:
    rules = rule_sentences(passage, memory)
    return next((sentence for sentence in sentences if sentence in rules), None)


def _best(ways: Collection[_Way]) -> _Way:
    return max(ways, key=lambda way: (way[0].rank, way[1]), default=(Reach.NONE, ""))


@cached_by_text(maxsize=64)
def _running_words(content: str) -> str:
    """Return a file's words as one line, in which the key of any of its sentences can be found."""
    return words_of(content.replace("\n>", "\n"))


def _without_targets(text: str) -> str:
    return re.sub(r"\]\([^()]*\)", "]", text)


@lru_cache(maxsize=8192)  # profiles share most of their sentences
def _without_names(text: str) -> str:
    return words_of(_FILE_NAME.sub("…", _without_targets(_HUB_HOOK.sub("", text))))
