import pytest

from memtui.text.passages import passages_of
from memtui.text.rules import rules_in


def rules(text, is_policy=False, is_directive=False):
    return [
        sentence.text
        for passage in passages_of(text)
        for sentence in rules_in(passage, is_policy=is_policy, is_directive=is_directive)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Never water at noon.",
        "The soil is thin there, so never dig deeper than a spade.",
        "We always oil the shears.",
        "Don’t stack wet crates.",
        "The gate stays shut; do not prop it open.",
        "Ladders must be tied.",
        "New pickers should start on the low rows.",
        "The pump had NEVER been drained.",
        "Smoking in the barn is forbidden.",
        "Prefer the north gate.",
        "Dry boots are non-negotiable.",
        "Dry boots are non\u2011negotiable.",
        "Gloves (must be worn) are in the shed.",
        "```js\n// Always close the valve\nvalve.close()\n```",
        "Takeaway: wrap the grafts in tape.",
        "**Pattern:** After a frost (or hail), check the buds.",
        "If it rains, avoid the clay path.",
        "**Rule:** two people to a ladder.",
        "## Never prune in frost",
        "| pump | never run it dry |",
        "収穫の前に必ず手を洗う。",
        "下雨时不要喷药。",
        "Die Leiter niemals allein tragen.",
        "Ne jamais tailler sous la pluie.",
        "Nunca riegues al mediodía.",
    ],
)
def test_a_rule_in_any_file(text):
    assert len(rules(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "The pump had never run.",
        "The alarm never fired.",
        "The barn has an always-on fan.",
        "The frost must have killed them.",
        "The new valve should fix the leak.",
        "The flag is called `never_prune`.",
        "Use of the cart doubled.",
        "Pattern: the low rows froze first.",
        "The pump ran at a maximum of 3 bar.",
        "Test results are in the shed.",
        "Picked the pears and sorted them.",
        "See the map for the rows.",
        "`make cider` - run the press",
        "**Build tools**: a saw and a mallet",
        "## Test setup",
        "```sh\nrun the press\n```",
    ],
)
@pytest.mark.parametrize("is_policy", [True, False])
def test_no_rule(text, is_policy):
    assert rules(text, is_policy) == []


@pytest.mark.parametrize(
    "text",
    [
        "Run the press on Mondays.",
        "Mulch the young trees.",
        "- [ ] Label each crate",
        "- ✅ **Wrap** grafts in tape",
        "**Crates:** sort them by size.",
        "When the bin is full, call Mo.",
        "No dogs in the packing shed.",
        "Cold water only.",
        "**Max 12 crates** to a cart",
        "Gloves are required.",
        "Wet crates are never stacked.",
        "## Close the gate behind you",
    ],
)
def test_a_rule_only_in_a_policy_file(text):
    assert len(rules(text, is_policy=True)) == 1
    assert rules(text) == []


def test_the_story_behind_a_rule_is_no_rule():
    text = "Drain the pump in autumn. It froze last year, and nobody had ever checked it."
    assert rules(text, is_policy=True) == ["Drain the pump in autumn."]


@pytest.mark.parametrize(
    "opening",
    [
        "Never:",
        "## Never",
        "Before you call it a day:",
        "## Dos and don'ts",
        "**Loading checks (MANDATORY whoever drives the tractor to the market that day):**",
        "## Loading checks (mandatory)",
    ],
)
def test_items_take_their_meaning_from_what_opens_them(opening):
    assert rules(f"{opening}\n\n- wet crates on the cart\n")[-1] == "wet crates on the cart"


def test_the_nearest_heading_that_says_something_decides():
    text = (
        "# Orchard rules\n\n## Rows\n\nPears left.\n\n## File tree\n\nMaps are in the shed.\n\n"
        "## Picking directive\n\nStems on.\n\n### 2030-05-01: a wet day\n\nIt rained.\n"
    )
    assert rules(text) == ["Pears left.", "Stems on."]
    assert rules("## Rule engine\n\nIt has two parts.\n") == []


def test_a_stressed_heading_makes_rules_only_in_a_policy():
    text = "## Critical pump settings\n\nThree bar.\n"
    assert rules(text, is_policy=True) == ["Three bar."]
    assert rules(text) == []
    assert rules("## Important files\n\nThe map.\n", is_policy=True) == []
    assert rules("## Owner overrides\n\nFour bar.\n") == ["Four bar."]


def test_a_bold_word_before_a_colon_does_not_start_a_sentence():
    text = "If the soil is **wet** or **frozen**: do not dig."
    assert rules(text) == [text]


def test_a_directive_is_a_rule_but_its_byline_is_not():
    text = "### Crates\n**By:** Mo\n**Date:** 2030-05-01\n**What:** Small crates for plums.\n"
    assert rules(text, is_directive=True) == ["**What:** Small crates for plums."]


def test_a_label_covers_its_sentences():
    text = "**Why:** They bruise. **How to apply:** One layer. Straw between."
    assert rules(text) == ["**How to apply:** One layer.", "Straw between."]
    assert rules("**Packing rule:** One layer. Straw between.")[-1] == "Straw between."


def test_code_and_rows_are_rules_by_their_setting():
    fence = "\n\n```sh\npress --slow\n```\n"
    assert rules("Always start it like this:" + fence)[-1] == "press --slow"
    assert rules("An example:" + fence, is_policy=True) == []
    assert rules("```sh\npress --slow\n# NEVER --fast\n```\n") == ["# NEVER --fast"]
    assert rules("| Avoid | Instead |\n|---|---|\n| wire | twine |\n")[-1] == "| wire | twine |"
    assert rules("| Row | Fruit |\n|---|---|\n| 1 | pears |\n", is_policy=True) == []


def test_a_file_map_and_a_long_example_among_rules_are_reference():
    example = "".join(f"step({number})\n" for number in range(12))
    assert rules(f"## Rules\n\n- `rows.py` - the map\n\n```\n{example}```\n") == []
    assert rules("Never edit:\n\n- `rows.py` - the map\n")[-1] == "`rows.py` - the map"
