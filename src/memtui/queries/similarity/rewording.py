"""Follow each sentence of an old text into a new one: it is kept, it is reworded, or it is gone."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from memtui.text.passages import words_of
from memtui.text.regex import Regex

# A Japanese or Chinese character counts as a word.
_WORD = Regex(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_LABEL = Regex(r"^(?:what|rule|decision|how to apply): ")
# How strict a sentence is does not say what it is about, so those words are here too.
_FILLER = """
    a an and any are as at be by for from if in into is it its of on or our s so that the their them then
    these this to we when will with you your
    all always can cannot do does don every may must never no not only should t
    one two three four five
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_ENDING = Regex(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_REWORDED_SHARE = 0.6
# A sentence that was there before is more likely a similar rule than the same one.
_REPEATED_SHARE = 0.9
_SHORTENED_SHARE = 0.75
_FEWEST_SHORTENED_WORDS = 3


class Rewording:
    """The sentences of a text before and after a rewrite. Their order, markup and case do not matter."""

    def __init__(self, old: Iterable[str], new: Sequence[str]) -> None:
        old_keys = {_key(sentence) for sentence in old}
        self._new_keys = {_key(sentence) for sentence in new}
        self.added = [sentence for sentence in new if _key(sentence) not in old_keys]
        self._added = [(sentence, _topic_words(sentence)) for sentence in self.added]
        # One sentence may have become two.
        self._pairs = [
            (f"{first} {second}", first_words | second_words)
            for (first, first_words), (second, second_words) in pairwise(self._added)
        ]
        self._kept = [(sentence, _topic_words(sentence)) for sentence in new if _key(sentence) in old_keys]

    def keeps(self, sentence: str) -> bool:
        return _key(sentence) in self._new_keys

    def new_wording(self, sentence: str) -> str:
        """Return the new text that has most of an old sentence's words, or "" if none has."""
        words = _topic_words(sentence)
        return (
            _closest(words, self._added, _REWORDED_SHARE)
            or _closest(words, self._pairs, _REPEATED_SHARE)
            or _closest(words, self._kept, _REPEATED_SHARE)
            or self._shortened(words)
        )

    def _shortened(self, words: frozenset[str]) -> str:
        """Return a new sentence that is made of some of these words."""
        for sentence, its_words in self._added:
            shared = len(words & its_words)
            if shared >= _FEWEST_SHORTENED_WORDS and shared >= _SHORTENED_SHARE * len(its_words):
                return sentence
        return ""


def _key(sentence: str) -> str:
    return " ".join(_LABEL.sub("", words_of(sentence)).replace(",", " ").split()).rstrip("!")


def _topic_words(sentence: str) -> frozenset[str]:
    words = _WORD.findall(_key(sentence))
    return frozenset(
        _ENDING.sub("", word) for word in words if word not in _FILLER_WORDS and not word.isdigit()
    )


def _closest(words: frozenset[str], candidates: Sequence[tuple[str, frozenset[str]]], share: float) -> str:
    if not words or not candidates:
        return ""
    text, its_words = max(candidates, key=lambda candidate: (len(words & candidate[1]), -len(candidate[1])))
    return text if len(words & its_words) >= share * len(words) else ""
