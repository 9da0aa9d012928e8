"""Find the line of a memory that shows best why it matched."""

from collections.abc import Callable, Sequence

from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.queries.search.bm25 import TermScores
from memtui.text.content import split_lines
from memtui.text.display import one_line, shorten
from memtui.text.regex import Regex
from memtui.text.search_words import word_spans, words_of
from memtui.text.secrets.detection import masked_text

_LEADING_MARKS = Regex(r"^(?:(?:[-*+>]|#+|description:) +)+")
_CONTEXT_BEFORE = 12
_MOST_STARTS_TRIED = 50


@frozen
class MatchingLine:
    number: int
    """Its line in the file."""
    text: str
    words: frozenset[str]
    """The words in it that matched."""

    def excerpt(self, width: int) -> str:
        """Return the part of the line that has the most of the words."""
        if len(self.text) <= width:
            return self.text
        spans = word_spans(self.text, self.words)[:_MOST_STARTS_TRIED]

        def words_shown(start: int) -> int:
            room = range(start, start + width - _CONTEXT_BEFORE)
            return len({self.text[first:end].lower() for first, end in spans if first in room})

        first = max((start for start, _ in spans), key=words_shown, default=0)
        start = min(first - _CONTEXT_BEFORE, len(self.text) - width + 1)
        if start <= 0:
            return shorten(self.text, width)
        start = max(start, self.text.find(" ", start, first) + 1)
        return shorten("…" + self.text[start:], width)


def matching_line(
    memory: Memory, terms: Sequence[TermScores], mask: Callable[[str], str] = masked_text
) -> MatchingLine | None:
    """Return the line with the rarest of the query's words, or None if only the title has any."""
    # The whole text is masked first, because a secret may be known only by another line.
    lines = list(enumerate(split_lines(mask(memory.text)), memory.line))
    header_length = max(0, len(lines) - len(split_lines(memory.body)))
    header, body = lines[:header_length], lines[header_length:]
    description = [(number, line) for number, line in header if line.startswith("description:")]
    title_words = words_of(memory.title)
    best = _best_line([*body, *description], terms, title_words)
    if best or any(term.words.intersection(title_words) for term in terms):
        return best
    return _best_line(header, terms, title_words)


def _best_line(
    lines: Sequence[tuple[int, str]], terms: Sequence[TermScores], title_words: list[str]
) -> MatchingLine | None:
    best = None
    best_score = 0.0
    highest_possible = sum(term.rarity for term in terms if term.words)
    for number, line in lines:
        words = words_of(line)
        found = [(term.rarity, term.words.intersection(words)) for term in terms]
        score = sum(rarity for rarity, matched in found if matched)
        if score > best_score and not _is_title(line, words, title_words):
            all_matched = frozenset(word for _, matched in found for word in matched)
            best = MatchingLine(number, _LEADING_MARKS.sub("", one_line(line)), all_matched)
            best_score = score
            if score >= highest_possible:
                break
    return best


def _is_title(line: str, words: list[str], title_words: list[str]) -> bool:
    """Tell whether a line only repeats the title. A heading may have a date or a number before it."""
    if line.startswith("#"):
        return all(word in title_words or word[0].isdigit() for word in words)
    return words == title_words
