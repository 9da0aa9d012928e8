"""Find the places where a memory names something as a part of the repository today."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from memtui.frozen import frozen
from memtui.model.commit import Commit
from memtui.model.layer import Layer
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext
from memtui.text.blocks.tree import CODE_KINDS, Kind
from memtui.text.dates import STARTS_WITH_DATE, find_date
from memtui.text.display import quoted
from memtui.text.parts import sentence_spans
from memtui.text.passages import Passage, passages_of
from memtui.text.regex import Regex

_DESCRIPTION = Regex(r"^description:(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
# Code and paths, whose words say nothing about the sentence. "moved/renamed" is not a path, and Chinese
# and Japanese put no space between a path and the words around it.
_NAMES = Regex(r"`[^`\s]*`|(?<![!-~])(?![*_(]*[a-z]+ed/[a-z]+ed\b)[!-~]*\w[/_.]\w[!-~]*", re.ASCII)
_SAYS_GONE = Regex(
    r"\b(?:delet(?:e|ed|ing|ion)|remov(?:e|ed|ing|al)|renam(?:e|ed|ing)|moved|relocated|replac(?:ed|es|ing)|"
    r"dropped|retired|superseded|gone|no longer|obsolete|deprecated|migrated|git-?ignored|untracked|"
    r"(?:split|merged|folded|extracted|ported) (?:out|into|from)|"
    r"(?:not|never) exist(?:s|ed)?|git history)\b|n't exist"
    r"|削除|廃止|移動|移行|删除|移除|废弃|迁移|重命名|삭제",
    re.IGNORECASE,
)
_NEARBY_CHARACTERS = 250
_LONGEST_DECISION = 2000
"""In characters. A longer entry in a log of decisions is a report or a plan."""
_REFERS_BACK = Regex(
    r"\W*(?:\w+\W+){0,2}?(?:it|this|that|these|those|they|them|both|all|now|since|later)\b", re.IGNORECASE
)
_WORDS_IN_A_REMARK = 8
# Right before the name: "there is no a.py", "instead of the old a.py"
_SAYS_ABSENT = Regex(
    r"\b(?:no|not|never|don't|without|instead of|rather than|old|legacy|upstream|if|unless|"
    r"(?:not|\w+n't)(?:\W+\w+)?\W+(?:have|contain|ship)|"
    r"avoid|assume|original|pre-\w+|moves?|prevents?|ignores?|excludes?)\b(?:\W+\w+){0,3}?\W*$",
    re.IGNORECASE,
)
# Right before the name of something that need not be there yet: "create a.py", "save the plan to plans/"
_SAYS_MADE = Regex(
    r"\b(?:(?:creat|generat|produc)e[sd]?|writes|emits|outputs?)\b(?:\W+\w+){0,3}?\W*$"
    r"|\b(?:write|written|saves?|saved|exports?)\b(?:\W+\w+){0,4}?\W+(?:to|in|into|under|as)\W*$"
    r"|\b(?:mkdir(?: -p)?|touch|rm(?: -\w+)?|-o|--out\S*|\s>>?)[ =]$",
    re.IGNORECASE,
)
# What not to do: "❌ a.py", "a.py  # wrong", or under "Bad:"
_MARKED_WRONG = Regex(
    r"[❌✗🚫⛔]|(?:^\W*|#\s*)(?:bad|wrong|incorrect|don'ts?|anti-?patterns?)\s*(?:[^\w\s]|$)", re.I
)
# Right after the name: "a.py (if present)", "a.py → b.py"
_SAYS_OPTIONAL_OR_MOVED = Regex(
    r"\W*(?:if|when) (?:\w+ ){0,2}(?:present|exists)\b|[`*\s]*(?:→|->)[`*\s]*\S*[/.]"
)
_TELLS_THE_PAST = Regex(
    r"\b(?:was|were|had|used to|former(?:ly)?|previously|originally|root cause|commit:)(?!\w)"
    r"|\bcommit `?[0-9a-f]{7}"
    r"|^\W*(?:what:\W+)?(?:\w\w+[^\We]ed|wrote|built|made|ran|found) ",
    re.IGNORECASE,
)
_EXAMPLE = Regex(
    r"\b(?:e\.g|for instance|examples?|such as|(?:recommended|suggested|typical) (?:structure|layout))\b|例"
    r"|\bname (?:\w+ ){1,2}(?:after|like|by)\b|\bnaming conventions?\b",
    re.IGNORECASE,
)
_RECORD_TITLE = Regex(
    r"\b(?:examples?|change ?log|historical|release notes|(?:version|revision|change) history)\b|^history$",
    re.IGNORECASE,
)
_LIST_OF_WORK = Regex(
    r"\b(?:files? (?:changed|modified|created|touched|added)|(?:changed|modified|new) files|changes made)\b",
    re.IGNORECASE,
)
# The title of an entry about one piece of work: "Split the parser (#12)", "New cache — implemented"
_WORK_TITLE = Regex(r"#\d|\b(?:implemented|completed?|done|executed|shipped|merged)\W*$", re.IGNORECASE)
_STILL_HOLDS = Regex(r"\b(?:current(?:ly)?|must|should|always|never|lives?|stays?)\b", re.IGNORECASE)
_SAYS_PLANNED = Regex(r"\b(?:planned|not yet (?:created|written|built)|to be created)\b", re.IGNORECASE)
_ARCHIVE_FOLDER = Regex(r"(?:^|/)[._]*(?:archive[ds]?|attic)_*/", re.IGNORECASE)
_DIARY_FOLDER = Regex(r"(?:^|/)(?:journals?|diary|logs?|sessions|history)/", re.IGNORECASE)
_REPORT_NAME = Regex(
    r"(?<![a-z])(?:audit|report|review|summary|analysis|investigation|retro(?:spective)?|completed?)\.md$",
    re.IGNORECASE,
)
FOREIGN_FOLDER = Regex(
    r"(?:^|/)_*(?:templates?|fixtures?|testdata|examples?|samples?|vendor|third[_-]party|node_modules)_*/"
)
"""Its files belong to some other project, real or made up."""
_SHELL_OR_PLAIN_FENCE = Regex(r"\s*[`~]{3,} *(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|text)?\s*\n")
_LOG = "entry of"
"""A key that `memories_to_check` gives to text which was set aside. It names the log that had the text."""
# One paragraph may have many mentions.
_sentence_spans = lru_cache(maxsize=8)(sentence_spans)


@frozen(kw_only=True)
class Mention:
    """One place where a memory has a name."""

    memory: Memory
    passage: Passage
    match: re.Match[str]
    """The name, in the passage's text."""

    @property
    def line(self) -> int:
        return self.memory.line + self.passage.start + self.passage.text.count("\n", 0, self.match.start())

    @property
    def is_in_code_block(self) -> bool:
        return self.passage.kind in CODE_KINDS

    @property
    def is_in_code(self) -> bool:
        return self.is_in_code_block or self.passage.text.count("`", 0, self.match.start()) % 2 == 1

    def sentence_around(self) -> tuple[str, str]:
        """Return the text of its sentence before it and after it. In a code block, a line is a sentence."""
        text = self.passage.text
        start, end = self.match.span()
        if self.is_in_code_block:
            return text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        for sentence in _sentence_spans(text):
            if start < sentence.end:
                return text[sentence.start : start], text[end : sentence.end]
        return text[:start], text[end:]

    @property
    def is_said_to_be_gone(self) -> bool:
        """Whether the text near it, or the text that introduces it, speaks of a removal or a move."""
        passage = self.passage
        before, after = self.sentence_around()
        texts = [before[-_NEARBY_CHARACTERS:] + self.match[0] + after[:_NEARBY_CHARACTERS], passage.lead_in]
        texts += passage.headings[-1:]
        if not self.is_in_code_block:
            texts += self._sentences_that_may_mean_it()
        return any(_SAYS_GONE.search(_NAMES.sub(" ", text)) for text in texts)

    def _sentences_that_may_mean_it(self) -> Iterator[str]:
        """Yield the other sentences near it that name it, refer back to it, or are a short remark."""
        text = self.passage.text
        name = posixpath.basename(self.match[0].rstrip("./"))
        for start, end in _sentence_spans(text):
            distance = max(start - self.match.end(), self.match.start() - end)
            if not 0 <= distance <= _NEARBY_CHARACTERS:
                continue
            sentence = text[start:end]
            refers_back = start >= self.match.end() and _REFERS_BACK.match(sentence)
            is_remark = len(sentence.split()) <= _WORDS_IN_A_REMARK and not _NAMES.search(sentence)
            if name in sentence or refers_back or is_remark:
                yield sentence

    @property
    def is_in_diary(self) -> bool:
        """Whether it is in a dated entry or file of an agent's own notes. A dated decision still applies."""
        memory = self.memory
        if memory.layer in (Layer.POLICY, Layer.DECISION):
            return False
        if _DIARY_FOLDER.search(memory.path):
            return True
        titles = [posixpath.basename(memory.path).replace("_", "-"), *self.passage.headings[-1:]]
        return self._is_in_dated_entry or any(map(find_date, titles))

    @property
    def _titles_of_entry(self) -> list[str]:
        """An on-demand file may hold several entries, so there each heading above it may be its entry's."""
        memory = self.memory
        return [memory.title] if memory.is_entry else [memory.title, *self.passage.headings]

    @property
    def _is_in_dated_entry(self) -> bool:
        memory = self.memory
        if memory.is_entry or not log_of(memory):
            return bool(memory.is_entry and memory.created)
        return bool(memory.created) or any(map(find_date, self._titles_of_entry))

    @property
    def is_in_work_report(self) -> bool:
        """Whether it is in a dated item, a report on one piece of work, or a decision's list of files."""
        memory = self.memory
        before, after = self.sentence_around()
        if _STILL_HOLDS.search(before + after):
            return False
        if STARTS_WITH_DATE.match(self.passage.text):
            return True
        if memory.layer is Layer.WORKSTREAM and _REPORT_NAME.search(posixpath.basename(memory.path)):
            return True
        if not log_of(memory):
            return False
        if memory.layer is Layer.DECISION:
            if len(memory.body) > _LONGEST_DECISION:
                return True
            starts_item = self.passage.kind is not Kind.PARAGRAPH and len(before.split()) <= 3
            return self._is_in_dated_entry and starts_item
        return memory.layer is Layer.WORKSTREAM and any(map(_WORK_TITLE.search, self._titles_of_entry))

    @property
    def is_current(self) -> bool:
        """Whether it speaks of what is there today, and not of the past, an absence or an example."""
        passage = self.passage
        if passage.kind is Kind.COMMENT or any(map(_RECORD_TITLE.search, passage.headings)):
            return False
        if passage.kind is Kind.FENCE and not _SHELL_OR_PLAIN_FENCE.match(passage.text):
            return False
        if not self.is_in_code_block and passage.text.count("~~", 0, self.match.start()) % 2 == 1:
            return False  # it is struck out
        before, after = self.sentence_around()
        if _SAYS_ABSENT.search(before[-80:]) or _SAYS_OPTIONAL_OR_MOVED.match(after):
            return False
        if _TELLS_THE_PAST.search(f"{before[-100:]} {after[:60]}") or _SAYS_MADE.search(before[-80:]):
            return False
        if _SAYS_PLANNED.search(_NAMES.sub(" ", f"{before[-40:]} {after[:100]}")):
            return False
        for text in (*passage.headings[-1:], passage.lead_in, before, after[:60]):
            if _MARKED_WRONG.search(text) or _LIST_OF_WORK.search(text):
                return False
        if _EXAMPLE.search(_NAMES.sub(" ", passage.lead_in)) or _EXAMPLE.search(before):
            return False
        return not self.is_in_diary and not self.is_said_to_be_gone


@frozen(kw_only=True)
class StaleClaim:
    """Something that a memory names, and that the repository no longer has."""

    name: str
    line: int
    evidence: str
    """What became of it, as the rest of a sentence that starts with its name."""
    cause: str
    removed_in: Commit | None = None
    is_whole_path: bool = False
    is_weak: bool = False
    """It is too often harmless to make a finding of the default check by itself."""
    new_name: str = ""
    """What can safely be written in its place."""


def memories_to_check(check: CheckContext) -> list[Memory]:
    """List the memories and indexes that describe this repository as it is today."""
    memories = []
    keeps_records = {name: layout.archiver.keeps_records for name, layout in check.layouts.items()}
    for memory in (*check.in_use, *check.indexes):
        layout = check.layouts[memory.layout]
        is_record = keeps_records[memory.layout]  # it describes the project as it was on its day
        is_copy = memory.layer is Layer.INDEX and layout.is_generated(memory.path)
        # Outside the project, only an index and its topics belong to this project alone.
        is_general = (
            is_outside(memory.path) and memory.layer is not Layer.INDEX and not layout.index_of(memory)
        )
        is_foreign = not is_outside(memory.path) and FOREIGN_FOLDER.search(memory.path)
        is_put_away = not is_outside(memory.path) and _ARCHIVE_FOLDER.search(memory.path)
        if not (is_record or is_copy or is_general or is_foreign or is_put_away):
            log = check.set_aside_from.get(memory.path)
            memories.append(replace(memory, other_keys={**memory.other_keys, _LOG: log}) if log else memory)
    return memories


def log_of(memory: Memory) -> str:
    """Return the file in which a memory is an entry, or was one until it went on demand, or else "".

    Such text is judged as it was in that file, so that a move alone makes no finding.
    """
    return memory.path if memory.is_entry else memory.other_keys.get(_LOG, "")


def mentions_in(
    memory: Memory, pattern: Regex, is_wanted: Callable[[re.Match[str]], bool]
) -> Iterator[Mention]:
    """Yield the wanted matches in a memory's description and body. With none, it is not even parsed."""
    if not any(map(is_wanted, pattern.finditer(memory.text))):
        return
    for passage in (*_description_of(memory), *passages_of(memory.text)):
        for match in filter(is_wanted, pattern.finditer(passage.text)):
            yield Mention(memory=memory, passage=passage, match=match)


def _description_of(memory: Memory) -> list[Passage]:
    match = _DESCRIPTION.search(memory.text, 0, len(memory.text) - len(memory.body))
    if not match:
        return []
    line = memory.text.count("\n", 0, match.start())
    return [Passage(Kind.PARAGRAPH, start=line, end=line + 1, text=match[1], sentences=())]


def first_current(mentions: Iterable[Mention], name_of: Callable[[Mention], str]) -> list[Mention]:
    """Keep one mention of each name: the first that speaks of today."""
    kept: dict[str, Mention] = {}
    for mention in mentions:
        if name_of(mention) not in kept and mention.is_current:
            kept[name_of(mention)] = mention
    return list(kept.values())


def is_skill(memory: Memory) -> bool:
    """Tell whether it is a skill. Many are written for any project, and name what this one never had."""
    return posixpath.basename(memory.path) == "SKILL.md"


def is_instruction(memory: Memory) -> bool:
    """Tell whether it is a rule that was written for this project."""
    return memory.layer is Layer.POLICY and not is_skill(memory)


def cite(commit: Commit) -> str:
    return f"{commit.sha} ({commit.time:%Y-%m-%d}, {quoted(commit.subject, 40)})"
