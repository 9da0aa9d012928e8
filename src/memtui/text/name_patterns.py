"""Recognise the files that a text names by a pattern, such as `plan-*`, or by a range of patterns."""

from fnmatch import fnmatchcase

from memtui.text.caching import cached_by_text
from memtui.text.regex import Regex

# "`plan-*`", or "`step1-*` … `step9-*`"
_PATTERN = Regex(r"`([\w-]{2,}\*[\w.-]*)`(?: ?(?:…|\.\.\.?|–|to|through) ?`([\w-]{2,}\*[\w.-]*)`)?")
_NUMBERED = Regex(r"(\D*)(\d{1,9})")


def is_named_by_pattern(path: str, text: str) -> bool:
    name = path.rpartition("/")[2]
    for first, last in _patterns_in(text):
        if fnmatchcase(name, first) or fnmatchcase(name.removesuffix(".md"), first):
            return True
        if _is_between(name, first, last):
            return True
    return False


@cached_by_text(maxsize=8)
def _patterns_in(text: str) -> list[tuple[str, str]]:
    return _PATTERN.findall(text)


def _is_between(name: str, first: str, last: str) -> bool:
    """Tell whether all three start with the same letters and a number, and the name's is in the range."""
    start, end, own = _NUMBERED.match(first), _NUMBERED.match(last), _NUMBERED.match(name)
    if not start or not end or not own:
        return False
    return start[1] == end[1] == own[1] and int(start[2]) <= int(own[2]) <= int(end[2])
