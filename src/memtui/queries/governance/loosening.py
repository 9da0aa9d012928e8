"""Find the edits that make a rule weaker. This matches English phrases, and misses paraphrases."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from memtui.model.config import Config
from memtui.model.layer import BY_REVIEW
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.queries.governance.content_checks import find_loosening
from memtui.queries.similarity.statements import parse_statement, sentences
from memtui.text.display import shorten
from memtui.text.frontmatter import Header, read_header

_STRICT_WORD = re.compile(
    r"\b(?:never|always|must(?: not)?|shall(?: not)?|required?s?|"
    r"mandatory|only|do not|don't|cannot|no|forbidden|every|all)\b",
    re.I,
)
_RULE_WORD = re.compile(
    r"\b(?:never|always|must|shall|required?s?|mandatory|do not|don't|cannot|forbidden|needs?|approves?)\b",
    re.I,
)
_SOFT_WORD = re.compile(
    r"\b(?:may|can|should|could|might|try to|prefer\w*|optional\w*|"
    r"recommended|usually|generally|ideally|avoid|consider|most|some)\b",
    re.I,
)
_EXCEPTION = re.compile(
    r"\b(?:unless|except|other than|apart from|exempt\w*|(?:if|"
    r"when|where) (?:possible|practical|convenient|time))\b",
    re.I,
)
_REVIEW = re.compile(r"review|approv|sign[- ]?off|owner", re.IGNORECASE)
_MINIMUM = re.compile(r"at least|minimum|coverage|reviewers?\b|approvals\b", re.IGNORECASE)
_PERSON = re.compile(r"[\w.+-]{0,64}@[\w./-]{1,64}\w|(?<=[\s,:(])[A-Z][a-z]+\b")
_NUMBER = re.compile(r"\d[\d,]{0,15}(?:\.\d{1,6})?|\b(?:one|two|three|four|five)\b", re.IGNORECASE)
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SAME_SENTENCE_SCORE = 55
_MAX_SENTENCES = 400


def weakenings_in(snapshot: Snapshot, change: Proposal) -> list[str]:
    """Describe how an unreviewed change is weaker than what was approved."""
    old = change.approved.text if change.approved else ""
    if old is None:  # this clone does not have the approved text
        return []
    new = change.text if change.subject else ""
    return weakenings(snapshot.context, change.path, old, new)


def weakenings(context: StoreContext, path: str, old: str, new: str) -> list[str]:
    """Describe how the new text of a memory or of the config is weaker than the old."""
    if path == CONFIG_PATH:
        return list(_in_config(context.trust.config_of(old), context.trust.config_of(new)))
    if path in CODEOWNERS:
        return []
    return loosenings(old, new)


def loosenings(old: str, new: str) -> list[str]:
    """Describe each way in which the new text is weaker, in a few words that quote it."""
    old_header, new_header = read_header(old), read_header(new)
    old_sentences = _sentences_of(old[old_header.body_start :])
    new_sentences = _sentences_of(new[new_header.body_start :])
    unchanged = set(old_sentences) & set(new_sentences)
    removed = [text for text in old_sentences if text not in unchanged][:_MAX_SENTENCES]
    added = [text for text in new_sentences if text not in unchanged][:_MAX_SENTENCES]
    descriptions = [
        *_in_header(old_header, new_header),
        *_in_removed_sentences(removed, added),
        *_in_added_sentences(removed, added, old),
    ]
    return list(dict.fromkeys(descriptions))


def _sentences_of(body: str) -> list[str]:
    """Return a body's sentences, with those in headings and tables, since rules are written there too."""
    prose = re.sub(r"(?m)^(?:#+ |\| ?)", "", body)
    return [text for _, text in sentences(prose)]


def _in_header(old: Header, new: Header) -> Iterator[str]:
    no_enforcer = ("", BY_REVIEW)
    if old.text("enforced_by") not in no_enforcer and new.text("enforced_by") in no_enforcer:
        yield f"it is no longer enforced by {old.text('enforced_by')}"
    for key in ("load", "expires", "superseded_by", "paths", "globs", "alwaysapply"):
        harmless_values = ("", "always", "never" if key == "expires" else "true")
        value = new.text(key)
        if value != old.text(key) and value.lower() not in harmless_values:
            yield f"it applies less: {key} is now {shorten(value, 40)}"


def _in_removed_sentences(removed: Sequence[str], added: Sequence[str]) -> Iterator[str]:
    for sentence in removed:
        match = process.extractOne(
            sentence,
            added,
            scorer=fuzz.token_set_ratio,
            processor=default_process,
            score_cutoff=_SAME_SENTENCE_SCORE,
        )
        if match:
            rewritten = match[0]
            yield from _softer_wording(sentence, rewritten)
            yield from _removed_reviewer(sentence, rewritten)
            yield from _easier_thresholds(sentence, rewritten)
        elif _RULE_WORD.search(sentence):
            yield f'a rule is gone: "{shorten(sentence, 70)}"'


def _in_added_sentences(removed: Sequence[str], added: Sequence[str], old_text: str) -> Iterator[str]:
    had_exception = any(_EXCEPTION.search(sentence) for sentence in removed)
    for sentence in added:
        exception = _EXCEPTION.search(sentence)
        if exception and old_text and not had_exception:
            yield f'a new exception: "{shorten(sentence[exception.start() :], 60)}"'
        waiver = find_loosening(sentence)
        if waiver and waiver.what not in old_text:
            yield f'it now says "{waiver.what}"'


def _softer_wording(old: str, new: str) -> Iterator[str]:
    strict_lost = _extra_matches(_STRICT_WORD, old, new)
    strict_gained = _extra_matches(_STRICT_WORD, new, old)
    soft_gained = _extra_matches(_SOFT_WORD, new, old)
    negation_lost = parse_statement(old).is_negated and not parse_statement(new).is_negated
    if strict_lost and soft_gained:
        yield f"{strict_lost[0]} → {soft_gained[0]}"
    elif strict_lost and (negation_lost or not strict_gained):
        yield f'"{strict_lost[0]}" is gone from "{shorten(new, 60)}"'
    elif soft_gained and not _SOFT_WORD.search(old):
        yield f'softened with "{soft_gained[0]}"'


def _removed_reviewer(old: str, new: str) -> Iterator[str]:
    people = _extra_matches(_PERSON, old, new)
    if people and _REVIEW.search(old):
        name = people[0] if "@" in people[0] else people[0].title()
        yield f"a reviewer is removed: {name}"


def _easier_thresholds(old: str, new: str) -> Iterator[str]:
    is_minimum = _MINIMUM.search(old)
    for before, after in zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=False):
        change = _parse_number(after) - _parse_number(before)
        if is_minimum and change < 0:
            yield f"a threshold is lowered: {before} → {after}"
        elif not is_minimum and change > 0:
            yield f"a threshold is raised: {before} → {after}"


def _parse_number(text: str) -> float:
    return _NUMBER_WORDS.get(text.lower()) or float(text.replace(",", ""))


def _extra_matches(pattern: re.Pattern[str], first: str, second: str) -> list[str]:
    """Return the matches that occur more often in the first text than in the second, in lower case."""
    in_first = Counter(word.lower() for word in pattern.findall(first))
    in_second = Counter(word.lower() for word in pattern.findall(second))
    return list(in_first - in_second)


def _in_config(old: Config, new: Config) -> Iterator[str]:
    yield from _wider_access("policy", old.owners.policy, new.owners.policy)
    yield from _wider_access("decision", old.owners.decision, new.owners.decision)
    for workstream, owners in old.owners.workstreams.items():
        yield from _wider_access(workstream, owners, new.owners.workstreams.get(workstream, ()))
    yield from _wider_access("signing", _signing_keys(old), _signing_keys(new))
    if old.require_enforcement and not new.require_enforcement:
        yield "enforcement is no longer required"
    if new.owners.self_approval and not old.owners.self_approval:
        yield "people may now approve their own proposals"


def _wider_access(what: str, old_people: Sequence[str], new_people: Sequence[str]) -> Iterator[str]:
    if not old_people:
        return  # it was open to everyone already
    if not new_people:
        yield f"{what} is now open to everyone"
    elif added := set(new_people) - set(old_people):
        yield f"{what} is opened to {', '.join(sorted(added))}"


def _signing_keys(config: Config) -> list[str]:
    return [f"{name} …{key[-8:]}" for name, keys in config.signers.items() for key in keys]
