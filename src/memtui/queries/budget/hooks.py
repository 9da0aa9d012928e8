"""Find the hook of an index entry, which is the text after its link, and suggest a shorter one."""

import re

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.index_notes import linked_note
from memtui.queries.reach.contents import rules_of
from memtui.text.blocks.tree import Kind
from memtui.text.content import split_lines
from memtui.text.display import one_line
from memtui.text.link_places import entries_in, prose_at
from memtui.text.outline import outline_of_file
from memtui.text.parts import sentence_spans
from memtui.text.passages import words_of
from memtui.text.regex import Regex

_SEPARATOR = Regex(r"[*_]*[:,]?\s*(?:[—–-]\s+)?")
_CLAUSE_END = Regex(r"[;:,] | [—–-] | \(")
_SHORTEST = 25
_LONGEST = 80


@frozen(kw_only=True)
class Hook:
    entry: MemoryBlock
    note: Memory
    before: str
    """The entry up to its hook: the bullet, the link and the dash."""
    text: str
    after: str
    """The line end, and any blocks below the entry's own text."""


def hook_of(snapshot: Snapshot, entry: Memory) -> Hook | None:
    """Return the hook, if this is one entry of an index, and it has a hook and leads to a note."""
    if not isinstance(entry, MemoryBlock) or entry.layer is not Layer.INDEX:
        return None
    own_text = _own_text(entry)
    entries = entries_in(Kind.PARAGRAPH, own_text)
    if len(entries) != 1:
        return None
    link = entries[0].link
    note = linked_note(snapshot, entry.path, link)
    separator = _SEPARATOR.match(own_text, link.end)
    assert separator
    start, end = separator.end(), len(own_text)
    if not note or start == end:
        return None
    text = entry.text
    return Hook(entry=entry, note=note, before=text[:start], text=one_line(text[start:end]), after=text[end:])


def _own_text(entry: MemoryBlock) -> str:
    if entry.shape in (Kind.ENTRY, Kind.PARAGRAPH):
        return entry.text.rstrip()
    if entry.shape is not Kind.ITEM:
        return ""
    found = prose_at(outline_of_file(entry.holder.text), [entry.line - 1])
    return "".join(split_lines(entry.text)[: len(found[0].lines)]).rstrip() if found else ""


def short_hook(snapshot: Snapshot, hook: Hook) -> str:
    """Keep the hook's opening, and each of its rules word for word."""
    rules = [rule.key for rule in rules_of(snapshot, hook.entry)]
    kept: list[str] = []
    for start, end in sentence_spans(hook.text):
        sentence = hook.text[start:end]
        if any(rule.endswith(words_of(sentence)) for rule in rules):
            kept.append(sentence)
        elif not kept:
            kept.append(_opening(sentence))
    if len(kept) > 1 and kept[0][-1].isalnum():
        kept[0] += "."
    return " ".join(kept)


def _opening(sentence: str) -> str:
    """Cut a long sentence after a clause, or else after a word. It is never cut inside markup."""
    if len(sentence) <= _LONGEST:
        return sentence
    for match in _CLAUSE_END.finditer(sentence, _SHORTEST, _LONGEST):
        if _is_closed(sentence[: match.start()]):
            return sentence[: match.start()]
    for match in re.compile(" ").finditer(sentence, _LONGEST - _SHORTEST):
        if _is_closed(sentence[: match.start()]):
            return sentence[: match.start()] + "…"
    return sentence


def _is_closed(text: str) -> bool:
    has_open_mark = any(text.count(mark) % 2 for mark in ("`", "**", '"'))
    return not has_open_mark and text.count("(") == text.count(")") and text.count("[") == text.count("]")
