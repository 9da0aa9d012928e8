"""Decide where the values of known secrets are replaced. Masking, `redact` and `commit` all ask here."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import field
from functools import cached_property
from urllib.parse import quote, unquote

from memtui.frozen import frozen
from memtui.text.content import positions_of
from memtui.text.display import escape
from memtui.text.secrets.forms import slots_in
from memtui.text.secrets.values import is_ordinary

REDACTED = "<redacted>"

Span = tuple[int, int]
Neighbours = tuple[tuple[str, ...], tuple[str, ...]]
"""The two words before a value and the two after it, on its line."""

_LONG_VALUE = 16
_SHORTEST_PART = 8
_REACH = 60


@frozen
class Redaction:
    """Some secrets, and the rule for which of their copies are secret too.

    An unusual value is a secret wherever it is. An ordinary word is one only where it stands as a
    secret: in a URL, after a label, or among the same words as where it was pointed out.
    """

    values: frozenset[str] = field(default=frozenset(), repr=False)
    known_places: frozenset[tuple[str, Neighbours]] = field(default=frozenset(), repr=False)

    @classmethod
    def pointed_out(cls, text: str, values: Iterable[str]) -> "Redaction":
        """Make the redaction for values that are known to be secrets of `text`."""
        values = frozenset(values)
        known_places = set()
        for value in filter(is_ordinary, values):
            alone = cls(frozenset([value]))
            for start, end in alone.places(text) or _whole_words(text, value):
                before, after = _line_around(text, start, end)
                if not alone.is_in(before + value + after):
                    known_places.add((value, _neighbours(text, start, end)))
        return cls(values, frozenset(known_places))

    def __bool__(self) -> bool:
        return bool(self.values)

    def places(self, text: str) -> list[Span]:
        """Return the spans of `text` that must be replaced, in order."""
        spans: list[Span] = []
        for value in self._unusual_forms:
            spans += _copies(text, value) if len(value) >= _LONG_VALUE else _whole_words(text, value)
            spans += _shortened_copies(text, value)
        if any(value in text for value in self._short_or_ordinary):
            spans += [(slot.start, slot.end) for slot in slots_in(text) if slot.value in self.values]
        for value, known in self.known_places:
            for start, end in _whole_words(text, value):
                if _is_same_place(known, _neighbours(text, start, end)):
                    spans.append((start, end))
        return merged(spans)

    def is_in(self, text: str) -> bool:
        return bool(self.places(text))

    def apply(self, text: str) -> str:
        return replaced(text, self.places(text), REDACTED)

    def is_left_in(self, text: str) -> bool:
        """Say whether a value would stay in `text`, as an ordinary word or as part of a longer one."""
        cleared = self.apply(text).replace(REDACTED, " ")
        return any(value in cleared for value in self.values)

    def search_texts(self, text: str) -> set[str]:
        """Return what a plain search must look for to find the secrets of `text`, and no innocent word."""
        found = {value for value in self.values if not is_ordinary(value)}
        for start, end in self.places(text):
            if is_ordinary(text[start:end]):
                before, after = _line_around(text, start, end)
                found.add((before[-16:] + text[start:end] + after[:8]).strip())
        return found

    @cached_property
    def _short_or_ordinary(self) -> list[str]:
        """The values of which not every copy is replaced."""
        return [value for value in self.values if len(value) < _LONG_VALUE or is_ordinary(value)]

    @cached_property
    def _unusual_forms(self) -> set[str]:
        """Each unusual value as it is written plainly, in the audit log, in JSON and in a URL."""
        forms = set()
        for value in self.values:
            if not is_ordinary(value):
                in_url = quote(value, safe="", errors="replace")
                forms |= {value, escape(value), json.dumps(value)[1:-1], in_url}
                if not is_ordinary(unquote(value)):
                    forms.add(unquote(value))
        return forms


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sort the spans, and join those that overlap."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def replaced(text: str, spans: Iterable[Span], replacement: str) -> str:
    parts = []
    position = 0
    for start, end in merged(spans):
        parts += [text[position:start], replacement]
        position = end
    return "".join(parts) + text[position:]


def _copies(text: str, value: str) -> Iterator[Span]:
    return ((start, start + len(value)) for start in positions_of(value, text))


def _whole_words(text: str, value: str) -> Iterator[Span]:
    for start, end in _copies(text, value):
        follows_escape = re.search(r"(?:\\[nt]|%[0-9A-F]{2})$", text[max(0, start - 3) : start])
        starts_word = follows_escape or not _is_word_character(text[start - 1 : start])
        if starts_word and not _is_word_character(text[end : end + 1]):
            yield start, end


def _is_word_character(character: str) -> bool:
    # Chinese and Japanese, which start at U+2E80, put no spaces between words.
    return character.isalnum() and character < "\u2e80"


def _shortened_copies(text: str, value: str) -> Iterator[Span]:
    """Find the start of the value where a title or an index line cuts it off with an ellipsis."""
    for start, _ in _copies(text, value[:_SHORTEST_PART]):
        part, ellipsis, _ = text[start : start + len(value)].partition("…")
        if ellipsis and value.startswith(part) and part[-1:].isalnum() and not part.isalpha():
            yield start, start + len(part)


def _line_around(text: str, start: int, end: int) -> tuple[str, str]:
    line_break = r"[\r\n⟦]|\\[rn]"
    before = re.split(line_break, text[max(0, start - _REACH) : start])[-1]
    after = re.split(line_break, text[end : end + _REACH])[0]
    return before, after


def _neighbours(text: str, start: int, end: int) -> Neighbours:
    before, after = _line_around(text, start, end)
    return tuple(re.findall(r"\w+", before)[-2:]), tuple(re.findall(r"\w+", after)[:2])


def _is_same_place(known: Neighbours, found: Neighbours) -> bool:
    """Say whether a value stands among the same words as where it was pointed out.

    Two equal words on one side are enough, since a title or an index may quote only part of a line.
    """
    sides = zip(known, found, strict=True)
    return known == found or any(len(words) == 2 and words == other for words, other in sides)
