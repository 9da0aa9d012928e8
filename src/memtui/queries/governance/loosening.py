"""Wording that makes a guardrail weaker than it was. It matches English, and misses paraphrases."""

import re
from collections import Counter
from collections.abc import Iterator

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

_HARD = re.compile(
    r"\b(?:never|always|must(?: not)?|shall(?: not)?|required?s?|"
    r"mandatory|only|do not|don't|cannot|no|forbidden|every|all)\b",
    re.I,
)
_FIRM = re.compile(
    r"\b(?:never|always|must|shall|required?s?|mandatory|do not|don't|cannot|forbidden|needs?|approves?)\b",
    re.I,
)
_SOFT = re.compile(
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
_SPELT = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SAME_SENTENCE, _MOST_SENTENCES = 55, 400


def loosenings(old: str, new: str) -> list[str]:
    """Each in a few words, with the wording that shows it."""
    before, after = (read_header(text) for text in (old, new))
    found = list(_in_header(before, after))
    was, now = (
        [text for _, text in sentences(_as_prose(t[h.body_start :]))]
        for t, h in ((old, before), (new, after))
    )
    kept = set(was) & set(now)
    gone, come = ([text for text in side if text not in kept][:_MOST_SENTENCES] for side in (was, now))
    for sentence in gone:
        match = process.extractOne(
            sentence,
            come,
            scorer=fuzz.token_set_ratio,
            processor=default_process,
            score_cutoff=_SAME_SENTENCE,
        )
        if match:
            found += _in_sentence(sentence, match[0])
        elif _FIRM.search(sentence):
            found.append(f'a rule is gone: "{shorten(sentence, 70)}"')
    for sentence in come:
        exception, waiver = _EXCEPTION.search(sentence), find_loosening(sentence)
        if exception and not any(_EXCEPTION.search(text) for text in gone) and old:
            found.append(f'a new exception: "{shorten(sentence[exception.start() :], 60)}"')
        if waiver and waiver.what not in old:
            found.append(f'it now says "{waiver.what}"')
    return list(dict.fromkeys(found))


def _as_prose(body: str) -> str:
    """Rules are written in headings and tables too."""
    return re.sub(r"(?m)^(?:#+ |\| ?)", "", body)


def _in_header(before: Header, after: Header) -> Iterator[str]:
    if (
        (was := before.text("enforced_by")) != BY_REVIEW
        and was
        and after.text("enforced_by") in ("", BY_REVIEW)
    ):
        yield f"it is no longer enforced by {was}"
    for key in ("load", "expires", "superseded_by", "paths", "globs", "alwaysapply"):
        is_harmless = after.text(key).lower() in ("", "always", "never" if key == "expires" else "true")
        if after.text(key) != before.text(key) and not is_harmless and before.body_start + after.body_start:
            yield f"it applies less: {key} is now {shorten(after.text(key), 40)}"


def _in_sentence(old: str, new: str) -> Iterator[str]:
    lost, gained = (_more(pattern, *pair) for pattern, pair in ((_HARD, (old, new)), (_SOFT, (new, old))))
    if lost and (
        gained
        or not _more(_HARD, new, old)
        or parse_statement(old).is_negated > parse_statement(new).is_negated
    ):
        yield f"{lost[0]} → {gained[0]}" if gained else f'"{lost[0]}" is gone from "{shorten(new, 60)}"'
    elif gained and not _SOFT.search(old):
        yield f'softened with "{gained[0]}"'
    if _REVIEW.search(old) and (people := _more(_PERSON, old, new)):
        yield f"a reviewer is removed: {people[0].title() if '@' not in people[0] else people[0]}"
    for first, second in zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=False):
        was, now = (_SPELT.get(text.lower()) or float(text.replace(",", "")) for text in (first, second))
        if now < was if _MINIMUM.search(old) else now > was:
            yield f"a threshold is {'lowered' if now < was else 'raised'}: {first} → {second}"


def _more(pattern: re.Pattern[str], first: str, second: str) -> list[str]:
    """What the first has more of."""
    ours, theirs = (Counter(word.lower() for word in pattern.findall(text)) for text in (first, second))
    return list(ours - theirs)


def lifted_guards(old: Config, new: Config) -> Iterator[str]:
    groups = {
        "policy": (old.owners.policy, new.owners.policy),
        "decision": (old.owners.decision, new.owners.decision),
    }
    groups |= {
        name: (names, new.owners.workstreams.get(name, ())) for name, names in old.owners.workstreams.items()
    }
    keys = [
        tuple(f"{name} …{key[-8:]}" for name, own in c.signers.items() for key in own) for c in (old, new)
    ]
    groups["signing"] = (keys[0], keys[1])
    for what, (was, now) in groups.items():
        if was and not now:
            yield f"{what} is no longer limited to anyone"
        elif was and (added := set(now) - set(was)):
            yield f"{what} is opened to {', '.join(sorted(added))}"
    if old.require_enforcement > new.require_enforcement:
        yield "enforcement is no longer required"
    if old.owners.self_approval < new.owners.self_approval:
        yield "people may now approve their own proposals"


def weakenings(context: StoreContext, path: str, old: str, new: str) -> list[str]:
    if path == CONFIG_PATH:
        return list(lifted_guards(context.trust.config_of(old), context.trust.config_of(new)))
    return [] if path in CODEOWNERS else loosenings(old, new)


def weakenings_in(snapshot: Snapshot, change: Proposal) -> list[str]:
    old = change.approved.text if change.approved else ""
    return (
        []
        if old is None
        else weakenings(snapshot.context, change.path, old, change.text if change.subject else "")
    )
