"""Tell whether two texts have the same words, or say the same in nearly the same words."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memtui.text.regex import Regex
from memtui.text.terms import Term, TermKind, numbers_of, terms_of
from memtui.text.vocabulary import NEGATIONS

Words = Sequence[bytes]
Triple = tuple[bytes, bytes, bytes]

# Keeps the bytes of letters and digits, in lower case, and turns every other ASCII character into a space.
ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_NOT_ASCII = Regex(r"[^\x00-\x7f]")
_LINK_TARGET = Regex(r"\]\([^()\s]*\)")
_NEGATION = "!"
_LEAST_SHARED = 0.75
# In a shorter sentence, one word in place of another usually makes it a different rule.
_FEWEST_AROUND_NEW_WORD = 6


def words_in(text: str) -> list[bytes]:
    """Return a text's words, without case, punctuation and link targets."""
    if "](" in text:
        text = _LINK_TARGET.sub(" ", text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _as_part_of_word(match[0]), text)
    return text.encode("utf-8", "replace").translate(ONLY_WORDS).split()


@lru_cache(maxsize=2**13)
def _as_part_of_word(character: str) -> str:
    if not character.isalnum():
        return " "
    if "\u3040" <= character <= "\u9fff":  # a Japanese or Chinese character counts as a word
        return f" {character} "
    return character.casefold()


def triples_in(words: Words) -> Iterator[Triple]:
    return zip(words, words[1:], words[2:], strict=False)


def digest_of(words: Words, length: int = 12) -> str:
    """Return a short hash. Audit entries store these, so it must never change."""
    return hashlib.sha256(b" ".join(words)).hexdigest()[:length]


def is_rewording(old: str, new: str) -> bool:
    """Tell whether two sentences surely say the same. Another number, name or negation does not."""
    old_terms, new_terms = terms_of(old), terms_of(new)
    old_stems, new_stems = _stems(old_terms), _stems(new_terms)
    if old_stems.count(_NEGATION) != new_stems.count(_NEGATION) or numbers_of(old) != numbers_of(new):
        return False
    shared = set(old_stems) & set(new_stems)
    longest = max(len(set(old_stems)), len(set(new_stems)))
    if len(shared - {_NEGATION}) < 2 or len(shared) < _LEAST_SHARED * longest:
        return False
    has_replaced_word = shared != set(old_stems) and shared != set(new_stems)
    if has_replaced_word:
        names = {term.stem for term in old_terms + new_terms if term.kind is TermKind.NAME and term.stem}
        if len(shared) < _FEWEST_AROUND_NEW_WORD or names - shared:
            return False
    # A clause may move from one end to the other, but "tabs, not spaces" is not "spaces, not tabs".
    old_order, new_order = (_order_of(shared, stems) for stems in (old_stems, new_stems))
    return old_order in new_order + new_order


def _stems(terms: Sequence[Term]) -> list[str]:
    stems = (_NEGATION if term.word in NEGATIONS else term.stem for term in terms)
    return [stem for stem in stems if stem]


def _order_of(shared: set[str], stems: Sequence[str]) -> str:
    return "".join(f" {stem} " for stem in dict.fromkeys(stems) if stem in shared)
