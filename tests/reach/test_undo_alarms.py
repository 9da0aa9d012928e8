"""An undo raises no alarm for a pointer that goes with its file, or for a rule that only moves back."""

import pytest

RULES = (
    "# Pottery\n\n## Clay\n\n- Never use wet clay.\n- Always wedge it, unless it is new.\n\n"
    "## Kiln\n\n- Never open it hot.\n\n## Past\n\nThe shop began in a barn.\n"
)
POINTER = "Read when needed: `docs/agents/past.md`"


@pytest.fixture
def pottery(empty):
    empty.write("AGENTS.md", RULES)
    return empty


def test_a_pointer_that_goes_with_its_file_is_no_lost_rule(pottery):
    pottery.do("load", "AGENTS.md:12", "--as", "on-demand")
    said = pottery.run("undo", "--yes").err
    assert "1 pointer goes, as its file is gone" in said and "all 3 rules at start still load" in said
    assert "✗" not in said and "loosens" not in said


def test_a_rule_that_moves_back_is_not_gone(pottery):
    pottery.do("move", "AGENTS.md:6", "--section", "Kiln")
    assert pottery.do("undo")["warnings"] == []


def test_an_undo_that_takes_a_rule_away_still_says_so(pottery):
    pottery.do("edit", "AGENTS.md:10", "--text", "- Never open it hot.\n- Always wear gloves.")
    said = pottery.run("undo", "--yes").err
    assert "1 rule is lost" in said and 'a rule is gone: "Always wear gloves."' in said


def test_the_removal_of_a_pointer_whose_file_is_there_is_reported(pottery):
    pottery.do("load", "AGENTS.md:12", "--as", "on-demand")
    pottery.do("accept")
    pottery.write("AGENTS.md", pottery.read("AGENTS.md").replace(POINTER, "It is long."))
    assert f'a rule is gone: "{POINTER}"' in pottery.run("queue").out + pottery.run("changes").out


def test_a_pointer_whose_file_is_there_is_a_rule_to_lose(pottery):
    pottery.do("load", "AGENTS.md:12", "--as", "on-demand")
    assert f'1 rule is lost: "{POINTER}"' in pottery.run("archive", "AGENTS.md:12", "--yes").err
