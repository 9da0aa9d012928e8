"""Real union merges of two entries that were added at one place."""

import subprocess

import pytest

from support.store import LEDGER

DECISIONS = ".squad/decisions.md"


def entry(title, author, what, why):
    return f"\n### 2030-06-01: {title}\n**By:** {author}\n**What:** {what}\n**Why:** {why}\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "problem"),
    [
        (entry("Directive", "Wren", "A", "B"), entry("Directive", "Otto", "C", "D"), 'second "By" line'),
        (entry("Lint", "Wren", "A", "Asked"), entry("Cache", "Otto", "C", "Asked"), 'no "Why" line'),
        (entry("Lint", "Wren", "A", "B"), entry("Lint first", "Wren", "A", "B"), "heading has no text"),
        ("\n### 2030-06-01: A\n```\na\n```\n", "\n### 2030-06-02: B\n```\nb\n```\n", "code block has no end"),
        (entry("Lint", "Wren", "A", "B"), entry("Cache", "Otto", "C", "D"), ""),
        ("\n### 2030-06-01: Cut off\n\n### 2030-06-02: Cache\nText.\n", "", "heading has no text"),
        ("\n## Recent work (2030-06-01)\n\n## Older work (2030-05-01)\nFirst.\n", "", ""),
        ("\n### 2030-06-01: Lint — read when needed: lint.md\n\n### 2030-06-02: Cache\nText.\n", "", ""),
        ("\n## Recent work (2030-06-01)\n## 2030-06-01: Lint\nFirst.\n", "", ""),
    ],
)
def test_a_splice_is_reported_and_a_clean_merge_is_not(squad, ours, theirs, problem):
    squad.write("base", LEDGER)
    squad.write("theirs", LEDGER + theirs)
    squad.append(DECISIONS, ours)
    subprocess.run(["git", "merge-file", "--union", DECISIONS, "base", "theirs"], cwd=squad.root, check=True)
    messages = [finding["message"] for finding in squad.ask("check", "--rule", "spliced-entry")]
    assert len(messages) == bool(problem)
    assert all(problem in message for message in messages)
