"""A restored rule brings what it introduces, and is not set down beside its own new wording."""

import pytest

START, END = "# Bakery\n\n## Ovens\n\nThey are hot.\n\n", "## Mail\n\n- Always ask before you send.\n"
TABLE = "| Oven | Never use it for |\n|---|---|\n| gas | pizza |\n| wood | meringue |\n"
WARNINGS = """\
- **Heat warnings**:
  - Always tell the baker when an oven is above 250 degrees.
  - Never open the door of an oven that is above 300 degrees.
"""
FOLDED = "- **Heat warnings**: tell the baker above 250 degrees; door shut above 300.\n"


@pytest.fixture
def restore(empty):
    def restore(old, new, words):
        """Restore the lost rule that has these words. Return what stands there afterwards, and the output."""
        empty.write("CLAUDE.md", f"{START}{old}\n{END}")
        empty.do("changes", "--keep")
        empty.write("CLAUDE.md", f"{START}{new}\n{END}" if new else START + END)
        rows = empty.ask("changes")["changes"]
        key = next(row["key"] for row in rows if row["event"] == "lost" and words in row["title"])
        result = empty.run("changes", "--revert", key, "--yes")
        text = empty.read("CLAUDE.md").removeprefix(START).removesuffix(f"\n{END}")
        return text, result.out + result.err

    return restore


@pytest.mark.parametrize(
    ("old", "words"),
    [
        ("After a batch, always note:\n\n- the time\n- the oven\n  - and its shelf\n", "always note"),
        ("Before you leave, always run:\n\n```sh\n# cool down\novens --off\n```\n", "always run"),
        (f"Always use one of these:\n\n{TABLE}", "Always use"),
        (TABLE, "Never use it"),
    ],
)
def test_a_lead_in_brings_what_it_introduces(restore, old, words):
    assert restore(old, "", words)[0] == old


@pytest.mark.parametrize("below", ["The log is on the shelf.\n", "It has:\n\n- a pen\n"])
def test_the_text_that_came_next_is_not_taken_for_the_list(restore, below):
    old = f"After a batch, always note:\n\n- the time\n- the oven\n\n{below}"
    assert restore(old, below, "always note")[0] == old


def test_a_list_that_is_still_there_is_not_written_twice(restore):
    text, _ = restore(
        "After a batch, always note:\n\n- the time\n- the oven\n", "- the time\n", "always note"
    )
    assert text == "After a batch, always note:\n\n- the time\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (WARNINGS, FOLDED, "Always tell"),
        (
            "- Never leave the wood oven lit when the last baker goes home at night.\n",
            "- At night, wood oven: not lit.\n",
            "Never leave",
        ),
    ],
)
def test_the_old_wording_takes_the_place_of_the_new(restore, old, new, words):
    text, output = restore(old, new, words)
    assert text == old and "the old wording takes the place of" in output


def test_a_rule_goes_below_its_reworded_lead_in(restore):
    rule = "  - Never bake meringue in it.\n"
    new = "- The wood oven is in the yard.\n"
    assert restore(f"- The old wood oven stands in the yard.\n{rule}", new, "Never bake")[0] == new + rule


def test_a_new_wording_that_says_more_stays_and_is_named(restore):
    old = "- Never leave the wood oven lit.\n"
    new = "- Insurers inspect yearly, and want no wood oven lit overnight, nor flour stored near chimneys.\n"
    text, output = restore(old, new, "Never leave")
    assert text == old + new and "may say this already" in output


def test_another_new_rule_in_its_place_stays(restore):
    old, new = "- Never leave the wood oven lit.\n", "- Sweep the floor around each oven.\n"
    text, output = restore(old, new, "Never leave")
    assert text == old + new and "reworded" not in output
