"""Find the limits that a reworded sentence makes easier to meet."""

import re
from collections.abc import Iterator, Sequence

from memtui.text.numbers import Number, numbers_in
from memtui.text.regex import Regex

_MINIMUM = Regex(r"at least|minimum|coverage|reviewers?\b|approvals?\b", re.IGNORECASE)
# These stand right before the number, so they count for more than the rest of the sentence.
_SAYS_MINIMUM = Regex(r"(?:at least|minimum(?: of)?|no (?:less|fewer) than|≥|>=)\W*$", re.IGNORECASE)
_SAYS_MAXIMUM = Regex(r"(?:at most|maximum(?: of)?|no more than|up to|within|≤|<=)\W*$", re.IGNORECASE)
_LIMIT = Regex(
    r"\b(?:limits?|max\w*|min\w*|caps?|budget|threshold|timeout|over|under|above|below|within|after|up to|"
    r"at least|at most|than|coverage|reviewers?|approvals?)\b|[<>≤≥]",
    re.IGNORECASE,
)
_WORD = Regex(r"[^\W\d]{3,}")


def names_limit(sentence: str) -> bool:
    """Tell "the limit is 20 crates" from "the shed has 20 crates"."""
    return bool(_LIMIT.search(sentence))


def easier_thresholds(old: str, new: str) -> Iterator[str]:
    """Compare each amount that is gone with the new one that measures the same thing."""
    old_amounts, new_amounts = _amounts(old), _amounts(new)
    removed = _not_among(old_amounts, new_amounts)
    added = _not_among(new_amounts, old_amounts)
    for before in removed:
        same_measure = [number for number in removed if number.measure == before.measure]
        candidates = [number for number in added if number.measure == before.measure]
        # If the unit does not say which number took its place, the word before it must.
        if not before.measure or len(same_measure) > 1 or len(candidates) > 1:
            word = _word_before(old, before)
            candidates = [number for number in candidates if _word_before(new, number) == word]
        if not candidates:
            continue
        after = candidates[min(same_measure.index(before), len(candidates) - 1)]
        assert before.amount is not None and after.amount is not None
        is_minimum = _is_minimum(old, before)
        if is_minimum and after.amount < before.amount:
            yield f"a threshold is lowered: {_change(before, after)}"
        elif not is_minimum and after.amount > before.amount:
            yield f"a threshold is raised: {_change(before, after)}"


def _amounts(sentence: str) -> list[Number]:
    return [number for number in numbers_in(sentence) if number.amount is not None]


def _not_among(numbers: Sequence[Number], others: Sequence[Number]) -> list[Number]:
    """Return the numbers that are left when each of the others has taken away one that equals it."""
    left = list(numbers)
    for other in others:
        equal = [
            number for number in left if (number.amount, number.measure) == (other.amount, other.measure)
        ]
        if equal:
            left.remove(equal[0])
    return left


def _word_before(sentence: str, number: Number) -> str:
    words = _WORD.findall(sentence[: number.start].lower())
    return words[-1] if words else ""


def _is_minimum(sentence: str, number: Number) -> bool:
    before = sentence[: number.start]
    if _SAYS_MAXIMUM.search(before):
        return False
    return bool(_SAYS_MINIMUM.search(before) or _MINIMUM.search(sentence))


def _change(before: Number, after: Number) -> str:
    if before.has_unit:
        return f"{before.text} → {after.text}"
    return f"{before.written_value} → {after.written_value}"
