"""Decide whether a path that git has renamed can be replaced in a memory, and leave its meaning as it is."""

import posixpath
import re

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.text.blocks.tree import Kind, blocks_around
from memtui.text.outline import outline_of_file
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex

# A date, a pull request, a word about a move, or a verb in the past tense
_TELLS_HISTORY = Regex(
    r"\d{4}-\d\d-\d\d|#\d+|→|->|\b(?:was|were|had|did|wrote|made|broke|found|lived|until|used to|no longer"
    r"|old|legacy|(?:former|previous|original)(?:ly)?|(?:delet|remov|renam|mov|replac|dropp)\w*"
    r"|(?:i|we) \w+ed)\b|^\W*\w{2,}ed\b",
    re.IGNORECASE,
)
_HISTORY_TITLE = Regex(r"\d{4}-\d\d-\d\d|\b(?:history|changelog|log|examples?)\b", re.IGNORECASE)
_PUT_AWAY = Regex(
    r"(?:^|[/._-])(?:archived?s?|attic|deprecated|legacy|old|bak|disabled|alumni|retired|backups?|fixtures?)"
    r"(?:$|[/._-])",
    re.I,
)


def path_pattern(path: str) -> re.Pattern[str]:
    """Match a path that is not part of a longer one. Group 1 is any "./" before it."""
    return re.compile(rf"(?<![\w/.-])(\./)?{re.escape(path)}(?![\w/-]|\.\w)")


def is_put_away(old_path: str, new_path: str) -> bool:
    """Tell whether a rename took the file out of use, as one into an archive does."""
    return bool(_PUT_AWAY.search(new_path)) and not _PUT_AWAY.search(old_path)


def can_follow_rename(memory: Memory, written: str, new_path: str) -> bool:
    """Tell whether each mention of a path surely means that file, and speaks of it as it is today."""
    if "/" not in written or is_put_away(written, new_path):  # many files have the same bare name
        return False
    is_dated_record = memory.is_entry and memory.created and memory.layer is not Layer.POLICY
    if is_dated_record or _HISTORY_TITLE.search(posixpath.basename(memory.path)):
        return False
    if path_pattern(new_path).search(memory.text):
        return False
    pattern = path_pattern(written)
    mentions = [passage for passage in passages_of(memory.text) if pattern.search(passage.text)]
    return not any(_is_history(memory, passage, pattern) for passage in mentions)


def _is_history(memory: Memory, passage: Passage, pattern: re.Pattern[str]) -> bool:
    around = blocks_around(outline_of_file(memory.text).blocks, passage.start, passage.end)
    if any(block.kind is Kind.QUOTE for block in around) or passage.is_generated:
        return True
    if any(map(_HISTORY_TITLE.search, passage.headings)):
        return True
    texts = [sentence.text for sentence in passage.sentences if pattern.search(sentence.text)]
    return any(_TELLS_HISTORY.search(pattern.sub("it", text)) for text in (passage.lead_in, *texts))
