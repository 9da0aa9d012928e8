"""Messages that a reader could take the wrong way."""

import pytest


@pytest.mark.parametrize("verb", ["don't have", "can’t give", "have"])
def test_a_verb_is_no_unit(empty, verb):
    empty.write("AGENTS.md", f"# Pots\n\n- Ask Ida when shelves 1-2 {verb} room.\n")
    said = empty.run("edit", "AGENTS.md:3", "--text", "- Ask Ida.", "--yes").err
    assert "2 numbers: 1 · 2\n" in said


def test_one_finding_needs_a_person(empty):
    empty.write("AGENTS.md", "# Pots\n\nSee [the glazes](glazes.md).\n")
    assert "1 finding needs a person, as there is no automatic fix:" in empty.run("fix", "--yes").err


def test_the_advice_to_accept_claims_no_edit(empty):
    empty.write("AGENTS.md", "# Pots\n\n- Never use wet clay.\n- Always wedge it.\n")
    empty.do("archive", "AGENTS.md:4")
    assert "memtui is not watching the rules for edits yet. To start" in empty.run("check").err


def test_a_lesson_that_loads_at_start_is_not_shown_as_on_demand(native):
    native.note("decisions/wedge", "Wedge the clay", kind="lesson")
    said = native.run("show", "wedge").out
    assert "always, as its kind is lesson" in said and "on-demand" not in said
    assert native.ask("show", "wedge")["load"] == "on-demand"


def test_budget_counts_the_cut_lines_that_it_does_not_print(empty):
    empty.write(".claude/memory/MEMORY.md", "".join(f"- Pot {number} cracked\n" for number in range(230)))
    said = empty.run("budget").out
    assert said.count("not loaded:") == 5 and "… and 25 more lines; --entries lists them" in said
    assert empty.run("budget", "--entries").out.count("not loaded:") == 30
    assert len(empty.ask("budget")[0]["cut"]) == 30
