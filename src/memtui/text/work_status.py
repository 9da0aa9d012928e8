"""Tell from a title or a hook whether it reports finished work, open work, or something that failed."""

import re

from memtui.text.regex import Regex

# "SUPERSEDED by the new plan", at the start of a description or of an index line's hook
OBSOLETE_LABEL = Regex(
    r"(?:^\W*|[—–] )((?:HISTORICAL|OBSOLETE|OUTDATED|SUPERSEDED)(?: by [^;(]*[^;( ]|(?= ?(?:[-:—–;(*\]]|$))))"
)
_FINISHED = Regex(
    r"\b(?:merged|shipped|landed|fixed|resolved|done|completed?|closed|released|delivered|concluded|"
    r"finished|status update|progress update|wrap-up)\b|✅",
    re.IGNORECASE,
)
_OPEN = Regex(
    r"\b(?:pending|todo|unfixed|unresolved|unmerged|uncommitted|in[ -](?:progress|flight)|blocked|wip|"
    r"not (?:yet )?(?:started|built|implemented|fixed|merged|done|verified|released|shipped)|"
    r"still open|ongoing|underway|awaiting|"
    r"(?:open|active|current|next) (?:work|items?|issues?|questions?|threads?|tasks?|steps?|focus|prs?))\b"
    r"|^\W*(?:next|current|active|now)\b|\b(?-i:OPEN)\b|\[ \]",
    re.IGNORECASE,
)
_ONLY_UNCHECKED = Regex(r"\bverif(?:y|ication) pending\b", re.IGNORECASE)
_CAPITALS = Regex(r"(?<![\w./-])[A-Z]{2,}(?![\w/-]|\.\w)|✅")
_FAILED = Regex(
    r"\b(?:no-go|dead[ -](?:end|lever)s?|refuted|abandoned|shelved|won'?t ?fix|negative results?|"
    r"rejected|reverted)\b|^\W*tried\b",
    re.IGNORECASE,
)
_WARNS_OFF = Regex(
    r"\b(?:do not|don['’]t|never) (?:re-?(?:try|attempt|open|visit)|try (?:this|that|it) again)\b"
    r"|\btried\b[^.\n]{0,120}\b(?:did not|didn['’]t) (?:work|help)\b",
    re.IGNORECASE,
)


def is_finished(title: str) -> bool:
    return bool(_FINISHED.search(title)) and not _OPEN.search(title)


def is_open(title: str) -> bool:
    """Work that is merged and only waits for a check is neither open nor finished."""
    if not _OPEN.search(title):
        return False
    return not _FINISHED.search(title) or bool(_OPEN.search(_ONLY_UNCHECKED.sub("", title)))


def without_status(title: str) -> str:
    """Return the words that say which work is meant."""
    return _FINISHED.sub("", _OPEN.sub("", title))


def is_negative_result(title: str, text: str = "") -> bool:
    """In a whole text only a plain warning counts, since most reports mention something that failed."""
    return bool(_FAILED.search(title) or _WARNS_OFF.search(title) or _WARNS_OFF.search(text))


def stated_status(text: str) -> str:
    """Return "open" or "done" if the text says so in capitals, as a label. Otherwise return ""."""
    labels = " ".join(_CAPITALS.findall(text))
    if not labels:
        return ""
    if is_open(text):
        return "open" if is_open(labels) else ""
    return "done" if is_finished(labels) else ""
