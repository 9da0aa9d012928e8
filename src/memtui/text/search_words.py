"""Cut a text into the words that a search looks for."""

import re
import string
from collections.abc import Collection
from functools import lru_cache

from memtui.text.display import folded
from memtui.text.regex import Regex
from memtui.text.terms import without_ending
from memtui.text.vocabulary import words

_STOP_WORDS = words("""
    a about after again all also am an and any anything are as at be because been before being but by
    can could did didn do does doesn don each for from get gets got had has have he her here his i if in
    into is isn it its just me my no not of on or our s she should so some something t than that the their
    them then there these they this those to too us very was we were while will with would you your
    how what when where which who why
""")

# Thai and Lao, kana, Chinese characters and Hangul. Spaces do not show where their words end.
_UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
_UNSPACED_RUN = Regex(f"[{_UNSPACED}]+")
_WORD = Regex(r"[^\W_]+")
_PUNCTUATION_TO_SPACE = str.maketrans(dict.fromkeys(string.punctuation, " "))
# Japanese grammar: only hiragana, or a particle beside any character
_GRAMMAR = Regex("[\u3041-\u309f]+|[のはをにがでとへも].|.[のはをにがでとへも]")


def words_of(text: str) -> list[str]:
    """Return a text's words in lower case. In a script with no spaces, each two characters are a word."""
    text = folded(text)
    if text.isascii():  # several times as fast as a pattern
        return text.translate(_PUNCTUATION_TO_SPACE).split()
    return _WORD.findall(_UNSPACED_RUN.sub(" ", text)) + _bigrams(text)


def _bigrams(text: str) -> list[str]:
    bigrams = []
    for run in _UNSPACED_RUN.findall(text):
        bigrams += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
    return bigrams


def is_unspaced(word: str) -> bool:
    """Tell whether a word starts in a script that has no spaces."""
    return _UNSPACED_RUN.match(word) is not None


def is_stop_word(word: str) -> bool:
    """Tell whether a word only holds a sentence together."""
    return word in _STOP_WORDS or _GRAMMAR.fullmatch(word) is not None


@lru_cache(maxsize=2**17)
def search_stem(word: str) -> str:
    """Return what the forms of a word share, or "" for a stop word."""
    return "" if is_stop_word(word) else without_ending(word)


def word_pattern(word: str) -> str:
    """Return a pattern for a folded word at the start of a word. With no spaces, it may be anywhere."""
    pattern = re.escape(word)
    if is_unspaced(word):
        return pattern
    # This is faster than a word boundary at the front.
    return rf"{pattern}(?<![^\W_{_UNSPACED}]{pattern})"


def word_spans(text: str, wanted: Collection[str]) -> list[tuple[int, int]]:
    """Return where a text has any of the words, from left to right."""
    spaced = _UNSPACED_RUN.sub(lambda run: " " * len(run[0]), text)
    spans = [match.span() for match in _WORD.finditer(spaced) if folded(match[0]) in wanted]
    for run in _UNSPACED_RUN.finditer(text):
        for start, bigram in enumerate(_bigrams(run[0]), run.start()):
            if bigram in wanted:
                spans.append((start, start + len(bigram)))
    return sorted(spans)
