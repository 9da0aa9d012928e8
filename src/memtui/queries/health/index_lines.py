"""Compare the hook that someone wrote in an index with the whole of its note: its status and its meaning."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memtui.model.memory import Memory
from memtui.queries.similarity.agreement import Difference, contradiction, is_said_by
from memtui.queries.similarity.located import statements_in
from memtui.queries.similarity.shortlist import rough_sentences, subject_stems
from memtui.queries.similarity.statements import Clause, Statement, first_line_of_body, parse_statement
from memtui.text.blocks.tree import Kind
from memtui.text.outline import plain
from memtui.text.parts import sentence_spans
from memtui.text.passages import passages_of
from memtui.text.regex import Regex
from memtui.text.terms import numbers_of, stems_of
from memtui.text.work_status import is_finished, is_open, without_status

_PART_END = Regex(r"; | [—–] ")
_COMMA_OUTSIDE_BRACKETS = Regex(r", (?![^()]*\))")
_BRACKETS = Regex(r"\(([^()]*)\)")
# "Phase 2 DONE (the parser)", before a colon or the end of the sentence
_REPORT = Regex(r"(?:status: )?(?:[^:.()]|\([^()]*\)){1,100}(?=[:.]|$)", re.IGNORECASE)
_STRESSED_STATUS = Regex(r"\b(?:DONE|MERGED|FIXED|SHIPPED|RESOLVED|COMPLETED?)\b|✅|^Status:")
_ABOUT_ALL = Regex(r"status:|all (?:\w+ )?(?:phases|steps|parts|stages|iterations)\b", re.IGNORECASE)
_NUMBERED_STEP = Regex(r"\b(phase|step|stage|iter|part|milestone|slice)[a-z]* (\d+)", re.IGNORECASE)
_IN_PART = Regex(r"\b(?:but|except|partly|partial(?:ly)?|half|remains?|remaining|not)\b", re.IGNORECASE)
_ANY_WORK = stems_of("awaiting designed fix next only planned pr researched review still work yet")
# In "blocked users" and "current design" the word only describes a thing.
_ADJECTIVE = Regex(
    r"\b(?:[aA]ctive|[bB]locked|[cC]urrent|[iI]n[ -]flight|[nN]ext|[nN]ow|[pP]ending|[uU]ncommitted)[ .]"
    r"(?!(?:approval|as|at|by|for|in|merge|on|review|since|until)\b)(?=\w)"
)
_OBSTACLE = Regex(r"(?<=blocked) (?:on|by) .*", re.IGNORECASE)
_NEXT = Regex(r"\w next\b(?! \w)")
_UNDONE = Regex(r"\b(?:REOPENED|REVERTED|ROLLED BACK)\b|^(?:Reopened|Reverted|Rolled back)\b")
_ADMITS_UNDOING = Regex(r"reopen|revert|roll(?:ed )?back|re-?(?:land|merg|fix)|again", re.IGNORECASE)
_RETIRED = Regex(r"\b(?:SUPERSEDED|OBSOLETE|[sS]uperseded by)\b")
_ADMITS_RETIREMENT = Regex(r"supersed|obsolete|replaced|historical|deprecated|retired", re.IGNORECASE)


class Disagreement(NamedTuple):
    hook_says: str
    note_says: str
    """Empty if the note is silent about it."""
    line: int = 0
    """The note's line. 0 for its description."""


def disagreement(hook: str, note: Memory) -> Disagreement | None:
    return _other_status(hook, note) or _other_meaning(hook, note)


@lru_cache(maxsize=4)
def _parts_of(summary: str) -> tuple[str, ...]:
    sentences = (summary[start:end] for start, end in sentence_spans(summary))
    return tuple(part for sentence in sentences for part in _PART_END.split(sentence))


def _other_status(hook: str, note: Memory) -> Disagreement | None:
    for part in _parts_of(hook):
        if _RETIRED.search(part) and not _ADMITS_RETIREMENT.search(note.text):
            return Disagreement(part, "")
    undone = _UNDONE.search(note.description)
    if undone and _is_called_finished(hook) and not is_finished(note.description[undone.end() :]):
        return Disagreement(hook, note.description[undone.start() :])
    for work in _open_work_in(hook):
        has_done_work = any(map(is_finished, re.split(r"[,;()]", hook)))
        is_all_open = not has_done_work and _subject_of(work) <= stems_of(f"{note.title} {note.id}")
        for line, report in _reports_of_finished_work(note):
            if _finishes(report, work) or (is_all_open and _finishes_all(report, line, note)):
                return Disagreement(work, report, line)
    return None


def _is_called_finished(hook: str) -> bool:
    return is_finished(hook) and not _ADMITS_UNDOING.search(hook)


def _open_work_in(hook: str) -> Iterator[str]:
    """Yield each phrase that calls some work open. One in brackets comes without the words around it."""
    for part in _parts_of(hook):
        for phrase in _COMMA_OUTSIDE_BRACKETS.split(part):
            for text in (_BRACKETS.sub("", phrase), *_BRACKETS.findall(phrase)):
                if is_open(_ADJECTIVE.sub("", text)) or _NEXT.search(text):
                    yield " ".join(text.split())


def _reports_of_finished_work(note: Memory) -> Iterator[tuple[int, str]]:
    """Yield each part of the description, and each opening of a block, that says some work is done."""
    yield from ((0, part) for part in _parts_of(note.description) if is_finished(part))
    for passage in passages_of(note.body):
        for sentence in passage.sentences[:1]:
            text = plain(sentence.text)
            if passage.headings[-1:] == ("Status",) and passage.kind is Kind.PARAGRAPH:
                text = f"Status: {text}"
            report = _REPORT.match(text)
            if report and _STRESSED_STATUS.search(report[0]) and is_finished(_BRACKETS.sub("", report[0])):
                yield first_line_of_body(note) + passage.start, report[0]


def _finishes(report: str, work: str) -> bool:
    """Tell whether a report names this very work."""
    steps = _NUMBERED_STEP.findall(work.lower())
    if steps:
        return steps[0] in _NUMBERED_STEP.findall(report.lower())
    subject = _subject_of(work)
    return bool(subject) and subject <= stems_of(report) and not is_open(report)


def _subject_of(work: str) -> frozenset[str]:
    return stems_of(without_status(_OBSTACLE.sub("", work))) - _ANY_WORK


def _finishes_all(report: str, line: int, note: Memory) -> bool:
    """Tell whether a report is about all of a note's work, and leaves none of it open."""
    summary = report if line else note.description
    if is_open(summary) or _IN_PART.search(summary):
        return False
    return bool(_ABOUT_ALL.match(report)) or not (line or _NUMBERED_STEP.search(summary))


def _other_meaning(hook: str, note: Memory) -> Disagreement | None:
    """Find a sentence that contradicts the hook, unless another one bears the hook out."""
    for part in _parts_of(hook):
        if not _may_be_contradicted(part, note):
            continue
        claim = parse_statement(part)
        in_body = [(located.line, located.statement) for located in statements_in(note)]
        if any(is_said_by(claim, statement) for _, statement in in_body):
            continue
        in_description = [(0, parse_statement(text)) for text in _parts_of(note.description)]
        for line, statement in (*in_description, *in_body):
            if _contradicts(statement, claim, note):
                return Disagreement(part, statement.text, line)
    return None


def _may_be_contradicted(part: str, note: Memory) -> bool:
    """Take a quick look at the note. To parse it is slow."""
    lower_part = part.lower()
    stems = [stem for stem in subject_stems(part) if stem in lower_part]

    def has_subject(text: str) -> bool:
        return all(map(text.lower().__contains__, stems))

    sentences = list(_parts_of(note.description))
    if has_subject(note.body):
        sentences += rough_sentences(note.body)
    others = [text for text in sentences if text.rstrip(".") != part.rstrip(".") and has_subject(text)]
    if not others:
        return False
    claim = parse_statement(part)
    return bool(claim.clauses) and any(_contradicts(parse_statement(text), claim, note) for text in others)


def _contradicts(statement: Statement, claim: Statement, note: Memory) -> bool:
    if not claim.clauses:
        return False
    difference = contradiction(claim, statement)
    if difference is Difference.NAME:  # both may hold, if the note has the hook's name elsewhere
        return not claim.stems <= stems_of(note.text)
    if difference is Difference.NEGATION:  # with more words, it is an exception that the hook has no room for
        return statement.clauses[0].stems <= claim.stems
    return bool(difference) or any(_has_new_value(each, claim.clauses[0], note) for each in statement.clauses)


def _has_new_value(clause: Clause, claim: Clause, note: Memory) -> bool:
    """Tell whether a clause gives another number for what the hook sets, and the note lacks the hook's.

    A hook is shorter than its note, so the clause may have more words.
    """
    if len(claim.numbers) != 1 or len(clause.numbers) != 1 or not claim.sets_value:
        return False
    old, new = claim.numbers[0], clause.numbers[0]
    if not claim.stems or not claim.stems <= clause.stems or old.unit != new.unit:
        return False
    return old.stem not in numbers_of(note.text)
