"""Putting one passage back into a text that has been rewritten."""

import pytest

from memtui.text.passages import passages_of
from memtui.text.put_back import with_passage

GIT = "# Shop\n\n## Git\n\n- Rebase daily.\n- Never force-push.\n- Sign tags.\n\n## Style\n\nUse tabs.\n"
ENTRIES = "- Ovens: [Gas](gas.md) hot · [Wood](wood.md) never leave it lit · [Sun](sun.md) slow\n"


@pytest.mark.parametrize(
    ("old", "new", "restored"),
    [
        (
            GIT,
            "# Shop\n\n## Git\n\n- Sign tags.\n",
            "# Shop\n\n## Git\n\n- Never force-push.\n- Sign tags.\n",
        ),
        (
            GIT,
            "# Store\n\nHello.\n\n## Style\n\nUse spaces.\n",
            "# Store\n\nHello.\n\n## Git\n\n- Never force-push.\n\n## Style\n\nUse spaces.\n",
        ),
        (
            GIT,
            "## Style\r\n\r\nUse tabs.\r\n\r\n## Git\r\n\r\n- Rebase daily.\r\n",
            "## Style\r\n\r\nUse tabs.\r\n\r\n## Git\r\n\r\n- Rebase daily.\r\n- Never force-push.\r\n",
        ),
        (GIT, "", "## Git\n\n- Never force-push.\n"),
        ("Main is shared. Never force-push.\n", "Main is shared.\n", "Main is shared. Never force-push.\n"),
        (
            "Main is shared. Never force-push.\n",
            "Main is shared. Ask Kim.\n",
            "Main is shared. Ask Kim. Never force-push.\n",
        ),
        (
            "- On main:\n  - Never force-push.\n- Tag it.\n",
            "- Tag it.\n",
            "- On main:\n  - Never force-push.\n- Tag it.\n",
        ),
        (
            "| What | Rule |\n|---|---|\n| tags | Sign |\n| main | Never force-push |\n",
            "| What | Rule |\n|---|---|\n| tags | Sign |\n\nBye.\n",
            "| What | Rule |\n|---|---|\n| tags | Sign |\n| main | Never force-push |\n\nBye.\n",
        ),
        (
            ENTRIES,
            "- Ovens: [Gas](gas.md) hot · [Sun](sun.md) slow · [Coal](coal.md) new\n",
            ENTRIES.replace("slow", "slow · [Coal](coal.md) new"),
        ),
        ("- [Wood](wood.md) — never leave it lit\n", "- [Wood](wood.md) — hot\n", None),
    ],
)
def test_a_rule_goes_back_in_its_place_and_the_rest_stays(old, new, restored):
    [rule] = [passage for passage in passages_of(old) if "never" in passage.text.lower()]
    assert with_passage(old, rule, new) == (restored or old)
