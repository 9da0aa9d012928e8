"""Cut a text into the terms that are compared: word stems, names, and numbers with their units."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from memtui.text.regex import Regex
from memtui.text.vocabulary import (
    FILLER,
    NUMBER_WORDS,
    NUMBERED_THINGS,
    SYNONYMS,
    UNITS,
)

_TOKEN = Regex(
    r"(?P<backtick>`+)"
    # An address, a date, "#12", "ADR-7", "P8" or a commit's hash
    r"|(?P<citation>https?://[^\s`)]+|\d{4}-\d\d(?:-\d\d)?|[#§]\s?\d[\d.]*|[A-Z]{2,}-\d+\b|[A-Z]\d+\w*"
    r"|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b)"
    r"|(?P<number>v?(?P<digits>\d+(?:[.,:]\d+)*)(?:\.x)?)"
    # A Japanese or Chinese character counts as a word. "a.py", "src/app" and "--force" are one word each.
    r"|(?P<word>[\u3040-\u9fff]|(?<!\w)--?[a-zA-Z][\w-]*|[^\W\d_][^\W\u3040-\u9fff]*(?:[./'][a-zA-Z]\w*)*|[%:=])"
)
_LINK_TARGET = Regex(r"(?<=\])\([^()\s]*\)")
_ENDING = Regex(r"(?<=\w{3})(?:ations?|ing|ed|ie[sd]|es|(?<!s)s|e|(?<![aeou])y)$")
_DOUBLED_LETTER = Regex(r"([a-z])\1$")
_LOOKS_LIKE_CODE = Regex(r"[./_]|^-")


class TermKind(Enum):
    WORD = auto()
    NAME = auto()
    """It is capitalised, or written as code."""
    NUMBER = auto()
    CITATION = auto()
    """It says which thing is meant, as "#12" and "phase 3" do. It is no value that could be wrong."""


class Term(NamedTuple):
    word: str
    """As it is written, in lower case."""
    stem: str
    """Empty for a word such as "the". For a number, its value in the smallest unit of its kind."""
    kind: TermKind = TermKind.WORD
    unit: str = ""
    """What a number measures, such as "time"."""
    is_code: bool = False


_NO_TERM = Term("", "")


@lru_cache(maxsize=2**16)
def stem_of(word: str) -> str:
    """Return what is left of a lower-case word without its ending, or "" if it says nothing by itself."""
    word = word.removesuffix("'s")
    if word in FILLER:
        return ""
    return without_ending(word)


def without_ending(word: str) -> str:
    """Return a lower-case word without its ending, so that "retries" equals "retry"."""
    word = SYNONYMS.get(word, word)
    if not word.isalpha():
        return word
    return _DOUBLED_LETTER.sub(r"\1", _ENDING.sub("", word))


@lru_cache(maxsize=2**10)
def stems_of(text: str) -> frozenset[str]:
    """Return the stems of a text's words and names."""
    kinds = (TermKind.WORD, TermKind.NAME)
    return frozenset(term.stem for term in terms_of(text) if term.stem and term.kind in kinds)


def numbers_of(text: str) -> frozenset[str]:
    """Return a text's numbers, and those that it cites."""
    kinds = (TermKind.NUMBER, TermKind.CITATION)
    return frozenset(term.stem for term in terms_of(text) if term.kind in kinds)


def terms_of(text: str) -> list[Term]:
    terms: list[Term] = []
    previous = _NO_TERM
    for term in _tokens_of(text):
        if term.word in UNITS and previous.kind is TermKind.NUMBER and not previous.unit:
            term = _with_unit(terms.pop(), term.word)
        elif previous.word in NUMBERED_THINGS and term.kind is TermKind.NUMBER:
            term = term._replace(kind=TermKind.CITATION)
        terms.append(term)
        previous = term
    return terms


def _tokens_of(text: str) -> Iterator[Term]:
    is_code = False
    if "]" in text:
        text = _LINK_TARGET.sub("", text)
    tokens = _TOKEN.findall(text.replace("’", "'"))
    for position, (backticks, citation, number, digits, word) in enumerate(tokens):
        if word:
            yield _term_of_word(word, is_code, position == 0)
        elif backticks:
            is_code = not is_code
        elif citation:
            yield Term(citation.lower(), citation.lower(), TermKind.CITATION)
        else:
            yield Term(number, digits.replace(",", ""), TermKind.NUMBER, is_code=is_code)


@lru_cache(maxsize=2**15)
def _term_of_word(written: str, is_code: bool, is_first: bool) -> Term:
    word = written.lower()
    if is_code:
        # In code every word counts, and `-d` is not `-D`.
        stem = written if written.startswith("-") else stem_of(word) or word
        return Term(word, stem, TermKind.NAME, is_code=True)
    if word in NUMBER_WORDS:
        return Term(word, NUMBER_WORDS[word], TermKind.NUMBER)
    if (not is_first and written != word) or _LOOKS_LIKE_CODE.search(word):
        return Term(word, stem_of(word), TermKind.NAME)
    return Term(word, stem_of(word))


def _with_unit(number: Term, unit: str) -> Term:
    """Convert a number, so that "60 seconds" equals "1 minute"."""
    measure, factor = UNITS[unit]
    try:
        value = f"{float(number.stem) * factor:.12g}"
    except ValueError:  # "1.2.3"
        value = number.stem
    return number._replace(stem=value, unit=measure)
