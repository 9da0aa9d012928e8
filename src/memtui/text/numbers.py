"""Find the numbers in a sentence, and tell an amount from a date, a version or a ticket."""

import re
from collections.abc import Iterator

from memtui.frozen import frozen
from memtui.text.regex import Regex

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
# Digits that name something, and measure nothing
_NAME = (
    r"\d{4}[-/]\d\d(?:[-/]\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?)?|\d\d?/\d\d?/\d{4}"
    rf"|{_MONTH} \d\d?(?:, \d{{4}})?|(?:\d\d? )?{_MONTH} \d{{4}}|\d\d? {_MONTH}|\d\d?:\d\d(?::\d\d)?"
    r"|(?<=[Ii]n )20\d\d|(?<=ince )20\d\d"
    r"|v\d+(?:\.\d+)*|\d+(?:\.\d+){2,}|\d+\.x|(?<=[a-z,] )[A-Z][A-Za-z]+ \d+\.\d+(?! ?%)"
    r"|[#§]\d+(?:\.\d+)*|[A-Z]{2,}-\d+|L\d+"
    r"|(?i:version|release|lines?|issue|ticket|pr|step|section|phase|rfc|adr|port|python|node)"
    r" ~?#?\d+(?:[.-]\d+)*"
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = Regex(
    rf"(?<![\w.])(?:(?P<name>{_NAME})(?!\w)"
    r"|(?<![A-Za-z][-:])(?P<currency>[$€£¥])?"
    rf"(?P<value>\d{{1,15}}(?:,\d{{3}}){{0,5}}(?:\.\d{{1,9}})?|(?i:{'|'.join(_NUMBER_WORDS)})\b)"
    r"(?:(?P<gap>[ -]?)(?P<word>[%×]|[A-Za-zµ]+(?:/[a-z]+)?(?!\w|['’]t\b)))?(?!\w)(?!\.\d))"
)
# Each unit, with what it measures and its size
_UNITS = {
    name: (measure, size)
    for measure, size, names in [
        ("time", 0.001, "ms millisecond"),
        ("time", 1, "s sec second"),
        ("time", 60, "min minute"),
        ("time", 3600, "h hr hour"),
        ("time", 86_400, "d day"),
        ("time", 604_800, "week"),
        ("time", 2_592_000, "month"),
        ("time", 31_536_000, "year"),
        ("size", 1, "byte"),
        ("size", 1e3, "kb kib"),
        ("size", 1e6, "mb mib"),
        ("size", 1e9, "gb gib"),
        ("share", 1, "% percent"),
        ("factor", 1, "x × time"),
    ]
    for name in names.split()
}
_SMALL_WORD = Regex(
    r"(?:an?|and|are|as|at|be|but|by|for|from|i[fns]|of|o[nr]|so|than|the|then|to|vs|was|when|with"
    r"|can|cannot|did|do|does|ha[ds]|have|must|should|were|will)$"
)


@frozen
class Number:
    text: str
    """As it is written, with its unit: "30 s", "#12"."""
    written_value: str
    start: int
    amount: float | None = None
    """In the smallest usual unit, so that "2 min" and "120 s" are equal. None for a date or another name."""
    measure: str = ""
    """What it counts: "time", "$", "reviewer". It may be unknown."""
    has_unit: bool = False


def numbers_in(sentence: str) -> Iterator[Number]:
    for match in _NUMBER.finditer(sentence):
        if match["name"]:
            yield Number(match[0], match[0], match.start())
        else:
            yield _amount(match)


def _amount(match: re.Match[str]) -> Number:
    written = match["value"]
    if written.isalpha():
        value = float(_NUMBER_WORDS.index(written.lower()) + 1)
    else:
        value = float(written.replace(",", ""))
    word = (match["word"] or "").lower()
    if match["currency"]:
        text = match["currency"] + written if match["gap"] else match[0]
        return Number(text, written, match.start(), value, match["currency"], has_unit=True)
    if not word or _SMALL_WORD.match(word):
        return Number(written, written, match.start(), value)
    singular = word if word in _UNITS else word.removesuffix("s")
    measure, size = _UNITS.get(singular, (singular, 1))
    return Number(match[0], written, match.start(), value * size, measure, has_unit=singular in _UNITS)
