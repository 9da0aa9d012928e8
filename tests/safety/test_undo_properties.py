"""Undo past outside edits, judged by lines that have hidden identities.

Each line of a document is an object that memtui never sees. A change and some outside edits are made on
those objects, so the test knows what a right undo leaves, however many lines read the same.
"""

import itertools
import os
import random
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from memtui.errors import Conflict
from memtui.text.content import Text, split_lines
from memtui.text.diff import diff_file
from memtui.text.patch.apply import apply_diff
from memtui.text.short_diff.filling import filled
from memtui.text.short_diff.shortening import shortened
from memtui.text.spans import Haystack

CASES = 5000 if os.environ.get("THOROUGH") else 500
REPEATED = ["- Run the tests.", "- Use the linter.", "- Ask first.", "**By:** Otto"]
NUMBERS = itertools.count()


@dataclass(eq=False)
class Line:
    """Two lines with the same text are still two lines."""

    text: str


def is_heading(line):
    return line.text.startswith("#")


def is_body(line):
    return bool(line.text) and not is_heading(line)


def unique_line():
    return Line(f"- A rule that is said once, number {next(NUMBERS)}.")


def any_line(dice):
    return Line(dice.choice(REPEATED)) if dice.random() < 0.5 else unique_line()


def section(body):
    return [Line(f"## Topic {next(NUMBERS)}"), *body, Line("")]


def document(dice):
    lines, body = [Line("# Rules"), Line("")], []
    for _ in range(dice.randint(3, 7)):
        if body and dice.random() < 0.25:
            body = [Line(line.text) for line in body]  # a twin of the section above
        else:
            body = [any_line(dice) for _ in range(dice.randint(1, 7))]
        lines += section(body)
    return lines


def sections(lines):
    starts = [n for n, line in enumerate(lines) if line.text.startswith("## ")]
    return list(itertools.pairwise([*starts, len(lines)]))


def random_splice(dice, lines):
    """Return one edit, as (start, end, new lines)."""
    row = dice.choice([n for n, line in enumerate(lines) if is_body(line)])
    start, end = dice.choice(sections(lines))
    return dice.choice(
        [
            (row, row + 1, []),
            (row, row + 1, [unique_line()]),
            (row + 1, row + 1, [any_line(dice)]),
            (start, end, []),
            (start, start, section([any_line(dice), unique_line()])),
            (len(lines), len(lines), section([any_line(dice), unique_line()])),
        ]
    )


def spliced(lines, start, end, new):
    return lines[:start] + new + lines[end:]


def text_of(lines):
    return Text("".join(line.text + "\n" for line in lines))


def with_headings(lines):
    """Return each line of text, with the heading that it is under."""
    heading, pairs = "", []
    for line in lines:
        heading = line.text if is_heading(line) else heading
        if line.text:
            pairs.append((heading, line))
    return pairs


def contents(lines):
    return Counter((heading, line.text) for heading, line in with_headings(lines))


@dataclass
class Case:
    before: list
    after: list
    now: list
    is_unrelated: bool = True

    @property
    def added(self):
        return [line for line in self.after if line not in self.before]

    @property
    def removed(self):
        return [line for line in self.before if line not in self.after]

    def expected(self):
        """Return what each section holds after a right undo."""
        kept = contents([line for line in self.now if line not in self.added])
        headings = {line.text for line in self.now + self.removed}
        for heading, line in with_headings(self.before):
            if line in self.removed and line not in self.now and heading in headings:
                kept[heading, line.text] += 1
        return kept


def make_case(dice):
    before = document(dice)
    splices = [random_splice(dice, before)]
    second = random_splice(dice, before)
    if second[1] < splices[0][0]:
        splices.append(second)
    after = before
    for splice in splices:
        after = spliced(after, *splice)
    case = Case(before, after, after)

    kind = dice.choice(["unrelated", "unrelated", "part back", "put back elsewhere", "own line edited"])
    own_lines = [line for line in case.added if is_body(line)]
    start, end, new = splices[0]
    if kind == "part back":
        case.now = spliced(before, *splices[1]) if len(splices) > 1 else before
        case.is_unrelated = False
    elif kind == "put back elsewhere" and not new:
        case.now = after + before[start:end]
        case.is_unrelated = False
    elif kind == "own line edited" and own_lines:
        edited = dice.choice(own_lines)
        case.now = [unique_line() if line == edited else line for line in after]
        case.is_unrelated = False

    if any(map(is_body, case.now)) and sections(case.now):
        start, end, new = random_splice(dice, case.now)
        touched = {heading for heading, line in with_headings(before) if line in case.removed}
        if any(line in case.added or line.text in touched for line in case.now[start:end]):
            case.is_unrelated = False
        # To put a line back and to delete its twin is just to move the twin, so that pair is left out.
        moves_twin = kind == "put back elsewhere" and start < end
        # Nor can anyone tell a removed line, typed again, from one that was put back.
        types_again = len(new) == 1 and new[0].text in [line.text for line in case.removed]
        if not moves_twin and not types_again:
            case.now = spliced(case.now, start, end, new)
    return case


def describes(diff, case):
    """Among equal lines, a diff may name other ones than the change touched. Then identities say nothing."""
    named = set()
    for hunk in diff.hunks:
        named.update(case.before[hunk.old_start :][: len(hunk.removed)])
        named.update(case.after[hunk.new_start :][: len(hunk.added)])
    return {line for line in named if line.text} == {line for line in case.added + case.removed if line.text}


def outcome(case, has_twin_counts):
    diff = diff_file("rules.md", text_of(case.before), text_of(case.after))
    if not describes(diff, case):
        return "skipped"
    if has_twin_counts:  # a new entry has only checksums of the context
        now = Haystack(split_lines(text_of(case.now).content))
        diff = filled(shortened(diff, [], []), lambda _: [], now)
    else:
        diff = replace(diff, twins=())
    try:
        result = apply_diff(diff.inverted(), text_of(case.now))
    except Conflict:
        return "refused"
    # Two edits can give the very text that the change left or found. Nobody can tell those apart.
    if text_of(case.now) in (text_of(case.after), text_of(case.before)):
        return "right" if result == text_of(case.before) else "wrong"
    lines = [Line(text) for text in result.content.splitlines()]
    return "right" if contents(lines) == case.expected() else "wrong"


@pytest.mark.parametrize(
    ("has_twin_counts", "share"), [(True, 0.85), (False, 0.65)], ids=["new entry", "older entry"]
)
def test_undo_is_right_or_refused_and_mostly_works_past_unrelated_edits(has_twin_counts, share):
    wrong, unrelated = [], Counter()
    for seed in range(CASES):
        case = make_case(random.Random(seed))
        result = outcome(case, has_twin_counts)
        if result == "wrong":
            wrong.append(seed)
        if case.is_unrelated and result != "skipped":
            unrelated[result] += 1
    print(f"past unrelated edits: {dict(unrelated)}; wrong in all: {len(wrong)} of {CASES}")
    assert wrong == []
    assert unrelated["right"] > share * unrelated.total()
