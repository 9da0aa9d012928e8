"""Find the edits that make a rule weaker. This matches English phrases, and misses paraphrases."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from memtui.model.config import Config
from memtui.model.layer import BY_REVIEW
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.content_checks import find_loosening
from memtui.queries.governance.thresholds import easier_thresholds, names_limit
from memtui.queries.reach.dead_pointers import is_dead_pointer
from memtui.queries.similarity.rewording import Rewording
from memtui.queries.similarity.statements import is_negated
from memtui.snapshot.instructions import tool_settings_at
from memtui.text.blocks.tree import Kind
from memtui.text.display import shorten
from memtui.text.frontmatter import read_header
from memtui.text.passages import passages_of, words_of
from memtui.text.regex import Regex
from memtui.text.rules import rules_in

_STRICT_WORD = Regex(
    r"\b(?:never|always|must(?: not)?|shall(?: not)?|required?s?|"
    r"mandatory|only|do not|don't|cannot|no|forbidden|every|all)\b",
    re.I,
)
_SOFT_WORD = Regex(
    r"\b(?:may|can|should|could|might|try to|prefer\w*|optional\w*|"
    r"recommended|usually|generally|ideally|avoid|consider|most|some)\b",
    re.I,
)
_EXCEPTION = Regex(
    r"\b(?:unless|except|other than|apart from|exempt\w*|(?:if|"
    r"when|where) (?:possible|practical|convenient|time))\b",
    re.I,
)
_REVIEW = Regex(r".{0,60}(?:review(?!\.\w)|approv|sign[- ]?off|owner).{0,80}", re.IGNORECASE)
_PERSON = Regex(r"[\w.+-]{0,64}@[\w./-]{1,64}\w|(?:(?<=[\w,] )|(?<=[sy]: )|(?<=\())[A-Z][a-z]+\b")
_NOT_PROSE = (Kind.FENCE, Kind.CODE, Kind.COMMENT, Kind.TAG, Kind.LONE_MARKER)
_MAX_SENTENCES = 400
_OWN_PARTS = {
    "hook guard": "memtui's guard",
    "hook start": "memtui's start hook",
    '"memtui": {': "memtui's MCP server",
    "MEMTUI_AGENT": "the variable that tells an agent from a person",
}


def weakenings_in(snapshot: Snapshot, change: Proposal) -> list[str]:
    """Describe how an unreviewed change is weaker than what was approved."""
    old = change.approved.text if change.approved else ""
    if old is None:  # this clone does not have the approved text
        return []
    new = change.text if change.subject else ""
    return weakenings(snapshot, change.path, old, new)


def weakenings(snapshot: Snapshot, path: str, old: str, new: str, kept: Collection[str] = ()) -> list[str]:
    """Describe how the new text of a memory or of the config is weaker than the old.

    `snapshot` is the store with the new text. `kept` is from `kept_sentences`, if other texts change too.
    """
    if path == CONFIG_PATH:
        trust = snapshot.context.trust
        return list(_in_config(trust.config_of(old), trust.config_of(new)))
    if path in CODEOWNERS:
        return []
    if tool_settings_at(path):
        return [f"{what} is removed" for sign, what in _OWN_PARTS.items() if sign in old and sign not in new]
    return loosenings(old, new, kept, may_go=partial(is_dead_pointer, snapshot, path))


def kept_sentences(olds: Sequence[str], news: Sequence[str]) -> set[str]:
    """Return the words of each sentence that some texts have before and after, in whichever of them."""
    return set(map(words_of, _sentences_of(olds))) & set(map(words_of, _sentences_of(news)))


def loosenings(
    old: str, new: str, kept: Collection[str] = (), may_go: Callable[[str], bool] = lambda _: False
) -> list[str]:
    """Describe each way in which a Markdown text has become weaker, in a few words that quote it."""
    in_body = _in_bodies([old], [new], names_gone_rules=True, kept=kept, may_go=may_go)
    return [*weaker_header(old, new), *in_body]


def weaker_wording(olds: Sequence[str], news: Sequence[str]) -> list[str]:
    """Describe the sentences that a rewrite makes weaker. `omissions` lists the rules that it leaves out."""
    return _in_bodies(olds, news, names_gone_rules=False)


def _in_bodies(
    olds: Sequence[str],
    news: Sequence[str],
    names_gone_rules: bool,
    kept: Collection[str] = (),
    may_go: Callable[[str], bool] = lambda _: False,
) -> list[str]:
    is_rule = _sentences_of(olds)
    rewording = Rewording(is_rule, list(_sentences_of(news)))
    gone = (each for each in is_rule if not rewording.keeps(each) and words_of(each) not in kept)
    removed = [sentence for sentence in gone if not may_go(sentence)][:_MAX_SENTENCES]
    added = [sentence for sentence in rewording.added if words_of(sentence) not in kept][:_MAX_SENTENCES]
    descriptions = []
    # Several sentences may have become one, which is then compared with them all.
    sources: dict[str, list[str]] = {}
    for sentence in removed:
        new_wording = rewording.new_wording(sentence)
        if new_wording:
            sources.setdefault(new_wording, []).append(sentence)
        elif names_gone_rules and is_rule[sentence]:
            descriptions.append(f'a rule is gone: "{shorten(sentence, 70)}"')
    for new, sentences in sources.items():
        old = " ".join(sentences)
        was_rule = any(is_rule[sentence] for sentence in sentences)
        if was_rule:
            descriptions += _softer_wording(old, new)
        descriptions += _removed_reviewer(old, new)
        if was_rule or names_limit(old):
            descriptions += easier_thresholds(old, new)
    descriptions += _in_added_sentences(removed, added, "\n".join(olds))
    return list(dict.fromkeys(descriptions))


def _sentences_of(texts: Sequence[str]) -> dict[str, bool]:
    """Map each sentence to whether it is a rule. Those in headings and tables count too."""
    sentences = {}
    for text in texts:
        for passage in passages_of(text):
            if passage.kind in _NOT_PROSE:
                continue
            rules = rules_in(passage, is_policy=True, is_directive=False)
            for sentence in passage.sentences:
                sentences[sentence.text.replace("**", "")] = sentence in rules
    return sentences


def weaker_header(old_text: str, new_text: str) -> Iterator[str]:
    old, new = read_header(old_text), read_header(new_text)
    no_enforcer = ("", BY_REVIEW)
    if old.text("enforced_by") not in no_enforcer and new.text("enforced_by") in no_enforcer:
        yield f"it is no longer enforced by {old.text('enforced_by')}"
    for key in ("load", "expires", "superseded_by", "paths", "globs", "alwaysapply"):
        harmless_values = ("", "always", "never" if key == "expires" else "true")
        value = new.text(key)
        if value != old.text(key) and value.lower() not in harmless_values:
            yield f"it applies less: {key} is now {shorten(value, 40)}"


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
    negation_lost = is_negated(old) and not is_negated(new)
    if strict_lost and soft_gained:
        yield f"{strict_lost[0]} → {soft_gained[0]}"
    elif strict_lost and (negation_lost or not strict_gained):
        yield f'"{strict_lost[0]}" is gone from "{shorten(new, 60)}"'
    elif soft_gained and not _SOFT_WORD.search(old):
        yield f'softened with "{soft_gained[0]}"'


def _removed_reviewer(old: str, new: str) -> Iterator[str]:
    about_review = " ".join(_REVIEW.findall(old))
    new_words = re.findall(r"[\w.+@/-]*\w", new.lower())
    for name in _PERSON.findall(about_review):
        if name.lower() not in new_words:
            yield f"a reviewer is removed: {name}"
            return


def _extra_matches(pattern: Regex, first: str, second: str) -> list[str]:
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
