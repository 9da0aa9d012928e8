"""Decide which text is a rule: something that tells its reader what to do, or what not to do.

A sentence is a rule by its own words (see `rule_wording.py`), or by where it stands.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from memtui.text.blocks.tree import CODE_KINDS, Kind
from memtui.text.imperatives import is_plain_command
from memtui.text.parts import sentence_spans
from memtui.text.passages import Passage, Sentence, words_of
from memtui.text.regex import Regex
from memtui.text.rule_wording import has_ban, instructs, plain_words

_SHOUTED = Regex(r"\b(?:NEVER|ALWAYS|MUST|DO NOT|DON['’]T|MANDATORY|FORBIDDEN|PROHIBITED)\b")
# A line that starts with one of these words, after any bullet, number, comment mark or bold label
_STRICT_LINE = Regex(
    r"^[ \t#/>*\-\d.:]*(?:\*\*\w+:?\*\*:?[ \t]*)?[*_]*(?P<words>(?:never|always|do not|don['’]t)\b.*)",
    re.IGNORECASE | re.MULTILINE,
)
_APPLIED_LABEL = Regex(r"(?:how to apply|(?:\w+ ){0,2}rule):")
_BYLINE = Regex(
    r"(?:by|authors?|from|date|when|created|updated|last \w+ed|status|source|requested by|decided by|"
    r"captured by|owner|reviewers?|timestamp|id|tags|related): "
)

# "Review rules" and "Rules for tests" name rules. "Rule engine" does not.
_NAMES_RULES = Regex(
    r"\b(?:rules?|directives?|principles?|conventions?|constraints?|guardrails?|guidelines?|polic(?:y|ies)|"
    r"standards|invariants?|boundaries|requirements|discipline|practices|preferences|anti-?patterns|"
    r"non-negotiables?|red lines|do'?s|don'?ts|code style|coding style|style guide|definition of done|"
    r"how to apply|reminders?|mandates?|(?:owner|user)(?:'s)? (?:overrides?|corrections?)|"
    r"regeln|règles|reglas)"
    r"(?:$| ?[^\w\s-]| - | \d| (?:for|of|on|to|in|and|when|from|about)\b)"
    r"|(?<!not )(?<!non-)\b(?:mandatory|non-negotiable)\b"
    r"|ルール|規則|規約|原則|禁止|规则|规范|原则"
)
# Titles that make sense only with the items below them: "Never", "Before you push"
_OPENS_RULES = Regex(
    r"(?:do|avoid|required|forbidden|prohibited|not allowed|mandatory|ask first|must(?: not)?)\W*$"
    r"|(?:never|always|do not|don't)(?![\w-])"
    r"|before (?:you|\w+ing|every|each|any|an?)\b|when (?:not )?to \w"
    r"|style$|.*\b(?:to avoid|not to do|checklist before)\b"
)
# In a note, such a title is more often that of a report: "Critical bug in the pump"
_STRESSED_TITLE = Regex(r"(?:critical|important)\b(?!.*\b(?:files|paths?|director\w+|links|locations)\b)")
_NAMES_REFERENCE = Regex(
    r"\b(?:overview|tree|structure|layout|architecture|stack|commands|scripts|references?|links|pointers|"
    r"resources|examples?|background|context|history|historical|changelog|log|status|current|glossary|"
    r"about|rationale|see also)\b|\d{4}-\d\d-\d\d"
)
_RULE_COLUMN = Regex(r"(?:^|\| )(?:rules?|do|don't|do not|never|always|avoid|(?:use )?instead) ?(?:\||$)")
# "- `cart.js` - prices and totals"
_DESCRIBES_A_FILE = Regex(r"[\s*`-]*[\w./-]+(?:\.[a-z]{1,4}|/)[*`]*(?: [-–—] |: )")
_LONGEST_CODE_RULE = 8

_TABLE = (Kind.TABLE, Kind.ROW)
_MARKERS = (Kind.TAG, Kind.LONE_MARKER)


@lru_cache(maxsize=2**11)
def rules_in(passage: Passage, *, is_policy: bool, is_directive: bool) -> Sequence[Sentence]:
    """Return the sentences of a passage that are rules. When in doubt, a sentence is one.

    `is_policy` says that its file is one of instructions, and `is_directive` that a person gave its memory.
    """
    if passage.kind in _MARKERS:
        return []
    is_among_rules = _stands_among_rules(passage, is_policy, is_directive)
    strict_lines = [words_of(line["words"]) for line in _STRICT_LINE.finditer(passage.text)]
    rules = []
    is_applied = False
    for sentence in passage.sentences:
        words = plain_words(sentence.text)
        # All that follows this label is the rule, and not only its first sentence.
        if sentence.text.startswith("**"):
            is_applied = _APPLIED_LABEL.match(words) is not None
        if (
            ((is_among_rules or is_applied) and not is_byline(sentence.text))
            or _SHOUTED.search(sentence.text)
            or any(_holds_start_of(line, sentence) for line in strict_lines)
            or _is_rule_by_wording(words, passage.kind, is_policy)
        ):
            rules.append(sentence)
    return rules


def is_emphatic(text: str) -> bool:
    """Say whether a rule in it is shouted, or starts a line with "never", "always" or "do not"."""
    return bool(_SHOUTED.search(text) or _STRICT_LINE.search(text))


def is_byline(sentence: str) -> bool:
    """Say whether it is a field such as "**By:** Ada", which tells of a memory and is not what it says."""
    words = plain_words(sentence)
    return bool(_BYLINE.match(words)) and not instructs(words, is_policy=False)


def _holds_start_of(line: str, sentence: Sentence) -> bool:
    """Say whether a line starts in this sentence. The line may end before the sentence does, or after it."""
    first_words = re.split(r"[.!?:]", line)[0].split()[:3]
    return " ".join(first_words) in sentence.key


def _is_rule_by_wording(words: str, kind: Kind, is_policy: bool) -> bool:
    if kind in CODE_KINDS:
        return False
    if kind in _TABLE:
        return has_ban(words) or (is_policy and instructs(words, is_policy=False))
    if kind is Kind.SECTION:
        # Most titles are names, such as "Build tools", so only a clear command counts.
        is_command = is_policy and len(words.split()) > 2 and is_plain_command(words)
        return is_command or has_ban(words) or instructs(words, is_policy=False)
    return instructs(words, is_policy=is_policy)


def _stands_among_rules(passage: Passage, is_policy: bool, is_directive: bool) -> bool:
    """Say whether its setting makes all of a passage a rule, whatever its words."""
    if passage.kind in (Kind.SECTION, Kind.COMMENT):
        return False
    if is_directive:
        return True
    if _is_reference(passage):
        return False
    if _is_rule_section(passage.headings, is_policy):
        return True
    if passage.kind is Kind.ROW:
        return bool(_RULE_COLUMN.search(plain_words(passage.lead_in)))
    # A paragraph after a lead-in is mostly a new thought. An item or some code completes the lead-in.
    if passage.kind is Kind.PARAGRAPH:
        return _names_rules(plain_words(passage.lead_in))
    return _introduces_rules(passage.lead_in, is_policy)


def _is_reference(passage: Passage) -> bool:
    """Say whether it is a long example or a line of a file map, which a section of rules may have too."""
    if passage.kind in CODE_KINDS:
        return len(passage.sentences) > _LONGEST_CODE_RULE
    # Below "Never edit:" the file is the rule.
    return bool(_DESCRIBES_A_FILE.match(passage.text)) and not has_ban(plain_words(passage.lead_in))


@lru_cache(maxsize=1024)
def _is_rule_section(headings: tuple[str, ...], is_policy: bool) -> bool:
    """Go by the nearest heading that says what its section holds."""
    for heading in reversed(headings):
        title = plain_words(heading)
        if _names_rules(title):
            return True
        if _NAMES_REFERENCE.search(heading.lower()):
            return False
        if is_policy and _STRESSED_TITLE.match(title):
            return True
    return False


def _names_rules(title: str) -> bool:
    return bool(_NAMES_RULES.search(title) or _OPENS_RULES.match(title))


@lru_cache(maxsize=1024)
def _introduces_rules(lead_in: str, is_policy: bool) -> bool:
    spans = sentence_spans(lead_in)
    if not spans:
        return False
    last_sentence = lead_in[spans[-1].start :]
    words = plain_words(last_sentence)
    if len(words.split()) <= 8 and _names_rules(words):
        return True
    if not words.endswith((":", "：")):
        return False
    return bool(_SHOUTED.search(last_sentence)) or instructs(words, is_policy=is_policy)
