"""Read the headings and the lead-in above a passage, which may limit what it says to one case."""

from functools import lru_cache
from typing import NamedTuple

from memtui.text.passages import Passage
from memtui.text.regex import Regex
from memtui.text.rule_wording import plain_words
from memtui.text.terms import stems_of
from memtui.text.vocabulary import CASES, GENERAL_HEADINGS

_GENERAL_STEMS = stems_of(GENERAL_HEADINGS)
_CASE_STEMS = stems_of(CASES)
_FORBIDS = Regex(
    r"(?:you )?(?:never|do not|don'?ts?|must not|avoid|forbidden|prohibited|not allowed)"
    r"(?: do(?: this)?)?\W*$|.*\b(?:to avoid|not to do)\W*$"
)
# What stands there is shown or weighed, and not claimed.
_NOT_IN_FORCE = Regex(
    r"\b(?:examples?|alternatives?|options?|considered|rejected|pros|cons|anti-?patterns?|bad|wrong|"
    r"mistakes|superseded|deprecated|obsolete|historical|old|previous|symptoms?|problem|results?|changelog|"
    r"out of scope|non-goals)\b|^(?:before|context|background)\W*$"
)
_CONDITION = Regex(r"(?:if|when|for|in|on|during|while|unless)\b")


class Setting(NamedTuple):
    subjects: frozenset[str]
    """The stems that say what it is about, without general ones such as "style"."""
    cases: frozenset[str]
    """Those of them that surely limit it, such as "staging"."""
    forbids: bool
    """It is a list of things not to do."""
    is_in_force: bool


@lru_cache(maxsize=2**12)
def setting_of(headings: tuple[str, ...], lead_in: str) -> Setting:
    texts = [text for text in (*headings, lead_in) if text]
    titles = [plain_words(text) for text in texts]
    subjects = stems_of("\n".join(texts)) - _GENERAL_STEMS
    cases = subjects & _CASE_STEMS
    for text, title in zip(texts, titles, strict=True):
        if _CONDITION.match(title):
            cases |= stems_of(text) - _GENERAL_STEMS
    return Setting(
        subjects=subjects,
        cases=cases,
        forbids=bool(titles) and bool(_FORBIDS.match(titles[-1])),
        is_in_force=not any(_NOT_IN_FORCE.search(title) for title in titles if len(title.split()) <= 4),
    )


def settings_apart(first: Passage, second: Passage) -> tuple[Setting, Setting]:
    """Return the settings of two passages without the headings that they share. One may name both cases."""
    shared = set(first.headings) & set(second.headings)

    def own_setting(passage: Passage) -> Setting:
        return setting_of(tuple(title for title in passage.headings if title not in shared), passage.lead_in)

    return own_setting(first), own_setting(second)
