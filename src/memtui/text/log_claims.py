"""Cut a daily log into clauses, and tell those that state a lasting fact from a record of routine."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memtui.text.blocks.tree import Kind
from memtui.text.imperatives import PLAIN_VERBS, VERBS
from memtui.text.passages import passages_of
from memtui.text.regex import Regex
from memtui.text.rule_wording import instructs, plain_words
from memtui.text.terms import TermKind, stems_of, terms_of
from memtui.text.vocabulary import NEGATIONS

# "9:30" or "09:30:00Z"
TIME_OF_DAY = Regex(r"\b\d\d?:\d\d(?::\d\d)?Z?")
_TIME_STAMP = Regex(
    rf"\W*(?:\d{{4}}-\d\d-\d\d\W*)?(?:{TIME_OF_DAY.pattern}(?: ?(?:UTC|[AP]M)\b)?)?[\s\]:*—–-]*"
)
# "Reminder: ", "**Ops** — " or "Learned again that "
_LEAD_IN = Regex(
    r"^(?:[^:—`]{1,50}(?::\**| —) +"
    r"|(?:I |we )?(?:\w+ed|found|remember|note|turns out)(?: again| today)? that ){1,3}",
    re.IGNORECASE,
)
_ASIDE = Regex(r" \([^()]*\)")
_PATH_OF_A_NOTE = Regex(r"(?<!\S)\S+\.md\b")
_LONGEST_CLAUSE = 400

# What the writer did that day, or means to do
_ACTIVITY = Regex(
    r"(?:i |we )?(?:also |then |just |re-)?(?:\w+[^e\W]ed|ran|wrote|sent|read|did|made|met|had|took|went|"
    r"built|got|found|spent|woke|ate|(?:work|check|runn|start|wait|continu|look)ing)\b|(?:todo|next|tomorrow|plan)\b"
)
# How things stood that day
_STATUS = Regex(
    r"\b(?:today|tonight|yesterday|this (?:morning|session|run)|currently|as usual|nothing|heartbeat\w*"
    r"|weather|routine"
    r"|no (?:new|changes?|issues?|errors?|alerts?|updates?|action|urgent|unread|blockers?))\b"
    r"|\b(?:is|are|looks?|seems?|remains?|stays?) (?:all |still |now )?(?:ok|fine|good|green|healthy|normal|"
    r"nominal|stable|quiet|empty|clean|clear|up|online|operational|idle|done|complete|pending|unchanged|\w+ing)\b"
)
_VERB = Regex(
    r"\S (?:is|are|has|have|can|cannot|only|does|needs?|(?:is|are|does|do|ca|wo)n't|means|likes|hates|wants|"
    r"lives|costs|works|ist|sind|est|sont|es|son)\b."
    # An unknown verb shows by its ending and the next word: "it expires after"
    r"|\S [a-z]+[^s\W]s (?:at|on|in|every|each|after|when|the|an?|to|out|only|if|with|from|\d+|\w+ly)\b"
)
_CJK = Regex(r"[\u3040-\u9fff]")


class Claim(NamedTuple):
    """A clause, reduced to what is compared."""

    text: str
    stems: frozenset[str]
    """Those of its words that are not in brackets."""
    all_stems: frozenset[str]
    numbers: frozenset[str]
    is_negated: bool


@lru_cache(maxsize=2**13)
def claim_of(text: str) -> Claim:
    prose = _PATH_OF_A_NOTE.sub("", text)
    terms = terms_of(without_asides(prose))
    words = (TermKind.WORD, TermKind.NAME)
    stems = frozenset(term.stem for term in terms if term.stem and term.kind in words)
    return Claim(
        text=text,
        stems=stems,
        all_stems=stems.union(*map(stems_of, _ASIDE.findall(prose))),
        numbers=frozenset(term.stem for term in terms if term.kind is TermKind.NUMBER),
        is_negated=any(term.word in NEGATIONS for term in terms),
    )


def clauses_in(log: str) -> Iterator[tuple[int, str, str]]:
    """Yield each clause of prose, after its line, counted from 0, and the text of its item or paragraph."""
    for passage in passages_of(log):
        if passage.kind not in (Kind.PARAGRAPH, Kind.ITEM) or re.match(r"\s*[-*+] \[.\]", passage.text):
            continue
        for sentence in passage.sentences:
            for clause in re.split(r"; (?![^()]*\))", without_time_stamp(sentence.text)):
                if len(clause) < _LONGEST_CLAUSE:
                    yield passage.start, passage.text, clause


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def without_time_stamp(text: str) -> str:
    stamp = _TIME_STAMP.match(text)
    return text[stamp.end() :] if stamp and any(map(str.isdigit, stamp[0])) else text


def fact_in(clause: str) -> str:
    """Return the clause without its lead-in if it says how something is, or what to do. Else return ""."""
    main = _LEAD_IN.sub("", clause)
    words = plain_words(without_asides(main))
    if _ACTIVITY.match(words) or _STATUS.search(plain_words(clause)) or words.endswith(("?", ":")):
        return ""
    if _states(words):
        return main
    # In "The staging server: restarts at midnight" the label is the subject.
    verb = words.partition(" ")[0]
    return clause if verb.endswith("s") and verb.removesuffix("s") in VERBS else ""


def _states(words: str) -> bool:
    if _VERB.search(words) or instructs(words, is_policy=False) or _CJK.search(words):
        return True
    later_words = words.split()[1:-1]
    return any(word.endswith("s") and word.removesuffix("s") in PLAIN_VERBS for word in later_words)
