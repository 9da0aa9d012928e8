"""Find the line of a policy that speaks of the same command, file or subject as a suggested rule."""

import re
from typing import NamedTuple

from memtui.model.snapshot import Snapshot
from memtui.text.passages import passages_of
from memtui.text.regex import Regex
from memtui.text.terms import stems_of

# Some code up to its first placeholder, or a name such as "build:web" or "STYLE.md"
_NAME = Regex(r"`([^`<]{6,}?) ?(?:<[^`]*)?`|`[^`]*`|(\w{3,}[.:]\w{2,})")
_FEWEST_SHARED_STEMS = 2
"""Besides those of the name. A command of several words counts as one more."""
_FEWEST_STEMS_WITHOUT_NAME = 3
_SHARE_WITHOUT_NAME = 0.5
"""Of the words of the longer sentence."""


class RelatedLine(NamedTuple):
    place: str
    name: str
    """The command or file that both have, or "" if they only have many words in common."""
    text: str


def related_policy_line(snapshot: Snapshot, sentence: str) -> RelatedLine | None:
    return _with_same_name(snapshot, sentence) or _with_same_words(snapshot, sentence)


def _with_same_words(snapshot: Snapshot, sentence: str) -> RelatedLine | None:
    """Return the sentence of a policy that has the largest share of the same words, if that is large."""
    stems = stems_of(sentence)
    best = None
    best_share = 0.0
    for policy in snapshot.policies:
        if len(stems & stems_of(policy.text)) < _FEWEST_STEMS_WITHOUT_NAME:
            continue
        for passage in passages_of(policy.text):
            for other in passage.sentences:
                other_stems = stems_of(other.text)
                shared = len(stems & other_stems)
                share = shared / max(len(stems), len(other_stems))
                is_enough = shared >= _FEWEST_STEMS_WITHOUT_NAME and share >= _SHARE_WITHOUT_NAME
                if is_enough and share > best_share:
                    best_share = share
                    best = RelatedLine(f"{policy.path}:{policy.line + passage.start}", "", other.text)
    return best


def _with_same_name(snapshot: Snapshot, sentence: str) -> RelatedLine | None:
    """Return the line that has a name from the sentence and the most of its words. It may be an example."""
    names = [code or word for code, word in _NAME.findall(sentence) if code or word]
    best = None
    most_shared = _FEWEST_SHARED_STEMS - 1
    for policy in snapshot.policies:
        for name in names:
            if name not in policy.text:
                continue
            stems = stems_of(sentence) - stems_of(name)
            whole_name = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-]|:\w)")  # not "test" in "test:web"
            for number, line in enumerate(policy.text.split("\n"), policy.line):
                if not whole_name.search(line):
                    continue
                shared = len(stems & stems_of(line))
                if " " in name:
                    shared += 1
                if shared > most_shared:
                    most_shared = shared
                    best = RelatedLine(f"{policy.path}:{number}", name, line.strip())
    return best
