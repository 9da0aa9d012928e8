"""Read what a person or an agent typed: its words, its phrases, and whether it is a sentence."""

import re

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from memtui.frozen import frozen
from memtui.text.display import folded
from memtui.text.regex import Regex
from memtui.text.search_words import (
    is_stop_word,
    is_unspaced,
    search_stem,
    word_pattern,
    words_of,
)

_QUOTED = Regex(r'["“]([^"“”]*)["”]')
_SENTENCE_WORDS = 5
_SENTENCE_BIGRAMS = 9
_MIN_QUESTION_WORDS = 3
_QUESTION_START = Regex(r"\s*(?:how|what|when|where|which|who|why|should|does|can|is|are)\b")
_MOST_TERMS = 100
_MIN_FUZZY_LENGTH = 4


@frozen
class Query:
    typed: tuple[str, ...]
    """What stands between spaces and outside quotes, folded, with its punctuation."""
    phrases: tuple[re.Pattern[str], ...]
    """A pattern for each quoted phrase."""
    words: list[str]
    """All of its words, in order."""
    terms: tuple[str, ...]
    """The words that are scored."""
    is_sentence: bool
    """If so, a good answer need not have all of its words."""
    is_question: bool


def parse_query(text: str) -> Query:
    text = folded(text)
    words = words_of(text)
    is_question = _is_question(text)
    is_sentence = is_question or _is_long(text, words)
    terms = [word for word in words if not is_stop_word(word)]
    if not terms:
        terms = words
    elif not is_sentence and text.endswith(words[-1]):
        terms.append(words[-1])  # even a stop word: "do" may be the start of "docker"
    one_for_each_stem = {search_stem(term) or term: term for term in terms}
    return Query(
        typed=tuple(_QUOTED.sub(" ", text).split()),
        phrases=tuple(_phrase_pattern(phrase) for phrase in _QUOTED.findall(text) if phrase.strip()),
        words=words,
        terms=tuple(one_for_each_stem.values())[:_MOST_TERMS],
        is_sentence=is_sentence,
        is_question=is_question,
    )


def _is_long(text: str, words: list[str]) -> bool:
    # A path is one word here, however many parts it has.
    return len(text.split()) >= _SENTENCE_WORDS or sum(map(is_unspaced, words)) >= _SENTENCE_BIGRAMS


def _is_question(text: str) -> bool:
    if len(text.split()) < _MIN_QUESTION_WORDS and not any(map(is_unspaced, text)):
        return False
    return text.rstrip().endswith("?") or _QUESTION_START.match(text) is not None


def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Return a pattern that finds the phrase also where it is wrapped, or has emphasis inside it."""
    first, *others = phrase.split()
    return re.compile(r"[\s*_`>]+".join([word_pattern(first), *map(re.escape, others)]))


def similar_words(word: str, vocabulary: list[str]) -> set[str]:
    """Return the words that `word` may be a typo or an abbreviation of."""
    if len(word) < _MIN_FUZZY_LENGTH:
        return set()
    typos = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
    similar = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=80, limit=None)
    # A short word with another first letter is most likely another word.
    return {match for match, _, _ in (*typos, *similar) if match[0] == word[0] or len(word) > 5}
