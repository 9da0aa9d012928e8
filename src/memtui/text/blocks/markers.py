"""Recognise the comments and tags that mark where a region starts and ends."""

from enum import Enum, auto

from memtui.frozen import frozen
from memtui.text.blocks.scanner import TAG
from memtui.text.regex import Regex

_ONE_COMMENT = Regex(r"\s*<!--((?:(?!-->).){1,300})-->\s*")
_WORD = Regex(r"[^\W_]+")
_OPENING_WORDS = ("begin", "start")
_CLOSING_WORDS = ("end", "stop")
# "BEGIN notes", "notes:end" or "/notes", but not "Quick start" or "START HERE"
_SURE_MARKER = Regex(
    r"(?<![A-Za-z])(?:BEGIN|START|END)(?![A-Za-z]| HERE| OF)"
    r"|\b(?:begin|start|end):\S|\S:(?:begin|start|end)\b|^/[\w:-]+$"
)
# The tags that people type themselves: HTML, and the usual parts of a prompt
_TYPED_TAG = Regex(
    r"a|b|blockquote|br|center|code|dd|details|div|dl|dt|figure|h\d|hr|img|li|ol|p|picture|pre|section|source"
    r"|span|sub|summary|sup|table|tbody|td|th|thead|tr|ul|video|.*examples?|(?:critical[_-])?(?:rules?|notes?)"
    r"|constraints?|context|critical|guidelines|important|instructions?|output|role|task|thinking|warning"
)


class Side(Enum):
    OPENS = auto()
    CLOSES = auto()
    MAY_OPEN = auto()
    """It is an ordinary comment, unless one such as `<!-- /name -->` closes it."""


@frozen
class Marker:
    side: Side
    words: tuple[str, ...]
    """Its name, without "begin" or "end"."""
    is_tag: bool = False
    has_slash: bool = False
    is_generated: bool = True
    is_sure: bool = False
    """It is a marker even if it has no partner."""

    def closes(self, opening: "Marker") -> bool:
        if self.is_tag or opening.is_tag:
            return self.is_tag and opening.is_tag and self.words == opening.words
        if opening.side is Side.MAY_OPEN and not self.has_slash:
            return False
        # Either marker may have more words, such as a version or "do not edit".
        shared = min(len(self.words), len(opening.words))
        return self.words[:shared] == opening.words[:shared] or set(self.words) <= set(opening.words)


def marker_in(line: str) -> Marker | None:
    """Return what a line would be as a marker, if it is one tag or one comment."""
    if tag := TAG.match(line.strip()):
        return _tag_marker(tag["name"].lower(), is_closing=bool(tag["slash"]))
    comment = _ONE_COMMENT.fullmatch(line)
    if comment and _WORD.search(comment[1]):
        return _comment_marker(comment[1].strip())
    return None


def _tag_marker(name: str, is_closing: bool) -> Marker:
    is_generated = not _TYPED_TAG.fullmatch(name)
    # A lone "<name>" may well be a placeholder.
    is_sure = is_generated and (is_closing or "-" in name or "_" in name)
    side = Side.CLOSES if is_closing else Side.OPENS
    return Marker(side, (name,), is_tag=True, is_generated=is_generated, is_sure=is_sure)


def _comment_marker(text: str) -> Marker:
    words = _WORD.findall(text.lower())
    is_sure = _SURE_MARKER.search(text) is not None
    if text.startswith("/"):
        return Marker(Side.CLOSES, tuple(words), has_slash=True, is_sure=is_sure)
    # "BEGIN notes", "notes start" or "tool:notes-start source:a.md"
    end_of_first_chunk = max(0, len(_WORD.findall(text.split()[0])) - 1)
    for position in (0, end_of_first_chunk, len(words) - 1):
        if words[position] in _OPENING_WORDS + _CLOSING_WORDS:
            side = Side.OPENS if words[position] in _OPENING_WORDS else Side.CLOSES
            name = (*words[:position], *words[position + 1 :])
            return Marker(side, name, is_sure=is_sure)
    return Marker(Side.MAY_OPEN, tuple(words))
