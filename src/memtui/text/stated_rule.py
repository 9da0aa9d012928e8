"""Pick out the sentence in which a note of feedback states its rule."""

import re
from functools import lru_cache

from memtui.text.dates import STARTS_WITH_DATE
from memtui.text.imperatives import is_plain_command
from memtui.text.labelled_sentences import LabelledSentence, Part, labelled_sentences
from memtui.text.parts import sentence_spans
from memtui.text.regex import Regex
from memtui.text.rule_wording import instructs, plain_words

_RULE_WORD = Regex(r"\b(?:always|never|must|do not|don['’]t|avoid)\b", re.IGNORECASE)
_OPENING_CHARACTERS = 600
_LONGEST_RULE = 400
# "How to apply:" or "**Rule (Ada, 2030-01-31):**"
_LABEL = Regex(
    r"^[*_]*(?:how to apply|(?:the |user )?(?:rule|directive))(?: \([^()]*\))?[*_]*[:.][*_]* +", re.IGNORECASE
)
# It makes sense only after another sentence.
_POINTS_BACK = Regex(
    r"(?:it|they|this|that|these|those|so|instead|otherwise)\b|(?:\S+ ){1,3}it\b"
    r"|(?:\S+ ){1,3}(?:this|that|them|so)(?: again)?\W*$"
    r"|(?:never|always) [\"“']"
)
_ENDS_SENTENCE = Regex(r"[.!?。]\W*$")


@lru_cache(maxsize=2**14)
def stated_rule(description: str, body: str) -> str:
    """Return the rule that a note opens with, or "" if "always", "never" or the like only tell a story."""
    opening = body[:_OPENING_CHARACTERS]
    if not _RULE_WORD.search(f"{description}\n{opening}"):
        return ""
    # The last sentence that starts in the opening must be read to its end.
    found = labelled_sentences(body[: _OPENING_CHARACTERS + _LONGEST_RULE])
    in_body = [_LABEL.sub("", each.text) for each in found if _may_be_rule(each, opening)]
    in_description = [description[start:end] for start, end in sentence_spans(description)]
    # Most notes start with their rule. If not, the description has it in a form that can stand alone.
    sentences = [*in_body[:1], *in_description, *in_body[1:]]
    rules = [sentence for sentence in sentences if _instructs(sentence)]
    if not any(map(_RULE_WORD.search, rules)):
        return ""
    return next(filter(_stands_alone, rules), "")


def _may_be_rule(found: LabelledSentence, opening: str) -> bool:
    if not found.is_prose or found.part in (Part.BYLINE, Part.SET_ASIDE, Part.WHY):
        return False
    # A bold label in the middle of a sentence cuts it in two.
    is_whole = found.sentence is found.passage.sentences[-1] or _ENDS_SENTENCE.search(found.text)
    if not is_whole or STARTS_WITH_DATE.match(found.text):
        return False
    return found.sentence.text[:20] in " ".join(opening.split())


def _instructs(sentence: str) -> bool:
    words = plain_words(sentence)
    return instructs(words, is_policy=False) or is_plain_command(words)


def _stands_alone(sentence: str) -> bool:
    words = plain_words(sentence)
    if len(sentence) > _LONGEST_RULE or _RULE_WORD.fullmatch(words.strip(".!")):
        return False
    return not words.endswith(":") and not _POINTS_BACK.match(words)
