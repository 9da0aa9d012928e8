"""Read what the verb "supersede" applies to: which names, and whether to all of each or only to a part."""

import re
from typing import NamedTuple

from memtui.text.regex import Regex

# It stands in for each name, so that the words of a title are never read as part of the sentence.
_NAME = "\0"
_SENTENCE_END = Regex(r"[.!?;](?:\s+|$)|。")
_DATE = r"\d{4}-\d\d-\d\d(?:T[\d:.-]+Z?)?"
# The words around a name that do not narrow it, as in "the earlier decision X from 2030-01-31"
_FILLER = (
    rf"(?:[\s:,&+*_`]|{_DATE}|\b(?:and|both|the|our|earlier|previous|old|decisions?|records?|entry|entries"
    r"|in|from|of|on|dated|above|below|fully|full|entirely|completely)\b)"
)
_ONLY_FILLER = Regex(rf"{_FILLER}*", re.IGNORECASE)
# "X (a remark), Y and Z"
_LIST_OF_NAMES = Regex(rf"{_NAME}(?:{_FILLER}|\([^(){_NAME}]*\)|{_NAME})*", re.IGNORECASE)
# What may follow the names without narrowing them: nothing, an explanation, or another verb
_EXPLANATION = Regex(r"$|[—–(-]|(?:which|because|since|see|amends|extends|not)\b", re.IGNORECASE)
_PART = Regex(
    r"§|(?<![\w-])(?:part(?:s|ly|ial|ially)?|portions?|aspects?|clauses?|sections?|paragraphs?|points?|items?"
    r"|only|except|mostly|largely|otherwise|the rest|remainder)(?![\w-])",
    re.IGNORECASE,
)
_STAYS_TRUE = Regex(
    r"\b(?:still|remains?|stays?|stands?|kept|retained|unchanged|unaffected|in force)\b", re.IGNORECASE
)
# "Superseded for the web app" or "by X as far as hosting goes"
_FOR_SOME_CASES = Regex(
    rf"(?:^|{_NAME})[\s,(*_]*(?:for|where|when|regarding|as (?:far as|to|regards)|with (?:respect|regard))\b",
    re.IGNORECASE,
)
# What a status may say before "superseded", if it means the whole: "Accepted 2030-01-31, now"
_BEFORE_WHOLE = Regex(
    rf"(?:[\W_]|{_DATE}|\b(?:status|accepted|approved|adopted|proposed|rejected|deprecated|obsolete|retired"
    r"|and|but|now|then|later|since|on|this|decision|record|adr|is|was|has|been|fully)\b)*",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    names: list[re.Match[str]]
    """The names that the verb applies to. One that is only mentioned is left out."""
    in_part: bool


def read_supersedes(text: str, name_pattern: Regex) -> Claim:
    """Read the text after "Supersedes". Unless it plainly means the whole, it means a part."""
    sentence, *later = _SENTENCE_END.split(name_pattern.sub(_NAME, text.replace(_NAME, " ")))
    listed = _LIST_OF_NAMES.search(sentence)
    if not listed:
        return Claim([], _names_a_part(sentence))
    names = list(name_pattern.finditer(text))[: listed[0].count(_NAME)]
    before, after = sentence[: listed.start()], sentence[listed.end() :]
    is_explained = ":" in listed[0].rpartition(_NAME)[2] or _EXPLANATION.match(after)
    if not _ONLY_FILLER.fullmatch(before) or not is_explained:
        return Claim(names, in_part=True)
    # What is said from another name on is about that one.
    remarks = [listed[0], *(remark.partition(_NAME)[0] for remark in (after, *later))]
    return Claim(names, in_part=any(map(_names_a_part, remarks)))


def read_superseded(before: str, after: str, name_pattern: Regex) -> Claim:
    """Read the text on each side of "superseded" in a status. It means the whole, unless it names a part."""
    masked = name_pattern.sub(_NAME, after.replace(_NAME, " "))
    sentence, *later = _SENTENCE_END.split(masked)
    listed = _LIST_OF_NAMES.search(masked)
    names = list(name_pattern.finditer(after))[: listed[0].count(_NAME)] if listed else []
    in_part = (
        not _BEFORE_WHOLE.fullmatch(before)
        or _names_a_part(sentence)
        or _FOR_SOME_CASES.search(sentence) is not None
        or any(_PART.search(text) and _STAYS_TRUE.search(text) for text in later)
    )
    return Claim(names, in_part)


def _names_a_part(text: str) -> bool:
    return bool(_PART.search(text) or _STAYS_TRUE.search(text))
