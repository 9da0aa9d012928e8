"""The three-way line merge."""

import random

import pytest

from memtui.errors import Conflict
from memtui.text.merge import merge, take_back

BASE = "one\ntwo\nthree\nfour\n"


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("ONE\ntwo\nthree\nfour\n", BASE + "five\n", "ONE\ntwo\nthree\nfour\nfive\n"),
        ("ONE\ntwo\nthree\nfour\n", "one\nTWO\nthree\nfour\n", "ONE\nTWO\nthree\nfour\n"),
        (BASE + "mine\n", BASE + "theirs\n", BASE + "mine\ntheirs\n"),
        (BASE + "same\nmine\n", BASE + "same\n", BASE + "same\nmine\n"),
        ("one\nthree\nfour", "one\r\ntwo\r\nthree\r\n4\r\n", "one\nthree\n4\n"),
    ],
)
def test_clean_merges(mine, theirs, merged):
    assert merge(BASE, mine, theirs) == merged


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("one\n2\nthree\nfour\n", "one\nTWO\nthree\nfour\n"),
        ("one\n2\nthree\nfour\n", "one\nthree\nfour\n"),
        ("one\nnew\ntwo\nthree\nfour\n", "three\nfour\n"),
    ],
)
def test_a_conflict_names_the_line(mine, theirs):
    for first, second in ((mine, theirs), (theirs, mine)):
        with pytest.raises(Conflict, match=r'"two" \(line 2 '):
            merge(BASE, first, second)


def test_edits_of_different_lines_merge_and_can_be_taken_apart_again():
    chance = random.Random(7)
    for _ in range(300):
        base, mine, theirs, both = [], [], [], []
        for number in range(chance.randint(1, 8)):
            line = f"rule {number}"
            changed = chance.choice([[line], [], [line + " is new"], [line, f"after {number}"]])
            is_mine = chance.random() < 0.5
            divider = [f"part {number}", ""][: chance.randint(1, 2)]
            base += [*divider, line]
            mine += divider + (changed if is_mine else [line])
            theirs += divider + ([line] if is_mine else changed)
            both += divider + changed
        base, mine, theirs, both = ("\n".join([*lines, "end\n"]) for lines in (base, mine, theirs, both))
        assert merge(base, mine, theirs) == both
        assert take_back(base, theirs, [both]) == [mine]
